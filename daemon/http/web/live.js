// One profile's manifest, kept up to date from its events. docs/http.md describes the types.
import { followEvents } from "./game/connection.js";
import { link } from "./link.js";
import { getJson } from "./requests.js";

/**
 * @typedef {{ page: number, rect: number[], offset: number[], size: number[], units: number[],
 *     draw?: number[], rotated?: boolean, pivot?: number[], slice?: number[], filter?: string,
 *     boxes?: { name: string, rect: number[] }[],
 *     mesh?: { vertices: number[], triangles: number[] } }} Frame
 * @typedef {{ width: number, height: number, texture: string, premultiplied: boolean, url: string,
 *     raw: string, preview?: string, mipmaps?: number, alpha?: { url: string, raw: string },
 *     shipped?: string, on_demand?: boolean, filter?: string }} Page
 * @typedef {{ frames: string[], durations: number[] }} Animation
 * @typedef {{ pages: Page[], frames: Record<string, Frame>,
 *     animations: Record<string, Animation> }} Atlas
 * @typedef {{ path: string, line?: number, message: string }} Problem
 * @typedef {{ name: string, screen: number[], scale: number }} Profile
 * @typedef {{ url: string, bytes: number }} PlainFile
 * @typedef {{ revision: string, profile: Profile, atlases: Record<string, Atlas>,
 *     files: Record<string, PlainFile>, errors: Problem[] }} Manifest
 * @typedef {{ page_count: number, pages?: Record<string, Page>, frames?: Record<string, Frame | null>,
 *     animations?: Record<string, Animation | null>, patches?: { page: number, rect: number[] }[],
 *     reload?: number[] }} AtlasChange
 * @typedef {{ revision: string, atlases?: Record<string, AtlasChange | null>,
 *     files?: Record<string, PlainFile | null>, errors?: Problem[], profile?: Profile,
 *     saved?: number, published?: number }} Change
 */

/** A stream that brings nothing for so long, while the status knows better, is dead. */
const OVERDUE_MS = 2500;

/** @type {(profile: string, route: string) => string} */
export const profileUrl = (profile, route) => `/v1/p/${encodeURIComponent(profile)}/${route}`;

/** @type {(page: Page) => string} What a browser can show of a page. */
export const pictureUrl = (page) => page.preview ?? page.url;

/** @type {(frame: Frame) => number[]} The x, y, width and height that it covers on its page. */
export const coveredBy = ({ rect: [x, y, w, h], rotated }) =>
    rotated ? [x, y, h, w] : [x, y, w, h];

/**
 * @template T
 * @param {Record<string, T>} table
 * @param {Record<string, T | null>} news
 */
function merge(table, news = {}) {
    for (const [name, value] of Object.entries(news)) {
        if (value) table[name] = value;
        else delete table[name];
    }
}

/** @type {(manifest: Manifest, change: Change) => void} */
function apply(manifest, change) {
    for (const [name, news] of Object.entries(change.atlases ?? {})) {
        if (!news) {
            delete manifest.atlases[name];
            continue;
        }
        manifest.atlases[name] ??= withBareTables({ pages: [], frames: {}, animations: {} });
        const atlas = manifest.atlases[name];
        Object.assign(atlas.pages, news.pages).length = news.page_count;
        merge(atlas.frames, news.frames);
        merge(atlas.animations, news.animations);
    }
    merge(manifest.files, change.files);
    manifest.revision = change.revision;
    manifest.errors = change.errors ?? manifest.errors;
    manifest.profile = change.profile ?? manifest.profile;
}

/** A folder may be named "constructor", so tables of names inherit nothing. */
export const bare = (/** @type {object} */ table = {}) => Object.setPrototypeOf(table, null);

/** @type {(atlas: Atlas) => Atlas} */
export function withBareTables(atlas) {
    return Object.assign(atlas, { frames: bare(atlas.frames), animations: bare(atlas.animations) });
}

export class LiveManifest {
    /** @type {Manifest | undefined} */
    manifest;
    /** Why there is no manifest, or why it may be stale. */
    failure = "";
    /** @type {Set<(manifest: Manifest, change?: Change) => void>} */
    listeners = new Set();
    /** @type {AbortController | undefined} */
    #events;
    #isLoading = false;
    /** @type {number | undefined} */
    #behindSince;

    /** @param {string} profile */
    constructor(profile) {
        this.profile = profile;
    }

    /**
     * Catches up, and is safe to call at any time.
     * @param {boolean} mayStream Whether it may hold one of the browser's few connections.
     * @param {string} [revision] The profile's latest.
     */
    async tend(mayStream, revision) {
        if (!mayStream) this.close();
        if (this.#events && this.#isOverdue(revision)) {
            this.close();
            link.renew();
        }
        if (this.#events || this.#isLoading) return;
        if (!this.manifest || this.manifest.revision !== revision) await this.#load();
        const isWanted = mayStream && this.listeners.size && link.state === "up";
        if (isWanted && this.manifest && !this.failure) this.#listen(this.manifest);
    }

    close() {
        this.#events?.abort();
        this.#events = this.#behindSince = undefined;
    }

    /** @param {string} [revision] The profile's latest. */
    #isOverdue(revision) {
        if (!revision || revision === this.manifest?.revision) this.#behindSince = undefined;
        else this.#behindSince ??= performance.now();
        return performance.now() - (this.#behindSince ?? Infinity) > OVERDUE_MS;
    }

    async #load() {
        this.#isLoading = true;
        /** @type {Manifest | Error} */
        const loaded = await getJson(profileUrl(this.profile, "manifest")).catch((error) => error);
        this.#isLoading = false;
        this.failure = loaded instanceof Error ? loaded.message : "";
        if (loaded instanceof Error || loaded.revision === this.manifest?.revision) return;
        Object.values(bare(loaded.atlases)).forEach(withBareTables);
        this.manifest = { ...loaded, files: bare(loaded.files) };
        for (const listener of [...this.listeners]) listener(this.manifest);
    }

    /** @param {Manifest} manifest */
    #listen(manifest) {
        const control = (this.#events = new AbortController());
        const url = profileUrl(this.profile, `events?name=dashboard&since=${manifest.revision}`);
        /** @param {Change} change */
        const onChange = (change) => {
            this.#behindSince = undefined;
            apply(manifest, change);
            for (const listener of [...this.listeners]) listener(manifest, change);
        };
        link.carry(control, () => followEvents(url, { onChange }, control)).then(() => {
            if (this.#events === control) this.close();
        });
    }
}
