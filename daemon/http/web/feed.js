// Changes as they are published, the newest first.
import { el } from "./dom.js";
import { formatTime } from "./units.js";

/** @typedef {import("./store.js").Store} Store */
/** @typedef {import("./live.js").Change} Change */
/** @typedef {{ name: string, what: string, atlas?: string }} Item `atlas` if it is a frame on show. */

const MAX_ENTRIES = 100;
const MAX_ITEMS = 5;

/**
 * @param {Change} change
 * @returns {Generator<Item>}
 */
function* itemsOf(change) {
    for (const [atlas, delta] of Object.entries(change.atlases ?? {})) {
        if (!delta) {
            yield { name: atlas, what: "atlas removed" };
            continue;
        }
        for (const [name, frame] of Object.entries(delta.frames ?? {}))
            yield frame ? { name, what: frame.size.join("×"), atlas } : { name, what: "removed" };
        for (const [name, animation] of Object.entries(delta.animations ?? {}))
            yield { name, what: animation ? "animation" : "animation removed" };
        if (delta.reload?.length) yield { name: atlas, what: "pages sent whole" };
    }
    for (const [name, file] of Object.entries(change.files ?? {}))
        yield { name, what: file ? "file" : "removed" };
    if (change.profile) yield { name: change.profile.name, what: "profile changed" };
    if (change.errors?.length === 0) yield { name: "All errors", what: "mended" };
    for (const { path } of change.errors ?? []) yield { name: path, what: "has an error" };
}

/** @type {(item: Item, store: Store) => HTMLElement} */
function itemRow({ name, what, atlas }, store) {
    const parts = [
        el("span", { className: "panel-name" }, name),
        el("span", { className: "muted" }, what),
    ];
    if (atlas === undefined) return el("div", { className: "feed-item" }, ...parts);
    const button = el("button", { className: "feed-item" }, ...parts);
    button.addEventListener("click", () => store.select({ atlas, frame: name }));
    return button;
}

/** @type {(change: Change, store: Store) => HTMLElement} */
function entry(change, store) {
    const { saved, published } = change;
    const items = [...itemsOf(change)];
    const when = new Date(published ? published / 1000 : Date.now());
    const took =
        saved && published ? `${formatTime(Math.max(0, published - saved))} from save` : "";
    const more = items.length - MAX_ITEMS;
    return el(
        "li",
        {},
        el(
            "div",
            { className: "feed-head" },
            el("time", { dateTime: when.toISOString() }, when.toLocaleTimeString()),
            el("strong", { title: "From save to published" }, took),
        ),
        ...items.slice(0, MAX_ITEMS).map((item) => itemRow(item, store)),
        more > 0 && el("div", { className: "feed-item muted" }, `and ${more} more`),
    );
}

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    const hint = el("p", { className: "muted" }, "Save a file, and the change appears here.");
    const list = el("ol", { className: "panel-list feed", ariaLabel: "Changes" });
    element.append(el("h2", {}, "Changes"), hint, list);
    store.on("manifest", (change) => {
        if (!change) return;
        hint.hidden = true;
        list.prepend(entry(change, store));
        list.children[MAX_ENTRIES]?.remove();
    });
}
