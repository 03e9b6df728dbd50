// Sizes Phaser's frames in art units. By itself it draws a page's pixels as they are.

/** @typedef {any} Engine An object of Phaser, which this module does not import. */

/**
 * Makes a method of a frame see its page as scaled as the frame is, so that its UVs are unchanged.
 * @param {Engine} method
 */
function onScaledPage(method) {
    /** @this {Engine} */
    return function (/** @type {unknown[]} */ ...args) {
        const { source } = this;
        const [x, y] = this.customData.unitsPerPixel ?? [1, 1];
        this.source = { width: source.width * x, height: source.height * y };
        const result = method.apply(this, args);
        this.source = source;
        return result;
    };
}

/**
 * @param {Engine} frame
 * @param {number} x
 * @param {number} y
 */
function scaleFrame(frame, x, y) {
    const { frame: cut, trimmed, sourceSize, spriteSourceSize: box } = frame.customData;
    const middle = frame.customData.scale9Borders;
    frame.customData.unitsPerPixel = [x, y];
    for (const name of ["updateUVs", "setCropUVs"])
        frame[name] = onScaledPage(Object.getPrototypeOf(frame)[name]);
    frame.setSize(cut.w * x, cut.h * y, cut.x * x, cut.y * y);
    if (trimmed)
        frame.setTrim(sourceSize.w * x, sourceSize.h * y, box.x * x, box.y * y, box.w * x, box.h * y);
    if (middle) frame.setScale9(middle.x * x, middle.y * y, middle.w * x, middle.h * y);
    // The canvas renderer cuts this from the image.
    Object.assign(frame.canvasData, { x: cut.x, y: cut.y, width: cut.w, height: cut.h });
}

/**
 * Phaser's parser is the one place that sees a page's scale, on loading and on hot reload alike.
 * @param {Engine} phaser
 * @param {string[]} atlases The keys of the textures to scale.
 */
export function keepArtUnits(phaser, atlases) {
    const { Parsers } = phaser.Textures;
    const parse = Parsers.JSONArray;
    /** @type {(texture: Engine, index: number, page: Engine) => Engine} */
    Parsers.JSONArray = (texture, index, page) => {
        const parsed = parse(texture, index, page);
        if (!atlases.includes(texture.key) || !page.frames) return parsed;
        const scale = Number(page.scale ?? 1);
        if (texture.manager.game.renderer?.type === phaser.CANVAS)
            texture.source[index].resolution = scale;
        for (const { filename, draw = { x: 1, y: 1 } } of page.frames)
            if (draw.x !== scale || draw.y !== scale)
                scaleFrame(texture.frames[filename], draw.x / scale, draw.y / scale);
        return parsed;
    };
}
