// Keeps the view in the address, so that a reload, Back and a copied link all show the same.

/** @typedef {import("./store.js").Store} Store */

/** Browsers refuse a page that rewrites its address much more often. */
const WRITE_EVERY_MS = 350;
/** The details that an address may hold. Any other key is dropped, a token above all. */
const DETAILS = [
    "edit",
    "search",
    "look",
    "compare",
    "costs",
    "measure",
    "sort",
    "files",
    "reason",
    "order",
];

/**
 * @param {string} query
 * @returns {import("./store.js").Place}
 */
function placeOf(query) {
    const given = Object.fromEntries(new URLSearchParams(query));
    const { profile = "", view = "art", atlas, frame, animation } = given;
    const page = /^[1-9]\d*$/.test(given.page) ? Number(given.page) - 1 : undefined;
    const subject = frame ? { frame } : animation ? { animation } : { page };
    return {
        profile,
        view,
        selection: atlas === undefined ? undefined : { atlas, ...subject },
        details: Object.fromEntries(DETAILS.map((key) => [key, given[key] ?? ""])),
    };
}

/** @param {import("./store.js").Place} place */
function addressOf({ profile, view, selection, details }) {
    const { atlas, frame, animation, page } = selection ?? {};
    const parts = {
        profile,
        view: view === "art" ? "" : view,
        atlas,
        frame,
        animation,
        page: page ? String(page + 1) : "",
        ...details,
    };
    const query = new URLSearchParams();
    for (const [key, value] of Object.entries(parts)) if (value) query.set(key, value);
    // These are safe in a query, and a link reads better with them.
    return `/?${query}`.replace(/%2F|%2C|%3D/g, decodeURIComponent);
}

/** @param {Store} store */
export function mount(store) {
    let timer = 0;
    /** @type {import("./store.js").Move | undefined} What made the history's current entry. */
    let madeBy;
    /** @type {import("./store.js").Move | undefined} */
    let pending;

    const write = () => {
        const [move, address] = [pending, addressOf(store)];
        pending = undefined;
        clearTimeout(timer);
        timer = 0;
        if (address === location.pathname + location.search) return;
        if (move === "visit" || (move === "step" && madeBy !== "step")) {
            history.pushState(null, "", address);
            madeBy = move;
        } else history.replaceState(null, "", address);
        timer = window.setTimeout(write, WRITE_EVERY_MS);
    };
    store.on("move", (move) => {
        const isNew = move === "visit" || (move === "step" && madeBy !== "step");
        if (pending === "visit" || (timer && !isNew)) return;
        // One action may change the view, the selection and the zoom, and is one entry.
        if (!pending) queueMicrotask(write);
        if (isNew || !pending) pending = move;
    });

    const read = () => {
        madeBy = undefined;
        store.goTo(placeOf(location.search));
    };
    addEventListener("popstate", read);
    read();
}
