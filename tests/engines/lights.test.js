// Phaser's lights take a multiatlas's normal maps, and /atlasd.js keeps those current.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openPage, readCanvas } from "./support/browser.js";
import { Project } from "./support/project.js";

const PATIENCE_MS = 20_000;
const SIDE = 32;
const [WHITE, FACING_LEFT, FACING_RIGHT] = [0xffffffff, 0x0a80b0ff, 0xf580b0ff];

/**
 * @param {number} top The colour of its upper half.
 * @param {number} bottom
 */
function halves(top, bottom) {
    const data = Buffer.alloc(SIDE * SIDE * 4);
    for (let i = 0; i < SIDE * SIDE; i++) data.writeUInt32BE(i < SIDE * SIDE / 2 ? top : bottom, i * 4);
    return { width: SIDE, height: SIDE, data };
}

for (const module of ["phaser3", "phaser"]) {
    test(`${module}: a sprite is lit by its normal map, as that is saved`, async (t) => {
        const page = await openPage(t);
        const project = new Project({
            "resize.data": "maps=_n\n",
            "hero/a.png": halves(WHITE, WHITE),
            "hero/a_n.png": halves(FACING_RIGHT, FACING_LEFT),
        });
        t.after(() => project.close());
        /** @type {import("playwright-core").JSHandle} */
        const game = await page.evaluateHandle(
            async ([live, daemon, engine]) =>
                (await import(live)).phaser(daemon, "full", "WEBGL", engine, true),
            ["/tests/support/live.js", await project.serve(), module],
        );

        /** @param {"top" | "bottom" | "neither"} brighter */
        async function sees(brighter) {
            for (const deadline = Date.now() + PATIENCE_MS; ;) {
                await game.evaluate((it) => (it.show("hero/a.png"), it.drawn().then(() => {})));
                const { width, data } = await readCanvas(page);
                const [top, bottom] = [8, 24].map((y) => data[(y * width + SIDE / 2) * 4]);
                const seen = top > bottom + 100 ? "top" : bottom > top + 100 ? "bottom" : "neither";
                if (seen === brighter) return;
                assert.ok(Date.now() < deadline, `${brighter} is brighter: ${top}, ${bottom}`);
            }
        }

        await sees("top");
        project.save("hero/a_n.png", halves(FACING_LEFT, FACING_RIGHT));
        await sees("bottom");
        project.save("hero/a_n.png", halves(FACING_RIGHT, FACING_LEFT));
        await sees("top");
        rmSync(path.join(project.art, "hero/a_n.png"));
        await sees("neither");
        project.save("hero/a_n.png", halves(FACING_LEFT, FACING_RIGHT));
        await sees("bottom");
    });
}
