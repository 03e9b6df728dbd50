// cocos2d-html5 3.17, in WebGL.
import { MARGIN, SIDE, addCanvas, runScript } from "./stage.js";

await runScript("/tests/node_modules/cocos-html5-ts/lib/cocos2d-3.17.js");
const cc = Reflect.get(window, "cc");

/** @param {string[]} urls */
function fetchAll(urls) {
    return new Promise((resolve, reject) => {
        cc.loader.load(urls, (/** @type {unknown} */ error, /** @type {unknown} */ results) =>
            error ? reject(new Error(JSON.stringify(error))) : resolve(results),
        );
    });
}

/** @param {string} url */
async function loadPlists(url) {
    const [counts] = await fetchAll([`${url}/atlases.plist`]);
    const plists = Object.entries(counts).flatMap(([atlas, length]) =>
        Array.from({ length }, (_, page) => `${url}/${atlas}${page}.plist`),
    );
    await fetchAll(plists);
    return plists;
}

/** @param {import("./stage.js").Order} order */
async function loadPackage({ url, daemon }) {
    const { registerPkgJson } = await import(`${daemon}/atlasd.js`);
    registerPkgJson(cc);
    const [sheets] = await fetchAll([`${url}/assets.pkgJson`]);
    return Object.keys(sheets).map((plist) => `${url}/${plist}`);
}

/**
 * @param {import("./stage.js").Order} order
 * @returns {Promise<import("./stage.js").Stage>}
 */
export async function load(order) {
    const canvas = addCanvas();
    canvas.getContext("webgl", { alpha: true, stencil: true }); // The engine would make it opaque.
    await new Promise((resolve) => {
        cc.game.run({ id: canvas.id, renderMode: 2, showFPS: false, debugMode: 1 }, resolve);
    });
    cc.game.pause();
    cc.director.setProjection(cc.Director.PROJECTION_2D);
    cc.director.setClearColor(cc.color(0, 0, 0, 0));
    const scene = new cc.Scene();
    cc.director.runScene(scene);

    const plists = await (order.format.startsWith("pkgjson")
        ? loadPackage(order)
        : loadPlists(order.url));
    for (const plist of plists) cc.spriteFrameCache.addSpriteFrames(plist);
    for (const texture of Object.values(cc.textureCache._textures))
        if (!texture.isLoaded())
            await new Promise((done) => texture.addEventListener("load", done));

    return {
        draw(name) {
            const sprite = new cc.Sprite(`#${name}`);
            sprite.attr({ anchorX: 0, anchorY: 1, x: MARGIN, y: SIDE - MARGIN });
            scene.removeAllChildren();
            scene.addChild(sprite);
            cc.game.step();
            return {
                size: [sprite.width, sprite.height],
                rotated: sprite.isTextureRectRotated(),
                page: sprite.texture.url,
                canvas: canvas.toDataURL(),
            };
        },
    };
}
