// The pictures, bitmap fonts and Spine atlases that a Phaser game holds.
import { download } from "../connection.js";
import { followFile } from "../follow.js";
import { compareImages } from "../images.js";
import { adoptSpineAtlas } from "../spine.js";
import { findObjects, moveFrames, refreshObjects } from "./scenes.js";
import { repaint } from "./sources.js";

/** @typedef {import("../loose.js").Holder} Holder */
/** @typedef {import("../pages.js").Engine} Engine */

/** @type {WeakMap<Engine, () => void>} For the texture of a font's or Spine's page. */
const afterRepaint = new WeakMap();

/**
 * An element, as Phaser loads: WebGL neither flips nor premultiplies an ImageBitmap.
 * @param {Blob} body
 */
async function decodeImage(body) {
    const image = new Image();
    try {
        await new Promise((onload, onerror) => {
            Object.assign(image, { onload, onerror, src: URL.createObjectURL(body) });
        });
        return image;
    } finally {
        URL.revokeObjectURL(image.src);
    }
}

/**
 * @param {Engine} phaser
 * @param {Engine} source
 * @param {object} [grid] A sprite sheet's frame config.
 * @returns {Holder}
 */
export function holdPicture(phaser, source, grid) {
    const { texture } = source;
    /** @param {Engine} parsed */
    function parse(parsed) {
        const { width, height } = texture.source[0];
        if (grid) phaser.Textures.Parsers.SpriteSheet(parsed, 0, 0, 0, width, height, grid);
        else parsed.add("__BASE", 0, 0, 0, width, height);
    }
    return {
        isLoaded: () => source.texture !== null,
        async prepare(body) {
            const image = await decodeImage(body);
            return () => {
                const isResized = image.width !== source.width || image.height !== source.height;
                const changed = source.glTexture?.pma
                    ? compareImages(source.image, image)
                    : undefined;
                repaint([source], image, changed);
                const resized = isResized ? moveFrames(texture, parse) : undefined;
                if (resized) for (const frame of Object.values(texture.frames)) frame.updateUVs();
                refreshObjects(texture, resized);
                afterRepaint.get(texture)?.();
            };
        },
    };
}

/**
 * @param {Engine} phaser
 * @param {Engine} texture The font's page.
 * @param {Document} xml As it was loaded.
 * @returns {Holder}
 */
export function holdFont(phaser, texture, xml) {
    const { game } = texture.manager;
    const font = game.cache.bitmapFont.get(texture.key);
    const { ParseXMLBitmapFont } = phaser.GameObjects.BitmapText;
    function layOut() {
        moveFrames(texture, (parsed) =>
            Object.assign(font.data, ParseXMLBitmapFont(xml, texture.get("__BASE"), 0, 0, parsed)),
        );
        for (const text of findObjects(game)) {
            if (text.fontData !== font.data) continue;
            text._dirty = true;
            text.updateDisplayOrigin();
        }
    }
    afterRepaint.set(texture, layOut);
    return {
        isLoaded: () =>
            game.cache?.bitmapFont?.get(texture.key) === font && Boolean(texture.manager),
        async prepare(body) {
            const fresh = new DOMParser().parseFromString(await body.text(), "text/xml");
            if (!fresh.querySelector("common")) throw new Error("it is not a font in XML");
            return () => {
                xml = fresh;
                layOut();
            };
        },
    };
}

/**
 * A page's name is the first line, or follows a blank one.
 * @param {string} text
 */
const spinePagesOf = (text) =>
    text
        .trim()
        .split(/\n\s*\n/)
        .map((page) => page.split("\n", 1)[0].trim());

/**
 * @param {Engine} phaser
 * @param {Engine} plugin Spine's. It keeps each page as the texture `KEY!NAME`.
 * @param {string} key
 * @param {string} url
 * @returns {Holder}
 */
export function holdSpineAtlas(phaser, plugin, key, url) {
    const { game, atlasCache, skeletonDataCache } = plugin;
    const { textures, cache } = game;
    const pages = () => spinePagesOf(cache.text.get(key));
    const keyOf = (/** @type {string} */ page) => `${key}!${page}`;
    const urlOf = (/** @type {string} */ page) =>
        new URL(page.split("/").map(encodeURIComponent).join("/"), url).href + new URL(url).search;

    function rebuild() {
        const atlas = atlasCache.get(key);
        if (!atlas) return;
        atlasCache.remove(key);
        const fresh = plugin.getAtlas(key);
        atlasCache.add(key, atlas);
        atlas.dispose();
        const skeletons = skeletonDataCache.getKeys();
        const data = skeletons.map((/** @type {string} */ name) => skeletonDataCache.get(name));
        adoptSpineAtlas(atlas, fresh, data);
    }
    /** Spine holds each page's image, and in Phaser 3 a WebGL texture of its own. */
    function watchPage(/** @type {string} */ name) {
        const texture = textures.get(keyOf(name));
        afterRepaint.set(texture, () => {
            for (const page of atlasCache.get(key)?.pages ?? []) {
                if (page.name !== name) continue;
                page.texture._image = texture.getSourceImage();
                page.texture.update?.(page.texture.useMipMaps);
                page.setTexture(page.texture);
            }
        });
    }
    pages().forEach(watchPage);
    return {
        isLoaded: () => Boolean(cache.text?.exists(key)),
        async prepare(body) {
            const text = await body.text();
            const added = spinePagesOf(text).filter((page) => !textures.exists(keyOf(page)));
            const images = await Promise.all(
                added.map((page) => download(urlOf(page)).then(decodeImage)),
            );
            return () => {
                added.forEach((page, i) => {
                    const [source] = textures.addImage(keyOf(page), images[i]).source;
                    followFile(urlOf(page), () => holdPicture(phaser, source));
                    watchPage(page);
                });
                const old = pages();
                cache.text.add(key, text);
                rebuild();
                for (const page of old) if (!pages().includes(page)) textures.remove(keyOf(page));
            };
        },
    };
}
