// Hot reload for PixiJS 8: finds what the game has loaded from the daemon.
import { registerPixiFilters } from "./filters.js";
import { followAtlas, followFile } from "./follow.js";
import { PixiAtlas } from "./pixi/atlas.js";
import { holdFont, holdPicture, holdSpineAtlas } from "./pixi/loose.js";

/** @typedef {import("./pages.js").Engine} Engine */
/** @typedef {import("./pixi/loose.js").Game} Game */

/** @type {WeakMap<object, Game>} By the engine's loader. */
const games = new WeakMap();
/** @type {WeakSet<object>} Loads and sources. */
const seen = new WeakSet();

/** @param {object} thing */
const isNew = (thing) => !seen.has(thing) && Boolean(seen.add(thing));

/**
 * @param {Game} game
 * @param {string} url
 * @param {Engine} texture
 */
function followPicture(game, url, texture) {
    if (isNew(texture.source)) followFile(url, () => holdPicture(game, texture));
}

/**
 * @param {Game} game
 * @param {string} url
 * @param {Engine} load The loader's record of it.
 * @param {Engine} asset
 */
function followAsset(game, url, load, asset) {
    const { loader } = game.pixi.Assets;
    const text = {
        isLoaded: () => loader.promiseCache[url] === load,
        async parse(/** @type {Blob} */ body) {
            const fresh = await load.parser.parse(await body.text(), { src: url }, loader);
            findAssets(game);
            return fresh;
        },
    };
    // An atlas's further pages pass too, but are never updated: no atlas has their names.
    if (asset.linkedSheets) followAtlas(url, () => new PixiAtlas(game, url, asset));
    else if (load.parser?.name === "loadTextures") followPicture(game, url, asset);
    else if (asset instanceof game.pixi.BitmapFont)
        followFile(url, () => holdFont(game, asset, text));
    else if (asset.findRegion) followFile(url, () => holdSpineAtlas(game, asset, text));
}

/** @param {Game} game */
function findAssets(game) {
    for (const [url, load] of Object.entries(game.pixi.Assets.loader.promiseCache)) {
        if (!isNew(load)) continue;
        load.promise.then(
            (/** @type {Engine} */ asset) => asset && followAsset(game, url, load, asset),
            () => undefined, // The game hears of it.
        );
    }
}

/**
 * `Texture.from` keeps a texture under its image, which early versions copy and do not hold.
 * @param {Game} game
 */
function findImages(game) {
    for (const [key, texture] of game.pixi.Cache._cache)
        if (key instanceof HTMLImageElement) followPicture(game, key.src, texture);
}

/** @param {Game} game */
function start(game) {
    games.set(game.pixi.Assets.loader, game);
    registerPixiFilters(game.pixi);
    // The cache asks its parsers about every asset that has finished loading, and about every
    // texture that is made from the game's own image.
    game.pixi.Cache.parsers.unshift({
        test(/** @type {Engine} */ asset) {
            if (asset?.source?.resource instanceof HTMLElement)
                queueMicrotask(() => findImages(game));
            findAssets(game);
            return false;
        },
    });
    findAssets(game);
}

/**
 * Keeps current the atlases, pictures, bitmap fonts and Spine atlases that the game has loaded from
 * the daemon, or loads later.
 * @param {{ Assets: { loader: object } }} pixi The pixi.js module.
 * @param {{ stage: object }} [app] The Application. Without it, the stage is what was last drawn.
 */
export function watchPixi(pixi, app) {
    const game = games.get(pixi.Assets.loader);
    if (game) game.app = app ?? game.app;
    else start({ pixi, app });
}
