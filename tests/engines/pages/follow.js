// A game that draws one thing of each kind that hot reload follows, each in a cell of its own, and
// only when it is asked to.
import { runScript } from "./stage.js";

/**
 * @typedef {object} Order
 * @property {string} module The engine's package.
 * @property {string} renderer As the engine names it.
 * @property {string} daemon Its address.
 * @property {string} profile
 * @property {string} [spine] The package of Spine's runtime.
 * @property {string} [atlasd] The browser module's URL. Without it, nothing is followed.
 */
/** @typedef {{ canvas: HTMLCanvasElement, draw: () => void }} Game */
/** @typedef {typeof import("../../../client/web/index.js")} Atlasd */

export const CELL = 48;
export const CELLS = ["smooth", "sharp", "picture", "frame", "own", "text", "tiles", "rig", "far"];
const SIZE = { width: CELL * CELLS.length, height: CELL };
const FAR_SCALE = 1 / 4;
const TILE = 8;
const MAP = [
    [3, 0, 1],
    [2, 3, 0],
];

/** @param {string} cell */
const leftOf = (cell) => CELL * CELLS.indexOf(cell);

/** @param {string} src */
async function loadImage(src) {
    const image = Object.assign(new Image(), { crossOrigin: "anonymous", src });
    await image.decode();
    return image;
}

/** @param {string} name */
async function loadSpine(name) {
    await runScript(`/tests/node_modules/@esotericsoftware/${name}/dist/iife/${name}.min.js`);
    return Reflect.get(globalThis, "spine");
}

/** @type {(order: Order, atlasd?: Atlasd) => Promise<Game>} */
async function startPixi({ module, renderer, daemon, profile, spine }, atlasd) {
    /** @type {typeof import("pixi.js")} */
    const PIXI = await import(module);
    Object.assign(globalThis, { PIXI: { ...PIXI } });
    const runtime = spine && (await loadSpine(spine));
    const app = new PIXI.Application();
    const preference = /** @type {"webgl"} */ (renderer);
    await app.init({ ...SIZE, preference, autoStart: false, backgroundColor: 0x405060 });
    PIXI.extensions.add(PIXI.loadKTX);
    atlasd?.watchPixi(PIXI, renderer === "canvas" ? app : undefined);
    if (!atlasd) (await import(`${daemon}/game/filters.js`)).registerPixiFilters(PIXI);

    const folder = new URL(`${daemon}/v1/p/${profile}/pixi`, location.href).href;
    const load = (/** @type {string} */ name, data = {}) =>
        PIXI.Assets.load({ src: `${folder}/${name}`, alias: name, data });
    /** @type {(cell: string, node: import("pixi.js").Container) => import("pixi.js").Container} */
    const put = (cell, node) => app.stage.addChild(Object.assign(node, { x: leftOf(cell) }));
    const { Sprite, Texture, Rectangle } = PIXI;
    await load("hero.json");
    put("smooth", Sprite.from("hero/smooth.png"));
    put("sharp", Sprite.from("hero/sharp.png")).scale.set(1.5);
    const game = { canvas: app.canvas, draw: () => app.render() };
    if (profile !== "full") {
        put("far", Sprite.from("hero/smooth.png")).scale.set(FAR_SCALE / 2);
        return game;
    }
    put("picture", new Sprite(await load("loose/picture.png")));
    put("frame", new Sprite(await load("../files/hero/smooth.png")));
    put("own", Sprite.from(await loadImage(`${folder}/loose/own.png`)));
    put("far", new Sprite(await load("loose/far.png", { autoGenerateMipmaps: true }))).scale.set(
        FAR_SCALE,
    );
    await load("font.xml");
    put(
        "text",
        new PIXI.BitmapText({
            text: "ABA",
            style: { fontFamily: "test", fontSize: 8, fill: "white" },
        }),
    );
    const { source } = await load("tiles.png");
    const layer = put("tiles", new PIXI.Container());
    for (const [y, row] of MAP.entries())
        for (const [x, tile] of row.entries()) {
            const texture = new Texture({
                source,
                frame: new Rectangle(tile * TILE, 0, TILE, TILE),
            });
            layer.addChild(new Sprite({ texture, x: x * TILE, y: y * TILE }));
        }
    if (runtime) {
        await Promise.all([load("rig.json"), load("rig.atlas")]);
        const rig = runtime.Spine.from({
            skeleton: "rig.json",
            atlas: "rig.atlas",
            autoUpdate: false,
        });
        put("rig", rig);
        rig.update(0);
    }
    return game;
}

/** @type {(order: Order, atlasd?: Atlasd) => Promise<Game>} */
async function startPhaser({ module, renderer, daemon, profile, spine }, atlasd) {
    // Spine's plugin needs Phaser.Class, which Phaser 3's ES module lacks.
    await runScript(`/tests/node_modules/${module}/dist/phaser.min.js`);
    /** @type {typeof import("phaser")} */
    const Phaser = Reflect.get(globalThis, "Phaser");
    Object.assign(globalThis, { require: () => Phaser });
    const plugins = spine
        ? [{ key: "spine", mapping: "spine", plugin: (await loadSpine(spine)).SpinePlugin }]
        : [];
    const filters = await import(`${daemon}/game/filters.js`);
    const folder = `${daemon}/v1/p/${profile}/phaser/`;
    /** @type {import("phaser").Scene} */
    const scene = await new Promise((resolve) => {
        /** @this {import("phaser").Scene} */
        function preload() {
            if (atlasd) atlasd.watchPhaser(Phaser, this);
            else filters.registerPhaserFilters(this);
            const { load } = this;
            if (profile !== "full") {
                const type = profile.includes("pvr") ? "PVR" : "KTX";
                const entry = { type, multiAtlasURL: `${folder}hero.json`, multiPath: folder };
                const family = profile.includes("astc")
                    ? "ASTC"
                    : profile.includes("bc3")
                      ? "S3TC"
                      : "ETC";
                load.texture("hero", { [family]: entry });
                return;
            }
            load.multiatlas("hero", `${folder}hero.json`, folder);
            load.image("picture", `${folder}loose/picture.png`);
            load.image("frame", `${folder}../files/hero/smooth.png`);
            load.spritesheet("far", `${folder}loose/far.png`, { frameWidth: 32 });
            load.bitmapFont("font", `${folder}font.png`, `${folder}font.xml`);
            load.tilemapTiledJSON("map", `${folder}map.json`).image("tiles", `${folder}tiles.png`);
            Reflect.get(load, "spineJson").call(load, "bones", `${folder}rig.json`);
            Reflect.get(load, "spineAtlas").call(load, "rig", `${folder}rig.atlas`);
        }
        new Phaser.Game({
            ...SIZE,
            type: Reflect.get(Phaser, renderer),
            backgroundColor: 0x405060,
            mipmapFilter: "LINEAR_MIPMAP_LINEAR",
            audio: { noAudio: true },
            banner: false,
            plugins: { scene: plugins },
            scene: {
                preload,
                create() {
                    resolve(this);
                },
            },
        });
    });
    const { add, game } = scene;
    game.loop.stop();
    /** @type {(cell: string, key: string, frame?: any) => ReturnType<typeof add.image>} */
    const put = (cell, key, frame) => add.image(leftOf(cell), 0, key, frame).setOrigin(0);
    put("smooth", "hero", "hero/smooth.png");
    put("sharp", "hero", "hero/sharp.png").setScale(1.5);
    if (profile === "full") {
        scene.textures.addImage("own", await loadImage(`${folder}loose/own.png`));
        for (const cell of ["picture", "frame", "own"]) put(cell, cell);
        put("far", "far", 2).setScale(FAR_SCALE);
        add.bitmapText(leftOf("text") + CELL, 0, "font", "ABA").setOrigin(1, 0);
        const map = scene.make.tilemap({ key: "map" });
        map.createLayer("ground", map.addTilesetImage("tiles") ?? [], leftOf("tiles"), 0);
        Reflect.get(add, "spine").call(add, leftOf("rig"), 0, "bones", "rig");
    } else {
        put("far", "hero", "hero/smooth.png").setScale(FAR_SCALE / 2);
    }
    return { canvas: game.canvas, draw: () => game.step(0, 0) };
}

/** @returns {number[]} From now on, it gets the texels of each upload to WebGL. */
function recordUploads() {
    /** @type {number[]} */
    const areas = [];
    /** Where each call has its width, unless it is given an image. */
    const calls = {
        texImage2D: 3,
        texSubImage2D: 4,
        compressedTexImage2D: 3,
        compressedTexSubImage2D: 4,
    };
    for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext])
        for (const [name, at] of Object.entries(calls)) {
            const call = Reflect.get(prototype, name);
            Reflect.set(
                prototype,
                name,
                /** @this {unknown} @param {any[]} args */ function (...args) {
                    const { width = args[at], height = args[at + 1] } = args.at(-1) ?? {};
                    areas.push(width * height);
                    return call.apply(this, args);
                },
            );
        }
    return areas;
}

/** @param {Order} order */
export async function start(order) {
    /** @type {Atlasd | undefined} */
    const atlasd = order.atlasd && (await import(order.atlasd));
    atlasd?.useDaemon?.(order.daemon);
    const { canvas, draw } = await (order.module.startsWith("pixi") ? startPixi : startPhaser)(
        order,
        atlasd,
    );
    const uploads = recordUploads();
    const gl =
        order.renderer.toLowerCase() === "webgl" &&
        (canvas.getContext("webgl2") ?? canvas.getContext("webgl"));
    const loser = gl && gl.getExtension("WEBGL_lose_context");
    /** @param {string} event */
    const after = (event) =>
        new Promise((done) =>
            canvas.addEventListener(event, () => setTimeout(done), { once: true }),
        );
    return {
        draw() {
            draw();
            return canvas.toDataURL();
        },
        takeUploads: () => uploads.splice(0),
        async loseContext() {
            if (loser) await Promise.all([after("webglcontextlost"), loser.loseContext()]);
        },
        async restoreContext() {
            if (loser) await Promise.all([after("webglcontextrestored"), loser.restoreContext()]);
        },
    };
}
