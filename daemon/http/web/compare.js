// The selected sprite, or its animation, side by side across profiles.
import { el } from "./dom.js";
import { downloadJson } from "./game/connection.js";
import { coveredBy, pictureUrl, profileUrl } from "./live.js";

/** @typedef {import("./live.js").Frame} Frame */
/** @typedef {import("./live.js").Page} Page */
/** @typedef {import("./live.js").Animation} Sequence */
/** @typedef {import("./store.js").Store} Store */

const DEFAULT_PROFILES = ["full", "half", "quarter"];
const COMPRESSED = ["etc2", "astc4x4", "bc3", "pvrtc4"];

/** One profile's view of the sprite. */
class Tile {
    #canvas = el("canvas", { className: "checker", role: "img" });
    #detail = el("div", { className: "muted" });
    /** @type {import("./live.js").Manifest | undefined} */
    #manifest;
    /** @type {Map<string, { frame: Frame, page?: Page }>} The frames on show, by name. */
    #shown = new Map();
    /** @type {Map<string, ImageBitmap>} Their pages, by URL. */
    #pictures = new Map();
    #wanted = { atlas: "", names: /** @type {string[]} */ ([]) };
    #problem = "Building…";
    /** Loads run one after another, so that an old one cannot land last. */
    #loads = Promise.resolve();
    /** @type {(() => void) | undefined} */
    #unfollow;

    /**
     * @param {Store} store
     * @param {string} profile
     * @param {{ loaded: () => void, remove: () => void }} callbacks
     */
    constructor(store, profile, { loaded, remove }) {
        this.store = store;
        this.profile = profile;
        this.loaded = loaded;
        const close = el("button", { ariaLabel: `Remove ${profile}`, onclick: remove }, "×");
        const parts = profile.split(/(?<=,)/).flatMap((part) => [part, el("wbr")]);
        const caption = el("figcaption", {}, el("strong", {}, ...parts), close);
        this.element = el(
            "figure",
            { className: "compare-tile" },
            this.#canvas,
            caption,
            this.#detail,
        );
    }

    /**
     * The profile is followed, and so kept built, only while some frame is wanted.
     * @param {string} atlas
     * @param {string[]} names
     */
    want(atlas, names) {
        this.#wanted = { atlas, names };
        this.#reload();
    }

    #reload() {
        this.#loads = this.#loads
            .then(() => this.#load())
            .catch((error) => void (this.#problem = error.message))
            .then(this.loaded);
    }

    /** The old art stays until all of the new has arrived. */
    async #load() {
        const { atlas: atlasName, names } = this.#wanted;
        if (!names.length) {
            this.#unfollow?.();
            this.#unfollow = this.#manifest = undefined;
        } else if (!this.#unfollow) {
            // This throws the daemon's reason if it refuses the profile.
            await downloadJson(
                profileUrl(this.profile, `manifest?atlases=${encodeURIComponent(atlasName)}`),
            );
            this.#unfollow = this.store.follow(this.profile, (manifest) => {
                this.#manifest = manifest;
                this.#reload();
            });
        }
        const atlas = this.#manifest?.atlases[atlasName];
        const shown = new Map();
        for (const name of names) {
            const frame = atlas?.frames[name];
            if (frame) shown.set(name, { frame, page: atlas.pages[frame.page] });
        }
        const pictures = new Map();
        for (const url of new Set(
            [...shown.values()].flatMap(({ page }) => (page ? pictureUrl(page) : [])),
        ))
            pictures.set(url, this.#pictures.get(url) ?? (await fetchPicture(url)));
        for (const [url, old] of this.#pictures) if (!pictures.has(url)) old.close();
        this.#shown = shown;
        this.#pictures = pictures;
        this.#problem = this.#manifest ? "" : "Building…";
    }

    /** @param {string} name */
    draw(name) {
        const canvas = this.#canvas;
        const side = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.width = canvas.height = side;
        canvas.ariaLabel = `${name} in ${this.profile}`;
        const { frame, page } = this.#shown.get(name) ?? {};
        this.#detail.textContent = this.#problem || (frame ? describe(frame, page) : "–");
        const picture = page && this.#pictures.get(pictureUrl(page));
        const context = canvas.getContext("2d");
        if (!frame || !picture || !context) return;

        // An animation's frames share one scale.
        const longest = [...this.#shown.values()].reduce(
            (most, other) => Math.max(most, ...other.frame.units),
            1,
        );
        const zoom = side > longest ? Math.floor(side / longest) : side / longest;
        const [width, height] = frame.units.map((units) => units * zoom);
        context.translate(Math.round((side - width) / 2), Math.round((side - height) / 2));
        // `draw` takes stored pixels to the profile's, and the scale takes those to `units`.
        context.scale(width / frame.size[0], height / frame.size[1]);
        context.imageSmoothingEnabled = width < frame.size[0];
        drawFrame(context, picture, frame);
    }
}

/** @param {string} url */
async function fetchPicture(url) {
    const reply = await fetch(url);
    if (!reply.ok) throw new Error((await reply.json()).error.message);
    return createImageBitmap(await reply.blob(), { colorSpaceConversion: "none" });
}

/** @type {(frame: Frame, page: Page | undefined) => string} */
function describe(frame, page) {
    const factors = frame.draw?.map((factor) => Number(factor.toFixed(2)));
    const drawn = factors && `drawn ×${[...new Set(factors)].join(", ×")}`;
    const stage = page?.shipped && "before encoding";
    return [frame.size.join("×"), page?.texture, drawn, stage].filter(Boolean).join(" · ");
}

/**
 * Draws in stored pixels, with the untrimmed corner at the origin.
 * @type {(context: CanvasRenderingContext2D, picture: ImageBitmap, frame: Frame) => void}
 */
function drawFrame(context, picture, frame) {
    const [x, y, width, height] = coveredBy(frame);
    context.translate(frame.offset[0], frame.offset[1]);
    if (frame.rotated) context.transform(0, -1, 1, 0, 0, width);
    context.drawImage(picture, x, y, width, height, 0, 0, width, height);
}

/**
 * The frame on show after `time` milliseconds of looping, and how long it has left.
 * @type {(sequence: Sequence, time: number) => [string, number]}
 */
function frameAt({ frames, durations }, time) {
    let left = -(time % durations.reduce((sum, duration) => sum + duration, 0));
    const index = durations.findIndex((duration) => (left += duration) > 0);
    return index < 0 ? [frames[0], 0] : [frames[index], left];
}

/** A daemon may be built without an encoder, and then matches no device to its format. */
async function texturesToSuggest() {
    const matches = await Promise.all(
        COMPRESSED.map((name) => downloadJson(`/v1/match?width=1&height=1&textures=${name}`)),
    ).catch(() => []);
    return [...COMPRESSED.filter((name, i) => matches[i]?.profile.includes(name)), "rgba4444"];
}

/**
 * A field that suggests profiles and takes any other.
 * @param {Store} store
 * @param {(profile: string) => void} add
 */
function profileForm(store, add) {
    const list = el("datalist", { id: "compare-profiles" });
    const input = document.createElement("input");
    Object.assign(input, {
        placeholder: "Profile, such as half,texture=etc2",
        ariaLabel: "Profile to compare",
        autocapitalize: "none",
        autocomplete: "off",
        spellcheck: false,
    });
    input.setAttribute("list", list.id);
    input.addEventListener("focus", async () => {
        const names = [
            ...store.profiles.map(({ name }) => name),
            ...(await texturesToSuggest()).map((name) => `full,texture=${name}`),
        ];
        list.replaceChildren(...names.map((value) => el("option", { value })));
    });
    const form = el("form", { className: "panel-row" }, input, list, el("button", {}, "Add"));
    form.addEventListener("submit", (event) => {
        event.preventDefault();
        const profile = input.value.replace(/\s/g, "");
        if (profile) add(profile);
        input.value = "";
    });
    return form;
}

/**
 * The selected frame or animation. A frame comes with the first animation that has it.
 * @param {Store} store
 */
function subjectOf({ selection, manifest }) {
    const { atlas = "", frame, animation } = selection ?? {};
    const found = Object.entries(manifest?.atlases[atlas]?.animations ?? {}).find(
        ([name, { frames }]) => (animation ? name === animation : frames.includes(frame ?? "")),
    );
    return {
        atlas,
        frame: frame ?? found?.[1].frames[0],
        animation: found?.[0],
        sequence: found?.[1],
    };
}

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    /** @type {Map<string, Tile>} */
    const tiles = new Map();
    const title = el("span", { className: "panel-name muted" });
    const play = el("button");
    const heading = el(
        "div",
        { className: "panel-row" },
        el("h2", {}, "Across profiles"),
        title,
        play,
    );
    const hint = el("p", { className: "muted" }, "Select a sprite to see it in several profiles.");
    const grid = el("div", { className: "compare-grid" });
    const form = profileForm(store, add);
    element.append(heading, hint, grid, form);

    let subject = subjectOf(store);
    let isPlaying = false;
    let timer = 0;

    function draw() {
        clearTimeout(timer);
        const { frame, animation, sequence } = subject;
        hint.hidden = Boolean(frame);
        grid.hidden = form.hidden = !frame;
        title.textContent = (isPlaying && animation) || frame || "";
        play.hidden = !sequence;
        play.textContent = isPlaying ? "Stop" : "Play";
        if (!frame || !element.clientWidth) return;
        const [name, left] =
            isPlaying && sequence ? frameAt(sequence, performance.now()) : [frame, 0];
        if (left) timer = window.setTimeout(draw, Math.ceil(left));
        for (const tile of tiles.values()) tile.draw(name);
    }

    function update() {
        subject = subjectOf(store);
        const { atlas, frame, sequence } = subject;
        for (const tile of tiles.values())
            tile.want(atlas, frame ? [frame, ...(sequence?.frames ?? [])] : []);
        draw();
    }

    /** @param {string} profile */
    function add(profile) {
        if (tiles.has(profile)) return;
        const remove = () => {
            tiles.delete(profile);
            tile.want("", []);
            tile.element.remove();
            form.querySelector("button")?.focus();
        };
        const tile = new Tile(store, profile, { loaded: draw, remove });
        tiles.set(profile, tile);
        grid.append(tile.element);
        update();
    }

    play.addEventListener("click", () => {
        isPlaying = !isPlaying;
        draw();
    });
    DEFAULT_PROFILES.forEach(add);
    store.on("manifest", update);
    store.on("selection", () => {
        if (store.selection?.animation) isPlaying = !matchMedia("(prefers-reduced-motion)").matches;
        update();
    });
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(grid);
}
