// What "atlasd/phaser" exports; phaser.d.ts describes it.
import { registerPhaserFilters } from "../game/filters.js";
import { extensionOf, familyOf, isGpuFormat, own } from "./catalog.js";
import { detectPictureFormats, forThisScreen } from "./device.js";
import { keepArtUnits } from "./phaser_units.js";

/** @typedef {import("./catalog.js").Catalog} Catalog */
/** @typedef {import("./catalog.js").Sheet} Sheet */
/** @typedef {any} Engine An object of Phaser, which this module does not import. */

/** The type of each section's first entry, which readies the scene and chooses the atlas's sheet. */
const FILE_TYPE = "atlasd";

/** @type {Record<string, string>} Phaser's names for the families of GPU formats. */
const GPU_FAMILIES = {
    ...{ astc4x4: "ASTC", astc6x6: "ASTC", astc8x8: "ASTC" },
    ...{ bc1: "S3TC", bc3: "S3TC", etc1: "ETC1", etc2: "ETC" },
};

/**
 * @param {Catalog} catalog
 * @param {import("./catalog.js").LooseFile} file
 */
function entryOf(catalog, { name, path, type = "binary", page }) {
    const url = catalog.locate(path);
    if (page) return { type, key: name, textureURL: catalog.locate(page), fontDataURL: url };
    if (type !== "font") return { type, key: name, url };
    const format = own({ ttf: "truetype", otf: "opentype" }, extensionOf(name));
    return { type, key: familyOf(name), url, format: format ?? extensionOf(name) };
}

/**
 * @param {Engine} loader
 * @param {string} key
 * @param {string} url
 * @param {string} needs
 */
function queueAtlas(loader, key, url, needs) {
    const folder = new URL(".", url).href;
    const compressed = { type: "KTX", multiAtlasURL: url, multiPath: folder };
    if (isGpuFormat(needs)) loader.texture(key, { [GPU_FAMILIES[needs]]: compressed });
    else loader.multiatlas(key, url, folder);
}

/**
 * Holds the loader open until `work` is done.
 * @param {Engine} phaser
 * @param {Engine} loader
 * @param {string} key
 * @param {() => Promise<void>} work
 */
function queueWork(phaser, loader, key, work) {
    const file = new phaser.Loader.File(loader, { type: FILE_TYPE, key });
    file.load = () => work().then(() => loader.nextFile(file, true));
    loader.addFile(file);
}

/**
 * @param {Engine} phaser The phaser module.
 * @param {Catalog} catalog
 * @param {(phaser: Engine, scene: Engine) => void} [watch] Starts hot reload in a scene.
 */
export function exportsFor(phaser, catalog, watch) {
    const pictureFormats = detectPictureFormats();
    const readied = new WeakSet();
    /** @type {Engine} The last one to have loaded a bundle. */
    let game;
    keepArtUnits(phaser, catalog.atlases);

    /** @type {(key: string, texture: Engine) => void} */
    function keepSharp(key, texture) {
        if (catalog.file(key)?.nearest) texture.setFilter(phaser.Textures.FilterMode.NEAREST);
    }

    /** @param {Engine} scene */
    function ready(scene) {
        game = scene.sys.game;
        if (readied.has(scene)) return;
        // A scene's loader drops its listeners when the scene is stopped.
        readied.add(scene);
        scene.sys.events.once("shutdown", () => readied.delete(scene));
        registerPhaserFilters(scene);
        game.textures.off("addtexture", keepSharp).on("addtexture", keepSharp);
        watch?.(phaser, scene);
    }

    /** @param {Sheet[]} sheets */
    async function choose(sheets) {
        const pictures = await pictureFormats;
        // Phaser 4 wants a compressed page's rows from the bottom up.
        const gpu = phaser.VERSION.startsWith("3.") && game.renderer?.compression;
        const usable = sheets.find(({ needs }) =>
            isGpuFormat(needs) ? gpu?.[GPU_FAMILIES[needs]] : pictures.includes(needs),
        );
        return usable ?? sheets[sheets.length - 1];
    }

    phaser.Loader.FileTypesManager.register(
        FILE_TYPE,
        /** @this {Engine} */
        function (/** @type {{ key: string, sheets: Sheet[] }} */ { key, sheets }) {
            ready(this.scene);
            if (sheets.length === 0) return;
            queueWork(phaser, this, key, async () => {
                const { path, needs } = await choose(sheets);
                queueAtlas(this, key, catalog.locate(path), needs);
            });
        },
    );

    /** @param {import("./catalog.js").Bundle[]} bundles */
    const packOf = (bundles) =>
        Object.fromEntries(
            bundles.map(({ name, sheets, files }) => {
                const first = { type: FILE_TYPE, key: name, sheets: forThisScreen(sheets) };
                return [name, { files: [first, ...files.map((it) => entryOf(catalog, it))] }];
            }),
        );

    /** @param {string} atlas */
    const textureOf = (atlas) => own(game?.textures.list, atlas);

    return {
        pack: packOf(catalog.bundles),

        /** @type {(scene: Engine, ...names: string[]) => void} */
        load: (scene, ...names) => void scene.load.addPack(packOf(catalog.select(names))),

        /** @type {(name: string, atlas?: string) => string[]} */
        frame: (name, atlas) =>
            catalog.find("frame", name, atlas, (it) => own(textureOf(it)?.frames, name) && [it, name]),

        /** @type {(name: string, atlas?: string) => string} */
        animation: (name, atlas) =>
            catalog.find("animation", name, atlas, (it) => {
                const sequence = own(textureOf(it)?.customData.sequences, name);
                const key = atlas === undefined ? name : `${atlas}:${name}`;
                if (!sequence || game.anims.exists(key)) return sequence && key;
                const frames = sequence.frames.map((/** @type {string} */ frame, i = 0) => ({
                    key: it,
                    frame,
                    duration: sequence.durations[i],
                }));
                game.anims.create({ key, frames, repeat: -1 });
                return key;
            }),
    };
}
