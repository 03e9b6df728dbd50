// One Vite server's daemon, from its start to its end, and what the pages are told of it.
import { bundlesOf } from "./bundles.js";
import { startDaemon } from "./daemon.js";
import { LiveArt } from "./live.js";
import { MODULE_IDS, moduleSource } from "./module.js";
import { createProxy, MOUNT } from "./proxy.js";
import { writeTypes } from "./types.js";

const SHOWN_ERRORS = 20;
const KEEP_ALIVE_MS = 10 * 60 * 1000;

export class Session {
    #server;
    #settings;
    /** @type {ReturnType<Session["start"]> | undefined} */
    #started;
    #isClosed = false;
    /** What the overlay shows. */
    #trouble = "";
    /** Why there is no daemon any more. */
    #death = "";

    /**
     * @param {import("vite").ViteDevServer} server
     * @param {import("./options.js").Settings} settings
     */
    constructor(server, settings) {
        this.#server = server;
        this.#settings = settings;
        const getDaemon = async () => (await this.start()).daemon;
        server.middlewares.use(createProxy(server.config, settings, getDaemon));
        // A save should not wait for a new connection, and for the look-up of whose it is.
        Object.assign(server.httpServer ?? {}, { keepAliveTimeout: KEEP_ALIVE_MS });
        server.ws.on("connection", (socket) => {
            if (this.#trouble) socket.send(JSON.stringify(this.#news()));
        });
        server.ws.on("atlasd:ready", (_, client) => this.#trouble || client.send(this.#news()));
        // A plugin's hooks cannot tell which server closes, and a restart has two at once. Every way
        // of closing one waits for this.
        const { ws } = server;
        const close = ws.close.bind(ws);
        ws.close = async () => void (await Promise.all([this.#close(), close()]));
    }

    /** @returns {import("vite").HotPayload} */
    #news() {
        if (!this.#trouble) return { type: "custom", event: "atlasd:mended" };
        return { type: "error", err: { plugin: "atlasd", message: this.#trouble, stack: "" } };
    }

    /** @param {string} trouble */
    #show(trouble) {
        if (trouble === this.#trouble) return;
        this.#trouble = trouble;
        // A broadcast with nobody to hear it would be kept, and shown though it had been mended.
        for (const client of this.#server.ws.clients) client.send(this.#news());
    }

    /** @param {string} trouble */
    #showAndLog(trouble) {
        if (trouble !== this.#trouble) this.#server.config.logger.error(trouble);
        this.#show(trouble);
    }

    /** For the next load of a page. Those that are open are left alone. */
    #forgetModules() {
        const { moduleGraph } = this.#server;
        for (const id of Object.values(MODULE_IDS)) {
            const module = moduleGraph.getModuleById(id);
            if (module) moduleGraph.invalidateModule(module);
        }
    }

    /** @returns {Promise<{ daemon: import("./daemon.js").Daemon, art: LiveArt }>} */
    start() {
        return (this.#started ??= this.#start());
    }

    async #start() {
        const { logger } = this.#server.config;
        const { liveProfile, typesFile } = this.#settings;
        const daemon = await startDaemon(this.#settings, (line) =>
            /^atlasd: (error|warning): /.test(line) ? logger.warn(line) : logger.info(line),
        );
        // The token outlasts this run, so it is kept out of logs.
        const link = (process.stdout.isTTY && daemon.editUrl) || `${daemon.url}/`;
        logger.info(`atlasd: the dashboard is at ${link}`);
        const art = new LiveArt(daemon, liveProfile);
        art.follow({
            onChange: () => this.#forgetModules(),
            onNames: (manifest) => typesFile && writeTypes(typesFile, manifest),
            onErrors: (errors) => {
                const rest = errors.splice(SHOWN_ERRORS).length;
                this.#show([...errors, ...(rest ? [`and ${rest} more`] : [])].join("\n"));
            },
            onTrouble: (message) => this.#showAndLog(`atlasd: ${message}`),
        });
        daemon.ended.then((how) => {
            art.close();
            if (this.#isClosed) return;
            this.#death = `atlasd has stopped (${how}); restart Vite to start it again`;
            this.#showAndLog(this.#death);
        });
        return { daemon, art };
    }

    async #close() {
        this.#isClosed = true;
        const started = await this.#started?.catch(() => undefined);
        started?.art.close();
        await started?.daemon.stop();
    }

    /** @param {string} engine */
    async moduleSource(engine) {
        if (this.#death) throw new Error(this.#death);
        const { art } = await this.start();
        const bundles = await bundlesOf(engine, [await art.variant(engine)]);
        const daemon = this.#server.config.base + MOUNT;
        const root = `${daemon}v1/p/${this.#settings.liveProfile}/${engine}/`;
        return moduleSource(engine, bundles, { root, daemon, base: "import.meta.url" });
    }
}
