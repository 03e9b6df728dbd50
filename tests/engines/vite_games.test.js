// What the one import gives a game in a browser, from Vite's server and from its build.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { openPage, publish, readCanvas } from "./support/browser.js";
import { assertShows, noise } from "./support/pictures.js";
import { Game } from "./support/vite.js";

const DOT = noise(2, 4, 4, [1, 1, 3, 2]);
const ODD = `it's "odd" #1%`;
const ART = {
    "hero/run_1.png": noise(1, 32, 16, [4, 4, 20, 8]),
    "hero/run_2.png": noise(3, 32, 16),
    "hero/dot.png": DOT,
    [`${ODD}/a.png`]: noise(4, 8, 8),
    [`levels/${ODD}/1.json`]: `{"gold": 3}`,
    "resize.data": "glob=dot.png:filter=pixel:scale=2",
};

/** The dot, as its rule has it drawn. */
const BIG_DOT = { width: 8, height: 8, data: Buffer.alloc(8 * 8 * 4) };
for (let i = 0; i < 64; i++) {
    const from = 4 * (4 * (i >> 4) + ((i % 8) >> 1));
    DOT.data.copy(BIG_DOT.data, 4 * i, from, from + 4);
}

const LEVEL = JSON.stringify(`levels/${ODD}/1.json`);
const PIXI_GAME = `
    import { animation, file, load, texture } from "atlasd/pixi";
    import { AnimatedSprite, Application, Assets, Sprite } from "pixi.js";
    globalThis.facts = (async () => {
        const app = new Application();
        await app.init({ width: 16, height: 16, backgroundAlpha: 0, preserveDrawingBuffer: true });
        document.body.append(app.canvas);
        await load("hero", "levels", ${JSON.stringify(ODD)});
        app.stage.addChild(new Sprite(texture("hero/dot.png")));
        app.render();
        const run = new AnimatedSprite(animation("hero/run"));
        return [run.width, run.height, run.totalFrames, Assets.get(file(${LEVEL})).gold];
    })();`;
const PHASER_GAME = `
    import { animation, file, frame, pack } from "atlasd/phaser";
    import * as Phaser from "phaser";
    globalThis.facts = new Promise((done) => {
        const scene = {
            preload() { this.load.pack("art", pack); },
            create() {
                this.add.image(0, 0, ...frame("hero/dot.png")).setOrigin(0).setCrop(0, 0, 8, 8);
                const run = this.add.sprite(99, 99, "").play(animation("hero/run"));
                const { gold } = this.cache.json.get(file(${LEVEL}));
                const facts = [run.width, run.height, run.anims.getTotalFrames(), gold];
                this.game.events.once("postrender", () => done(facts));
            },
        };
        const audio = { noAudio: true };
        new Phaser.Game({ width: 16, height: 16, transparent: true, preserveDrawingBuffer: true, audio, scene });
    });`;

/** The engines' own bundles, which Vite need not put together. */
const ENGINES = [
    ["PixiJS", PIXI_GAME, "pixi.js", "pixi.js/dist/pixi.min.mjs"],
    ["Phaser 4", PHASER_GAME, "phaser", "phaser/dist/phaser.esm.min.js"],
    ["Phaser 3", PHASER_GAME, "phaser", "phaser3/dist/phaser.esm.min.js"],
];

/** @param {import("playwright-core").Page} page */
async function assertPlays(page) {
    assert.deepEqual(await page.evaluate("facts"), [32, 16, 2, 3]);
    assertShows(await readCanvas(page), BIG_DOT, "pixel art");
}

/** @type {(context: import("node:test").TestContext, code: string) => Game} */
function newGame(context, code) {
    const game = new Game(ART);
    context.after(() => game.close());
    game.write("main.js", code);
    return game;
}

describe("a game under Vite", () => {
    for (const [engine, code, name, file] of ENGINES) {
        test(`${engine} keeps art units and sharp pixels, and chooses by the device`, async (t) => {
            const game = newGame(t, code);
            const paths = { [name]: `/tests/node_modules/${file}` };
            const build = { rollupOptions: { external: [name], output: { paths } } };
            const formats = [...(engine === "Phaser 4" ? ["etc2"] : []), "webp", "png"];
            await game.ship({ profiles: ["full", "half"], formats }, { base: "./", build });
            const page = await openPage(t);
            /** @type {string[]} */
            const pages = [];
            page.on("request", (it) => pages.push(...(/hero0.*/.exec(it.url()) ?? [])));
            const sheet = page.waitForResponse(/hero\.\w+\.json/);
            await page.goto(`${publish(path.join(game.folder, "dist"))}/index.html`);
            await assertPlays(page);
            assert.match(await (await sheet).text(), /"scale":"?0\.5/);
            assert.match(pages.join(), /^hero0\.\w+\.webp$/);
        });
    }

    test("the overlay follows the art's errors, and no save reloads the page", async (t) => {
        const game = newGame(t, PIXI_GAME);
        game.save("hero/bad.png", "no picture");
        const alias = { "pixi.js": `${game.folder}/node_modules/${ENGINES[0][3]}` };
        const { url } = await game.dev({}, { base: "/game/", resolve: { alias } });
        const page = await openPage(t, url);
        await assertPlays(page);
        await page.evaluate("globalThis.isFirstLoad = true");
        const overlay = page.locator("vite-error-overlay");
        await overlay.getByText("hero/bad.png").waitFor();
        rmSync(path.join(game.art, "hero/bad.png"));
        await overlay.waitFor({ state: "detached" });

        game.save("hero/run_2.png", "no picture");
        await overlay.getByText("hero/run_2.png").waitFor();
        game.save("hero/run_2.png", noise(5, 40, 40));
        await overlay.waitFor({ state: "detached" });
        await assertPlays(page);
        assert.ok(await page.evaluate("globalThis.isFirstLoad"));
        await page.goto("about:blank");
    });

    test("vite preview serves the build, and starts no daemon", async (t) => {
        const game = newGame(t, `import "atlasd/pixi";`);
        const build = { rollupOptions: { external: ["pixi.js"] } };
        const files = await game.ship({}, { base: "/game/", build });
        const url = await game.preview({ base: "/game/" });
        const answer = await fetch(url + files.find((name) => name.endsWith(".webp")));
        assert.equal(answer.headers.get("content-type"), "image/webp");
        assert.deepEqual(game.daemons, []);
    });
});
