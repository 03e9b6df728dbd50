// Says whether what is shown is live, and asks for the token when the daemon starts to want it.
import { el, fill, find } from "./dom.js";
import { link } from "./link.js";
import { askForToken, forgetToken } from "./token.js";

/** @param {import("./store.js").Store} store */
function stateOf({ status, manifest, failure }) {
    if (link.state !== "up") return link.state === "refused" ? "Locked" : "Offline";
    if (!status) return "Connecting";
    if (status.state === "building" || (!manifest && !failure)) return "Building";
    return "Live";
}

/** @param {import("./store.js").Store} store */
export function mount(store) {
    const indicator = find("#connection");
    const notice = el("p", { id: "stale", role: "alert", hidden: true });
    find("#problems").before(notice);
    let refusal = new AbortController();

    const ask = async () => {
        await askForToken("It has been turned on or replaced.", refusal.signal);
        link.check();
    };
    link.addEventListener("change", () => {
        refusal.abort();
        refusal = new AbortController();
        const isRefused = link.state === "refused";
        notice.hidden = link.state === "up";
        fill(
            notice,
            isRefused ? "The daemon needs its token. " : "The daemon does not answer. ",
            "What is shown may be out of date. ",
            isRefused && el("button", { onclick: ask }, "Enter the token"),
        );
        if (!isRefused) return;
        forgetToken();
        ask();
    });

    const show = () => {
        const state = stateOf(store);
        if (indicator.className !== state) indicator.textContent = indicator.className = state;
    };
    store.on("status", show);
    store.on("manifest", show);
}
