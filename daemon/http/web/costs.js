// What the profile costs a player, against its budgets. docs/budgets.md describes the figures.
// Those of the live pages are only estimates, so it can ask the daemon for a trial build's.
import { counted, el, fill, pathLabel } from "./dom.js";
import { profileUrl } from "./live.js";
import { getJson } from "./requests.js";
import { Table } from "./table.js";
import { formatBytes } from "./units.js";

/**
 * @typedef {{ gpu_bytes: number, download_bytes: number | null, fill?: number }} Figures
 * @typedef {Figures & { width: number, height: number, texture: string,
 *     container: string | null }} PageCosts
 * @typedef {{ profile: string, atlas: string | null, resource: string, limit_bytes: number,
 *     used_bytes: number | null, over: boolean | null }} Budget
 * @typedef {Figures & { layout: string, format: string, pending?: boolean, errors?: string[],
 *     budgets: Budget[],
 *     atlases: Record<string, Figures & { frames: number, pages: PageCosts[] }>,
 *     files: Record<string, Figures>, downloads: Record<string, number> }} Costs
 * @typedef {Figures & { name: string, about: string, open?: () => void, budgets: Budget[] }} Row
 * @typedef {import("./store.js").Store} Store
 */

const ASK_AGAIN_MS = 400;
/** @type {Record<string, string>} */
const RESOURCES = { gpu: "GPU memory", download: "Download" };

/** @type {(costs?: Costs) => string} What stands before each figure. */
const signOf = (costs) => (costs?.layout === "built" ? "" : "≈ ");

/** @type {(bytes: number | null, costs?: Costs) => string} */
const amount = (bytes, costs) => (bytes === null ? "unknown" : signOf(costs) + formatBytes(bytes));

/** @type {(share: number | undefined, costs?: Costs) => string} */
const percent = (share, costs) =>
    share === undefined ? "" : `${signOf(costs)}${Math.round(share * 100)}%`;

/** @type {(budget: Budget) => number} */
const shareUsed = ({ used_bytes, limit_bytes }) => (used_bytes ?? 0) / limit_bytes;

/** @type {(budget: Budget, costs?: Costs) => HTMLElement} */
function budgetBar({ resource, limit_bytes, used_bytes, over }, costs) {
    const margin = amount(Math.abs(limit_bytes - (used_bytes ?? 0)), costs);
    const standing = over === null ? "not known yet" : `${margin} ${over ? "over" : "to spare"}`;
    // An estimate gets neither the colour of a pass nor that of a failure.
    const tone = signOf(costs) ? (over ? "doubtful" : "") : over ? "over" : "within";
    return el(
        "div",
        { className: `budget ${tone}` },
        el("progress", { max: limit_bytes || 1, value: used_bytes ?? 0, ariaHidden: "true" }),
        `${RESOURCES[resource]} budget of ${formatBytes(limit_bytes)}: `,
        el("b", {}, standing),
    );
}

/** @param {Costs} costs */
function totalsOf(costs) {
    /** @type {(name: string, figure: string, resource?: string) => HTMLElement} */
    const card = (name, figure, resource) =>
        el(
            "div",
            {},
            el("h3", {}, name),
            el("strong", {}, figure),
            ...costs.budgets
                .filter((budget) => budget.atlas === null && budget.resource === resource)
                .map((budget) => budgetBar(budget, costs)),
        );
    return [
        card(RESOURCES.gpu, amount(costs.gpu_bytes, costs), "gpu"),
        card(RESOURCES.download, amount(costs.download_bytes, costs), "download"),
        card("Fill", percent(costs.fill, costs)),
    ];
}

/** @type {(costs: Costs, store: Store) => Row[]} With all else that the totals count. */
function atlasRows(costs, store) {
    /** @type {Map<string | null, Budget[]>} */
    const budgets = new Map();
    for (const it of costs.budgets) budgets.set(it.atlas, [...(budgets.get(it.atlas) ?? []), it]);
    /** @type {Row[]} */
    const rows = Object.entries(costs.atlases).map(([name, atlas]) => ({
        ...atlas,
        name,
        about: `${counted(atlas.frames, "frame")} on ${counted(atlas.pages.length, "page")}`,
        open: () => store.show({ atlas: name }),
        budgets: budgets.get(name) ?? [],
    }));
    const files = Object.values(costs.files);
    /** @type {(sizes: (number | null)[]) => number | null} */
    const sum = (sizes) =>
        sizes.reduce((all, size) => (all === null || size === null ? null : all + size), 0);
    if (files.length)
        rows.push({
            name: "Loose files",
            about: counted(files.length, "file"),
            gpu_bytes: sum(files.map((file) => file.gpu_bytes)) ?? 0,
            download_bytes: sum(files.map((file) => file.download_bytes)),
            open: () => store.setView("files"),
            budgets: [],
        });
    for (const [name, download_bytes] of Object.entries(costs.downloads))
        rows.push({ name, about: "the profile's own", gpu_bytes: 0, download_bytes, budgets: [] });
    return rows;
}

/** @type {(costs: Costs, store: Store) => Row[]} */
function pageRows(costs, store) {
    return Object.entries(costs.atlases).flatMap(([atlas, { pages }]) =>
        pages.map((it, page) => ({
            ...it,
            name: `${atlas}, page ${page + 1}`,
            about: [`${it.width}×${it.height}`, it.texture, it.container].filter(Boolean).join(" "),
            // A build's pages are not the viewer's.
            open: () => store.show(signOf(costs) ? { atlas, page } : { atlas }),
            budgets: [],
        })),
    );
}

/** @type {(built: Costs) => [string, string]} A class and a sentence. */
function verdictOf({ budgets = [], errors = [], atlases, format }) {
    const over = budgets.filter((budget) => budget.over).length;
    const build = `Measured: the ${format} build`;
    if (!atlases) return ["over", "The build could not be measured. These are still estimates."];
    if (over) return ["over", `${build} fails ${counted(over, "budget")}.`];
    if (errors.length) return ["over", `${build} fails. What has errors is not counted.`];
    if (budgets.length) return ["within", `${build} passes its budgets.`];
    return ["", `${build} costs this. No budget is set for this profile.`];
}

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    /** @type {Costs | undefined} On show. */
    let costs;
    /** @type {import("./table.js").Column<Row>[]} */
    const columns = [
        {
            name: "Name",
            key: (row) => row.name,
            cell: ({ name, about, open }) => [
                open
                    ? el("button", { className: "link", onclick: open }, pathLabel(name))
                    : pathLabel(name),
                el("small", { className: "muted" }, about),
            ],
        },
        ...Object.entries(RESOURCES).map(([resource, name]) => {
            const key = (/** @type {Row} */ row) =>
                resource === "gpu" ? row.gpu_bytes : row.download_bytes;
            const cell = (/** @type {Row} */ row) => amount(key(row), costs);
            return { name, isNumber: true, key, cell };
        }),
        {
            name: "Fill",
            isNumber: true,
            key: (it) => it.fill,
            cell: (it) => percent(it.fill, costs),
        },
        {
            name: "Budget",
            isNumber: true,
            key: ({ budgets }) => (budgets.length ? Math.max(...budgets.map(shareUsed)) : null),
            cell: ({ budgets }) => budgets.map((budget) => budgetBar(budget, costs)),
        },
    ];
    const table = new Table(store, "sort", columns, RESOURCES.gpu);
    const title = el("h2");
    const verdict = el("p", { role: "status" });
    const errors = el("ul", { className: "costs-errors" });
    const totals = el("div", { className: "costs-totals" });
    const format = el("select", { ariaLabel: "The build's format" });
    const measure = el("button", {}, "Measure the build");
    const rowKinds = ["Atlases", "Pages"].map((kind) => {
        const value = kind === "Pages" ? "pages" : "";
        const onclick = () => {
            store.setDetail("costs", value);
            showRows();
        };
        return el("button", { value, onclick }, kind);
    });
    fill(
        element,
        el("div", { className: "toolbar" }, title, format, measure),
        verdict,
        totals,
        errors,
        el("div", { className: "toolbar" }, ...rowKinds),
        table.element,
    );

    function showRows() {
        const kind = store.details.costs === "pages" ? "pages" : "";
        for (const button of rowKinds) button.ariaPressed = String(button.value === kind);
        table.setRows(costs ? (kind ? pageRows : atlasRows)(costs, store) : []);
        table.element.classList.toggle(
            "unbudgeted",
            !!kind || !costs?.budgets.some((b) => b.atlas),
        );
    }

    /** @type {(figures: Costs | undefined, verdict: [string, string], problems?: string[]) => void} */
    function show(figures, [className, text], problems = []) {
        Object.assign(verdict, { className, textContent: text });
        fill(errors, ...problems.map((problem) => el("li", {}, problem)));
        if (figures === costs) return;
        costs = figures;
        fill(totals, ...(costs ? totalsOf(costs) : []));
        showRows();
    }

    /** @param {AbortSignal} signal */
    async function load(signal) {
        const { profile, details } = store;
        const estimates =
            "Estimates, from the live pages; one that is not encoded yet has no size. A build packs " +
            "tighter and compresses harder, so measure it to know whether a budget is met.";
        /** @type {Costs} */
        const live = await getJson(profileUrl(profile, "costs"), { signal });
        signal.throwIfAborted();
        show(live, ["", details.measure ? `Measuring the build… ${estimates}` : estimates]);
        const query = `layout=built&format=${encodeURIComponent(details.measure)}`;
        while (details.measure) {
            /** @type {Costs} */
            const built = await getJson(profileUrl(profile, `costs?${query}`), { signal });
            signal.throwIfAborted();
            if (!built.pending)
                return show(built.atlases ? built : live, verdictOf(built), built.errors);
            await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
        }
    }

    let [shown, loading] = ["", new AbortController()];
    function update() {
        const { view, profile, manifest, status, details, choices } = store;
        const subject = [profile, manifest?.revision, status?.config_digest, details.measure];
        const wanted =
            view === "costs" && manifest ? JSON.stringify([subject, status?.errors]) : "";
        if (format.length !== choices.formats.length)
            fill(format, ...choices.formats.map((name) => el("option", {}, name)));
        if (details.measure) format.value = details.measure;
        measure.ariaPressed = String(Boolean(details.measure));
        if (wanted === shown || (wanted && !status)) return;
        shown = wanted;
        loading.abort();
        fill(title, `Costs of ${profile}`);
        // No verdict outlasts the art that it was for.
        show(manifest && costs, ["", manifest && costs ? "Out of date. Counting…" : "Counting…"]);
        if (!wanted) return;
        const { signal } = (loading = new AbortController());
        load(signal).catch((error) => signal.aborted || show(undefined, ["over", error.message]));
    }

    const measureAs = (/** @type {string} */ name) => {
        store.setDetail("measure", name);
        update();
    };
    measure.onclick = () => measureAs(store.details.measure ? "" : format.value);
    format.onchange = () => measureAs(format.value);
    store.on("details", showRows);
    for (const topic of /** @type {const} */ (["view", "details", "profile", "manifest", "status"]))
        store.on(topic, update);
}
