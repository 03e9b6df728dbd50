// Pixi and Phaser load sheets, a font and a tile map from a folder built with --hash-names.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { openPage, publish } from "./support/browser.js";
import { decodeDataUrl } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** Of the two frames, the glyph and the tile, which the page draws in columns of this width. */
const COLOURS = [0xc80000ff, 0x00c800ff, 0x0000c8ff, 0xc8c800ff];
const SIDE = 40;

const ATLAS = "héro #1? 100%";
const FRAMES = [`${ATLAS}/a.png`, `${ATLAS}/b.png`];
const NAMES = {
    sheet: `${ATLAS}.json`,
    font: "fonts #2/title.fnt",
    fontPage: "fonts #2/títle?%.png",
    map: "maps/one #3.json",
    tiles: "tiles 100%/草 #4.png",
};
const FONT = `<font><info face="title" size="16"/>
<common lineHeight="16" base="16" scaleW="16" scaleH="16" pages="1"/>
<pages><page id="0" file="títle?%.png"/></pages><chars count="1">
<char id="65" x="0" y="0" width="16" height="16" xoffset="0" yoffset="0" xadvance="16" page="0"/>
</chars></font>`;
const GRID = { tilewidth: 16, tileheight: 16 };
const IMAGE = { image: `../${NAMES.tiles}`, imagewidth: 16, imageheight: 16 };
const LAYER = { type: "tilelayer", x: 0, y: 0, opacity: 1, visible: true };
const MAP = {
    ...GRID,
    width: 1,
    height: 1,
    type: "map",
    orientation: "orthogonal",
    layers: [{ ...LAYER, name: "ground", width: 1, height: 1, data: [1] }],
    tilesets: [{ ...GRID, ...IMAGE, firstgid: 1, name: "tiles", margin: 0, spacing: 0 }],
};

/**
 * @param {number} side
 * @param {number} colour
 */
function square(side, colour) {
    const data = Buffer.alloc(4 * side * side, colour.toString(16).padStart(8, "0"), "hex");
    return { width: side, height: side, data };
}

describe("hashed names", () => {
    /** @type {Project} */
    let project;
    let url = "";

    before(async () => {
        project = new Project({
            [FRAMES[0]]: square(SIDE, COLOURS[0]),
            [FRAMES[1]]: square(SIDE, COLOURS[1]),
            [NAMES.font]: FONT,
            [NAMES.fontPage]: square(16, COLOURS[2]),
            [NAMES.map]: JSON.stringify(MAP),
            [NAMES.tiles]: square(16, COLOURS[3]),
        });
        // Pages this small hold one frame each.
        const options = ["--profile", "full,max=64", "--format", "pixi,phaser", "--hash-names"];
        url = publish(await project.build(...options));
    });
    after(() => project.close());

    for (const [engine, module] of [
        ["pixi", "pixi.js"],
        ["phaser", "phaser"],
    ]) {
        test(`${module} draws two pages, a font and a tile map`, async (t) => {
            const page = await openPage(t);
            const canvas = await page.evaluate(
                async ({ script, name, order }) => (await import(script))[name](order),
                {
                    script: "/tests/pages/hashed.js",
                    name: engine,
                    order: { module, url, names: NAMES, frames: FRAMES },
                },
            );
            const { width, data } = decodeDataUrl(canvas);
            const drawn = COLOURS.map((_, i) => data.readUInt32BE(4 * (8 * width + SIDE * i + 8)));
            assert.deepEqual(drawn, COLOURS);
        });
    }
});
