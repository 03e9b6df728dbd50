// The games that are connected, and what each live profile costs.
import { counted, el, find } from "./dom.js";
import { profileUrl } from "./live.js";
import { getJson, request } from "./requests.js";
import { formatBytes, formatTime } from "./units.js";

/** @typedef {{ name?: string, address: string, profile: string, revision?: string, apply_us?: number,
 *     behind?: number, behind_us?: number }} Client */
/** @typedef {{ name: string, pages?: number, fill?: number, gpu_bytes?: number, download_bytes?: number }} Profile */

/** A game that is well needs a moment to apply a change and to say so. */
const GRACE_US = 1_500_000;

/** @type {<T>(value: T | undefined, format: (value: T) => string) => string} */
const ifKnown = (value, format) => (value === undefined ? "–" : format(value));

/** @type {(name: string, aside: Node | string, facts: Record<string, string>) => HTMLElement} */
function card(name, aside, facts) {
    const pairs = Object.entries(facts).map(([term, value]) =>
        el("div", {}, el("dt", {}, term), el("dd", {}, value)),
    );
    return el(
        "li",
        {},
        el(
            "div",
            { className: "panel-row" },
            el("strong", { className: "panel-name" }, name),
            el("span", { className: "muted" }, aside),
        ),
        el("dl", { className: "panel-facts" }, ...pairs),
    );
}

/** @param {Client} client */
const isBehind = ({ behind_us = 0 }) => behind_us > GRACE_US;

/** @param {Client} client */
function stateOf(client) {
    if (isBehind(client)) return `${counted(client.behind ?? 0, "change")} behind`;
    if (client.behind) return "Updating";
    return client.revision ? "Up to date" : "Not reported";
}

/** @param {Client} client */
function clientCard(client) {
    const item = card(client.name || "Unnamed", client.address, {
        State: stateOf(client),
        Profile: client.profile,
        Revision: ifKnown(client.revision, String),
        "Applied in": ifKnown(client.apply_us, formatTime),
    });
    item.classList.toggle("behind", isBehind(client));
    return item;
}

/**
 * Has the daemon encode every page, after which its status has the download size.
 * @param {string} profile
 */
async function encodePages(profile) {
    /** @type {import("./live.js").Manifest} */
    const { atlases } = await getJson(profileUrl(profile, "manifest"));
    for (const page of Object.values(atlases).flatMap(({ pages }) => pages))
        for (const { url } of page.alpha ? [page, page.alpha] : [page])
            await request(url, { method: "HEAD", cache: "no-store" });
}

/** @type {(element: HTMLElement, store: import("./store.js").Store) => void} */
export function mount(element, store) {
    const tab = find(`nav [aria-controls="${element.id}"]`);
    const problem = el("p", { className: "muted", role: "status", hidden: true });
    const hint = el("p", { className: "muted" });
    const clients = el("ul", { className: "panel-list", ariaLabel: "Connected devices" });
    const profiles = el("ul", { className: "panel-list", ariaLabel: "Live profiles" });
    element.append(
        el("h2", {}, "Devices"),
        hint,
        clients,
        el("h2", {}, "Live profiles"),
        problem,
        profiles,
    );

    /** @type {Set<string>} Profiles whose pages are being encoded. */
    const measuring = new Set();
    /** @type {WeakMap<HTMLElement, string>} */
    const shown = new WeakMap();

    /**
     * Leaves a list alone unless it differs, so that focus and selected text last.
     * @type {(list: HTMLElement, cards: HTMLElement[]) => void}
     */
    function show(list, cards) {
        const text = JSON.stringify(cards.map((item) => item.textContent));
        if (text !== shown.get(list)) list.replaceChildren(...cards);
        shown.set(list, text);
    }

    /** @param {Error} [error] */
    function report(error) {
        problem.hidden = !error;
        problem.textContent = error?.message ?? "";
    }

    /**
     * Encoding a whole profile is work that saves would compete with, so it waits to be asked for.
     * @param {string} profile
     */
    function measureButton(profile) {
        if (measuring.has(profile)) return "Measuring…";
        const button = el("button", {}, "Measure download");
        button.addEventListener("click", async () => {
            measuring.add(profile);
            report();
            refresh();
            await encodePages(profile).catch(report);
            measuring.delete(profile);
        });
        return button;
    }

    /** @param {Profile} profile */
    function profileCard({ name, pages, fill, gpu_bytes, download_bytes }) {
        return card(name, download_bytes === undefined ? measureButton(name) : "", {
            Pages: ifKnown(pages, String),
            Fill: ifKnown(fill, (share) => `${Math.round(share * 100)}%`),
            GPU: ifKnown(gpu_bytes, formatBytes),
            Download: ifKnown(download_bytes, formatBytes),
        });
    }

    function refresh() {
        const { status } = store;
        const games = status?.clients.filter((it) => it.name !== "dashboard" || it.revision) ?? [];
        const late = games.filter(isBehind).length;
        if (late) tab.dataset.note = `${late} behind`;
        else delete tab.dataset.note;
        if (element.hidden) return;
        hint.hidden = games.length > 0;
        hint.textContent = status ? "No game is connected." : "The daemon does not answer.";
        const live = [...(status?.profiles ?? [])].sort((a, b) => a.name.localeCompare(b.name));
        show(clients, games.map(clientCard));
        show(profiles, live.map(profileCard));
    }

    store.on("status", refresh);
    new MutationObserver(refresh).observe(element, { attributeFilter: ["hidden"] });
}
