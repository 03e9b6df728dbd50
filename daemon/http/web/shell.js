// The header: views, the profile picker, and dark or light.
import { el, fill, find } from "./dom.js";

/** Overrides that the picker offers on top of the current profile. */
const TRIALS = ["container=png8", "container=webp", "container=avif", "container=auto", "mesh=14"];

/** @type {(profile: string, override: string) => string} It replaces one with the same key. */
function withOverride(profile, override) {
    const key = override.slice(0, override.indexOf("=") + 1);
    const parts = profile.split(",").map((part) => (part.startsWith(key) ? override : part));
    return [...new Set([...parts, override])].join();
}

/** @param {import("./store.js").Store} store */
export function mount(store) {
    mountViews(store);
    mountTheme();

    const picker = /** @type {HTMLSelectElement} */ (find("#profile"));
    const showProfiles = () => {
        const labels = new Map(
            store.profiles.map((p) => [p.name, `${p.name} · ${p.screen.join("×")}`]),
        );
        const inUse = store.status?.profiles.map((p) => p.name) ?? [];
        const trials = store.profile ? TRIALS.map((it) => withOverride(store.profile, it)) : [];
        for (const name of [store.profile, ...inUse, ...trials])
            if (name && !labels.has(name)) labels.set(name, name);
        // Refilling closes an open picker.
        if ([...labels.values()].join() !== [...picker.options].map((option) => option.text).join())
            fill(picker, ...[...labels].map(([value, label]) => el("option", { value }, label)));
        if (picker.value !== store.profile) picker.value = store.profile;
    };
    picker.onchange = () => store.setProfile(picker.value);
    store.on("profile", showProfiles);
    store.on("status", showProfiles);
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
