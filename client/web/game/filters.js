// Draws pixel art with nearest filtering in PixiJS 8, Phaser 3 and Phaser 4, whose loaders read no
// filter from a sheet. Call registerPixiFilters(PIXI) or registerPhaserFilters(scene) once, before
// loading. It imports nothing, so that a game can ship it.

/** @typedef {any} Engine An object of the game's engine, which this module does not import. */

const PHASER_NEAREST = 1;
/** A game may have its own copy of this module beside the daemon's. */
const UNDO = Symbol.for("atlasd.undoFilters");

/** @type {WeakMap<Engine, Engine>} */
const pixiTwins = new WeakMap();

/**
 * A filter holds for a whole source. PixiJS uploads only those that it draws, so a second one costs
 * memory only on a page that has both kinds of art.
 * @param {Engine} source
 */
function nearestTwinOf(source) {
    if (!pixiTwins.has(source)) {
        const twin = new source.constructor({ ...source.options, resource: source.resource });
        twin.style.scaleMode = "nearest";
        source.on("update", () => Object.assign(twin, { resource: source.resource }).update());
        for (const event of ["unload", "destroy"]) source.on(event, () => twin[event]());
        pixiTwins.set(source, twin);
    }
    return Object.assign(pixiTwins.get(source), { resolution: source.resolution });
}

/** @type {Set<(sheet: Engine) => void>} Whatever else has to be done to each sheet that is parsed. */
export const pixiSheetHooks = new Set();

/** @param {Engine} sheet One page's Spritesheet. */
export function filterPixiSheet(sheet) {
    for (const hook of pixiSheetHooks) hook(sheet);
    for (const [name, texture] of Object.entries(sheet.textures))
        if (sheet.data.frames[name]?.filter === "nearest")
            texture.source = nearestTwinOf(sheet.textureSource);
}

/**
 * For every atlas that `Assets` goes on to load.
 * @param {Engine} pixi The pixi.js module.
 */
export function registerPixiFilters(pixi) {
    // The cache asks its parsers about every asset that has finished loading.
    pixi.Cache.parsers.unshift({
        test(/** @type {Engine} */ asset) {
            if (asset?.linkedSheets) [asset, ...asset.linkedSheets].forEach(filterPixiSheet);
            return false;
        },
    });
}

/**
 * Puts a texture back as Phaser loaded it.
 * @param {Engine} texture
 */
export function unfilterPhaserTexture(texture) {
    for (const undo of texture[UNDO]?.splice(0) ?? []) undo();
}

/**
 * @param {Engine} texture
 * @param {Engine} source One of its pages.
 * @returns {(() => void) | undefined} What undoes it.
 */
function filterPhaserPage(texture, source) {
    const frames = Object.values(texture.frames).filter(
        (frame) => frame.source === source && frame.customData?.filename,
    );
    const pixelArt = frames.filter((frame) => frame.customData.filter === "nearest");
    const { scaleMode } = source;
    if (pixelArt.length === 0 || scaleMode === PHASER_NEAREST) return undefined;
    // A page and its normal map have the same index, each in its list.
    const index = texture.source.indexOf(source);
    const lists = [texture.source, texture.dataSource].filter((list) => list[index]);
    if (pixelArt.length === frames.length) {
        const planes = lists.map((list) => list[index]);
        planes.forEach((plane) => plane.setFilter(PHASER_NEAREST));
        return () => planes.forEach((plane) => plane.setFilter(scaleMode));
    }
    // A filter holds for a whole source, so a page with both kinds of art needs a second.
    const sourceIndex = texture.source.length;
    const twins = lists.map((list) => {
        list[sourceIndex] = new source.constructor(texture, list[index].source);
        list[sourceIndex].setFilter(PHASER_NEAREST);
        return list[sourceIndex];
    });
    for (const frame of pixelArt) Object.assign(frame, { source: twins[0], sourceIndex });
    return () => {
        for (const frame of pixelArt) Object.assign(frame, { source, sourceIndex: index });
        twins.forEach((twin, i) => {
            lists[i].splice(lists[i].indexOf(twin), 1);
            twin.destroy();
        });
    };
}

/** @param {Engine} texture */
export function filterPhaserTexture(texture) {
    unfilterPhaserTexture(texture);
    texture[UNDO] = [...texture.source].flatMap((page) => filterPhaserPage(texture, page) ?? []);
}

/** @type {(key: string, texture: Engine) => void} */
const onPhaserTexture = (_key, texture) => filterPhaserTexture(texture);

/**
 * For every atlas that any scene of the game goes on to load.
 * @param {Engine} scene
 */
export function registerPhaserFilters(scene) {
    scene.textures.off("addtexture", onPhaserTexture).on("addtexture", onPhaserTexture);
}
