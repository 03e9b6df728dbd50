// A Phaser game that loads a JSON map and its tileset as any game does, and draws one layer.

/**
 * @param {{ module: string, url: string }} order
 * @returns {Promise<string>} The canvas, cut to the map's size, as a data URL.
 */
export async function draw({ module, url }) {
    const Phaser = await import(module);
    const scene = new Phaser.Scene("map");
    scene.preload = () => {
        scene.load.tilemapTiledJSON("map", `${url}/map.json`);
        scene.load.image("tiles", `${url}/tiles.png`);
    };
    const created = new Promise((done) => (scene.create = done));
    const settings = { type: Phaser.WEBGL, audio: { noAudio: true } };
    const game = new Phaser.Game({ width: 64, height: 64, ...settings, scene });
    await created;
    game.loop.stop();
    const map = scene.make.tilemap({ key: "map" });
    map.createLayer("ground", map.addTilesetImage("tiles"));
    game.step(0, 0);
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: map.widthInPixels, height: map.heightInPixels });
    canvas.getContext("2d")?.drawImage(game.canvas, 0, 0);
    return canvas.toDataURL();
}
