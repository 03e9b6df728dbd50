// The selected sprite, or its animation, side by side across profiles.
import { el, fill, pathLabel } from "./dom.js";
import { pictureUrl, profileUrl } from "./live.js";
import { Player } from "./player.js";
import { getBlob, getJson } from "./requests.js";
import { boxAround, drawSprite, placed, trimmedBox, wholeBox } from "./sprite.js";

/** @typedef {import("./live.js").Frame} Frame */
/** @typedef {import("./live.js").Page} Page */
/** @typedef {import("./store.js").Store} Store */

const DEFAULT_PROFILES = ["full", "half", "quarter"];
/** Between profiles in the address. Alone, it stands for none. */
const SEPARATOR = ";";
const MAX_LISTED = 12;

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
            await getJson(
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

        // An animation's frames share one scale and one pivot, and leave out margins that all have.
        const frames = [...this.#shown.values()].map((other) => other.frame);
        const painted = frames.filter(({ rect }) => rect[2]);
        const box = boxAround(painted.length > 1 ? painted.map(trimmedBox) : frames.map(wholeBox));
        const most = side / Math.max(box[2], box[3]);
        const zoom = most >= 2 ? Math.floor(most) : most;
        const origin = [0, 1].map((axis) => side / 2 - (box[axis] + box[axis + 2] / 2) * zoom);
        drawSprite(context, picture, frame, placed(frame, origin, zoom));
    }
}

/** @param {string} url */
async function fetchPicture(url) {
    return createImageBitmap(await getBlob(url), { colorSpaceConversion: "none" });
}

/** @type {(frame: Frame, page: Page | undefined) => string} */
function describe(frame, page) {
    const factors = frame.draw?.map((factor) => Number(factor.toFixed(2)));
    const drawn = factors && `drawn ×${[...new Set(factors)].join(", ×")}`;
    const stage = page?.shipped && "before encoding";
    return [frame.size.join("×"), page?.texture, drawn, stage].filter(Boolean).join(" · ");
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
    input.addEventListener("focus", () => {
        const names = [
            ...store.profiles.map(({ name }) => name),
            ...store.choices.textures.map((name) => `full,texture=${name}`),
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
    const form = profileForm(store, (profile) => choose([...listed(), profile]));
    element.append(heading, hint, grid, form);

    const player = new Player(store, { update, draw });

    function draw() {
        if (element.clientWidth) player.advance();
        const { frame, animation, sequence, isPlaying } = player;
        hint.hidden = Boolean(frame);
        grid.hidden = form.hidden = !frame;
        fill(title, pathLabel((isPlaying && animation) || frame || ""));
        play.hidden = !sequence;
        play.textContent = isPlaying ? "Stop" : "Play";
        if (!frame || !element.clientWidth) return;
        for (const tile of tiles.values()) tile.draw(frame);
    }

    function update() {
        for (const tile of tiles.values()) tile.want(player.atlas, player.names);
        draw();
    }

    /** The dashboard's own profile is shown as well, unless it has been closed. */
    let closed = "";

    function listed() {
        const names = store.details.compare ? store.details.compare.split(SEPARATOR) : undefined;
        return names?.filter(Boolean).slice(-MAX_LISTED) ?? DEFAULT_PROFILES;
    }

    /** @param {string[]} profiles */
    function choose(profiles) {
        store.setDetail("compare", [...new Set(profiles)].join(SEPARATOR) || SEPARATOR);
        arrange();
    }

    /** @param {string} profile */
    function tileOf(profile) {
        const remove = () => {
            if (profile === store.profile) closed = profile;
            choose(listed().filter((other) => other !== profile));
            form.querySelector("button")?.focus();
        };
        const tile = tiles.get(profile) ?? new Tile(store, profile, { loaded: draw, remove });
        tiles.set(profile, tile);
        return tile;
    }

    function arrange() {
        const wanted = new Set(listed());
        if (store.profile && store.profile !== closed) wanted.add(store.profile);
        for (const [profile, tile] of tiles) {
            if (wanted.has(profile)) continue;
            tile.want("", []);
            tiles.delete(profile);
        }
        grid.replaceChildren(...[...wanted].map((profile) => tileOf(profile).element));
        update();
    }

    play.addEventListener("click", () => player.play(!player.isPlaying));
    store.on("details", arrange);
    store.on("profile", () => {
        closed = "";
        arrange();
    });
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(grid);
}
