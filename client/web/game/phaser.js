// Hot reload for Phaser 3 and 4. Its own parser reads each new sheet, and the result is copied into
// the objects that the game already holds.
import { fileOf, getJson } from "./daemon.js";
import { filterPhaserTexture, registerPhaserFilters, unfilterPhaserTexture } from "./filters.js";
import { followerOf, reportUnfollowed } from "./follow.js";

/** @typedef {import("./pages.js").Atlas} Atlas */
/** @typedef {import("./pages.js").Engine} Engine */
/** @typedef {import("./pages.js").Page} Page */
/** @typedef {import("./pages.js").Plane} Plane */
/** @typedef {import("./pages.js").Sheet} Sheet */

/** @param {{ textures: Sheet[] }} multiatlas */
const phaserSheets = (multiatlas) =>
    multiatlas.textures.map((sheet) => ({
        file: fileOf(sheet.image),
        normals: sheet.normalMap && fileOf(sheet.normalMap),
        sheet,
    }));

/** @implements {Atlas} */
class PhaserAtlas {
    #phaser;
    #texture;
    #url;
    #sheets;

    /**
     * @param {Engine} phaser
     * @param {Engine} texture
     * @param {Engine} file The loader's, for the JSON.
     */
    constructor(phaser, texture, file) {
        this.#phaser = phaser;
        this.#texture = texture;
        this.#url = new URL(file.src, location.href).href;
        const loaded = phaserSheets(file.data);
        this.#sheets = loaded.map((page) => page.sheet);
        this.pages = loaded.map((page, i) => ({
            file: page.file,
            image: texture.source[i].image,
            normals: page.normals && { file: page.normals, image: texture.dataSource[i].image },
        }));
    }

    isLoaded() {
        return this.#texture.source.length > 0;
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
        unfilterPhaserTexture(texture);
        const old = [...texture.source, ...texture.dataSource];
        const sources = pages.map((page, i) =>
            this.#sourceFor(page, this.pages[i], texture.source[i]),
        );
        // A game may have set a normal map of its own on an atlas that has none.
        if (pages[0].normals || this.pages[0].normals)
            texture.dataSource = pages.flatMap(({ normals }, i) =>
                normals ? this.#sourceFor(normals, this.pages[i]?.normals, texture.dataSource[i]) : [],
            );
        texture.source = sources;
        const unused = old.filter((it) => !sources.includes(it) && !texture.dataSource.includes(it));
        this.#sheets = sheets ?? this.#sheets;
        const resized = sheets || unused.length > 0 ? this.#moveFrames() : new Set();
        filterPhaserTexture(texture);
        for (const scene of texture.manager.game.scene.scenes)
            for (const object of scene.sys.displayList?.list ?? []) this.#refresh(object, resized);
        for (const source of unused) source.destroy();
    }

    /**
     * @param {Plane} plane
     * @param {Plane | undefined} shown
     * @param {Engine} source The one that shows it, if any.
     */
    #sourceFor(plane, shown, source) {
        if (plane === shown) return source;
        const { scaleMode } = source ?? this.#texture.source[0];
        if (source?.image === plane.image) source.update();
        else source = new this.#phaser.Textures.TextureSource(this.#texture, plane.image);
        if (scaleMode !== this.#phaser.ScaleModes.DEFAULT) source.setFilter(scaleMode);
        return source;
    }

    /** @returns {Set<Engine>} The frames whose untrimmed size has changed. */
    #moveFrames() {
        const { Texture, Parsers } = this.#phaser.Textures;
        const texture = this.#texture;
        const parsed = new Texture(texture.manager, texture.key, []);
        parsed.source = texture.source;
        this.#sheets.forEach((sheet, i) => Parsers.JSONArray(parsed, i, sheet));

        // A removed frame stays, with nothing to draw, so that its sprites can come back.
        for (const [name, { realWidth, realHeight }] of Object.entries(texture.frames))
            parsed.add(name, 0, 0, 0, 0, 0)?.setTrim(realWidth, realHeight, 0, 0, 0, 0);
        const resized = new Set();
        for (const [name, fresh] of Object.entries(parsed.frames)) {
            const frame = texture.has(name) ? texture.frames[name] : (texture.frames[name] = fresh);
            if (frame.realWidth !== fresh.realWidth || frame.realHeight !== fresh.realHeight)
                resized.add(frame);
            Object.assign(frame, fresh, { texture });
        }
        texture.frameTotal = parsed.frameTotal;
        return resized;
    }

    /**
     * @param {Engine} object
     * @param {Set<Engine>} resized
     */
    #refresh(object, resized) {
        if (object.displayTexture === this.#texture) {
            object.setFrame(object.displayFrame.name); // A TileSprite keeps a copy of its pixels.
        } else if (object.texture === this.#texture && object.frame) {
            object.setFrame?.(object.frame, resized.has(object.frame), false);
            if (resized.has(object.frame)) object.updateDisplayOrigin?.();
            if (object.type === "NineSlice") object.updateUVs();
        }
        for (const child of object.list ?? []) this.#refresh(child, resized);
    }
}

/**
 * Keeps current, in all scenes, every multiatlas that this scene goes on to load from the daemon.
 * @param {Engine} phaser The phaser module.
 * @param {Engine} scene
 */
export function watchPhaser(phaser, scene) {
    registerPhaserFilters(scene);
    scene.load.on("load", (/** @type {Engine} */ file) => {
        if (file.multiFile?.type === "texture" && followerOf(file.src))
            reportUnfollowed(file.multiFile.key);
        const isAtlas = file.type === "json" && file.multiFile?.type === "multiatlas";
        const follow = isAtlas && followerOf(file.src);
        if (follow)
            scene.textures.once(
                `addtexture-${file.multiFile.key}`,
                (/** @type {Engine} */ texture) => follow(new PhaserAtlas(phaser, texture, file)),
            );
    });
}
