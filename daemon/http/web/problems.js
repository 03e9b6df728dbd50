// Errors at the top of the page, with warnings and skipped files folded below them.
import { counted, el, fill, find } from "./dom.js";

/** @typedef {import("./live.js").Problem} Problem */

const MAX_SHOWN = 200;

/** @param {Problem[]} problems */
function rowsOf(problems) {
    const rows = problems
        .slice(0, MAX_SHOWN)
        .map(({ path, line, message }) =>
            el("li", {}, el("code", {}, line ? `${path}:${line}` : path), " ", message),
        );
    if (problems.length > MAX_SHOWN)
        rows.push(el("li", {}, `and ${problems.length - MAX_SHOWN} more, listed by /v1/status`));
    return rows;
}

/** @param {import("./store.js").Store} store */
export function mount(store) {
    let shown = "";
    const show = () => {
        const { status, manifest, failure } = store;
        const errors = manifest?.errors ?? status?.errors ?? [];
        const all =
            status && failure ? [{ path: store.profile, message: failure }, ...errors] : errors;
        const warnings = status?.warnings ?? [];
        const skipped = status?.skipped ?? [];
        // A screen reader would repeat them, and selected text would be lost.
        const text = JSON.stringify([all, warnings, skipped]);
        if (text === shown) return;
        shown = text;

        document.title = all.length ? `atlasd: ${counted(all.length, "error")}` : "atlasd";
        fill(find("#errors"), ...rowsOf(all));
        const counts = [
            warnings.length && counted(warnings.length, "warning"),
            skipped.length && counted(skipped.length, "skipped file"),
        ].filter(Boolean);
        find("#notes").hidden = !counts.length;
        fill(find("#notes summary"), counts.join(", "));
        fill(find("#notes ul"), ...rowsOf(warnings), ...rowsOf(skipped));
    };
    store.on("status", show);
    store.on("manifest", show);
}
