// Pages in png8, WebP and AVIF, as the engines draw them from a built folder.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { MARGIN } from "./pages/stage.js";
import { openPage, publish } from "./support/browser.js";
import { ball, decodeDataUrl } from "./support/pictures.js";
import { Project, canMake } from "./support/project.js";

const FIDELITY = 35;
/** A canvas rounds premultiplied colour, and a browser's decoder need not round as ours does. */
const SLACK_DB = 1;
const ART = ball(60);
const EXTENSIONS = { png8: /\.png$/, webp: /\.webp$/, avif: /\.avif$/, auto: /\.(webp|avif|png)$/ };
const ENGINES = [
    { name: "PixiJS 8", format: "pixi", module: "" },
    { name: "Phaser 3", format: "phaser", module: "phaser3" },
    { name: "Phaser 4", format: "phaser", module: "phaser" },
];

/**
 * Runs in the page.
 * @param {{ script: string, order: object }} request
 * @returns {Promise<import("./pages/stage.js").Drawn>}
 */
async function drawBall({ script, order }) {
    const { load } = await import(`/tests/pages/${script}.js`);
    return (await load(order)).draw("hero/ball.png");
}

/** @type {(canvas: import("./support/pictures.js").Picture, container: string) => void} */
function assertShowsNearly(canvas, container) {
    let [sum, count] = [0, 0];
    for (let i = 0; i < ART.width * ART.height; i++) {
        const at = (MARGIN + Math.floor(i / ART.width)) * canvas.width + MARGIN + (i % ART.width);
        const [seen, wanted] = [canvas.data.subarray(4 * at), ART.data.subarray(4 * i)];
        if (!wanted[3]) {
            assert.equal(seen[3], 0, `a clear pixel in ${container}`);
            continue;
        }
        for (let c = 0; c < 3; c++) sum += ((seen[c] * seen[3] - wanted[c] * wanted[3]) / 255) ** 2;
        sum += (seen[3] - wanted[3]) ** 2;
        count += 4;
    }
    const psnr = 10 * Math.log10((255 ** 2 * count) / sum);
    assert.ok(psnr >= FIDELITY - SLACK_DB, `${psnr} dB in ${container}`);
}

describe("lossy pages", () => {
    const containers = Object.entries(EXTENSIONS).filter(([container]) => canMake(container));
    const profiles = Object.fromEntries(
        containers.map(([container]) => [`in-${container}`, { container, fidelity: FIDELITY }]),
    );
    const project = new Project({
        "hero/ball.png": ART,
        "atlasd.json": JSON.stringify({ profiles }),
    });
    let out = "";

    before(async () => {
        const options = Object.keys(profiles).map((name) => `--profile=${name}`);
        out = await project.build(...options, "--format", "pixi,phaser");
    });
    after(() => project.close());

    for (const { name, format, module } of ENGINES) {
        test(`${name} draws folders that were built in each container`, async (t) => {
            const page = await openPage(t);
            for (const [container, extension] of containers) {
                const folder = `in-${container}/${format}`;
                const pages = readdirSync(`${out}/${folder}`).filter((it) => !it.endsWith(".json"));
                assert.equal(pages.length, 1);
                assert.match(pages[0], extension);
                const order = { url: `${publish(out)}/${folder}`, atlases: ["hero"], module };
                const drawn = await page.evaluate(drawBall, { script: format, order });
                // PixiJS has one cache of frames, which the folder before this one has filled.
                if (format === "pixi") assert.ok(drawn.page.includes(folder), drawn.page);
                assertShowsNearly(decodeDataUrl(drawn.canvas), container);
            }
        });
    }
});
