// A button that copies what an element says.
import { el } from "./dom.js";

/** @param {HTMLElement} source */
export function copyButton(source) {
    const element = el("button", { ariaLive: "polite" }, "Copy");
    element.onclick = async () => {
        try {
            await navigator.clipboard.writeText(source.textContent ?? "");
            element.textContent = "Copied";
        } catch {
            // Pages that come by plain HTTP from another machine have only the older way.
            getSelection()?.selectAllChildren(source);
            element.textContent = document.execCommand("copy") ? "Copied" : "Selected";
        }
    };
    /** @param {string} text The same again leaves what the user has selected of it. */
    const setText = (text) => {
        if (text === source.textContent) return;
        source.textContent = text;
        element.textContent = "Copy";
    };
    return { element, setText };
}
