// The files that are in no atlas: those that ship as they are, and those that were passed over.
import { counted, el, fill, pathLabel } from "./dom.js";
import { explained } from "./inspector.js";
import { profileUrl } from "./live.js";
import { getJson } from "./requests.js";
import { matcherOf, searchKey } from "./search.js";
import { Table } from "./table.js";
import { formatBytes } from "./units.js";

/**
 * @typedef {{ path: string, reason: string, key: string, bytes?: number, rule?: string }} Row
 * @typedef {import("./store.js").Store} Store
 */

const LOOSE = "ships as a loose file";

/** @type {(path: string, reason: string, rest: Partial<Row>) => Row} */
const rowOf = (path, reason, rest) => ({
    path,
    reason,
    key: searchKey(`${path} ${reason}`),
    ...rest,
});

/** @type {(path: string, store: Store) => HTMLElement} Asks the daemon once it is opened. */
function whyLoose(path, store) {
    const answer = el("div");
    const ontoggle = async () => {
        const url = profileUrl(store.profile, `explain/${encodeURIComponent(path)}`);
        const parts = await getJson(url).then(explained, (error) => [error.message]);
        fill(answer, ...parts);
    };
    return el("details", { ontoggle }, el("summary", {}, LOOSE), answer);
}

/** @type {(store: Store) => import("./table.js").Column<Row>[]} */
const columnsOf = (store) => [
    {
        name: "File",
        key: (row) => row.path,
        cell: ({ path, reason }) => {
            if (reason !== LOOSE) return pathLabel(path);
            const href = profileUrl(store.profile, `files/${encodeURIComponent(path)}`);
            return el("a", { href, target: "_blank" }, pathLabel(path));
        },
    },
    {
        name: "What becomes of it",
        key: (row) => row.reason,
        cell: ({ path, reason, rule }) =>
            reason === LOOSE
                ? whyLoose(path, store)
                : [reason, rule && el("small", {}, "To bring it in: ", el("code", {}, rule))],
    },
    {
        name: "Size",
        isNumber: true,
        key: (row) => row.bytes,
        cell: ({ bytes }) => bytes !== undefined && formatBytes(bytes),
    },
];

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    const table = new Table(store, "order", columnsOf(store));
    const label = "Search files";
    const search = el("input", { type: "search", placeholder: label, ariaLabel: label });
    Object.assign(search, { autocapitalize: "off", spellcheck: false });
    const kind = el("select", { ariaLabel: "Which files" });
    const count = el("p", { className: "muted", role: "status" });
    const toolbar = el("div", { className: "toolbar" }, el("h2", {}, "Files"), search, kind);
    fill(element, toolbar, count, table.element);
    /** @type {Row[]} */
    let skipped = [];

    function filter() {
        const { files = "", reason = "" } = store.details;
        if (search.value !== files) search.value = files;
        kind.value = reason;
        // The last file of that kind may have gone.
        kind.selectedIndex = Math.max(0, kind.selectedIndex);
        const [matches, wanted] = [matcherOf(files), kind.value];
        table.filter((row) => (!wanted || row.reason === wanted) && matches(row.key));
        showCount();
    }

    function showCount() {
        const found = counted(table.count, "file") + (search.value ? " found" : "");
        fill(count, `${found}. A rule is a line of resize.data, at the top of the art folder.`);
    }

    function showRows() {
        const loose = Object.entries(store.manifest?.files ?? {});
        const rows = loose
            .map(([path, { bytes }]) => rowOf(path, LOOSE, { bytes }))
            .concat(skipped);
        /** @type {Map<string, number>} */
        const counts = new Map();
        for (const { reason } of rows) counts.set(reason, (counts.get(reason) ?? 0) + 1);
        const options = [...counts].map(([value, n]) => el("option", { value }, `${value} (${n})`));
        const before = kind.value;
        fill(kind, el("option", { value: "" }, "All that is in no atlas"), ...options);
        kind.value = store.details.reason ?? "";
        table.setRows(rows);
        if (kind.value === before && kind.selectedIndex >= 0) showCount();
        else filter();
    }

    let [digest, areRowsStale] = ["", true];
    async function update() {
        if (store.view !== "files") return;
        if (areRowsStale) showRows();
        areRowsStale = false;
        const wanted = store.status?.skipped_digest;
        if (!wanted || wanted === digest) return;
        digest = wanted;
        /** @type {{ skipped: (import("./live.js").Problem & { rule?: string })[] } | undefined} */
        const status = await getJson("/v1/status").catch(() => void (digest = ""));
        if (!status || digest !== wanted) return;
        // After a semicolon comes advice, which the rule stands in for.
        skipped = status.skipped.map(({ path, message, rule }) =>
            rowOf(path, `passed over: ${message.split("; ")[0]}`, { rule }),
        );
        showRows();
    }

    search.oninput = () => {
        store.setDetail("files", search.value);
        filter();
    };
    kind.onchange = () => {
        store.setDetail("reason", kind.value);
        filter();
    };
    store.on("manifest", (change) => {
        areRowsStale ||= !change || Boolean(change.files);
        update();
    });
    store.on("status", update);
    store.on("details", filter);
    store.on("view", () => {
        filter();
        update();
    });
}
