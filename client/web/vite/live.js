// Follows the daemon for a Vite server: its names, and its errors.
import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_HINT } from "./proxy.js";

/** @typedef {import("./bundles.js").Manifest} Manifest */
/** @typedef {{ path?: string, line?: number, message: string }} Problem */

/**
 * @typedef {object} Listeners
 * @property {() => void} onChange Anything has changed.
 * @property {(manifest: Manifest) => void} onNames The names may have.
 * @property {(errors: string[]) => void} onErrors All of the art's, or none once they are mended.
 * @property {(message: string) => void} onTrouble The art cannot be followed for now.
 */

const RETRY_MS = 500;

/** @param {Problem} problem */
const describe = ({ path, line, message }) => `${path}${line ? `:${line}` : ""}: ${message}`;

/** @param {any} response */
async function* linesOf(response) {
    const decoder = new TextDecoder();
    let unfinished = "";
    for await (const chunk of response.body) {
        const lines = decoder.decode(chunk, { stream: true }).split("\n");
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? "";
        yield* lines;
    }
}

/**
 * A repaint does not, and so costs no manifest.
 * @param {any} change
 * @param {Manifest} manifest
 */
function changesNames(change, manifest) {
    /** @type {(changed: object | undefined, known: object) => boolean} */
    const differs = (changed, known) =>
        Object.entries(changed ?? {}).some(
            ([name, it]) => it === null || it.aliases || !Object.hasOwn(known, name),
        );
    return (
        differs(change.files, manifest.files) ||
        differs(change.atlases, manifest.atlases) ||
        Object.entries(change.atlases ?? {}).some(([name, atlas]) =>
            ["frames", "animations"].some((it) => differs(atlas[it], manifest.atlases[name][it])),
        )
    );
}

export class LiveArt {
    #daemon;
    #folder;
    #closing = new AbortController();
    /** Ends one round of following, so that all is read afresh. */
    #round = new AbortController();
    /** @type {Set<string>} Those that the game uses, each of which may have errors of its own. */
    #formats = new Set();

    /**
     * @param {import("./daemon.js").Daemon} daemon
     * @param {string} profile
     */
    constructor(daemon, profile) {
        this.#daemon = daemon;
        this.#folder = `${daemon.url}/v1/p/${encodeURIComponent(profile)}/`;
    }

    /**
     * @param {string} path Below the profile.
     * @param {AbortSignal} [signal]
     */
    async #get(path, signal) {
        const headers = this.#daemon.credentials;
        const response = await fetch(this.#folder + path, { headers, signal });
        if (response.ok) return response;
        const { error } = await response.json();
        throw new Error(
            response.status === 401
                ? `the config has "require_token", and a page from Vite has no token. ${TRUST_HINT}`
                : error.message,
        );
    }

    /**
     * The art with every earlier save in it.
     * @param {string} format
     * @returns {Promise<import("./bundles.js").Variant>}
     */
    async variant(format) {
        if (!this.#formats.has(format)) this.#round.abort();
        this.#formats.add(format);
        await (await this.#get("sync")).json();
        return {
            manifest: await (await this.#get("manifest")).json(),
            pathOf: (name) => name,
            read: async (name) => (await this.#get(`files/${encodeURIComponent(name)}`)).text(),
        };
    }

    /**
     * @param {Listeners} listeners
     * @param {AbortSignal} signal
     */
    async #followNames({ onChange, onNames, onErrors }, signal) {
        const manifest = await (await this.#get("manifest", signal)).json();
        onChange();
        onNames(manifest);
        const errors = new Set(/** @type {Problem[]} */ (manifest.errors).map(describe));
        for (const format of this.#formats) {
            const listing = await (await this.#get(`${format}/`, signal)).json();
            for (const error of listing.errors) errors.add(describe(error));
        }
        onErrors([...errors]);

        const events = await this.#get(`events?name=Vite&since=${manifest.revision}`, signal);
        for await (const line of linesOf(events)) {
            if (line === "event: reset") return;
            if (!line.startsWith("data: ")) continue;
            const change = JSON.parse(line.slice("data: ".length));
            if (change.errors || errors.size > 0 || changesNames(change, manifest)) return;
            onChange();
        }
    }

    /** @param {Listeners} listeners */
    async follow(listeners) {
        const { signal } = this.#closing;
        while (!signal.aborted) {
            const round = (this.#round = new AbortController());
            try {
                await this.#followNames(listeners, round.signal);
            } catch (error) {
                if (round.signal.aborted) continue;
                // If the daemon is dying, its end will say more than a failed request.
                await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
                if (!signal.aborted) listeners.onTrouble(/** @type {Error} */ (error).message);
            } finally {
                round.abort();
            }
        }
    }

    close() {
        this.#closing.abort();
        this.#round.abort();
    }
}
