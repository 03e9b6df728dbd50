// "atlasd/vite": the plugin.
import { readFile } from "node:fs/promises";
import { buildArt, shipArt } from "./build.js";
import { engineOf, MODULE_IDS, OVERLAY_ID, ownFile } from "./module.js";
import { resolveOptions } from "./options.js";
import { Session } from "./session.js";

/** @typedef {import("./options.js").Options} Options */

/** @param {string} id */
const resolveModule = (id) => (engineOf(`\0${id}`) ? `\0${id}` : undefined);

/**
 * @param {Options} options
 * @returns {import("vite").Plugin}
 */
function servePlugin(options) {
    /** @type {Session | undefined} That of the newest server. */
    let session;
    let base = "/";
    return {
        name: "atlasd",
        enforce: "pre",
        apply: (_config, { command, isPreview }) => command === "serve" && !isPreview,
        // A game's own import of "atlasd" must be the same module as ours.
        config: () => ({ optimizeDeps: { exclude: ["atlasd"] } }),
        configureServer(server) {
            session = new Session(server, resolveOptions(options, server.config.root));
            base = server.config.base;
        },
        // On a restart this comes after the old server has closed, so its store is free again.
        buildStart: async () => void (await session?.start()),
        resolveId: (id) => (id === OVERLAY_ID ? id : resolveModule(id)),
        load(id) {
            // Vite would not read it from a package that lies outside the project.
            if (id === OVERLAY_ID) return readFile(ownFile("vite/overlay.js"), "utf8");
            const engine = engineOf(id);
            return engine && session?.moduleSource(engine);
        },
        // The game's own code may fail to load.
        transformIndexHtml() {
            const attrs = { type: "module", src: base + OVERLAY_ID.slice(1) };
            return [{ tag: "script", attrs, injectTo: "head" }];
        },
    };
}

/**
 * @param {Options} options
 * @returns {import("vite").Plugin}
 */
function buildPlugin(options) {
    /** @type {import("vite").ResolvedConfig} */
    let config;
    let isImported = false;
    /** @param {string} engine */
    const build = (engine) => buildArt(config, resolveOptions(options, config.root), engine);
    return {
        name: "atlasd",
        enforce: "pre",
        apply: "build",
        configResolved: (resolved) => void (config = resolved),
        resolveId: resolveModule,
        async load(id) {
            const engine = engineOf(id);
            if (!engine) return undefined;
            isImported = true;
            return shipArt(config, engine, await build(engine), (file) => this.emitFile(file));
        },
        async buildEnd(error) {
            if (error || isImported || config.build.ssr) return;
            await build("pixi");
            const ids = Object.values(MODULE_IDS).map((id) => `"${id.slice(1)}"`);
            this.warn(`no art is shipped, since nothing imports ${ids.join(" or ")}`);
        },
    };
}

/**
 * Serves the game's art with hot reload under `vite`, and ships it under `vite build`.
 * @param {Options} [options]
 * @returns {import("vite").Plugin[]}
 */
export function atlasd(options = {}) {
    return [servePlugin(options), buildPlugin(options)];
}

export default atlasd;
