// Decoded pictures: drawing on them, cutting them and comparing them.

/** @typedef {HTMLCanvasElement | HTMLImageElement | ImageBitmap} Picture */
/** @typedef {{ x: number, y: number, width: number, height: number }} Rect */

/**
 * It is kept off the GPU, so that it outlives a lost context.
 * @param {HTMLCanvasElement} canvas
 */
const contextOf = (canvas) =>
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));

/**
 * @param {Picture} image
 * @param {Rect} [rect]
 */
export function copyImage(image, rect = { x: 0, y: 0, width: image.width, height: image.height }) {
    const canvas = document.createElement("canvas");
    canvas.width = rect.width;
    canvas.height = rect.height;
    contextOf(canvas).drawImage(image, -rect.x, -rect.y);
    return canvas;
}

/**
 * @param {Picture} image A canvas is painted on. Anything else is copied first.
 * @param {{ rect: Rect, texels: Picture }[]} pieces
 */
export function patchImage(image, pieces) {
    const canvas = image instanceof HTMLCanvasElement ? image : copyImage(image);
    const context = contextOf(canvas);
    for (const { rect, texels } of pieces) {
        context.clearRect(rect.x, rect.y, rect.width, rect.height);
        context.drawImage(texels, rect.x, rect.y);
    }
    return canvas;
}

/**
 * @param {ArrayLike<number>} a
 * @param {ArrayLike<number>} b
 * @param {number} width Of a row, in elements.
 * @returns {Rect | undefined} The bounds of the elements that differ.
 */
export function boundsOfChange(a, b, width) {
    let [left, right, top, bottom] = [width, 0, -1, -1];
    for (let y = 0, row = 0; row < a.length; y++, row += width) {
        let [first, end] = [0, width];
        while (first < width && a[row + first] === b[row + first]) first++;
        if (first === width) continue;
        while (a[row + end - 1] === b[row + end - 1]) end--;
        [left, right, bottom] = [Math.min(left, first), Math.max(right, end), y + 1];
        if (top < 0) top = y;
    }
    return top < 0 ? undefined : { x: left, y: top, width: right - left, height: bottom - top };
}

/** @param {Picture} image */
function pixelsOf(image) {
    const { data } = contextOf(copyImage(image)).getImageData(0, 0, image.width, image.height);
    return new Uint32Array(data.buffer);
}

/**
 * It sees only what premultiplying leaves.
 * @param {Picture} old
 * @param {Picture} image
 * @returns {Rect[] | undefined} Where they differ, if they are of one size.
 */
export function compareImages(old, image) {
    if (old.width !== image.width || old.height !== image.height) return undefined;
    const rect = boundsOfChange(pixelsOf(old), pixelsOf(image), image.width);
    return rect ? [rect] : [];
}
