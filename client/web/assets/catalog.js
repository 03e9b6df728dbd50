// The list of a game's assets that the plugin puts into the game, and look-ups in it.

/**
 * @typedef {object} Sheet One version of an atlas.
 * @property {string} path
 * @property {number} screen The short side of the screen that it was made for.
 * @property {string} needs What a device must read: png, webp, avif or a GPU format.
 */

/**
 * @typedef {object} LooseFile
 * @property {string} name
 * @property {string} path
 * @property {boolean} [nearest] Pixel art.
 * @property {string} [type] The one of Phaser's loaders that takes it.
 * @property {string} [page] The path of a bitmap font's picture.
 */

/**
 * @typedef {object} Bundle An atlas, a folder's loose files, or both.
 * @property {string} name
 * @property {Sheet[]} sheets The best first. None if there is no such atlas.
 * @property {LooseFile[]} files
 */

/** @param {string} needs */
export const isGpuFormat = (needs) => !["png", "webp", "avif"].includes(needs);

/** @param {string} name */
export const extensionOf = (name) => /\.([^./]*)$/.exec(name)?.[1].toLowerCase() ?? "";

/**
 * A font file's family: its name without folder or extension.
 * @param {string} name
 */
export const familyOf = (name) => name.replace(/^.*\/|\.[^./]*$/gs, "");

export class Catalog {
    #root;
    #files;

    /**
     * @param {Bundle[]} bundles
     * @param {string} root The URL at which their paths start.
     * @param {string} base What that is relative to.
     */
    constructor(bundles, root, base) {
        this.bundles = bundles;
        this.atlases = bundles.filter((it) => it.sheets.length > 0).map((it) => it.name);
        this.#root = new URL(root, base).href;
        this.#files = new Map(bundles.flatMap((it) => it.files).map((it) => [it.name, it]));
    }

    /**
     * PixiJS puts a font's URL between single quotes.
     * @param {string} path
     */
    locate(path) {
        return this.#root + encodeURIComponent(path).replace(/%2F/g, "/").replace(/'/g, "%27");
    }

    /** @param {string} name */
    file(name) {
        return this.#files.get(name);
    }

    /** @param {string} name */
    url(name) {
        const file = this.file(name);
        if (!file) throw new Error(`atlasd: there is no loose file ${JSON.stringify(name)}`);
        return this.locate(file.path);
    }

    /**
     * Those bundles and the ones below them, or for no names, all.
     * @param {string[]} names
     */
    select(names) {
        const unknown = names.find((name) => !this.bundles.some((it) => it.name === name));
        if (unknown !== undefined)
            throw new Error(`atlasd: there is no bundle ${JSON.stringify(unknown)}`);
        return this.bundles.filter(
            (it) => names.length === 0 || names.some((name) => `${it.name}/`.startsWith(`${name}/`)),
        );
    }

    /**
     * The first thing that `look` finds in an atlas.
     * @template T
     * @param {string} kind What is looked for.
     * @param {string} name
     * @param {string | undefined} atlas The only one to look in.
     * @param {(atlas: string) => T | undefined | false} look
     */
    find(kind, name, atlas, look) {
        for (const candidate of atlas === undefined ? this.atlases : [atlas]) {
            const found = look(candidate);
            if (found) return found;
        }
        throw new Error(`atlasd: no atlas that is loaded has the ${kind} ${JSON.stringify(name)}`);
    }
}

/**
 * A record's own member, since a name may be "constructor".
 * @param {Record<string, any> | undefined} record
 * @param {string} key
 */
export const own = (record, key) =>
    record && Object.prototype.hasOwnProperty.call(record, key) ? record[key] : undefined;
