// What a PixiJS game needs for each tool. Both make scales 1 and 0.5, as PNG and as WebP.

/**
 * @typedef {object} Setup
 * @property {string} config The text of vite.config.js.
 * @property {(frame: string) => string} main The text of a game that loads all and shows one frame.
 * @property {boolean} isReloaded The page has to be loaded again whenever Vite prints "packed".
 */

/** @type {(options?: object) => Setup} */
const atlasd = (options) => ({
    config: `
        import atlasd from "atlasd/vite";
        export default {
            plugins: [atlasd(${JSON.stringify({ profiles: ["full", "half"], ...options })})],
        };`,
    main: (frame) => `
        import { load, texture } from "atlasd/pixi";
        import { show } from "./web-page.js";
        show(() => load().then(() => texture(${JSON.stringify(frame)})));`,
    isReloaded: false,
});

/**
 * As AssetPack's guides to Vite and to PixiJS have it: it watches under `vite`, runs once under
 * `vite build`, and writes into public/.
 * @type {Setup}
 */
const assetpack = {
    config: `
        import { AssetPack } from "@assetpack/core";
        import { pixiPipes } from "@assetpack/core/pixi";
        const packer = new AssetPack({
            entry: "./art",
            output: "./public/assets",
            logLevel: "error",
            assetSettings: [{ files: ["*"], metaData: { tps: true } }],
            pipes: pixiPipes({ texturePacker: { texturePacker: { nameStyle: "relative" } } }),
        });
        const watch = () => void packer.watch(() => console.log("packed"));
        export default ({ command }) => ({
            plugins: [{ name: "assetpack", buildStart: command === "serve" ? watch : () => packer.run() }],
        });`,
    main: (frame) => `
        import { Assets } from "pixi.js";
        import { show } from "./web-page.js";
        show(async () => {
            const manifest = await (await fetch("/assets/manifest.json")).json();
            await Assets.init({ manifest, basePath: "/assets/" });
            await Assets.loadBundle(manifest.bundles.map(({ name }) => name));
            return Assets.get(${JSON.stringify(frame.slice(frame.indexOf("/") + 1))});
        });`,
    isReloaded: true,
};

/** @type {Record<string, { usual: Setup, auto?: Setup }>} */
export const SETUPS = {
    atlasd: { usual: atlasd(), auto: atlasd({ formats: ["auto"] }) },
    assetpack: { usual: assetpack },
};
