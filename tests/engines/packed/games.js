// Each example game, from a fresh copy to a static server.
import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { PNG } from "pngjs";
import { openPage } from "../support/browser.js";
import { encodePng } from "../support/pictures.js";
import { Folder } from "./folder.js";

const DRAW_ART = path.resolve(process.env.ATLASD_BUILD_DIR ?? "_build", "etc/demo/draw-art");
const CRATE = "art/world/crate.png";
const SIDE = 64;
const [CYAN, MAGENTA] = [0x00ffffff, 0xff00ffff];
const HOT_RELOAD_CODE = /EventSource|event-stream|\/events\b|\/v1\/|@atlasd|atlasd:mended|@vite\/client/;

/**
 * @param {Folder} game
 * @param {number} colour
 */
function paintCrate(game, colour) {
    const data = Buffer.alloc(SIDE * SIDE * 4, colour.toString(16).padStart(8, "0"), "hex");
    writeFileSync(game.file(CRATE), encodePng({ width: SIDE, height: SIDE, data }));
}

/**
 * Settles once the page shows a crate of that colour, whatever filtering does to its edge.
 * @param {import("playwright-core").Page} page
 * @param {number} colour
 */
async function seeCrate(page, colour) {
    await page.setViewportSize({ width: 480, height: 320 });
    await page.locator("canvas").waitFor();
    for (let count = 0; count < (SIDE - 2) ** 2 || count > SIDE ** 2; ) {
        const { data } = PNG.sync.read(await page.screenshot());
        count = 0;
        for (let at = 0; at < data.length; at += 4) if (data.readUInt32BE(at) === colour) count++;
    }
}

for (const engine of ["pixi", "phaser"]) {
    describe(`the example game for ${engine}`, () => {
        const game = new Folder();
        const [vite, tsc] = ["vite", "tsc"].map(game.command);
        const limit = { timeout: 120_000 };

        before(async () => {
            const example = new URL(`../../../client/web/examples/${engine}`, import.meta.url);
            cpSync(example, game.path, { recursive: true });
            await game.run(DRAW_ART, ["art"]);
            paintCrate(game, CYAN);
            await game.install("--prefer-offline");
        });
        after(() => game.remove());

        it("shows a save without reloading the page", limit, async (test) => {
            const { url } = await game.serve(test, vite, ["--host", "127.0.0.1", "--port", "0"]);
            const page = await openPage(test, url);
            /** @type {string[]} */
            const failures = [];
            page.on("console", (said) => {
                if (said.type() === "warning") test.diagnostic(said.text());
                if (/^atlasd: .*failed/.test(said.text())) failures.push(said.text());
            });
            await seeCrate(page, CYAN);
            const canvas = await page.locator("canvas").elementHandle();
            paintCrate(game, MAGENTA);
            await seeCrate(page, MAGENTA);
            assert.ok(await canvas?.evaluate((element) => element.isConnected));
            await page.close();
            assert.deepEqual(failures, []);
        });

        it("draws from a static server, at the top and below it", limit, async (test) => {
            paintCrate(game, MAGENTA);
            await game.run("npm", ["run", "build"]);
            await game.run(vite, ["build", "--base", "./", "--outDir", "dist/games/crates"]);
            const words = ["-um", "http.server", "0", "--bind", "127.0.0.1", "--directory", "dist"];
            const { url } = await game.serve(test, "python3", words);
            for (const folder of ["/", "/games/crates/"]) {
                const page = await openPage(test, "about:blank");
                /** @type {string[]} */
                const strays = [];
                page.on("response", (reply) => {
                    const isOurs = [url + folder, "blob:"].some((at) => reply.url().startsWith(at));
                    if (!reply.ok() || !isOurs) strays.push(reply.url());
                });
                await page.goto(url + folder);
                await seeCrate(page, MAGENTA);
                await page.close();
                assert.deepEqual(strays, []);
            }
        });

        it("ships no hot-reload code", () => {
            const files = readdirSync(game.file("dist"), { recursive: true, encoding: "utf8" });
            const code = files.filter((name) => /\.(js|html)$/.test(name));
            assert.ok(code.length > 0);
            for (const name of code) {
                const found = readFileSync(game.file("dist", name), "utf8").match(HOT_RELOAD_CODE);
                assert.equal(found?.[0], undefined, name);
            }
        });

        it("does not compile with a misspelt or a deleted sprite", limit, async () => {
            const main = game.file("src/main.ts");
            const source = readFileSync(main, "utf8");
            writeFileSync(main, source.replace("hero/run", "hero/rnu").replace("crate.png", "crat.png"));
            const said = await game.run(tsc, [], 2);
            assert.match(said, /main\.ts.*error TS.*"hero\/rnu"/);
            assert.match(said, /main\.ts.*error TS.*"world\/crat\.png"/);

            writeFileSync(main, source);
            renameSync(game.file(CRATE), game.file("crate.png"));
            const failure = await game.run("npm", ["run", "build"], 1);
            assert.match(failure, /main\.ts.*error TS.*"world\/crate\.png"/);
        });
    });
}
