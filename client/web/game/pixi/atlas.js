// An atlas that a PixiJS game holds. The engine's own parser reads each new sheet, and the result
// is copied into the objects that the game already has.
import { fileOf, getJson } from "../daemon.js";
import { filterPixiSheet } from "../filters.js";
import { areAlike } from "../pages.js";
import { repaint, resourceOf } from "./sources.js";
import { findNodes, refreshSprite } from "./stage.js";

/** @typedef {import("../pages.js").Atlas} Atlas */
/** @typedef {import("../pages.js").Engine} Engine */
/** @typedef {import("../pages.js").Page} Page */
/** @typedef {import("../pages.js").Sheet} Sheet */

/** Of every compressed format that PixiJS loads from the daemon. */
const BLOCK_SIDE = 4;
const BLOCK_FORMATS = [
    "etc2-rgba8unorm",
    "etc2-rgb8unorm",
    "astc-4x4-unorm",
    "bc1-rgba-unorm",
    "bc3-rgba-unorm",
];

/** @type {WeakMap<Engine, Engine>} The sheet that may paint on each source. */
const owners = new WeakMap();

/** @param {Engine} options Those that a source is made with. */
const texelsOf = ({ resource, width, height, format }) =>
    Array.isArray(resource)
        ? { width, height, format, side: BLOCK_SIDE, levels: resource }
        : resource;

/**
 * PixiJS has a file for each page, and a save between two requests would mix revisions.
 * @param {string} url
 */
async function readPixiSheets(url) {
    const revision = async () => (await getJson(url.replace(/\/pixi\/[^?]*/, "/pixi/"))).revision;
    const beside = (/** @type {string} */ name) => new URL(name, url).href + new URL(url).search;
    for (;;) {
        const before = await revision();
        const first = await getJson(url);
        /** @type {string[]} */
        const related = first.meta.related_multi_packs ?? [];
        const rest = await Promise.all(related.map((name) => getJson(beside(name))));
        if (rest.length === 0 || before === (await revision()))
            return [first, ...rest].map((sheet) => ({ file: fileOf(sheet.meta.image), sheet }));
    }
}

/**
 * `parseSync` came with 8.16. Before it, `parse` does at once what fits in one batch.
 * @param {Engine} pixi
 * @param {Engine} sheet
 */
function parseAtOnce({ Spritesheet }, sheet) {
    const { BATCH_SIZE } = Spritesheet;
    Spritesheet.BATCH_SIZE = Infinity;
    sheet.parse();
    Spritesheet.BATCH_SIZE = BATCH_SIZE;
}

/** @implements {Atlas} */
export class PixiAtlas {
    /** @type {Map<string, Engine>} Removed frames stay, so that their sprites can come back. */
    #textures = new Map();
    /** @type {Map<string, Engine[]>} */
    #animations = new Map();
    #pixi;
    #game;
    #url;
    #first;
    /** @type {Engine[]} */
    #sheets;

    /**
     * @param {import("./loose.js").Game} game
     * @param {string} url
     * @param {Engine} first
     */
    constructor(game, url, first) {
        this.#pixi = game.pixi;
        this.#game = game;
        this.#url = new URL(url, location.href).href;
        this.#first = first;
        this.#sheets = [first, ...first.linkedSheets];
        this.pages = this.#sheets.map((sheet) => ({
            file: fileOf(sheet.data.meta.image),
            texels: texelsOf(sheet.textureSource.options),
        }));
        for (const sheet of this.#sheets) this.#adopt(sheet);
    }

    isLoaded() {
        return this.#first.textures !== null;
    }

    /** @param {ArrayBuffer} bytes */
    parseBlocks(bytes) {
        return texelsOf(this.#pixi.parseKTX(bytes, BLOCK_FORMATS));
    }

    read() {
        return readPixiSheets(this.#url);
    }

    /**
     * @param {Page[]} pages
     * @param {Sheet[]} [data]
     */
    show(pages, data) {
        const sources = pages.map((page, i) => this.#sourceFor(page, i));
        const old = this.#sheets.map((sheet) => sheet.textureSource);
        if (!data && sources.every((source, i) => source === old[i])) return;

        const textures = () => new Set(this.#textures.values());
        const nodes = findNodes(this.#game.app, [
            ...new Set([...textures()].map((it) => it.source)),
        ]);
        const gone = new Map(this.#textures);
        this.#sheets = sources.map((source, i) => {
            const texture = new this.#pixi.Texture({ source });
            const sheet = new this.#pixi.Spritesheet(texture, data?.[i] ?? this.#sheets[i].data);
            parseAtOnce(this.#pixi, sheet);
            for (const name of Object.keys(sheet.textures)) gone.delete(name);
            this.#adopt(sheet);
            texture.destroy();
            const { cachePrefix } = this.#first;
            return Object.assign(this.#sheets[i] ?? sheet, sheet, { cachePrefix, _texture: null });
        });
        for (const sheet of this.#sheets) {
            sheet.linkedSheets = this.#sheets.filter((other) => other !== sheet);
            owners.set(sheet.textureSource, sheet);
        }
        for (const texture of gone.values()) {
            texture.trim = new this.#pixi.Rectangle();
            texture.source = sources[0];
        }
        const own = textures();
        for (const node of nodes) if (own.has(node.texture)) refreshSprite(this.#pixi, node);
        for (const source of old) if (!sources.includes(source)) source.unload();
    }

    /**
     * PixiJS gives pages with equal pixels one source. The first to ask keeps it, and has the
     * loader file it under a name that no later page will ask for.
     * @param {Engine} sheet
     * @returns {boolean} Whether it may paint on its source.
     */
    #claim(sheet) {
        const source = sheet.textureSource;
        if (owners.has(source)) return owners.get(source) === sheet;
        owners.set(source, sheet);
        const { promiseCache } = this.#pixi.Assets.loader;
        const url = source._sourceOrigin ?? source.label;
        if (promiseCache[url]) {
            source._sourceOrigin = `${url}-${source.uid}`;
            promiseCache[source._sourceOrigin] = promiseCache[url];
            delete promiseCache[url];
        }
        return true;
    }

    /**
     * @param {Page} page
     * @param {number} number
     */
    #sourceFor(page, number) {
        const [sheet, shown] = [this.#sheets[number], this.pages[number]];
        const isOwn = sheet && this.#claim(sheet);
        if (isOwn && areAlike(shown.texels, page.texels)) {
            const twins = Object.values(sheet.textures).map((texture) => texture.source);
            const sources = [...new Set([sheet.textureSource, ...twins])];
            if (page !== shown) repaint(sources, page.texels, page.changed);
            return sheet.textureSource;
        }
        const like = (sheet ?? this.#first).textureSource;
        const { scaleMode, addressMode } = like.style;
        const { texels } = page;
        const options = { resource: resourceOf(texels), scaleMode, addressMode };
        const source =
            "levels" in texels
                ? new this.#pixi.CompressedSource({
                      ...options,
                      ...texels,
                      alphaMode: "no-premultiply-alpha",
                  })
                : new this.#pixi.ImageSource({
                      ...options,
                      autoGenerateMipmaps: like.autoGenerateMipmaps,
                  });
        // Unloading a sheet destroys what the loader has under this name.
        return Object.assign(source, {
            _sourceOrigin: isOwn ? like._sourceOrigin : this.#url + source.uid,
        });
    }

    /**
     * Makes a parsed sheet use the textures and lists that the game may already hold.
     * @param {Engine} sheet
     */
    #adopt(sheet) {
        const { Cache } = this.#pixi;
        filterPixiSheet(sheet);
        for (const [name, fresh] of Object.entries(sheet.textures)) {
            const texture = this.#textures.get(name) ?? fresh;
            if (texture !== fresh) {
                const { orig, trim, rotate, defaultAnchor, defaultBorders, source } = fresh;
                texture.frame.copyFrom(fresh.frame);
                Object.assign(texture, {
                    orig,
                    trim,
                    rotate,
                    defaultAnchor,
                    defaultBorders,
                    source,
                });
                texture.update();
                fresh.destroy();
            }
            texture.dynamic = true;
            this.#textures.set(name, (sheet.textures[name] = texture));
            const key = (this.#first.cachePrefix ?? "") + name;
            const isNew = sheet !== this.#first && !this.#first.linkedSheets.includes(sheet);
            if (isNew && (!Cache.has(key) || Cache.get(key).destroyed)) Cache.set(key, texture);
        }
        for (const [name, frames] of Object.entries(sheet.data.animations ?? {})) {
            const list = this.#animations.get(name) ?? sheet.animations[name];
            const textures = frames.map((/** @type {string} */ frame) => this.#textures.get(frame));
            list.splice(0, list.length, ...textures);
            this.#animations.set(name, (sheet.animations[name] = list));
        }
    }
}
