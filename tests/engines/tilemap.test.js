// Phaser draws one of Tiled's JSON maps at half its size, with no seams.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { openPage } from "./support/browser.js";
import { decodeDataUrl } from "./support/pictures.js";
import { Project } from "./support/project.js";

const COLOURS = [0xc80000ff, 0x00c800ff, 0x0000c8ff];
const GAP = 0xff00ffff;
const CELLS = [3, 1, 2, 2, 3, 1];
const TILE = { tilewidth: 16, tileheight: 16 };
const IMAGE = { image: "tiles.png", imagewidth: 56, imageheight: 16 };
const LAYER = { type: "tilelayer", x: 0, y: 0, opacity: 1, visible: true };
const MAP = {
    ...TILE,
    width: 3,
    height: 2,
    type: "map",
    orientation: "orthogonal",
    layers: [{ ...LAYER, name: "ground", width: 3, height: 2, data: CELLS }],
    tilesets: [{ ...TILE, ...IMAGE, firstgid: 1, name: "tiles", margin: 0, spacing: 4 }],
};

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => number} colourAt
 */
function paint(width, height, colourAt) {
    const data = Buffer.alloc(4 * width * height);
    for (let i = 0; i < width * height; i++)
        data.writeUInt32BE(colourAt(i % width, Math.floor(i / width)), 4 * i);
    return { width, height, data };
}

describe("tile maps", () => {
    for (const module of ["phaser3", "phaser"]) {
        test(`${module}: a JSON map at half`, async (t) => {
            const tiles = paint(56, 16, (x) => (x % 20 < 16 ? COLOURS[Math.floor(x / 20)] : GAP));
            const project = new Project({ "map.json": JSON.stringify(MAP), "tiles.png": tiles });
            t.after(() => project.close());
            const order = { module, url: `${await project.serve()}/v1/p/half/files` };
            const page = await openPage(t);
            const canvas = await page.evaluate(
                async ({ script, given }) => (await import(script)).draw(given),
                { script: "/tests/pages/tilemap.js", given: order },
            );
            const expected = paint(24, 16, (x, y) => COLOURS[CELLS[(y >> 3) * 3 + (x >> 3)] - 1]);
            assert.deepEqual(decodeDataUrl(canvas).data, expected.data);
        });
    }
});
