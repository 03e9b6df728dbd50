// The profile picker: the config's, those in use, and the current one with one setting changed.
import { el, fill, find } from "./dom.js";

/** A small container is for lossless pages, and a GPU format has containers of its own. */
const RIVALS = ["texture", "container", "fidelity"];

/** @param {string} override */
const keyOf = (override) => override.split("=")[0];

/** @type {(profile: string, override: string) => string} It replaces what it would clash with. */
function withOverride(profile, override) {
    const key = keyOf(override);
    const clashes = RIVALS.includes(key) ? RIVALS : [key];
    const [base, ...overrides] = profile.split(",");
    if (overrides.includes(override)) return profile;
    return [base, ...overrides.filter((it) => !clashes.includes(keyOf(it))), override].join();
}

/** @type {(store: import("./store.js").Store) => [string, string[]][]} No profile is in two. */
function groupsOf({ profile, profiles, status, choices }) {
    const trials = (/** @type {string} */ key, /** @type {string[]} */ values) =>
        profile ? values.map((value) => withOverride(profile, `${key}=${value}`)) : [];
    const groups = {
        Profiles: profiles.map(({ name }) => name),
        "Texture formats": trials("texture", choices.textures),
        "Smaller downloads": trials("container", choices.small_containers),
        Meshes: trials("mesh", ["14"]),
        "In use": [profile, ...(status?.profiles.map(({ name }) => name) ?? [])],
    };
    const seen = new Set([""]);
    return Object.entries(groups).map(([label, names]) => [
        label,
        names.filter((name) => !seen.has(name) && seen.add(name)),
    ]);
}

/** @param {import("./store.js").Store} store */
export function mount(store) {
    const picker = /** @type {HTMLSelectElement} */ (find("#profile"));
    let shown = "";
    const option = (/** @type {string} */ value) => {
        const screen = store.profiles.find(({ name }) => name === value)?.screen;
        return el("option", { value }, screen ? `${value} · ${screen.join("×")}` : value);
    };
    const show = () => {
        const groups = groupsOf(store).filter(([, names]) => names.length);
        const offered = JSON.stringify([groups, store.profiles]);
        // Refilling closes an open picker.
        if (offered !== shown)
            fill(
                picker,
                ...groups.map(([label, all]) => el("optgroup", { label }, ...all.map(option))),
            );
        shown = offered;
        if (picker.value !== store.profile) picker.value = store.profile;
    };
    picker.onchange = () => store.setProfile(picker.value);
    store.on("profile", show);
    store.on("status", show);
}
