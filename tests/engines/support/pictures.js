// Seeded test art, and the comparison of what a page shows with it.
import assert from "node:assert/strict";
import { PNG } from "pngjs";

/** @typedef {{ width: number, height: number, data: Buffer }} Picture RGBA, rows from the top. */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * Opaque noise in `box` and nothing round it, so that any shift, turn or mirroring shows.
 * @param {number} seed
 * @param {number} width
 * @param {number} height
 * @param {Box} box
 * @returns {Picture}
 */
export function noise(seed, width, height, box = [0, 0, width, height]) {
    const data = Buffer.alloc(width * height * 4);
    let state = Math.imul(seed, 0x9e3779b1);
    for (let y = box[1]; y < box[1] + box[3]; y++) {
        for (let x = box[0]; x < box[0] + box[2]; x++) {
            state = Math.imul(state, 1664525) + 1013904223;
            data.writeInt32BE(state | 0xff, (y * width + x) * 4);
        }
    }
    return { width, height, data };
}

/**
 * Shaded, with a soft edge, and with grain that makes a lossy file the smaller.
 * @param {number} side
 * @returns {Picture}
 */
export function ball(side, seed = 1) {
    const { data } = noise(seed, side, side);
    for (let i = 0; i < side * side; i++) {
        const [x, y, grain] = [i % side, Math.floor(i / side), data[4 * i] % 4];
        const inside = side / 2 - Math.hypot(x - side / 2, y - side / 2);
        const alpha = Math.max(0, Math.min(255, 128 * inside));
        data.set([90 + x + grain, 200 - y + grain, 120 + grain, alpha], 4 * i);
    }
    return { width: side, height: side, data };
}

/** @param {Picture} picture */
export function encodePng({ width, height, data }) {
    return PNG.sync.write(Object.assign(new PNG({ width, height }), { data }));
}

/**
 * @param {string} url What a canvas's toDataURL() gave.
 * @returns {Picture}
 */
export function decodeDataUrl(url) {
    return PNG.sync.read(Buffer.from(url.slice(url.indexOf(",") + 1), "base64"));
}

/**
 * Asserts that a transparent canvas shows exactly `art`, with its top left corner at (left, top).
 * @param {Picture} canvas
 * @param {Picture} art
 * @param {string} what
 */
export function assertShows(canvas, art, what, left = 0, top = 0) {
    assert.ok(left + art.width <= canvas.width && top + art.height <= canvas.height, what);
    for (let y = 0; y < canvas.height; y++) {
        for (let x = 0; x < canvas.width; x++) {
            const [u, v] = [x - left, y - top];
            const inside = u >= 0 && u < art.width && v >= 0 && v < art.height;
            const wanted = inside ? art.data.readUInt32BE((v * art.width + u) * 4) : 0;
            const seen = canvas.data.readUInt32BE((y * canvas.width + x) * 4);
            if (seen !== wanted)
                assert.fail(`${what}: (${x}, ${y}) is ${hex(seen)}, not ${hex(wanted)}`);
        }
    }
}

/** @param {number} colour */
function hex(colour) {
    return `#${colour.toString(16).padStart(8, "0")}`;
}
