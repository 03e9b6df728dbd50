// Sorts a profile's atlases and loose files into bundles, and lists their names.
import { posix } from "node:path";
import { extensionOf } from "../assets/catalog.js";

/** @typedef {import("../assets/catalog.js").Bundle} Bundle */
/** @typedef {import("../assets/catalog.js").LooseFile} LooseFile */
/** @typedef {any} Manifest The daemon's, or a built folder's. */

/**
 * @typedef {object} Variant A profile, in one format of pages.
 * @property {Manifest} manifest
 * @property {(name: string) => string} pathOf Where a file of the engine's format is.
 * @property {(name: string) => Promise<string>} read A loose file's text.
 */

/** As the atlas of the pictures that are in no folder. */
const ROOT_BUNDLE = "main";

const PHASER_TYPES = {
    audio: "aac flac m4a mp3 oga ogg opus wav",
    font: "otf ttf woff woff2",
    image: "avif bmp gif jpeg jpg png webp",
    json: "json ldtk ldtkl tsj",
    svg: "svg",
    text: "atlas csv fnt frag glsl lua md plist txt vert yaml yml",
    tilemapTiledJSON: "tmj",
    video: "mp4 webm",
    xml: "tmx xml",
};

/** @param {string} name */
function folderOf(name) {
    return name.includes("/") ? posix.dirname(name) : ROOT_BUNDLE;
}

/**
 * Each folder that has loose files in or below it, and each atlas.
 * @param {Manifest} manifest
 */
function bundleNames({ atlases, files }) {
    const names = new Set(Object.keys(atlases));
    for (const file of Object.keys(files)) {
        const parts = folderOf(file).split("/");
        parts.forEach((_, i) => names.add(parts.slice(0, i + 1).join("/")));
    }
    return [...names].sort();
}

/**
 * @param {Manifest} manifest
 * @returns {Record<string, string[]>} By kind, as in names.d.ts.
 */
export function namesOf(manifest) {
    /** @type {any[]} */
    const atlases = Object.values(manifest.atlases);
    const frames = atlases.flatMap((atlas) => Object.entries(atlas.frames));
    return {
        atlas: Object.keys(manifest.atlases),
        bundle: bundleNames(manifest),
        frame: frames.flatMap(([name, frame]) => [name, ...(frame.aliases ?? [])]),
        animation: atlases.flatMap((atlas) => Object.keys(atlas.animations)),
        file: Object.keys(manifest.files),
    };
}

/**
 * The rarest thing that a device must read to load all of these pages.
 * @param {{ texture: string, url: string }[]} pages
 */
function needsOf(pages) {
    const has = (/** @type {string} */ format) => pages.some((it) => extensionOf(it.url) === format);
    const compressed = pages.find((page) => page.texture !== "rgba8");
    return compressed?.texture ?? ["avif", "webp"].find(has) ?? "png";
}

/**
 * By a file's URL, which names its content. Each load of a page after a save asks about all of them.
 * @type {Map<string, { isXml: boolean, isTiledMap: boolean }>}
 */
const looks = new Map();

/**
 * @param {string} name
 * @param {Variant} variant
 */
async function lookOf(name, { manifest, read }) {
    const { url } = manifest.files[name];
    const known = looks.get(url);
    if (known) return known;
    const text = await read(name);
    const look = {
        isXml: /^\s*</.test(text),
        isTiledMap: /"type"\s*:\s*"map"/.test(text) && text.includes('"tilewidth"'),
    };
    looks.set(url, look);
    return look;
}

/**
 * Phaser has to be told what a file is.
 * @param {string} name
 * @param {Variant} variant
 * @returns {Promise<Partial<LooseFile>>}
 */
async function describeForPhaser(name, variant) {
    const { manifest, pathOf } = variant;
    const extension = extensionOf(name);
    const pages = manifest.files[name].font?.pages ?? [];
    // It reads only the XML form, with one page.
    if (pages.length === 1 && (await lookOf(name, variant)).isXml) {
        const nearest = manifest.files[pages[0]]?.filter === "nearest" || undefined;
        return { type: "bitmapFont", page: pathOf(pages[0]), nearest };
    }
    if (extension === "json" && (await lookOf(name, variant)).isTiledMap)
        return { type: "tilemapTiledJSON" };
    const types = Object.entries(PHASER_TYPES);
    return { type: types.find(([, list]) => list.split(" ").includes(extension))?.[0] };
}

/**
 * Loose files are the first variant's on every device, since a map's units follow its scale.
 * @param {string} engine
 * @param {Variant[]} variants The best first.
 * @returns {Promise<Bundle[]>}
 */
export async function bundlesOf(engine, variants) {
    const [first] = variants;
    /** @type {Record<string, Bundle>} */
    const bundles = Object.create(null);
    for (const name of bundleNames(first.manifest)) bundles[name] = { name, sheets: [], files: [] };
    for (const { manifest, pathOf } of variants) {
        const screen = Math.min(...manifest.profile.screen);
        for (const [name, { pages }] of Object.entries(manifest.atlases))
            bundles[name]?.sheets.push({ path: pathOf(`${name}.json`), screen, needs: needsOf(pages) });
    }
    for (const [name, file] of Object.entries(first.manifest.files)) {
        bundles[folderOf(name)].files.push({
            name,
            path: first.pathOf(name),
            nearest: file.filter === "nearest" || undefined,
            ...(engine === "phaser" && (await describeForPhaser(name, first))),
        });
    }
    return Object.values(bundles);
}
