// Games that find their files as a folder built with --hash-names tells them to.

/**
 * @typedef {object} Order
 * @property {string} module The engine's, by its name in the import map.
 * @property {string} url The built folder's.
 * @property {Record<"sheet" | "font" | "fontPage" | "map" | "tiles", string>} names
 * @property {string[]} frames
 */

/** The canvas has a column this wide for each frame, then for a glyph, and then for a tile. */
const SIDE = 40;

/**
 * @param {string} url
 * @param {string} format
 * @returns {Promise<(name: string) => string>} Gives a file's URL.
 */
async function openFolder(url, format) {
    /** @param {string} path */
    const urlOf = (path) => `${url}/${path.split("/").map(encodeURIComponent).join("/")}`;
    const index = await (await fetch(urlOf("index.json"))).json();
    const list = await (await fetch(urlOf(index.profiles[0].names[format]))).json();
    return (name) => urlOf(list.files[name]);
}

/**
 * @param {Order} order
 * @returns {Promise<string>} The canvas, as a data URL.
 */
export async function pixi({ module, url, names, frames }) {
    const { Assets, BitmapText, Container, Sprite, autoDetectRenderer } = await import(module);
    const find = await openFolder(url, "pixi");
    const renderer = await autoDetectRenderer({ width: SIDE * (frames.length + 2), height: SIDE });
    await Assets.load([find(names.sheet), find(names.font)]);
    // Pixi has no tile maps, so a game follows the map's reference itself.
    const map = await (await fetch(find(names.map))).json();
    const tiles = await Assets.load(new URL(map.tilesets[0].image, find(names.map)).href);
    const children = [
        ...frames.map((frame) => Sprite.from(frame)),
        new BitmapText({ text: "A", style: { fontFamily: "title", fontSize: 16 } }),
        new Sprite(tiles),
    ];
    children.forEach((child, column) => (child.x = SIDE * column));
    renderer.render(new Container({ children }));
    return renderer.canvas.toDataURL();
}

/**
 * @param {Order} order
 * @returns {Promise<string>} The canvas, as a data URL.
 */
export async function phaser({ module, url, names, frames }) {
    const Phaser = await import(module);
    const find = await openFolder(url, "phaser");
    const scene = new Phaser.Scene("hashed");
    scene.preload = () => {
        scene.load.multiatlas("hero", find(names.sheet), new URL(".", find(names.sheet)).href);
        scene.load.bitmapFont("title", find(names.fontPage), find(names.font));
        scene.load.tilemapTiledJSON("map", find(names.map));
        scene.load.image("tiles", find(names.tiles));
    };
    const created = new Promise((done) => (scene.create = done));
    const settings = { type: Phaser.WEBGL, audio: { noAudio: true }, scene };
    const game = new Phaser.Game({ width: SIDE * (frames.length + 2), height: SIDE, ...settings });
    await created;
    game.loop.stop();
    frames.forEach((frame, i) => scene.add.image(SIDE * i, 0, "hero", frame).setOrigin(0));
    scene.add.bitmapText(SIDE * frames.length, 0, "title", "A");
    const map = scene.make.tilemap({ key: "map" });
    map.createLayer("ground", map.addTilesetImage("tiles"), SIDE * (frames.length + 1), 0);
    game.step(0, 0);
    return game.canvas.toDataURL();
}
