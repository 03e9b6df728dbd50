// What is being edited and how: the state that the editor's parts share.
import { pictureUrl } from "../live.js";
import { Player } from "../player.js";
import { getBlob } from "../requests.js";
import { Draft, durationsWith, withDrafts } from "./draft.js";
import { Edits } from "./edits.js";

/** @typedef {import("../live.js").Frame} Frame */
/** @typedef {import("./draft.js").Key} Key */
/** @typedef {{ name: string, frame: Frame, picture?: ImageBitmap }} Sprite */

export class Subject {
    isOpen = false;
    /** @type {"pivot" | "slice"} */
    tool = "pivot";
    /** Whether an edit is for every frame of the animation. */
    isWhole = false;
    hasOnionSkin = true;
    /** Why the art cannot be shown, if it cannot. */
    problem = "";
    /** @type {Map<string, ImageBitmap>} The frames' pages, by URL. */
    #pictures = new Map();
    #loading = new AbortController();
    #store;

    /**
     * @param {import("../store.js").Store} store
     * @param {() => void} changed
     */
    constructor(store, changed) {
        this.#store = store;
        this.changed = changed;
        this.edits = new Edits(store, changed);
        this.player = new Player(store, { update: () => this.load(), draw: changed });
        store.on("selection", () => {
            this.isWhole = Boolean(store.selection?.animation);
            this.edits.hold(undefined);
        });
    }

    /** The one on show. */
    get sprite() {
        return this.spriteAt(this.player.step);
    }

    /** Those of every step. */
    get sprites() {
        return this.player.names.flatMap((_, step) => this.spriteAt(step) ?? []);
    }

    /** Those that an edit is for. */
    get targets() {
        const { sprite } = this;
        return (this.isWhole ? this.sprites : sprite ? [sprite] : []).map(({ frame }) => frame);
    }

    get durations() {
        const { atlas, animation = "", sequence } = this.player;
        return durationsWith(this.edits.drafts, atlas, animation, sequence?.durations ?? []);
    }

    /** @type {(step: number) => Sprite | undefined} With what is being edited. Steps wrap round. */
    spriteAt(step) {
        const { atlas: atlasName, names } = this.player;
        const name = names.at(step % names.length) ?? "";
        const atlas = this.#store.manifest?.atlases[atlasName];
        const frame = atlas?.frames[name];
        if (!frame) return undefined;
        const page = atlas.pages[frame.page];
        const picture = page && this.#pictures.get(pictureUrl(page));
        return { name, frame: withDrafts(this.edits.drafts, atlasName, name, frame), picture };
    }

    /** @type {(key: Key) => import("./draft.js").Target} */
    targetOf(key) {
        const { atlas, animation, frame } = this.player;
        const isWhole = key === "fps" || (this.isWhole && animation);
        return isWhole ? { atlas, animation, key } : { atlas, frame, key };
    }

    /** @param {number} step Is held still, and what an edit is for stays as it was chosen. */
    seek(step) {
        const { isWhole } = this;
        this.player.seek(step);
        this.isWhole = isWhole;
        this.changed();
    }

    /** @type {(key: Key, value: number[]) => void} As in the manifest. It shows until released. */
    hold(key, value) {
        const { frame } = this.sprite ?? {};
        if (!frame) return;
        const toUnits = (/** @type {number} */ pixels, /** @type {number} */ side) =>
            (pixels * frame.units[side % 2]) / frame.size[side % 2];
        const kept = key === "slice" ? value.map(toUnits) : value;
        this.edits.hold(new Draft(this.targetOf(key), kept, this.#store.manifest));
    }

    /** @type {(key: Key, value: number[]) => void} */
    set(key, value) {
        this.hold(key, value);
        this.edits.release();
    }

    async load() {
        this.#loading.abort();
        const { signal } = (this.#loading = new AbortController());
        const atlas = this.#store.manifest?.atlases[this.player.atlas];
        const pages = this.player.names.flatMap((name) => atlas?.pages[atlas.frames[name]?.page] ?? []);
        const urls = new Set(this.isOpen ? pages.map(pictureUrl) : []);
        for (const [url, picture] of this.#pictures)
            if (!urls.has(url) && this.#pictures.delete(url)) picture.close();
        this.problem = "";
        this.changed();
        if (this.isOpen && atlas) this.edits.load();
        try {
            for (const url of urls) {
                if (this.#pictures.has(url)) continue;
                const blob = await getBlob(url, { signal });
                const picture = await createImageBitmap(blob, { colorSpaceConversion: "none" });
                if (signal.aborted) return picture.close();
                this.#pictures.set(url, picture);
            }
        } catch (error) {
            if (!signal.aborted) this.problem = Object(error).message;
        }
        this.changed();
    }
}
