// Games that stretch one frame over the canvas. With a daemon they watch it, and else they use the
// module that lies in the built folder.

/** @typedef {{ module: string, url: string, daemon?: string }} Order */
/** @typedef {(frame: string) => string} Draw Gives the canvas as a data URL. */

const SIDE = 64;
const ATLASES = ["mixed", "pure"];

/** @param {Order} order */
const load = ({ module, url, daemon }) =>
    Promise.all([
        import(module),
        import(daemon ? `${daemon}/atlasd.js` : `${url}/atlasd-filters.js`),
    ]);

/** @type {(order: Order) => Promise<Draw>} */
export async function pixi(order) {
    const [PIXI, { watchPixi, registerPixiFilters }] = await load(order);
    const app = new PIXI.Application();
    await app.init({ width: SIDE, height: SIDE, preference: "webgl", autoStart: false });
    (watchPixi ?? registerPixiFilters)(PIXI, app);
    await PIXI.Assets.load(ATLASES.map((atlas) => `${order.url}/${atlas}.json`));
    const sprite = app.stage.addChild(new PIXI.Sprite());
    return (frame) => {
        sprite.texture = PIXI.Assets.get(frame);
        sprite.setSize(SIDE);
        app.render();
        return app.canvas.toDataURL();
    };
}

/** @type {(order: Order) => Promise<Draw>} */
export async function phaser(order) {
    const [Phaser, { watchPhaser, registerPhaserFilters }] = await load(order);
    const scene = new Phaser.Scene("zoom");
    scene.preload = () => {
        if (watchPhaser) watchPhaser(Phaser, scene);
        else registerPhaserFilters(scene);
        for (const atlas of ATLASES)
            scene.load.multiatlas(atlas, `${order.url}/${atlas}.json`, order.url);
    };
    const created = new Promise((done) => (scene.create = done));
    const settings = { type: Phaser.WEBGL, audio: { noAudio: true } };
    const game = new Phaser.Game({ width: SIDE, height: SIDE, ...settings, scene });
    await created;
    game.loop.stop();
    const sprite = scene.add.sprite(0, 0, ATLASES[0]).setOrigin(0);
    return (frame) => {
        sprite.setTexture(frame.split("/")[0], frame).setDisplaySize(SIDE, SIDE);
        game.step(0, 0);
        return game.canvas.toDataURL();
    };
}
