// The pictures, bitmap fonts and Spine atlases that a PixiJS game holds. Each text is read by the
// parser that read it first, which also loads any page that is new.
import { compareImages } from "../images.js";
import { adoptSpineAtlas } from "../spine.js";
import { repaint } from "./sources.js";
import { findNodes, refreshSprite, refreshTexts } from "./stage.js";

/** @typedef {import("../loose.js").Holder} Holder */
/** @typedef {import("../pages.js").Engine} Engine */
/** @typedef {{ pixi: Engine, app: Engine }} Game */
/** @typedef {{ isLoaded: () => boolean, parse: (body: Blob) => Promise<Engine> }} Load */

/**
 * @param {Game} game
 * @param {Engine} texture
 * @returns {Holder}
 */
export function holdPicture({ pixi, app }, texture) {
    const { source } = texture;
    // PixiJS leaves an ImageBitmap premultiplied unless its file already is.
    const isAsStored =
        source.alphaMode === "premultiplied-alpha" ||
        (source.alphaMode === "no-premultiply-alpha" && !(source.resource instanceof ImageBitmap));
    texture.dynamic = true;
    return {
        isLoaded: () => !source.destroyed,
        async prepare(body) {
            const premultiplyAlpha = isAsStored ? "none" : "premultiply";
            const image = await createImageBitmap(body, { premultiplyAlpha });
            return () => {
                const { pixelWidth, pixelHeight, resolution, resource } = source;
                if (image.width === pixelWidth && image.height === pixelHeight) {
                    const changed = isAsStored ? undefined : compareImages(resource, image);
                    return repaint([source], image, changed);
                }
                const nodes = findNodes(app, [source]);
                // Its next upload then counts its mip levels anew.
                source.unload();
                source.resource = image;
                source.resize(image.width / resolution, image.height / resolution);
                source._refreshPOT();
                source.update();
                for (const node of nodes)
                    if (node.texture?.source === source) refreshSprite(pixi, node);
                refreshTexts(pixi, nodes);
            };
        },
    };
}

/**
 * @param {Game} game
 * @param {Engine} font
 * @param {Load} load
 * @returns {Holder}
 */
export function holdFont({ pixi, app }, font, { isLoaded, parse }) {
    return {
        isLoaded,
        async prepare(body) {
            const fresh = await parse(body);
            return () => {
                const sources = font.pages.map((/** @type {Engine} */ page) => page.texture.source);
                const { _events, _eventsCount } = font;
                Object.assign(font, fresh, { _events, _eventsCount });
                refreshTexts(pixi, findNodes(app, sources));
            };
        },
    };
}

/** @type {(atlas: Engine) => Engine[]} */
const spineSources = (atlas) =>
    atlas.pages.map((/** @type {Engine} */ page) => page.texture.texture.source);

/**
 * @param {Game} game
 * @param {Engine} atlas
 * @param {Load} load
 * @returns {Holder}
 */
export function holdSpineAtlas({ pixi, app }, atlas, { isLoaded, parse }) {
    return {
        isLoaded,
        async prepare(body) {
            const fresh = await parse(body);
            return () => {
                const [old, kept] = [spineSources(atlas), spineSources(fresh)];
                const rigs = [...findNodes(app, old)].filter((node) => node.skeleton);
                const data = rigs.map((rig) => rig.skeleton.data);
                adoptSpineAtlas(atlas, fresh, [...data, ...pixi.Cache._cache.values()]);
                for (const rig of rigs) {
                    rig._stateChanged = true;
                    rig.onViewUpdate();
                }
                // Another atlas may share a page, so it is only let go of, and not destroyed.
                for (const source of old.filter((it) => !kept.includes(it))) {
                    delete pixi.Assets.loader.promiseCache[source._sourceOrigin];
                    if (pixi.Cache.has(source)) pixi.Cache.remove(source);
                    source.unload();
                }
            };
        },
    };
}
