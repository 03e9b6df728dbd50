// The source of "atlasd/pixi" and "atlasd/phaser".
import { fileURLToPath } from "node:url";
import { isGpuFormat } from "../assets/catalog.js";

/** @typedef {import("../assets/catalog.js").Bundle} Bundle */

/** @type {Record<string, string>} By the engine, which is also the name of its format. */
export const MODULE_IDS = { pixi: "\0atlasd/pixi", phaser: "\0atlasd/phaser" };

export const OVERLAY_ID = "/@atlasd-overlay.js";

/** @param {string} id */
export const engineOf = (id) => Object.keys(MODULE_IDS).find((it) => MODULE_IDS[it] === id);

/**
 * As Vite spells it.
 * @param {string} name In this package.
 */
export const ownFile = (name) =>
    fileURLToPath(new URL(`../${name}`, import.meta.url)).replaceAll("\\", "/");

/**
 * A literal that is only data, even inside a script element or to a plugin that replaces text.
 * @param {unknown} value
 */
export const literal = (value) =>
    JSON.stringify(value).replace(
        /[<\u2028\u2029]|(?<=import|process)\.|(?<=_)_(?=VITE)/g,
        (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );

/** @type {(names: string, file: string) => string} */
const importOwn = (names, file) => `import { ${names} } from ${literal(ownFile(file))};`;

/** @type {Record<string, (bundles: Bundle[], isLive: boolean) => string[]>} */
const ENGINES = {
    pixi: (bundles, isLive) => [
        bundles.some((it) => it.sheets.some(({ needs }) => isGpuFormat(needs)))
            ? `import "pixi.js/ktx";`
            : "",
        // Passing the whole namespace would keep all of PixiJS in a build.
        `import * as PIXI from "pixi.js";`,
        `export const { manifest, load, texture, animation } =`,
        `    exportsFor({ Assets: PIXI.Assets, Cache: PIXI.Cache }, catalog);`,
        isLive ? `watchPixi(PIXI);` : "",
    ],
    phaser: (_bundles, isLive) => [
        // Phaser 3's CommonJS build has only a default export, and its ES build has none.
        `import * as namespace from "phaser";`,
        `const Phaser = Reflect.get(namespace, "default") ?? namespace;`,
        `export const { pack, load, frame, animation } =`,
        `    exportsFor(Phaser, catalog${isLive ? ", watchPhaser" : ""});`,
    ],
};

/**
 * @param {string} engine
 * @param {Bundle[]} bundles
 * @param {{ root: string, base: string, daemon?: string }} place The URL `root` is relative to the
 * expression `base`, as is that of the daemon, which is given for hot reload.
 */
export function moduleSource(engine, bundles, { root, base, daemon }) {
    const live = [
        `import ${literal(OVERLAY_ID)};`,
        importOwn("useDaemon, watchPhaser, watchPixi", "index.js"),
        `useDaemon(new URL(base).origin + ${literal(daemon ?? "")});`,
    ];
    return [
        importOwn("Catalog", "assets/catalog.js"),
        importOwn("exportsFor", `assets/${engine}.js`),
        `const base = ${base};`,
        `const catalog = new Catalog(${literal(bundles)}, ${literal(root)}, base);`,
        ...(daemon ? live : []),
        ...ENGINES[engine](bundles, daemon !== undefined),
        `export const url = (name) => catalog.url(name);`,
        `export const bundle = (name) => name;`,
        `export const file = (name) => name;`,
    ].join("\n");
}
