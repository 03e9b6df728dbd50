// Hot reload for Phaser 3 and 4: finds what the game loads from the daemon.
import { registerPhaserFilters } from "./filters.js";
import { followAtlas, followFile } from "./follow.js";
import { PhaserAtlas } from "./phaser/atlas.js";
import { holdFont, holdPicture, holdSpineAtlas } from "./phaser/loose.js";

/** @typedef {import("./pages.js").Engine} Engine */

const PICTURES = ["image", "spritesheet", "normalMap"];
const SPINE_ATLAS = "spineAtlasData";
/** The pages of any other kind of file would come to differ from its frames. */
const FOLLOWED_OWNERS = [undefined, "bitmapfont", SPINE_ATLAS];

/** @type {WeakSet<object>} Texture managers that are watched, files, and the images of those. */
const seen = new WeakSet();

/**
 * @param {Engine} phaser
 * @param {Engine} scene
 * @param {Engine} file The loader's, which has just been downloaded.
 */
function followLoad(phaser, scene, file) {
    if (seen.has(file)) return;
    seen.add(file);
    if (file.data instanceof HTMLImageElement) seen.add(file.data);
    // The loader empties a file before it has finished.
    const { type, key, config, multiFile } = file;
    const url = new URL(file.src, location.href).href;
    const owner = multiFile?.type;
    const { textures, load } = scene;
    /** @param {(texture: Engine) => void} follow */
    const whenAdded = (follow) => textures.once(`addtexture-${multiFile?.key ?? key}`, follow);

    if (type === "json" && (owner === "multiatlas" || multiFile?.config?.multiAtlasURL)) {
        whenAdded((texture) => followAtlas(url, () => new PhaserAtlas(phaser, texture, file)));
    } else if (PICTURES.includes(type) && FOLLOWED_OWNERS.includes(owner)) {
        const grid = [type, file.linkFile?.type].includes("spritesheet") ? config : undefined;
        textures.once(`addtexture-${key}`, (/** @type {Engine} */ texture) => {
            const [source] = type === "normalMap" ? texture.dataSource : texture.source;
            followFile(url, () => holdPicture(phaser, source, grid));
        });
    } else if (type === "xml" && owner === "bitmapfont") {
        whenAdded((texture) => {
            const xml = file.data;
            // The font is made just after its texture.
            queueMicrotask(() => followFile(url, () => holdFont(phaser, texture, xml)));
        });
    } else if (type === "text" && owner === SPINE_ATLAS) {
        const plugin = Object.values(scene.sys).find((system) => system?.atlasCache);
        load.once("complete", () => {
            if (plugin && scene.cache.text.exists(key))
                followFile(url, () => holdSpineAtlas(phaser, plugin, key, url));
        });
    }
}

/**
 * Follows the images that the game loads without the loader, and adds by itself.
 * @param {Engine} phaser
 * @param {Engine} textures
 */
function watchTextures(phaser, textures) {
    if (seen.has(textures)) return;
    seen.add(textures);
    textures.on("addtexture", (/** @type {string} */ _key, /** @type {Engine} */ texture) => {
        const [source] = texture.source;
        if (source?.image instanceof HTMLImageElement && !seen.has(source.image))
            followFile(source.image.src, () => holdPicture(phaser, source));
    });
}

/**
 * Keeps current, in all scenes, the atlases, pictures, bitmap fonts and Spine atlases that this
 * scene goes on to load from the daemon.
 * @param {{ Textures: object }} phaser The phaser module.
 * @param {{ textures: object, load: { on(event: string, listener: Function): unknown } }} scene
 */
export function watchPhaser(phaser, scene) {
    registerPhaserFilters(scene);
    watchTextures(phaser, scene.textures);
    scene.load.on("load", (/** @type {Engine} */ file) => followLoad(phaser, scene, file));
}
