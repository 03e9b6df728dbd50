// Pixel art is drawn with nearest filtering and other art is not, even from one page.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { openPage, publish } from "./support/browser.js";
import { decodeDataUrl, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("./support/pictures.js").Picture} Picture */

const SIDE = 8;
const PATIENCE_MS = 20_000;
const ART = {
    "mixed/dots.png": noise(1, SIDE, SIDE),
    "mixed/paint.png": noise(2, SIDE, SIDE),
    "pure/dots.png": noise(3, SIDE, SIDE),
};
const CONFIG = JSON.stringify({ rules: [{ glob: "dots.png", filter: "pixel" }] });
const ENGINES = [
    ["pixi", "pixi.js"],
    ["pixi", "pixi-oldest"],
    ["phaser", "phaser3"],
    ["phaser", "phaser"],
];

/**
 * Whether the canvas has the art's colours and no blend of them.
 * @param {string} canvas
 * @param {Picture} art
 */
function isSharp(canvas, art) {
    /** @param {Buffer} data */
    const coloursOf = (data) => [...new Set(data.toString("hex").match(/.{8}/g))].sort().join();
    return coloursOf(decodeDataUrl(canvas).data) === coloursOf(art.data);
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} format
 * @param {import("./pages/zoom.js").Order} order
 * @returns {Promise<(frame: string) => Promise<string>>} Draws a frame over the whole canvas.
 */
async function startGame(t, format, order) {
    const page = await openPage(t);
    const game = await page.evaluateHandle(
        async ({ script, start, given }) => (await import(script))[start](given),
        { script: "/tests/pages/zoom.js", start: format, given: order },
    );
    return (frame) => game.evaluate((draw, name) => draw(name), frame);
}

describe("filters", () => {
    const shipped = new Project({ ...ART, "atlasd.json": CONFIG });
    let built = "";
    before(async () => {
        built = publish(await shipped.build("--profile", "full", "--format", "pixi,phaser"));
    });
    after(() => shipped.close());

    for (const [format, module] of ENGINES) {
        test(`${module}: from a built folder, only pixel art is sharp`, async (t) => {
            const url = `${built}/full/${format}`;
            const draw = await startGame(t, format, { module, url });
            for (const [name, art] of Object.entries(ART))
                assert.equal(isSharp(await draw(name), art), name.includes("dots"), name);
        });

        test(`${module}: live, sharpness follows saves and the rule`, async (t) => {
            const project = new Project({ ...ART, "atlasd.json": CONFIG });
            const daemon = await project.serve();
            const order = { module, url: `${daemon}/v1/p/full/${format}`, daemon };
            const draw = await startGame(t, format, order).finally(() =>
                t.after(() => project.close()),
            );
            /** @type {(name: string, art: Picture, sharp: boolean) => Promise<void>} */
            const comesToBe = async (name, art, sharp) => {
                const deadline = Date.now() + PATIENCE_MS;
                while (isSharp(await draw(name), art) !== sharp)
                    assert.ok(Date.now() < deadline, name);
            };
            for (const [name, art] of Object.entries(ART))
                assert.equal(isSharp(await draw(name), art), name.includes("dots"), name);
            let art = noise(0, 0, 0);
            for (const [seed, side] of [SIDE, SIDE, 2 * SIDE].entries()) {
                art = noise(10 + seed, side, side);
                for (const name of ["mixed/dots.png", "pure/dots.png"]) {
                    project.save(name, art);
                    await comesToBe(name, art, true);
                }
            }
            await comesToBe("mixed/paint.png", ART["mixed/paint.png"], false);
            project.save("atlasd.json", "{}");
            await comesToBe("mixed/dots.png", art, false);
            await comesToBe("pure/dots.png", art, false);
        });
    }
});
