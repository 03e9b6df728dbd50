// Follows a profile's events, and has what the game holds show a revision once all of it is here.
import { download, followEvents } from "./connection.js";
import { fileOf, getJson, locate, routeOf } from "./daemon.js";
import { LooseFile } from "./loose.js";
import { Backlog } from "./pages.js";

/** @typedef {import("./pages.js").Atlas} Atlas */
/** @typedef {import("./pages.js").Patch} Patch */
/** @typedef {Record<string, { url: string } | null>} Files */
/** @typedef {(name: string, url: string | null) => void} FileListener */
/**
 * @typedef {object} AtlasChange
 * @property {Record<string, { url: string }>} [pages]
 * @property {number} page_count
 * @property {object} [frames]
 * @property {object} [animations]
 * @property {Patch[]} [patches]
 * @property {number[]} [reload]
 */
/**
 * @typedef {object} Change
 * @property {string} revision
 * @property {Record<string, AtlasChange | null>} [atlases]
 * @property {Files} [files]
 * @property {[]} [errors]
 * @property {object} [profile]
 */

const RETRY_MS = 500;
const FILE_ROUTE = /^\/v1\/p\/([^/]+)\/([^/]+)\/(.+)$/;
const SHEET_FORMATS = ["pixi", "phaser"];
/** What is named by its content never changes. */
const OBJECT_NAME = /^[0-9a-f]{32}\.[^/]+$/;

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/**
 * @param {Map<string, string>} layout An atlas's frames and animations, each as JSON.
 * @param {Pick<AtlasChange, "frames" | "animations">} news
 * @returns {boolean} Whether they differ. An event lists a frame that was only repainted, too.
 */
function mergeLayout(layout, { frames, animations }) {
    let differs = false;
    for (const [kind, table] of Object.entries({ frames, animations })) {
        for (const [name, value] of Object.entries(table ?? {})) {
            const [key, text] = [`${kind}/${name}`, JSON.stringify(value)];
            differs ||= layout.get(key) !== text;
            layout.set(key, text);
        }
    }
    return differs;
}

/** What is loaded of one profile and format. It shares a stream: a browser allows few. */
class Channel {
    /** @type {Map<Atlas, string>} With their names. */
    #atlases = new Map();
    /** @type {Map<Atlas, Backlog>} */
    #backlogs = new Map();
    /** @type {Map<string, { files: string[], layout: Map<string, string> }>} As of the last event. */
    #latest = new Map();
    /** @type {Map<string, string> | undefined} The loose files' URLs, once they are known. */
    #files;
    /** @type {FileListener[]} */
    #fileListeners = [];
    /** @type {Set<LooseFile>} */
    #looseFiles = new Set();
    /** @type {Set<LooseFile>} Those that may have changed. */
    #doubted = new Set();
    #isUpdating = false;
    #client = crypto.getRandomValues(new Uint32Array(3)).join("-");
    /** @type {{ revision: string, at: number } | undefined} The newest, until it is reported. */
    #heard;
    /** @type {Promise<void>} */
    #reports = Promise.resolve();
    #root;
    #query;

    /**
     * @param {string} profile
     * @param {string} format
     */
    constructor(profile, format) {
        this.#root = `/v1/p/${profile}/`;
        this.#query = `?format=${format}`;
        /** Settles once the daemon has first answered. */
        this.connected = this.#connect();
    }

    /**
     * @param {string} name
     * @param {Atlas} atlas
     */
    addAtlas(name, atlas) {
        this.#atlases.set(atlas, name);
        this.#backlogOf(atlas).needsSheets = true;
        this.#update();
    }

    /** @param {LooseFile} file */
    addFile(file) {
        this.#looseFiles.add(file);
        this.#doubted.add(file);
        this.#update();
    }

    /** @param {FileListener} listener */
    addFileListener(listener) {
        this.#fileListeners.push(listener);
    }

    /** @param {Atlas} atlas */
    #backlogOf(atlas) {
        const backlog = this.#backlogs.get(atlas) ?? new Backlog();
        this.#backlogs.set(atlas, backlog);
        return backlog;
    }

    async #connect() {
        let manifest;
        while (!(manifest = await getJson(`${this.#root}manifest${this.#query}`).catch(() => null)))
            await pause();
        this.#latest.clear();
        for (const [name, atlas] of Object.entries(manifest.atlases))
            this.#record(name, { ...atlas, page_count: atlas.pages.length });
        const gone = Object.fromEntries([...(this.#files?.keys() ?? [])].map((key) => [key, null]));
        this.#recordFiles({ ...gone, ...manifest.files });
        reportErrors(manifest.errors);

        const since = manifest.revision;
        const name = document.title || location.host;
        const query = new URLSearchParams({
            since,
            client: this.#client,
            name: name.slice(0, 200),
        });
        const path = `${this.#root}events${this.#query}&${query}`;
        this.#heard = { revision: since, at: performance.now() };
        // The daemon takes reports only for a stream that is open.
        this.#reports = new Promise((onOpen) => {
            followEvents(locate(path), { onOpen, onChange: (change) => this.#hear(change) })
                .then(pause)
                .then(() => this.#connect());
        });
        this.#doubtAll();
        this.#update();
    }

    #doubtAll() {
        for (const atlas of this.#atlases.keys()) this.#backlogOf(atlas).needsSheets = true;
        for (const file of this.#looseFiles) this.#doubted.add(file);
    }

    /** @param {Change} event */
    #hear(event) {
        this.#heard = { revision: event.revision, at: performance.now() };
        reportErrors(event.errors);
        this.#recordFiles(event.files ?? {});
        for (const [name, change] of Object.entries(event.atlases ?? {})) {
            if (change) this.#record(name, change);
            else this.#latest.delete(name);
        }
        this.#doubtFiles(event);
        if (event.profile) this.#doubtAll();
        this.#update();
    }

    /**
     * A name that is neither a file's nor a frame's, such as a format's own text, is made from the
     * atlases.
     * @param {Change} event
     */
    #doubtFiles({ files = {}, atlases = {} }) {
        const changes = Object.values(atlases);
        const tables = [files, ...changes.map((change) => change?.frames ?? {})];
        const layouts = [...this.#latest.values()].map(({ layout }) => layout);
        const isListed = (/** @type {string} */ name) =>
            this.#files?.has(name) || layouts.some((layout) => layout.has(`frames/${name}`));
        for (const file of this.#looseFiles) {
            const isNamed = tables.some((table) => Object.hasOwn(table, file.name));
            if (isNamed) file.expire();
            if (isNamed || (changes.length > 0 && !isListed(file.name))) this.#doubted.add(file);
        }
    }

    /**
     * @param {string} name
     * @param {AtlasChange} change
     */
    #record(name, change) {
        const { files, layout } = this.#latest.get(name) ?? { files: [], layout: new Map() };
        const hasMoved = mergeLayout(layout, change);
        files.length = change.page_count;
        const steps = [];
        for (const [key, { url }] of Object.entries(change.pages ?? {})) {
            const page = Number(key);
            const patches = change.patches?.filter((patch) => patch.page === page) ?? [];
            if (patches.length > 0 && !change.reload?.includes(page))
                steps.push({ from: files[page], to: fileOf(url), patches });
            files[page] = fileOf(url);
        }
        this.#latest.set(name, { files, layout });
        for (const [atlas, itsName] of this.#atlases) {
            if (itsName !== name) continue;
            const backlog = this.#backlogOf(atlas);
            backlog.steps.push(...steps);
            backlog.needsSheets ||= hasMoved;
        }
    }

    /** @param {Files} news The first are no change. */
    #recordFiles(news) {
        const listeners = this.#files ? this.#fileListeners : [];
        const files = (this.#files ??= new Map());
        for (const [name, file] of Object.entries(news)) {
            if (files.get(name) === file?.url) continue;
            if (file) files.set(name, file.url);
            else files.delete(name);
            // Apart from this call, so that a listener that throws stops nothing else.
            for (const listener of listeners)
                queueMicrotask(() => listener(name, file && locate(file.url).href));
        }
    }

    async #update() {
        if (this.#isUpdating) return;
        this.#isUpdating = true;
        while (this.#backlogs.size > 0 || this.#doubted.size > 0) {
            const batch = [...this.#backlogs];
            const files = [...this.#doubted];
            this.#backlogs.clear();
            this.#doubted.clear();
            try {
                await this.#apply(batch, files);
            } catch (error) {
                console.warn("atlasd: an update failed, and will be tried again:", error);
                for (const [atlas] of batch) this.#backlogOf(atlas).needsSheets = true;
                for (const file of files) this.#doubted.add(file);
                await pause();
            }
        }
        this.#isUpdating = false;
        this.#report();
    }

    /** Reports go one after another, so the last stands. One that fails is of no consequence. */
    #report() {
        if (!this.#heard) return;
        const { revision, at } = this.#heard;
        this.#heard = undefined;
        const took = Math.round((performance.now() - at) * 1000);
        const path = `/v1/report?client=${this.#client}&revision=${revision}&apply_us=${took}`;
        const send = async () => {
            await download(locate(path), { method: "POST" }).catch(() => undefined);
        };
        this.#reports = this.#reports.then(send);
    }

    /**
     * @param {[Atlas, Backlog][]} batch
     * @param {LooseFile[]} files
     */
    async #apply(batch, files) {
        const shows = await Promise.all([
            ...batch.map(([atlas, backlog]) => {
                if (!atlas.isLoaded()) this.#atlases.delete(atlas);
                const latest = this.#latest.get(this.#atlases.get(atlas) ?? "");
                return latest && backlog.prepare(atlas, latest.files);
            }),
            ...files.map((file) => {
                if (file.isLoaded()) return file.prepare();
                this.#looseFiles.delete(file);
                return undefined;
            }),
        ]);
        // Nothing is awaited from here on, so no frame is drawn with half a revision.
        [...batch.map(([atlas]) => atlas), ...files].forEach(
            (it, i) => it.isLoaded() && shows[i]?.(),
        );
    }
}

/** @param {{ path: string, message: string }[]} [errors] */
function reportErrors(errors = []) {
    for (const { path, message } of errors) console.warn("atlasd: %s: %s", path, message);
}

/** @type {Map<string, Channel>} */
const channels = new Map();

/**
 * @param {string} profile
 * @param {string} format
 */
function channelFor(profile, format) {
    const key = `${profile}/${format}`;
    const channel = channels.get(key) ?? new Channel(profile, format);
    channels.set(key, channel);
    return channel;
}

/**
 * @param {string} url
 * @returns {{ profile: string, format: string, name: string } | undefined} If a daemon serves it.
 */
function parseFileUrl(url) {
    const [, profile, folder, name] = FILE_ROUTE.exec(routeOf(url)) ?? [];
    if (!name || OBJECT_NAME.test(name)) return undefined;
    return {
        profile,
        format: folder === "files" ? "native" : folder,
        name: decodeURIComponent(name),
    };
}

/**
 * Keeps an atlas current, if it came from a daemon.
 * @param {string} url Of the sheet that the game loaded.
 * @param {() => Atlas} hold
 */
export function followAtlas(url, hold) {
    const file = parseFileUrl(url);
    if (file && SHEET_FORMATS.includes(file.format))
        channelFor(file.profile, file.format).addAtlas(file.name.replace(/\.json$/, ""), hold());
}

/**
 * Keeps any other file current, if it came from a daemon.
 * @param {string} url
 * @param {() => import("./loose.js").Holder} hold
 */
export function followFile(url, hold) {
    const file = parseFileUrl(url);
    if (file) channelFor(file.profile, file.format).addFile(new LooseFile(url, file.name, hold()));
}

/**
 * Calls back for each file outside the atlases that is added, changed or (with no URL) removed.
 * @param {string} profile
 * @param {FileListener} listener
 * @returns {Promise<void>} Once it settles, no change is missed.
 */
export function watchFiles(profile, listener) {
    const channel = channelFor(profile, "native");
    channel.addFileListener(listener);
    return channel.connected;
}
