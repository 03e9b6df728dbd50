// The header: views, and dark or light.
import { find } from "./dom.js";

/** @param {import("./store.js").Store} store */
export function mount(store) {
    mountViews(store);
    mountTheme();
}

/** @param {import("./store.js").Store} store */
function mountViews(store) {
    const buttons = [...find("nav").querySelectorAll("button")];
    const views = buttons.map((button) => button.getAttribute("aria-controls") ?? "");
    for (const [i, view] of views.entries()) buttons[i].onclick = () => store.setView(view);
    store.on("view", () => {
        if (!views.includes(store.view)) return store.setView(views[0], "amend");
        for (const [i, view] of views.entries()) {
            buttons[i].ariaPressed = String(view === store.view);
            find(`#${view}`).hidden = view !== store.view;
        }
    });
}

function mountTheme() {
    const { dataset } = document.documentElement;
    dataset.theme = localStorage.getItem("theme") ?? "";
    find("#theme").onclick = () => {
        const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
        const next = (dataset.theme || preferred) === "dark" ? "light" : "dark";
        dataset.theme = next === preferred ? "" : next;
        localStorage.setItem("theme", dataset.theme);
    };
}
