// Each engine loads its format, live and built, and has to draw the source art pixel for pixel.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { MARGIN } from "./pages/stage.js";
import { openPage, publish } from "./support/browser.js";
import { assertShows, decodeDataUrl, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

const PROFILE = "full,rotate=yes,max=64";

/** @type {Record<string, import("./support/pictures.js").Picture>} */
const ART = {
    // Margins of odd and even sums, since cocos measures offsets between centres.
    "hero/run_1.png": noise(1, 40, 48, [3, 5, 20, 11]),
    "hero/run_2.png": noise(2, 40, 48, [19, 0, 21, 14]),
    "hero/run_10.png": noise(3, 40, 48, [0, 30, 9, 18]),
    "hero/twin.png": noise(1, 33, 27, [12, 2, 20, 11]),
    "hero/blank.png": noise(4, 12, 10, [0, 0, 0, 0]),
    "hero/dot.png": noise(5, 1, 1),
    "hero/flag.png": noise(6, 16, 24, [2, 1, 10, 20]),
    'hero/Zoë\'s <"hat"> & co.png': noise(7, 7, 5),
    // These share a page only if one is turned.
    "planks/wide.png": noise(8, 63, 31, [1, 7, 58, 21]),
    "planks/tall.png": noise(9, 30, 64, [6, 2, 19, 57]),
    // No two of these fit on a page.
    "boss/spin_1.png": noise(10, 60, 60, [1, 2, 56, 30]),
    "boss/spin_2.png": noise(11, 60, 60, [9, 3, 44, 50]),
    "boss/spin_3.png": noise(12, 60, 60),
};
const ANIMATIONS = { "hero/run": [1, 2, 10], "boss/spin": [1, 2, 3] };
const RULES = [{ glob: "flag.png", pivot: "0.25,1" }];

const ENGINES = [
    { name: "PixiJS 8", script: "pixi", format: "pixi" },
    { name: "PixiJS 8", script: "pixi", format: "json" },
    { name: "Phaser 3", script: "phaser", format: "phaser", module: "phaser3" },
    { name: "Phaser 4", script: "phaser", format: "phaser", module: "phaser" },
    { name: "cocos2d-html5 2.2", script: "cocos2", format: "cocos2" },
    { name: "cocos2d-html5 3.17", script: "cocos3", format: "cocos" },
    { name: "cocos2d-html5 3.17", script: "cocos3", format: "pkgjson" },
    { name: "cocos2d-html5 3.17", script: "cocos3", format: "pkgjson-compact" },
];

/** @typedef {import("playwright-core").JSHandle<import("./pages/stage.js").Stage>} Stage */

/**
 * Runs in the page.
 * @param {{ script: string, order: import("./pages/stage.js").Order }} request
 * @returns {Promise<import("./pages/stage.js").Stage>}
 */
async function loadStage({ script, order }) {
    const { load } = await import(`/tests/pages/${script}.js`);
    return load(order);
}

/**
 * @param {Stage} stage
 * @param {string} format
 * @param {string} script
 */
async function checkFrames(stage, format, script) {
    const drawn = await stage.evaluate(
        ({ draw }, names) => Object.fromEntries(names.map((name) => [name, draw(name)])),
        Object.keys(ART),
    );
    for (const [name, art] of Object.entries(ART)) {
        assert.deepEqual(drawn[name].size, [art.width, art.height], name);
        // The 2D canvas renderer of 2.2 paints a plain box for any frame of no area.
        if (script === "cocos2" && name === "hero/blank.png") continue;
        assertShows(decodeDataUrl(drawn[name].canvas), art, name, MARGIN, MARGIN);
    }
    const turned = drawn["planks/wide.png"].rotated || drawn["planks/tall.png"].rotated;
    assert.equal(turned, format !== "phaser", "a plank is rotated");
    assert.notEqual(drawn["boss/spin_2.png"].page, drawn["boss/spin_3.png"].page);
    return drawn;
}

/** @param {Stage} stage */
async function checkAnimations(stage) {
    for (const [name, numbers] of Object.entries(ANIMATIONS)) {
        const steps = await stage.evaluate(({ play }, key) => play?.(key.split("/")[0], key), name);
        assert.equal(steps?.length, numbers.length, name);
        for (const [step, canvas] of steps.entries()) {
            const art = ART[`${name}_${numbers[step]}.png`];
            assertShows(decodeDataUrl(canvas), art, `step ${step} of ${name}`, MARGIN, MARGIN);
        }
    }
}

describe("engine formats", () => {
    const project = new Project({ ...ART, "atlasd.json": JSON.stringify({ rules: RULES }) });
    const atlases = [...new Set(Object.keys(ART).map((name) => name.split("/")[0]))];
    const roots = { live: "", built: "" };

    before(async () => {
        const formats = [...new Set(ENGINES.map(({ format }) => format))].join();
        roots.live = `${await project.serve()}/v1/p`;
        roots.built = publish(await project.build("--profile", PROFILE, "--format", formats));
    });
    after(() => project.close());

    for (const { name, script, format, module = "" } of ENGINES) {
        for (const origin of /** @type {const} */ (["live", "built"])) {
            test(`${name} draws the source art from ${format}, ${origin}`, async (context) => {
                const page = await openPage(context);
                const url = `${roots[origin]}/${PROFILE}/${format}`;
                const order = { url, format, atlases, module, daemon: project.url };
                const stage = await page.evaluateHandle(loadStage, { script, order });
                const drawn = await checkFrames(stage, format, script);
                // cocos2d-html5 reads neither pivots nor animations from a sheet.
                if (script.startsWith("cocos")) return;
                // PixiJS knows a pivot only as `anchor`.
                if (format !== "json") assert.deepEqual(drawn["hero/flag.png"].pivot, [0.25, 1]);
                await checkAnimations(stage);
            });
        }
    }
});
