// The searchable list of atlases, animations and frames. Only the rows in view exist.
import { counted, el, fill, find, pathLabel } from "./dom.js";
import { byName, matcherOf, searchKey } from "./search.js";

/** @typedef {import("./store.js").Selection} Selection */
/** @typedef {Selection & { key: string }} Row With its name and its atlas's, as the search sees it. */

const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 36 : 26;

/** @type {(a: Selection, b?: Selection) => boolean} */
const isSame = (a, b) => a.atlas === b?.atlas && a.frame === b.frame && a.animation === b.animation;

/** @type {(atlas: string, content: import("./live.js").Atlas) => Row[]} */
function rowsOf(atlas, { animations, frames }) {
    const names = (/** @type {object} */ table) => Object.keys(table).sort(byName);
    const keyOf = (/** @type {string} */ name) => searchKey(`${atlas} ${name}`);
    return [
        ...names(animations).map((animation) => ({ atlas, animation, key: keyOf(animation) })),
        ...names(frames).map((frame) => ({ atlas, frame, key: keyOf(frame) })),
    ];
}

export class List {
    #box = find("#list");
    #content = find("#list > div");
    #search = /** @type {HTMLInputElement} */ (find("#search"));
    /** @type {Map<string, Row[]>} By atlas. */
    #index = new Map();
    /** @type {Set<string>} */
    #folded = new Set();
    /** @type {Selection[]} */
    #rows = [];
    /** Whether keys have moved the selection since the search was typed. Enter then keeps it. */
    #hasStepped = false;
    #store;

    /** @param {import("./store.js").Store} store */
    constructor(store) {
        this.#store = store;
        this.#box.style.setProperty("--row", `${ROW_HEIGHT}px`);
        store.on("manifest", (change) => this.#update(change));
        store.on("selection", () => this.#reveal());
        store.on("view", () => this.#reveal());
        this.#box.onscroll = () => this.#draw();
        new ResizeObserver(() => this.#draw()).observe(this.#box);
        this.#box.onkeydown = this.#search.onkeydown = (event) => this.#press(event);
        this.#search.oninput = () => {
            store.setDetail("search", this.#search.value);
            this.#box.scrollTop = 0;
            this.#hasStepped = false;
            this.#filter();
        };
        store.on("details", () => {
            this.#search.value = store.details.search;
            this.#filter();
            this.#reveal();
        });
        find("#search-files").onclick = () => {
            store.setDetail("files", this.#search.value);
            store.setDetail("reason", "");
            store.setView("files");
        };
        document.addEventListener("keydown", (event) => {
            if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
            event.preventDefault();
            if (store.view !== "art") store.setView("art");
            this.#search.focus();
            this.#search.select();
        });
    }

    /** @param {import("./live.js").Change} [change] */
    #update(change) {
        const atlases = this.#store.atlases;
        const index = new Map();
        for (const name of Object.keys(atlases).sort(byName)) {
            const [atlas, news] = [atlases[name], change?.atlases?.[name]];
            const held = change && this.#index.get(name);
            // A repaint, which is the usual change, leaves the names as they are.
            const exists = (/** @type {Row} */ row) =>
                row.frame ? row.frame in atlas.frames : (row.animation ?? "") in atlas.animations;
            const count = () =>
                Object.keys(atlas.frames).length + Object.keys(atlas.animations).length;
            const isCurrent = held && (!news || (held.length === count() && held.every(exists)));
            index.set(name, isCurrent ? held : rowsOf(name, atlas));
        }
        this.#index = index;
        this.#filter();
        if (!change) this.#reveal();
    }

    #filter() {
        const [matches, isSearch] = [matcherOf(this.#search.value), /\S/.test(this.#search.value)];
        let frames = 0;
        this.#rows = [];
        for (const [atlas, all] of this.#index) {
            const found = all.filter(({ key }) => matches(key));
            if (found.length || (this.#store.draft && !isSearch)) this.#rows.push({ atlas });
            for (const row of found) {
                if (row.frame) frames++;
                if (isSearch || !this.#folded.has(atlas)) this.#rows.push(row);
            }
        }
        fill(find("#count"), counted(frames, "frame") + (isSearch ? " found" : ""));
        find("#search-files").hidden = !isSearch;
        this.#content.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
        this.#draw();
    }

    #draw() {
        const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - 8);
        const rows = this.#rows.slice(first, first + this.#box.clientHeight / ROW_HEIGHT + 17);
        this.#content.style.paddingTop = `${first * ROW_HEIGHT}px`;
        this.#box.removeAttribute("aria-activedescendant");
        fill(this.#content, ...rows.map((row, i) => this.#option(row, first + i)));
    }

    /** @type {(row: Selection, position: number) => HTMLElement} */
    #option(row, position) {
        const { atlas, frame, animation } = row;
        const content = this.#store.atlases[atlas];
        const name = frame ?? animation;
        const label = name?.startsWith(`${atlas}/`)
            ? name.slice(atlas.length + 1)
            : (name ?? atlas);
        let detail = counted(content?.pages.length ?? 0, "page");
        if (this.#store.draft && !content?.pages.length) detail = "building";
        if (frame) detail = content?.frames[frame]?.size.join("×") ?? "";
        if (animation) detail = `▶ ${content?.animations[animation]?.frames.length ?? ""}`;
        const isSelected = isSame(row, this.#store.selection);
        if (isSelected) this.#box.setAttribute("aria-activedescendant", `row-${position}`);
        const folded = this.#folded.has(atlas) ? "folded" : "";
        const properties = {
            id: `row-${position}`,
            role: "option",
            className: frame ? "frame" : animation ? "" : `atlas ${folded}`,
            title: name ?? atlas,
            ariaSelected: String(isSelected),
            ariaPosInSet: String(position + 1),
            ariaSetSize: String(this.#rows.length),
            onclick: () => {
                if (isSelected && !name) this.#fold(atlas, !this.#folded.has(atlas));
                this.#store.select(row);
            },
        };
        return el("div", properties, pathLabel(label, name ?? atlas), el("small", {}, detail));
    }

    /** @type {(atlas: string, isFolded: boolean) => void} */
    #fold(atlas, isFolded) {
        if (isFolded) this.#folded.add(atlas);
        else this.#folded.delete(atlas);
        this.#filter();
    }

    #position() {
        return this.#rows.findIndex((row) => isSame(row, this.#store.selection));
    }

    #reveal() {
        const top = this.#position() * ROW_HEIGHT;
        const least = top + ROW_HEIGHT - this.#box.clientHeight;
        if (top >= 0) this.#box.scrollTop = Math.min(top, Math.max(least, this.#box.scrollTop));
        this.#draw();
    }

    /** The first row is an atlas's, which is no match unless its own name is. */
    #firstMatch() {
        return matcherOf(this.#search.value)(searchKey(this.#rows[0]?.atlas ?? "")) ? 0 : 1;
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const at = this.#position();
        const inList = event.target === this.#box;
        const screenful = Math.floor(this.#box.clientHeight / ROW_HEIGHT);
        const entered = this.#hasStepped && at >= 0 ? at : this.#firstMatch();
        /** @type {Record<string, number>} */
        const targets = {
            ArrowDown: at + 1,
            ArrowUp: at - 1,
            PageDown: at + screenful,
            PageUp: at - screenful,
            ...(inList ? { Home: 0, End: Infinity } : { Enter: entered }),
        };
        if (inList && at >= 0 && ["ArrowLeft", "ArrowRight"].includes(event.key)) {
            const { atlas } = this.#rows[at];
            this.#fold(atlas, event.key === "ArrowLeft");
            this.#store.select({ atlas });
        } else if (event.key in targets && this.#rows.length) {
            const to = Math.max(0, Math.min(this.#rows.length - 1, targets[event.key]));
            this.#hasStepped = event.key !== "Enter";
            this.#store.select(this.#rows[to], this.#hasStepped ? "step" : "visit");
            // So that the next keys zoom, and are not typed.
            if (!this.#hasStepped) this.#box.focus();
        } else return;
        event.preventDefault();
    }
}
