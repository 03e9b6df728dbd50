// Where a pivot or a border may come to rest.

/** @typedef {import("../live.js").Frame} Frame */

/** The edges and the middle, as shares of a side. */
export const USUAL = [0, 0.5, 1];
/** How near, in CSS pixels, one of those pulls a pivot to itself. */
const PULL = 6;

/** @type {(share: number) => number} Enough for the largest frame, and short in a file. */
export const rounded = (share) => Number(share.toFixed(6));

/**
 * @param {number} at Art units from the frame's corner, along one axis.
 * @param {number} side The frame's, in art units.
 * @param {number} zoom
 * @returns {number} A share of the side.
 */
export function snapPivot(at, side, zoom) {
    // Close up, the pixels beside a usual point must stay within reach.
    const reach = zoom < 4 ? PULL : zoom / 3;
    const usual = USUAL.find((share) => Math.abs(at - share * side) * zoom <= reach);
    return usual ?? rounded(Math.round(at) / side);
}

/** @type {(share: number, side: number, steps: number) => number} Steps end on whole pixels. */
export function stepPivot(share, side, steps) {
    const at = Number((share * side).toFixed(2));
    return steps ? rounded(((steps > 0 ? Math.floor(at) : Math.ceil(at)) + steps) / side) : share;
}

/**
 * The most that a border may be, in stored pixels. Every frame keeps a middle.
 * @param {Frame[]} frames
 * @param {number[]} slice
 * @param {number} side Left, top, right or bottom, from 0.
 */
export function mostFor(frames, slice, side) {
    const least = frames.reduce((most, { size }) => Math.min(most, size[side % 2]), Infinity);
    return Math.max(0, least - 1 - slice[(side + 2) % 4]);
}
