// Runs in the page: draws one texture on every frame, and says when it looks different.
import { Application, Sprite, UPDATE_PRIORITY } from "pixi.js";

const SIDE = 32;

/** @param {() => Promise<import("pixi.js").Texture>} loadAll Gives the texture to draw. */
export async function show(loadAll) {
    const app = new Application();
    await app.init({ width: SIDE, height: SIDE, preference: "webgl" });
    globalThis.document.body.append(app.canvas);
    const texture = await loadAll();
    if (texture.source.resolution !== 1) throw new Error("The game did not get the art at scale 1");
    app.stage.addChild(new Sprite({ texture, width: SIDE, height: SIDE }));

    const { gl } = /** @type {import("pixi.js").WebGLRenderer} */ (app.renderer);
    const pixels = new Uint8Array(SIDE * SIDE * 4);
    let shown = 0;
    const look = () => {
        gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        const sum = pixels.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1);
        if (sum !== shown) console.log(`shows ${sum}`);
        shown = sum;
    };
    app.ticker.add(look, null, UPDATE_PRIORITY.UTILITY);
}
