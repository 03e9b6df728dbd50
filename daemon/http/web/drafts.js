// Until a profile's first manifest: lists the atlases that are coming, and fetches the selected one.
import { bare, profileUrl, withBareTables } from "./live.js";
import { getJson } from "./requests.js";

/** A manifest that is built has come by then. */
const DELAY_MS = 100;

/** @param {import("./store.js").Store} store */
export function mount(store) {
    let asking = new AbortController();
    let timer = 0;

    const ask = async () => {
        asking.abort();
        const name = store.draft && store.selection?.atlas;
        if (store.manifest || (store.draft && (!name || store.draft[name]?.pages.length))) return;
        const { signal } = (asking = new AbortController());
        const route = name ? `draft?atlases=${encodeURIComponent(name)}` : "draft";
        // An empty answer means that the manifest is on its way.
        const answer = await getJson(profileUrl(store.profile, route), { signal }).catch(() => {});
        if (!answer || signal.aborted || store.manifest) return;
        const draft = bare({ ...store.draft, ...answer.atlases });
        for (const coming of answer.coming ?? []) draft[coming] = { pages: [] };
        Object.values(draft).forEach(withBareTables);
        store.showDraft(draft);
        if (!name) ask();
    };
    store.on("profile", () => {
        asking.abort();
        clearTimeout(timer);
        timer = window.setTimeout(ask, DELAY_MS);
    });
    store.on("selection", () => store.draft && ask());
}
