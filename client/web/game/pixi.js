// Hot reload for PixiJS 8. Its own parser reads each new sheet, and the result is copied into the
// objects that the game already holds.
import { fileOf, getJson } from "./daemon.js";
import { filterPixiSheet, registerPixiFilters } from "./filters.js";
import { followerOf } from "./follow.js";

/** @typedef {import("./pages.js").Atlas} Atlas */
/** @typedef {import("./pages.js").Engine} Engine */
/** @typedef {import("./pages.js").Page} Page */
/** @typedef {import("./pages.js").Sheet} Sheet */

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
class PixiAtlas {
    /** @type {Map<string, Engine>} Removed frames stay, so that their sprites can come back. */
    #textures = new Map();
    /** @type {Map<string, Engine[]>} */
    #animations = new Map();
    #pixi;
    #app;
    #url;
    #first;
    /** @type {Engine[]} */
    #sheets;

    /**
     * @param {Engine} pixi
     * @param {Engine} app
     * @param {string} url
     * @param {Engine} first
     */
    constructor(pixi, app, url, first) {
        this.#pixi = pixi;
        this.#app = app;
        this.#url = new URL(url, location.href).href;
        this.#first = first;
        this.#sheets = [first, ...first.linkedSheets];
        this.pages = this.#sheets.map((sheet) => ({
            file: fileOf(sheet.data.meta.image),
            image: sheet.textureSource.resource,
        }));
        for (const sheet of this.#sheets) this.#adopt(sheet);
    }

    isLoaded() {
        return this.#first.textures !== null;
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
        for (const sheet of this.#sheets)
            sheet.linkedSheets = this.#sheets.filter((other) => other !== sheet);
        for (const texture of gone.values()) {
            texture.trim = new this.#pixi.Rectangle();
            texture.source = sources[0];
        }
        this.#refresh(this.#app.stage, new Set(this.#textures.values()));
        for (const source of old) if (!sources.includes(source)) source.unload();
    }

    /**
     * A source that PixiJS loaded is never painted on: pages with equal pixels share it.
     * @param {Page} page
     * @param {number} number
     */
    #sourceFor(page, number) {
        const source = this.#sheets[number]?.textureSource;
        if (source?.resource === page.image) {
            if (page !== this.pages[number]) source.update();
            return source;
        }
        const like = source ?? this.#first.textureSource;
        const { scaleMode, addressMode } = like.style;
        const { autoGenerateMipmaps, _sourceOrigin } = like;
        const options = { resource: page.image, scaleMode, addressMode, autoGenerateMipmaps };
        return Object.assign(new this.#pixi.ImageSource(options), { _sourceOrigin });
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

    /**
     * Only setting a texture makes a node listen to it, and keep to a width that the game chose.
     * @param {Engine} node
     * @param {Set<Engine>} textures
     */
    #refresh(node, textures) {
        const { texture } = node;
        if (textures.has(texture)) {
            node.texture = this.#pixi.Texture.EMPTY;
            node.texture = texture;
            // Early versions keep a batch's old source until what is visible changes.
            node.visible = !node.visible;
            node.visible = !node.visible;
        }
        for (const child of node.children) this.#refresh(child, textures);
    }
}

/**
 * Keeps current every atlas that `Assets` has loaded from the daemon, or loads later.
 * @param {Engine} pixi The pixi.js module.
 * @param {Engine} app The Application.
 */
export function watchPixi(pixi, app) {
    registerPixiFilters(pixi);
    const seen = new WeakSet();
    function findAtlases() {
        for (const [url, load] of Object.entries(pixi.Assets.loader.promiseCache)) {
            const follow = !seen.has(load) && followerOf(url);
            seen.add(load);
            if (!follow) continue;
            load.promise.then(
                (/** @type {Engine} */ sheet) => {
                    // Further pages pass too, but are never updated: no atlas has their names.
                    if (sheet?.textures) follow(new PixiAtlas(pixi, app, url, sheet));
                },
                () => seen.delete(load),
            );
        }
        return false;
    }
    // The cache asks its parsers about every asset that has finished loading.
    pixi.Cache.parsers.unshift({ test: findAtlases });
    findAtlases();
}
