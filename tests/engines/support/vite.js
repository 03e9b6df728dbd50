// A scratch game that uses the package, and the real Vite at work on it.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { atlasd } from "../../../client/web/vite/index.js";
import { ATLASD, Project } from "./project.js";

/** @typedef {import("vite").InlineConfig} Config */
/** @typedef {import("../../../client/web/vite/index.js").Options} Options */

const locate = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));

/** The folder of the Vite to test with. */
const VITE = process.env.ATLASD_VITE ?? locate("../node_modules/vite");
export const VITE_COMMAND = path.join(VITE, "bin/vite.js");
/** @type {typeof import("vite")} */
export const vite = await import(path.join(VITE, "dist/node/index.js"));
process.env.ATLASD_PROGRAM = ATLASD;

const PACKAGES = {
    atlasd: "../../../client/web",
    phaser: "../node_modules/phaser",
    "pixi.js": "../node_modules/pixi.js",
    typescript: "../../../node_modules/typescript",
};

export class Game extends Project {
    /** @type {string[]} What Vite has logged. */
    log = [];
    /** @type {{ close: () => Promise<void> }[]} */
    #servers = [];

    /**
     * @param {ConstructorParameters<typeof Project>[0]} art
     * @param {Record<string, string>} [packages] Others to link to, or in place of the usual.
     */
    constructor(art, packages = {}) {
        super(art);
        mkdirSync(path.join(this.folder, "node_modules"));
        for (const [name, target] of Object.entries({ ...PACKAGES, ...packages }))
            symlinkSync(locate(target), path.join(this.folder, "node_modules", name));
        this.write("package.json", `{"type": "module"}`);
        const icon = `<link rel="icon" href="data:,">`;
        this.write("index.html", `${icon}<body><script type="module" src="/main.js"></script>`);
        this.write("main.js", `import * as art from "atlasd/pixi"; globalThis.art = art;`);
    }

    /** @type {(name: string, text: string) => void} */
    write(name, text) {
        writeFileSync(path.join(this.folder, name), text);
    }

    /** @type {(options: Options, config: Config) => Config} */
    #configure(options, config) {
        const keep = (/** @type {string} */ line) => void this.log.push(line);
        const customLogger = { ...vite.createLogger(), info: keep, warn: keep, error: keep };
        const plugins = [atlasd(options)];
        return { root: this.folder, configFile: false, customLogger, plugins, ...config };
    }

    /**
     * @param {Options} [options]
     * @param {Config} [config]
     */
    async dev(options = {}, config = {}) {
        const server = await vite.createServer(
            this.#configure(options, {
                optimizeDeps: { noDiscovery: true },
                ...config,
                server: { host: "127.0.0.1", port: 0, preTransformRequests: false, ...config.server },
            }),
        );
        this.#servers.push(server);
        await server.listen();
        return Object.assign(server, { url: server.resolvedUrls?.local[0] ?? "" });
    }

    /**
     * Runs `vite build`, and lists what it wrote.
     * @param {Options} [options]
     * @param {Config} [config]
     */
    async ship(options = {}, config = {}) {
        const build = { minify: false, reportCompressedSize: false, outDir: "dist", ...config.build };
        await vite.build(this.#configure(options, { logLevel: "warn", ...config, build }));
        return readdirSync(path.join(this.folder, build.outDir), { recursive: true }).map(String);
    }

    /** @param {Config} [config] */
    async preview(config = {}) {
        const preview = { host: "127.0.0.1", port: 0 };
        const server = await vite.preview(this.#configure({}, { preview, ...config }));
        this.#servers.push(server);
        return server.resolvedUrls?.local[0] ?? "";
    }

    /** The addresses of the daemons that have been started. */
    get daemons() {
        return this.log.flatMap((line) => /dashboard is at (.*)/.exec(line)?.[1] ?? []);
    }

    async close() {
        await Promise.all(this.#servers.map((server) => server.close()));
        await super.close();
    }
}

/**
 * Sends the path and the headers just as they are, which fetch would not.
 * @param {string} url A server's.
 * @param {string} target Below that.
 * @param {import("node:http").RequestOptions} [options]
 */
export async function ask(url, target, options = {}) {
    /** @type {import("node:http").IncomingMessage} */
    const answer = await new Promise((done, fail) => {
        const how = { path: new URL(url).pathname + target, agent: false, ...options };
        request(url, how, done).on("error", fail).end();
    });
    return { status: answer.statusCode, headers: answer.headers, text: String(await buffer(answer)) };
}

/**
 * For what sends no event.
 * @param {() => unknown} holds
 */
export async function until(holds) {
    for (const deadline = Date.now() + 60_000; !(await holds()); ) {
        if (Date.now() > deadline) throw new Error(`it never came true that ${holds}`);
        await new Promise((done) => setTimeout(done, 20));
    }
}
