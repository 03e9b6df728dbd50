// An atlas that a Phaser game holds. The engine's own parser reads each new sheet, and the result
// is copied into the objects that the game already has.
import { fileOf, getJson } from "../daemon.js";
import { filterPhaserTexture, unfilterPhaserTexture } from "../filters.js";
import { areAlike } from "../pages.js";
import { moveFrames, refreshObjects } from "./scenes.js";
import { blocksOf, pixelsOf, repaint } from "./sources.js";

/** @typedef {import("../pages.js").Atlas} Atlas */
/** @typedef {import("../pages.js").Engine} Engine */
/** @typedef {import("../pages.js").Page} Page */
/** @typedef {import("../pages.js").Plane} Plane */
/** @typedef {import("../pages.js").Sheet} Sheet */

/** @param {Engine} source */
const texelsOf = (source) => source.image ?? blocksOf(source.source);

/** @param {{ textures: Sheet[] }} multiatlas */
const phaserSheets = (multiatlas) =>
    multiatlas.textures.map((sheet) => ({
        file: fileOf(sheet.image),
        normals: sheet.normalMap && fileOf(sheet.normalMap),
        sheet,
    }));

/** @implements {Atlas} */
export class PhaserAtlas {
    #phaser;
    #texture;
    #url;

    /**
     * @param {Engine} phaser
     * @param {Engine} texture
     * @param {Engine} file The loader's, for the JSON.
     */
    constructor(phaser, texture, file) {
        this.#phaser = phaser;
        this.#texture = texture;
        this.#url = new URL(file.src, location.href).href;
        this.pages = phaserSheets(file.data).map((page, i) => ({
            file: page.file,
            texels: texelsOf(texture.source[i]),
            normals: page.normals && {
                file: page.normals,
                texels: texelsOf(texture.dataSource[i]),
            },
        }));
    }

    isLoaded() {
        return this.#texture.source.length > 0;
    }

    /**
     * @param {ArrayBuffer} bytes
     * @param {string} file
     */
    parseBlocks(bytes, file) {
        const { KTXParser, PVRParser } = this.#phaser.Textures.Parsers;
        return blocksOf(file.endsWith(".ktx") ? KTXParser(bytes) : PVRParser(bytes));
    }

    async read() {
        return phaserSheets(await getJson(this.#url));
    }

    /**
     * @param {Page[]} pages
     * @param {Sheet[]} [sheets]
     */
    show(pages, sheets) {
        const texture = this.#texture;
        // With no new sheets, every plane is patched and so keeps its source.
        if (sheets) unfilterPhaserTexture(texture);
        const old = [...texture.source, ...texture.dataSource];
        const sources = pages.map((page, i) =>
            this.#sourceFor(page, this.pages[i], texture.source[i]),
        );
        const normalMaps = pages.flatMap(({ normals }, i) =>
            normals ? this.#sourceFor(normals, this.pages[i]?.normals, texture.dataSource[i]) : [],
        );
        if (!sheets) return refreshObjects(texture);

        texture.source = sources;
        // A game may have set a normal map of its own on an atlas that has none.
        if (pages[0].normals || this.pages[0].normals) texture.dataSource = normalMaps;
        const resized = moveFrames(texture, (parsed) => {
            sheets.forEach((sheet, i) => this.#phaser.Textures.Parsers.JSONArray(parsed, i, sheet));
            // A removed frame stays, with nothing to draw, so that its sprites can come back.
            for (const [name, { realWidth, realHeight }] of Object.entries(texture.frames))
                parsed.add(name, 0, 0, 0, 0, 0)?.setTrim(realWidth, realHeight, 0, 0, 0, 0);
        });
        filterPhaserTexture(texture);
        refreshObjects(texture, resized);
        for (const source of old)
            if (!texture.source.includes(source) && !texture.dataSource.includes(source))
                source.destroy();
    }

    /**
     * @param {Plane} plane
     * @param {Plane | undefined} shown
     * @param {Engine} source The one that shows it, if any.
     */
    #sourceFor(plane, shown, source) {
        const texture = this.#texture;
        if (plane === shown) return source;
        if (shown && areAlike(shown.texels, plane.texels)) {
            // Pixel art on a page with other art has a second source.
            const all = [...texture.source, ...texture.dataSource];
            const twins = all.filter((it) => it.source === source.source);
            repaint(twins, plane.texels, plane.changed);
            return source;
        }
        const { scaleMode } = source ?? texture.source[0];
        const fresh = new this.#phaser.Textures.TextureSource(texture, pixelsOf(plane.texels));
        if (scaleMode !== this.#phaser.ScaleModes.DEFAULT) fresh.setFilter(scaleMode);
        return fresh;
    }
}
