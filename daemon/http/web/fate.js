// What becomes of the selection: it follows a rename, and is known to have been deleted.
import { profileUrl } from "./live.js";
import { getJson } from "./requests.js";

/**
 * @typedef {import("./store.js").Store} Store
 * @typedef {import("./store.js").Selection} Selection
 * @typedef {import("./differences.js").Thing} Thing
 */

/** @type {WeakSet<Selection>} */
const deleted = new WeakSet();

/** @param {Store} store */
export const isDeleted = ({ selection }) => Boolean(selection && deleted.has(selection));

/** @param {Store} store Gives the names of the selection's frames, if it is in the manifest. */
function framesSelected({ selection, manifest }) {
    const atlas = selection && manifest?.atlases[selection.atlas];
    if (!atlas) return undefined;
    if (selection.frame) return atlas.frames[selection.frame] && [selection.frame];
    if (selection.animation) return atlas.animations[selection.animation]?.frames;
    return Object.keys(atlas.frames);
}

/**
 * What stands for the selection, now that one of its frames is this one.
 * @type {(store: Store, frame: Thing) => Selection}
 */
function successor({ selection, manifest }, { atlas = "", name }) {
    if (!selection?.frame && !selection?.animation) return { atlas };
    const animations = Object.entries(manifest?.atlases[atlas]?.animations ?? {});
    const found = selection.animation && animations.find(([, it]) => it.frames.includes(name));
    return found ? { atlas, animation: found[0] } : { atlas, frame: name };
}

/**
 * A frame also leaves when a rule drops it, but then the daemon still knows its file.
 * @type {(store: Store, name: string) => Promise<void>}
 */
async function confirmDeletion(store, name) {
    const { selection, profile } = store;
    const url = profileUrl(profile, `explain/${encodeURIComponent(name)}`);
    const answer = await getJson(url).catch((error) => error);
    if (answer.code !== "unknown_name" || !selection || selection !== store.selection) return;
    deleted.add(selection);
    store.select(selection, "amend");
}

/** @param {Store} store */
export function mount(store) {
    /** @type {string[]} The selection's frames, when it was last there. */
    let frames = [];
    const remember = () => {
        const present = framesSelected(store);
        if (present && store.selection) deleted.delete(store.selection);
        frames = present ?? frames;
    };
    store.on("selection", () => {
        if (!isDeleted(store)) frames = [];
        remember();
    });
    store.on("manifest", remember);
    store.on("entry", ({ items }) => {
        if (framesSelected(store)) return;
        const own = new Set(frames);
        const isOwn = (/** @type {Thing | undefined} */ thing) =>
            thing?.kind === "frame" &&
            thing.atlas === store.selection?.atlas &&
            own.has(thing.name);
        const renamed = items.find(({ from }) => isOwn(from))?.thing;
        const removed = items.find(({ what, thing }) => what === "removed" && isOwn(thing));
        if (renamed) store.select(successor(store, renamed), "amend");
        else if (removed) confirmDeletion(store, removed.name);
    });
}
