// Errors at the top of the page, with warnings and the summary folded below them.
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

/** @param {number} count */
function showSkipped(count) {
    const text = `${counted(count, "file")} passed over`;
    Object.assign(find("#skipped"), { hidden: !count, textContent: `See the ${text}` });
    fill(find("#summary > summary"), count ? `Summary, ${text}` : "Summary");
}

/** @param {string[]} lines */
function showSummary(lines) {
    find("#summary").hidden = !lines.length;
    // The tab of files stands in for the lines that give a few of each.
    const rest = lines.filter((line) => !line.startsWith("passed over, "));
    fill(find("#summary > pre"), rest.join("\n"));
}

/** @param {Problem[]} errors */
function showErrors(errors) {
    document.title = errors.length ? `atlasd: ${counted(errors.length, "error")}` : "atlasd";
    fill(find("#error-count"), errors.length > 0 && counted(errors.length, "error"));
    fill(find("#errors"), ...rowsOf(errors));
}

/**
 * For the inspector.
 * @type {(store: import("./store.js").Store, names: string[]) => HTMLElement[]} Of files or frames.
 */
export function errorsAbout({ manifest }, names) {
    const paths = new Set(names.flatMap((name) => [name, name.replace(/#[^#]*$/, "")]));
    const rows = rowsOf(manifest?.errors.filter(({ path }) => paths.has(path)) ?? []);
    return rows.length ? [el("ul", { className: "file-errors", ariaLabel: "Its errors" }, ...rows)] : [];
}

/** @param {Problem[]} warnings */
function showWarnings(warnings) {
    find("#warnings").hidden = !warnings.length;
    fill(find("#warnings summary"), counted(warnings.length, "warning"));
    fill(find("#warnings ul"), ...rowsOf(warnings));
}

/** @param {import("./store.js").Store} store */
export function mount(store) {
    /** @type {Map<unknown, string>} */
    const shown = new Map();
    /**
     * Only what differs: a screen reader would repeat the rest, and selected text would be lost.
     * @type {<Items>(show: (items: Items) => void, items: Items) => void}
     */
    const update = (show, items) => {
        const text = JSON.stringify(items);
        if (text !== shown.get(show)) show(items);
        shown.set(show, text);
    };
    const updateAll = () => {
        const { status, manifest, failure } = store;
        const refusal = status && failure ? [{ path: store.profile, message: failure }] : [];
        update(showErrors, [...refusal, ...(manifest?.errors ?? status?.errors ?? [])]);
        update(showWarnings, status?.warnings ?? []);
        update(showSummary, status?.summary ?? []);
        update(showSkipped, status?.skipped_count ?? 0);
    };
    find("#skipped").onclick = () => store.setView("files");
    store.on("status", updateAll);
    store.on("manifest", updateAll);
}
