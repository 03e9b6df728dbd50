// A few lines to copy into a game, with this daemon, profile and atlas filled in.
import { copyButton } from "./copy.js";
import { el } from "./dom.js";
import { profileUrl } from "./live.js";
import { knownToken } from "./token.js";

/** @typedef {{ url: string, source: string, profile: string, atlas: string, frame: string }} Target */

/**
 * A C string literal. Octal escapes end after three digits, and `\?` keeps out trigraphs.
 * @param {string} text
 */
function c(text) {
    const escaped = text
        .replace(/["\\]|(?<=\?)\?/g, "\\$&")
        .replace(/\p{Cc}/gu, (control) =>
            Array.from(
                new TextEncoder().encode(control),
                (byte) => `\\${byte.toString(8).padStart(3, "0")}`,
            ).join(""),
        );
    return `"${escaped}"`;
}

/**
 * A JavaScript string literal that is also safe inside a script element.
 * @param {string} text
 */
function js(text) {
    return JSON.stringify(text).replaceAll("<", "\\x3c");
}

/** @param {string} atlas */
function sheetPath(atlas) {
    return `${atlas.split("/").map(encodeURIComponent).join("/")}.json`;
}

/** @type {Record<string, (target: Target) => string>} */
const SNIPPETS = {
    C: ({ source, profile, atlas, frame }) => `#include <atlasd.h>

struct atlasd_options options = {
    .url = ${c(source)},
    .profile = ${c(profile)},
    /* Your three texture functions. */
    .create_texture = create,
    .update_texture = update,
    .destroy_texture = destroy,
};
struct atlasd_client *client = atlasd_open(&options, NULL);
struct atlasd_atlas *atlas = atlasd_load(client, ${c(atlas)});
struct atlasd_sprite *sprite = atlasd_lookup(atlas, ${c(frame)});

/* Each frame: */
atlasd_poll(client);
struct atlasd_quad quad;
if (atlasd_sprite_quad(sprite, NULL, &quad))
    draw_quad(quad.texture, quad.corners);`,

    Pixi: ({ url, profile, atlas, frame }) => `import * as PIXI from "pixi.js";
import { watchPixi } from ${js(`${url}/atlasd.js`)};

watchPixi(PIXI, app);
await PIXI.Assets.load(${js(url + profileUrl(profile, `pixi/${sheetPath(atlas)}`))});
app.stage.addChild(PIXI.Sprite.from(${js(frame)}));`,

    Phaser: ({
        url,
        profile,
        atlas,
        frame,
    }) => `import { watchPhaser } from ${js(`${url}/atlasd.js`)};

function preload() {
    watchPhaser(Phaser, this);
    const folder = ${js(url + profileUrl(profile, "phaser/"))};
    this.load.multiatlas(${js(atlas)}, folder + ${js(sheetPath(atlas))}, folder);
}

function create() {
    this.add.sprite(100, 100, ${js(atlas)}, ${js(frame)});
}`,
};

/**
 * The selected frame if it is there, else the first of the selected atlas or of any, else an example.
 * @param {import("./store.js").Store} store
 */
function someFrame({ selection, manifest }) {
    const atlases = manifest?.atlases ?? Object.create(null);
    const { atlas: own = "", frame: chosen = "", animation = "" } = selection ?? {};
    const wanted = atlases[own]?.animations[animation]?.frames[0] ?? chosen;
    if (atlases[own]?.frames[wanted]) return { atlas: own, frame: wanted };
    for (const atlas of [own, ...Object.keys(atlases)])
        for (const frame in atlases[atlas]?.frames) return { atlas, frame };
    return { atlas: "hero", frame: "hero/idle.png" };
}

/** @type {(element: HTMLElement, store: import("./store.js").Store) => void} */
export function mount(element, store) {
    let language = "C";
    const code = el("pre", { className: "connect-code", tabIndex: 0, ariaLabel: "Code to copy" });
    const copy = copyButton(code);
    const hint = el(
        "p",
        { className: "muted" },
        "For TOKEN, put the end of what atlasctl url prints, or what the daemon's --token-file holds.",
    );
    const choices = Object.keys(SNIPPETS).map((name) => {
        const button = el("button", {}, name);
        button.addEventListener("click", () => {
            language = name;
            update();
        });
        return button;
    });
    const group = el(
        "div",
        { className: "toolbar", role: "group", ariaLabel: "Engine" },
        ...choices,
    );
    element.append(
        el("h2", {}, "Connect a game"),
        el(
            "p",
            { className: "muted" },
            "These lines load the selected sprite in the chosen profile, and follow each save.",
        ),
        el("div", { className: "panel-row" }, group, copy.element),
        code,
        hint,
    );

    function update() {
        for (const button of choices) button.ariaPressed = String(button.textContent === language);
        const needsToken = store.status?.needs_token ?? Boolean(knownToken());
        const token = needsToken ? (knownToken() ?? "TOKEN") : "";
        hint.hidden = token !== "TOKEN";
        const text = SNIPPETS[language]({
            url: location.origin + (token && `/t/${token}`),
            source: location.origin + (token && `/?token=${token}`),
            profile: store.profile,
            ...someFrame(store),
        });
        copy.setText(text);
    }

    store.on("manifest", update);
    store.on("status", update);
    store.on("selection", update);
    store.on("profile", update);
    update();
}
