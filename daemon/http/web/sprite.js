// Where a frame lies about its pivot, and drawing it as a game does. Lengths are in art units.
import { coveredBy } from "./live.js";

/** @typedef {import("./live.js").Frame} Frame */

/** @type {(frame: Frame) => number[]} From its corner, which stands in for a missing pivot. */
export const pivotOf = ({ pivot = [0, 0], units }) => units.map((side, axis) => side * pivot[axis]);

/** @type {(frame: Frame) => number[]} Its x, y, width and height, with the pivot at the origin. */
export const wholeBox = (frame) => [...pivotOf(frame).map((at) => -at), ...frame.units];

/** @type {(frame: Frame) => number[]} The same for what is left of it after trimming. */
export function trimmedBox(frame) {
    const toUnits = (/** @type {number} */ pixels, /** @type {number} */ axis) =>
        (pixels * frame.units[axis]) / frame.size[axis];
    const corner = pivotOf(frame).map((at, axis) => toUnits(frame.offset[axis], axis) - at);
    return [...corner, ...frame.rect.slice(2).map(toUnits)];
}

/** @type {(boxes: number[][]) => number[]} The least box that holds them all. */
export function boxAround(boxes) {
    const [low, high] = [
        [Infinity, Infinity],
        [-Infinity, -Infinity],
    ];
    for (const box of boxes)
        for (const axis of [0, 1]) {
            low[axis] = Math.min(low[axis], box[axis]);
            high[axis] = Math.max(high[axis], box[axis] + box[axis + 2]);
        }
    return [...low, high[0] - low[0], high[1] - low[1]];
}

/**
 * Draws it upright.
 * @param {CanvasRenderingContext2D} context
 * @param {ImageBitmap} picture Its page.
 * @param {Frame} frame
 * @param {number[]} box Where the untrimmed frame goes, in the canvas's pixels.
 */
export function drawSprite(context, picture, frame, box) {
    const [x, y, width, height] = coveredBy(frame);
    if (!width || !height) return;
    context.save();
    context.translate(Math.round(box[0]), Math.round(box[1]));
    context.scale(box[2] / frame.size[0], box[3] / frame.size[1]);
    context.imageSmoothingEnabled = box[2] < frame.size[0];
    context.translate(frame.offset[0], frame.offset[1]);
    if (frame.rotated) context.transform(0, -1, 1, 0, 0, width);
    context.drawImage(picture, x, y, width, height, 0, 0, width, height);
    context.restore();
}

/**
 * Where a frame goes on a canvas.
 * @param {Frame} frame
 * @param {number[]} origin Where its pivot goes.
 * @param {number} zoom Canvas pixels to an art unit.
 */
export const placed = (frame, origin, zoom) =>
    wholeBox(frame).map((length, i) => length * zoom + (origin[i] ?? 0));
