// cocos2d-html5 2.2, on a 2D canvas: its package has no shaders.
import { MARGIN, SIDE, addCanvas, runScript } from "./stage.js";

const ENGINE = "/tests/node_modules/cocos2d-html5";

Reflect.set(document, "ccConfig", { renderMode: 1 });
await runScript(`${ENGINE}/baseCfg.js`);
/** @type {string[]} */
const scripts = Reflect.get(window, "baseCfg").baseJsList;
await Promise.all(
    scripts.filter((path) => path.includes("lib/")).map((path) => runScript(`${ENGINE}/${path}`)),
);
const cc = Reflect.get(window, "cc");

/** @param {string[]} urls */
function preload(urls) {
    return new Promise((resolve) =>
        cc.Loader.preload(
            urls.map((src) => ({ src })),
            resolve,
            window,
        ),
    );
}

/**
 * @param {import("./stage.js").Order} order
 * @returns {Promise<import("./stage.js").Stage>}
 */
export async function load({ url }) {
    const canvas = addCanvas();
    cc.setup(canvas.id);
    cc.Director.getInstance();
    const files = cc.FileUtils.getInstance();
    const frames = cc.SpriteFrameCache.getInstance();

    /** @type {Map<unknown, string>} */
    const plistOfFrame = new Map();
    const index = `${url}/atlases.plist`;
    await preload([index]);
    for (const [atlas, count] of Object.entries(files.dictionaryWithContentsOfFile(index))) {
        for (let page = 0; page < count; page++) {
            const plist = `${url}/${atlas}${page}.plist`;
            await preload([plist]);
            const sheet = files.dictionaryWithContentsOfFile(plist);
            // A rotated frame is cut out as the sheet is added, so its page has to be there first.
            await preload([`${url}/${sheet.metadata.textureFileName}`]);
            frames.addSpriteFrames(plist);
            for (const name of Object.keys(sheet.frames)) plistOfFrame.set(name, plist);
        }
    }

    return {
        draw(name) {
            const sprite = cc.Sprite.createWithSpriteFrameName(name);
            sprite.setAnchorPoint(0, 1);
            sprite.setPosition(MARGIN, SIDE - MARGIN);
            cc.renderContext.clearRect(0, -SIDE, SIDE, SIDE);
            sprite.visit();
            return {
                size: [sprite.getContentSize().width, sprite.getContentSize().height],
                rotated: frames.getSpriteFrame(name).isRotated(),
                page: String(plistOfFrame.get(name)),
                canvas: canvas.toDataURL(),
            };
        },
    };
}
