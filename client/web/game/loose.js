// A file that the game has loaded by its name. Its ETag tells one version from another.
import { request } from "./connection.js";

/**
 * @typedef {object} Holder What the engine has made of the file.
 * @property {() => boolean} isLoaded
 * @property {(body: Blob) => Promise<() => void>} prepare Gives what shows that version.
 */

const NOT_FOUND = 404;

/**
 * An engine does not say which version it loaded, but the browser's cache still has that one.
 * @param {string} url
 */
async function cachedTagOf(url) {
    const response = await fetch(url, { cache: "force-cache" });
    await response.body?.cancel();
    return response.headers.get("ETag");
}

export class LooseFile {
    #url;
    #holder;
    /** @type {Promise<string | null> | string | null} That of the version that is shown. */
    #tag;

    /**
     * @param {string} url
     * @param {string} name
     * @param {Holder} holder
     */
    constructor(url, name, holder) {
        this.#url = url;
        this.#holder = holder;
        this.#tag = cachedTagOf(url).catch(() => null);
        this.name = name;
    }

    isLoaded() {
        return this.#holder.isLoaded();
    }

    /** Says that what is shown is out of date, whatever the cache had. */
    expire() {
        this.#tag = null;
    }

    /**
     * A file that is gone, or that the engine cannot read, keeps its last good version.
     * @returns {Promise<(() => void) | undefined>} What shows the daemon's version, if that is new.
     */
    async prepare() {
        const shown = await this.#tag;
        const { response, body } = await request(this.#url, { cache: "no-cache" });
        if (response.status === NOT_FOUND) return undefined;
        if (!response.ok) throw new Error(`${this.name}: status ${response.status}`);
        const tag = response.headers.get("ETag");
        if (tag && tag === shown) return undefined;
        const show = await this.#holder.prepare(body).catch((error) => this.#warn(error));
        return () => {
            try {
                show?.();
                this.#tag = show ? tag : null;
            } catch (error) {
                this.#warn(error);
            }
        };
    }

    /** @param {unknown} error */
    #warn(error) {
        console.warn("atlasd: %s cannot be shown:", this.name, error);
        return undefined;
    }
}
