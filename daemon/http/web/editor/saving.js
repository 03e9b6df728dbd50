// Says whether edits are saved, and gives the rules to copy where they are not.
import { copyButton } from "../copy.js";
import { counted, el } from "../dom.js";

/** @typedef {import("./edits.js").Edits} Edits */

/** @type {(edits: Edits) => [className: string, text: string]} */
function stateOf({ listing, failure, waiting, previews, outcome }) {
    if (failure) return ["bad", failure.message];
    if (!listing) return ["muted", ""];
    const { edit, error, file } = listing;
    if (error) return ["bad", `${error.path}:${error.line}: ${error.message}`];
    if (!edit)
        return [
            previews.length ? "warn" : "muted",
            "Preview only: nothing is saved, and games do not follow. " +
                'To save from here, put "edit": true in atlasd.json.',
        ];
    if (waiting) return ["muted", "Saving…"];
    if (previews.length) return ["warn", "Saving is on now, but the previews below are not saved."];
    return outcome ? ["good", `${outcome} ${file}`] : ["muted", `Each edit goes to ${file}.`];
}

/** @param {Edits} edits */
export function savingBar(edits) {
    const gone = () => edits.listing?.edits.filter((it) => it.gone) ?? [];
    const state = el("span", { role: "status" });
    const retry = el("button", { onclick: () => edits.failure?.retry?.() }, "Try again");
    const keep = el("button", { onclick: () => edits.savePreviews() }, "Save them");
    const sweep = el("button", { onclick: () => edits.remove(gone()) });
    const rules = el("pre", { tabIndex: 0, ariaLabel: "Rules to copy" });
    const copy = copyButton(rules);
    const advice = el("span", { className: "muted" }, 'Paste at the end of "rules" in atlasd.json:');
    const offer = el("div", {}, el("div", { className: "panel-row" }, advice, copy.element), rules);
    const bar = el("div", { className: "panel-row" }, state, retry, keep, sweep);

    const show = () => {
        const [className, text] = stateOf(edits);
        const isNews = state.textContent !== text;
        if (isNews) Object.assign(state, { className, textContent: text });
        if (isNews && edits.failure) state.scrollIntoView({ block: "nearest" });
        retry.hidden = !edits.failure?.retry;
        keep.hidden = !edits.listing?.edit || !edits.previews.length;
        sweep.hidden = !edits.listing?.edit || !gone().length;
        sweep.textContent = `Remove ${counted(gone().length, "edit")} of missing art`;
        // It keeps its room while empty, so that the art does not move at the first edit.
        offer.hidden = !edits.previews.length && edits.listing?.edit !== false;
        copy.element.disabled = !edits.previews.length;
        copy.setText(edits.previews.flatMap((it) => it.rules ?? []).join(",\n"));
    };
    return { element: el("div", { className: "editor-saving" }, bar, offer), show };
}
