// Runs in the page: a game that shows one sprite, with hot reload set up as docs/browser.md says.

/** @typedef {{ show: (frame: string) => void, drawn: () => Promise<unknown> }} Game */

const SIZE = { width: 64, height: 64 };

/** @type {(daemon: string, profile: string, module?: string) => Promise<Game>} */
export async function pixi(daemon, profile, module = "pixi.js") {
    const [PIXI, { watchPixi }] = await load(module, daemon);
    const app = new PIXI.Application();
    const settings = { preference: "webgl", preserveDrawingBuffer: true };
    await app.init({ ...SIZE, backgroundAlpha: 0, ...settings });
    document.body.append(app.canvas);
    PIXI.extensions.add(PIXI.loadKTX);
    watchPixi(PIXI, app);
    await PIXI.Assets.load(`${daemon}/v1/p/${profile}/pixi/hero.json`);
    const sprite = app.stage.addChild(new PIXI.Sprite());
    return {
        show: (frame) => (sprite.texture = PIXI.Assets.get(frame)),
        drawn: () =>
            new Promise((done) => app.ticker.addOnce(done, null, PIXI.UPDATE_PRIORITY.UTILITY)),
    };
}

/** @type {(daemon: string, profile: string) => Promise<Game>} */
export const oldestPixi = (daemon, profile) => pixi(daemon, profile, "pixi-oldest");

/**
 * @param {string} daemon
 * @param {string} profile
 * @param {boolean} isLit By a white light, far to the right.
 * @returns {Promise<Game>}
 */
export async function phaser(daemon, profile, renderer = "WEBGL", module = "phaser3", isLit = false) {
    const [Phaser, { watchPhaser }] = await load(module, daemon);
    const scene = new Phaser.Scene("live");
    scene.preload = () => {
        watchPhaser(Phaser, scene);
        const folder = `${daemon}/v1/p/${profile}/phaser/`;
        const ETC = { type: "KTX", multiAtlasURL: `${folder}hero.json`, multiPath: folder };
        if (profile.includes("texture=etc2")) scene.load.texture("hero", { ETC });
        else scene.load.multiatlas("hero", `${folder}hero.json`, folder);
    };
    const created = new Promise((done) => (scene.create = done));
    const settings = { transparent: true, preserveDrawingBuffer: true, audio: { noAudio: true } };
    const game = new Phaser.Game({ ...SIZE, ...settings, type: Phaser[renderer], scene });
    await created;
    const sprite = scene.add.sprite(0, 0, "hero").setOrigin(0);
    if (isLit) {
        scene.lights.enable().setAmbientColor(0).addLight(200, 32, 2000, 0xffffff, 1);
        if (sprite.setLighting) sprite.setLighting(true);
        else sprite.setPipeline("Light2D");
    }
    return {
        show: (frame) => sprite.setFrame(frame),
        drawn: () => new Promise((done) => game.events.once("postrender", done)),
    };
}

/** @type {(daemon: string, profile: string) => Promise<Game>} */
export const phaserOnCanvas = (daemon, profile) => phaser(daemon, profile, "CANVAS");

/** @type {(daemon: string, profile: string) => Promise<Game>} */
export const phaser4 = (daemon, profile) => phaser(daemon, profile, "WEBGL", "phaser");

/** @type {(engine: string, daemon: string) => Promise<any[]>} */
function load(engine, daemon) {
    return Promise.all([import(engine), import(`${daemon}/atlasd.js`)]);
}
