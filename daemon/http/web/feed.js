// Changes as they are published, the newest first.
import { el, fill, pathLabel } from "./dom.js";
import { formatTime } from "./units.js";

/** @typedef {import("./store.js").Store} Store */
/** @typedef {import("./differences.js").Item} Item */

const MAX_ENTRIES = 100;
const FIRST_ITEMS = 5;
const MORE_ITEMS = 500;

/** @type {(item: Item, store: Store) => HTMLElement} */
function itemRow({ name, what, thing, from, detail }, store) {
    const { kind, atlas } = thing ?? {};
    const origin = from && `from ${from.name === name ? `the atlas ${from.atlas}` : from.name}`;
    const note = detail ?? origin;
    const word = kind === "animation" ? `animation ${what}` : what;
    const parts = [
        pathLabel(name),
        el("span", { className: "muted" }, word),
        note && el("small", { className: "muted" }, note),
    ];
    const className = `feed-item feed-${what.split(" ")[0]}`;
    if (atlas === undefined || what === "removed") return el("div", { className }, ...parts);
    const selection = kind === "frame" ? { atlas, frame: name } : { atlas, animation: name };
    return el("button", { className, onclick: () => store.select(selection) }, ...parts);
}

/** @param {import("./live.js").Change} [change] */
function headOf(change) {
    const { saved, published } = change ?? {};
    const when = new Date(published ? published / 1000 : Date.now());
    const took = saved && published && `${formatTime(Math.max(0, published - saved))} from save`;
    return el(
        "div",
        { className: "feed-head" },
        el("time", { dateTime: when.toISOString() }, when.toLocaleTimeString()),
        took ? el("strong", { title: "From save to published" }, took) : null,
        !change && el("span", {}, "while this page was away"),
    );
}

class EntryView {
    element = el("li");
    #shown = FIRST_ITEMS;
    #items;
    #head;

    /**
     * @param {import("./journal.js").Entry} entry
     * @param {Store} store
     */
    constructor({ items, change }, store) {
        this.store = store;
        this.#items = items;
        this.#head = headOf(change);
        this.#draw();
    }

    /** @param {Set<Item>} items */
    withdraw(items) {
        const left = this.#items.filter((item) => !items.has(item));
        if (left.length === this.#items.length) return;
        this.#items = left;
        if (left.length) this.#draw();
        else this.element.remove();
    }

    #draw() {
        const more = this.#items.length - this.#shown;
        const onclick = () => {
            const first = this.#shown;
            this.#shown += MORE_ITEMS;
            this.#draw();
            /** @type {HTMLElement} */ (this.element.children[first + 1]).focus();
        };
        fill(
            this.element,
            this.#head,
            ...this.#items.slice(0, this.#shown).map((item) => itemRow(item, this.store)),
            more > 0 && el("button", { className: "feed-item feed-more", onclick }, `${more} more`),
        );
    }
}

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    const hint = el("p", { className: "muted" }, "Save a file, and the change appears here.");
    const list = el("ol", { className: "panel-list feed", ariaLabel: "Changes" });
    element.append(el("h2", {}, "Changes"), hint, list);
    /** @type {EntryView[]} */
    const views = [];
    store.on("entry", (entry) => {
        const withdrawn = new Set(entry.withdrawn);
        if (withdrawn.size) for (const view of views) view.withdraw(withdrawn);
        hint.hidden = true;
        views.unshift(new EntryView(entry, store));
        list.prepend(views[0].element);
        for (const view of views.splice(MAX_ENTRIES)) view.element.remove();
    });
}
