// Compressed textures, which are rows of blocks: patching them, cutting them and comparing them.
import { boundsOfChange } from "./images.js";

/** @typedef {import("./images.js").Rect} Rect */
/** @typedef {Rect & { level?: number }} Region In the texels of that mip level. */
/**
 * @typedef {object} Blocks
 * @property {number} width
 * @property {number} height
 * @property {string | number} format As the engine names it.
 * @property {number} side Of a block, in texels; or 0 if WebGL takes this format only whole.
 * @property {Uint8Array[]} levels Largest first.
 */

/**
 * @param {Blocks} blocks
 * @param {number} level
 */
export const levelSize = ({ width, height }, level) => ({
    width: Math.max(1, width >> level),
    height: Math.max(1, height >> level),
});

/**
 * @param {Blocks} blocks
 * @param {number} level
 */
function gridOf(blocks, level) {
    const { width, height } = levelSize(blocks, level);
    const stride = blocks.levels[level].length / Math.ceil(height / blocks.side);
    return { width, height, stride, blockBytes: stride / Math.ceil(width / blocks.side) };
}

/**
 * @param {Blocks} blocks
 * @param {Region} region
 * @returns {Uint8Array[]} Views of its rows.
 */
function rowsOf(blocks, { x, y, width, height, level = 0 }) {
    const { side, levels } = blocks;
    const { stride, blockBytes } = gridOf(blocks, level);
    return Array.from({ length: Math.ceil(height / side) }, (_, row) => {
        const start = (y / side + row) * stride + (x / side) * blockBytes;
        return levels[level].subarray(start, start + Math.ceil(width / side) * blockBytes);
    });
}

/**
 * @param {Blocks} blocks
 * @param {Region} region
 */
export function copyBlocks(blocks, region) {
    const rows = rowsOf(blocks, region);
    const bytes = new Uint8Array(rows.length * rows[0].length);
    rows.forEach((row, i) => bytes.set(row, i * row.length));
    return bytes;
}

/**
 * A patch cannot give the smallest mip levels, where sprites run together.
 * @param {Blocks} blocks
 */
export const takesPatches = ({ side, levels }) => side > 0 && levels.length === 1;

/**
 * @param {Blocks} old Stays as it is.
 * @param {{ rect: Rect, texels: Blocks }[]} pieces
 * @returns {Blocks}
 */
export function patchBlocks(old, pieces) {
    const blocks = { ...old, levels: [old.levels[0].slice()] };
    for (const { rect, texels } of pieces) {
        const rows = rowsOf(texels, { ...rect, x: 0, y: 0 });
        rowsOf(blocks, rect).forEach((row, i) => row.set(rows[i]));
    }
    return blocks;
}

/**
 * @param {Blocks} old
 * @param {Blocks} blocks Of the same size and format.
 * @returns {Region[] | undefined} Where they differ, if WebGL takes parts of them.
 */
export function compareBlocks(old, blocks) {
    const { side, levels } = blocks;
    if (side === 0) return undefined;
    return levels.flatMap((bytes, level) => {
        const { width, height, stride, blockBytes } = gridOf(blocks, level);
        const change = boundsOfChange(old.levels[level], bytes, stride);
        if (!change) return [];
        const [x, y] = [side * Math.floor(change.x / blockBytes), side * change.y];
        const right = Math.min(width, side * Math.ceil((change.x + change.width) / blockBytes));
        const bottom = Math.min(height, y + side * change.height);
        return { x, y, width: right - x, height: bottom - y, level };
    });
}
