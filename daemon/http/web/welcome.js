// In the viewer's place while there is no atlas: where to save, and what was found instead.
import { counted, el, fill, find } from "./dom.js";

/** @param {import("./store.js").Store} store */
export function mount(store) {
    const element = find("#welcome");
    let shown = "";
    const show = () => {
        const { manifest, status } = store;
        if (!status) return;
        const isEmpty = manifest && !Object.keys(manifest.atlases).length;
        element.hidden = !isEmpty;
        if (!isEmpty) return;
        const others = Object.keys(manifest.files).length + status.skipped_count;
        const facts = JSON.stringify([status.roots, others]);
        if (facts === shown) return;
        shown = facts;
        const onclick = () => store.setView("files");
        fill(
            element,
            el("h2", {}, "No sprites yet"),
            el("p", {}, `Save a picture in ${status.roots.length > 1 ? "one of" : "this folder"}:`),
            ...status.roots.map((root) => el("pre", {}, root)),
            el("p", {}, "It shows here at once. Each folder in there becomes an atlas."),
            others > 0 && el("button", { onclick }, `See ${counted(others, "other file")}`),
        );
    };
    store.on("manifest", show);
    store.on("status", show);
}
