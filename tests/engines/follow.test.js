// After each save, a game that follows the daemon draws exactly what a fresh load of it draws.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { CELL, CELLS } from "./pages/follow.js";
import { openPage, publish, publishDaemon } from "./support/browser.js";
import { decodeDataUrl, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("./pages/follow.js").Order} Order */
/** @typedef {import("./support/pictures.js").Picture} Picture */
/** @typedef {import("node:test").TestContext} TestContext */

const PATIENCE_MS = 20_000;
const PACKAGE = publish(fileURLToPath(new URL("../../client/web", import.meta.url)));
/** The daemon's patch covers a sprite and its gap, in whole blocks. Every texture is larger. */
const LARGEST_PATCH = 32 * 32;

/**
 * Noise in every channel, with a spot that is all that two seeds differ in.
 * @type {(seed: number, width: number, height: number, isOpaque?: boolean) => Picture}
 */
function paint(seed, width, height, isOpaque = false) {
    const [picture, spot] = [noise(width, width, height), noise(seed, width, height, [2, 1, 5, 4])];
    for (let i = 0; i < picture.data.length; i += 4) {
        if (spot.data[i + 3]) spot.data.copy(picture.data, i, i, i + 4);
        if (!isOpaque) picture.data[i + 3] = 255 - (picture.data[i] >> 1);
    }
    return picture;
}

/**
 * @param {number} seed Changes only pixels.
 * @param {number} more Changes sizes, metrics and regions.
 */
function art(seed, more = 0) {
    const glyph = (/** @type {number} */ id, /** @type {number} */ x) =>
        `<char id="${id}" x="${x}" y="0" width="8" height="8" xoffset="0" yoffset="${more}" ` +
        `xadvance="${9 + more}" page="0" chnl="15"/>`;
    const tile = { tilewidth: 8, tileheight: 8 };
    const layer = { type: "tilelayer", name: "ground", x: 0, y: 0, opacity: 1, visible: true };
    const image = { image: "tiles.png", imagewidth: 64, imageheight: 32 + 2 * more };
    const part = { width: 16, height: 16 };
    const rigPage = more ? "rig2.png" : "rig.png";
    const far = paint(seed, 64, 64 + 16 * more);
    paint(seed, 64, 8).data.copy(far.data, 4 * 64 * 32);
    return {
        "hero/smooth.png": paint(seed, 16 + more, 16),
        "hero/sharp.png": paint(seed + 1, 12, 12 + more),
        "hero/filler.png": noise(1, 60, 60 + 20 * more),
        "loose/picture.png": paint(seed, 40 + more, 36),
        // Early PixiJS copies it through a canvas on the GPU, which rounds alpha in its own way.
        "loose/own.png": paint(seed, 32 + more, 64, true),
        "loose/far.png": far,
        "font.png": paint(seed, 64, 32 + 8 * more),
        "font.xml":
            `<?xml version="1.0"?><font><info face="test" size="8"/>` +
            `<common lineHeight="8" base="8" scaleW="64" scaleH="${32 + 8 * more}" pages="1"/>` +
            `<pages><page id="0" file="font.png"/></pages>` +
            `<chars count="2">${glyph(65, more)}${glyph(66, 16)}</chars></font>`,
        "tiles.png": paint(seed, image.imagewidth, image.imageheight),
        "map.json": JSON.stringify({
            ...{ ...tile, width: 3, height: 2, type: "map", orientation: "orthogonal" },
            layers: [{ ...layer, width: 3, height: 2, data: [4, 1, 2, 3, 4, 1] }],
            tilesets: [{ ...tile, ...image, firstgid: 1, name: "tiles", margin: 0, spacing: 0 }],
        }),
        [rigPage]: paint(seed, 64, 32 + 8 * more),
        "rig.atlas":
            `${rigPage}\nsize:64,${32 + 8 * more}\nfilter:Linear,Linear\n` +
            `body\nbounds:${more},0,16,16\n\n` +
            `rig_glow.png\nsize:16,16\nfilter:Linear,Linear\npma:true\nglow\nbounds:0,0,16,16\n`,
        "rig_glow.png": paint(seed, 16, 16),
        "rig.json": JSON.stringify({
            skeleton: { spine: "4.3.00" },
            bones: [{ name: "root", x: 16, y: -16 }],
            slots: ["body", "glow"].map((name) => ({ name, bone: "root", attachment: name })),
            skins: [
                {
                    name: "default",
                    attachments: { body: { body: part }, glow: { glow: { ...part, x: 20 } } },
                },
            ],
        }),
    };
}

const RULES = [
    { glob: "loose/*", as: "file" },
    { glob: "rig*.png", as: "file" },
    { glob: "sharp.png", filter: "pixel" },
];

/**
 * @param {Picture} a
 * @param {Picture} b
 */
function cellsThatDiffer(a, b) {
    return CELLS.filter((_, cell) =>
        Array.from({ length: CELL }, (__, y) => 4 * (y * a.width + cell * CELL)).some(
            (at) => a.data.compare(b.data, at, at + 4 * CELL, at, at + 4 * CELL) !== 0,
        ),
    );
}

/**
 * @param {TestContext} t
 * @param {Order} order
 */
async function startGame(t, order) {
    const page = await openPage(t);
    /** @type {import("playwright-core").JSHandle} */
    const game = await page.evaluateHandle(
        async ({ script, given }) => (await import(script)).start(given),
        { script: "/tests/pages/follow.js", given: order },
    );
    /** @param {string} method */
    const call = (method) => game.evaluate((it, name) => it[name](), method);
    return { page, call, draw: async () => decodeDataUrl(await call("draw")) };
}

/**
 * @param {TestContext} t
 * @param {Omit<Order, "daemon">} engine
 * @param {string[]} cells Those that it draws.
 */
async function startSession(t, engine, cells, isBundled = false) {
    const project = new Project({ ...art(1), "atlasd.json": JSON.stringify({ rules: RULES }) });
    await project.serve();
    const order = { ...engine, daemon: isBundled ? publishDaemon(project.url) : project.url };
    const atlasd = isBundled ? `${PACKAGE}/index.js` : `${project.url}/atlasd.js`;
    const game = await startGame(t, { ...order, atlasd }).finally(() =>
        t.after(() => project.close()),
    );
    let shown = await game.draw();

    /** @type {(wanted: Picture, what: string) => Promise<void>} */
    async function sees(wanted, what) {
        for (const deadline = Date.now() + PATIENCE_MS; ;) {
            const wrong = cellsThatDiffer(await game.draw(), wanted);
            if (wrong.length === 0) break;
            assert.ok(Date.now() < deadline, `${what}: ${wrong} differ`);
        }
        shown = wanted;
    }
    /** @param {Record<string, Picture | string>} files */
    async function save(files) {
        for (const [name, content] of Object.entries(files)) project.save(name, content);
        await project.sync();
    }
    /** Waits until the game has reported that it shows the daemon's revision. */
    async function settle() {
        const url = `${project.url}/v1/status`;
        for (const deadline = Date.now() + PATIENCE_MS; ;) {
            const { clients, profiles } = await (await fetch(url)).json();
            /** @type {(client: { profile: string, revision: string }) => boolean} */
            const isCurrent = ({ profile, revision }) =>
                profiles.some(
                    (/** @type {any} */ it) => it.name === profile && it.revision === revision,
                );
            if (clients.length === (engine.profile === "full" ? 2 : 1) && clients.every(isCurrent))
                return;
            assert.ok(Date.now() < deadline, JSON.stringify({ clients, profiles }));
        }
    }
    await settle();
    await sees(shown, "once the stream is joined");
    await game.call("takeUploads");
    return {
        ...game,
        first: shown,
        save,
        sees,
        settle,
        /** @param {string} what */
        async seesFreshLoad(what) {
            const fresh = await startGame(t, order);
            const wanted = await fresh.draw();
            await fresh.page.close();
            assert.deepEqual(cellsThatDiffer(shown, wanted), cells, `${what} changes every cell`);
            await sees(wanted, what);
            return wanted;
        },
    };
}

const ENGINES = {
    pixi: { module: "pixi.js", renderer: "webgl", spine: "spine-pixi-v8" },
    oldestPixi: { module: "pixi-oldest", renderer: "webgl" },
    pixiOnCanvas: { module: "pixi.js", renderer: "canvas" },
    phaser3: { module: "phaser3", renderer: "WEBGL", spine: "spine-phaser-v3" },
    phaser4: { module: "phaser", renderer: "WEBGL", spine: "spine-phaser-v4" },
    phaserOnCanvas: { module: "phaser", renderer: "CANVAS", spine: "spine-phaser-v4" },
};

describe("hot reload", () => {
    for (const [name, engine] of Object.entries(ENGINES)) {
        test(`${name}: sprites, pictures, text, tiles and rigs follow their files`, async (t) => {
            const cells = CELLS.filter((cell) => cell !== "rig" || "spine" in engine);
            const isBundled = name === "pixi" || name === "phaser4";
            const game = await startSession(t, { ...engine, profile: "full" }, cells, isBundled);
            await game.save(art(3));
            const repainted = await game.seesFreshLoad("a repaint");
            /** @type {number[]} */
            const uploads = await game.call("takeUploads");
            // Spine has a texture of its own in Phaser 3.
            const whole = name === "phaser3" ? [64 * 32] : [];
            assert.deepEqual(
                uploads.filter((area) => area > LARGEST_PATCH),
                whole,
            );
            if (!name.endsWith("Canvas"))
                assert.ok(uploads.includes(5 * 4), `the spot: ${uploads}`);

            await game.call("loseContext");
            await game.call("restoreContext");
            await game.sees(repainted, "a restored context");
            await game.call("loseContext");
            await game.save(art(1));
            await game.settle();
            await game.call("restoreContext");
            await game.sees(game.first, "a save while the context was lost");

            await game.save(art(5, 4));
            await game.seesFreshLoad("a new layout");
        });
    }

    for (const [name, texture] of /** @type {const} */ ([
        ["pixi", "etc2"],
        ["pixi", "bc3,mipmaps=yes"],
        ["phaser3", "etc2,container=pvr"],
        ["phaser3", "astc6x6,mipmaps=yes"],
    ])) {
        test(`${name}: an atlas in ${texture} follows its files`, async (t) => {
            if (texture.startsWith("astc") && process.env.ATLASD_HAS_ASTC === "")
                return t.skip("atlasd was built without libastcenc");
            const { module, renderer } = ENGINES[name];
            const profile = `full,texture=${texture}`;
            const game = await startSession(t, { module, renderer, profile }, [
                "smooth",
                "sharp",
                "far",
            ]);
            await game.save(art(3));
            const repainted = await game.seesFreshLoad("a repaint");
            /** @type {number[]} */
            const uploads = await game.call("takeUploads");
            assert.ok(Math.max(...uploads) < 64 * 64, `less than the page: ${uploads}`);
            await game.call("loseContext");
            await game.call("restoreContext");
            await game.sees(repainted, "a restored context");
            await game.save(art(5, 4));
            await game.seesFreshLoad("a new layout");
        });
    }
});
