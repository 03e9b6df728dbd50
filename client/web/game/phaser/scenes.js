// Finds the objects of a Phaser game, and has them take up a texture's new frames.

/** @typedef {import("../pages.js").Engine} Engine */

/**
 * @param {Engine} game
 * @returns {Set<Engine>} What is in any scene's display list, or in a container there.
 */
export function findObjects(game) {
    /** @type {Engine[]} */
    const scenes = game.scene.scenes;
    const objects = new Set(scenes.flatMap((scene) => scene.sys.displayList?.list ?? []));
    for (const object of objects) for (const child of object.list ?? []) objects.add(child);
    return objects;
}

/**
 * Changes in place the frames that a parser of Phaser's gives.
 * @param {Engine} texture
 * @param {(parsed: Engine) => void} parse Adds frames to an empty texture with the same sources.
 * @returns {Set<Engine>} The frames whose untrimmed size has changed.
 */
export function moveFrames(texture, parse) {
    const parsed = new texture.constructor(texture.manager, texture.key, []);
    parsed.source = texture.source;
    parse(parsed);
    const resized = new Set();
    for (const [name, fresh] of Object.entries(parsed.frames)) {
        const frame = texture.has(name) ? texture.frames[name] : (texture.frames[name] = fresh);
        if (frame.realWidth !== fresh.realWidth || frame.realHeight !== fresh.realHeight)
            resized.add(frame);
        Object.assign(frame, fresh, { texture });
    }
    texture.frameTotal = Object.keys(texture.frames).length;
    return resized;
}

/**
 * @param {Engine} texture
 * @param {Set<Engine>} [resized] Given if its frames have moved.
 */
export function refreshObjects(texture, resized) {
    for (const object of findObjects(texture.manager.game)) {
        if (object.displayTexture === texture) {
            object.setFrame(object.displayFrame.name); // A TileSprite keeps a copy of its pixels.
        } else if (resized && object.tileset) {
            for (const tileset of [object.tileset].flat())
                if (tileset.image === texture) tileset.setImage(texture);
        } else if (resized && object.texture === texture && object.frame && !object.fontData) {
            object.setFrame?.(object.frame, resized.has(object.frame), false);
            if (resized.has(object.frame)) object.updateDisplayOrigin?.();
            if (object.type === "NineSlice") object.updateUVs();
        }
    }
}
