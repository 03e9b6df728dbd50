// How the dashboard loads things: a request waits out a lost connection, and is then made again.
import { link } from "./link.js";
import { askForToken, forgetToken, knownToken } from "./token.js";

/** @typedef {{ headers: Headers, body: Blob }} Answer */
/** @typedef {RequestInit & { patienceMs?: number }} Options */

/** A slow answer cannot be told from a dead connection, so each try waits twice as long. */
const PATIENCE_MS = 20_000;
/** These say nothing of what was asked for: the token is lacking, or the daemon is away or busy. */
const PASSING = [401, 502, 503, 504];

/** What the daemon said against a request. */
export class DaemonError extends Error {
    /**
     * @param {number} status
     * @param {{ code: string, message: string }} error
     */
    constructor(status, { code, message }) {
        super(message);
        this.status = status;
        this.code = code;
    }
}

/** @param {Response} response */
async function errorOf(response) {
    const { status } = response;
    // A proxy's is not JSON, and the answer to a HEAD has no body.
    const said = await response.json().catch(() => undefined);
    return new DaemonError(status, said?.error ?? { code: "", message: `HTTP status ${status}` });
}

/** @type {(url: string, options: Options) => Promise<Answer>} */
async function requestOnce(url, { patienceMs = PATIENCE_MS, ...options }) {
    const control = new AbortController();
    const signal = AbortSignal.any([control.signal, options.signal ?? control.signal]);
    let timer = 0;
    const wait = () => {
        clearTimeout(timer);
        timer = window.setTimeout(() => control.abort(), patienceMs);
    };
    const receive = async () => {
        wait();
        const response = await fetch(url, { ...options, signal });
        if (!response.ok) throw await errorOf(response);
        const { headers, body } = response;
        const chunks = [];
        for (const reader = body?.getReader(); ; wait()) {
            const chunk = (await reader?.read())?.value;
            if (!chunk) break;
            chunks.push(chunk);
        }
        return { headers, body: new Blob(chunks, { type: headers.get("Content-Type") ?? "" }) };
    };
    return link.carry(control, receive).finally(() => clearTimeout(timer));
}

/**
 * Rejects only with the daemon's own error, or once the signal has aborted.
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Answer>}
 */
export async function request(url, { patienceMs = PATIENCE_MS, ...options } = {}) {
    for (;;) {
        if (link.state !== "up") await link.nextAnswer(options.signal);
        const started = performance.now();
        try {
            return await requestOnce(url, { ...options, patienceMs });
        } catch (error) {
            options.signal?.throwIfAborted();
            if (error instanceof DaemonError && !PASSING.includes(error.status)) throw error;
        }
        if (performance.now() - started >= patienceMs) patienceMs *= 2;
        await link.nextAnswer(options.signal);
    }
}

/** @type {(url: string, options?: Options) => Promise<Blob>} */
export const getBlob = async (url, options) => (await request(url, options)).body;

/** @type {(url: string, options?: Options) => Promise<any>} */
export const getJson = async (url, options) =>
    JSON.parse(await (await getBlob(url, options)).text());

/**
 * For what needs the whole token, which the user is asked for unless this tab has it. It may be a
 * write, so it rejects if the connection is lost.
 * @param {string} url
 * @param {Options & { reason?: string }} [options] The reason is shown with the question.
 * @returns {Promise<Answer>}
 */
export async function requestWithToken(url, { reason = "Saving needs it.", ...options } = {}) {
    for (;;) {
        const token = knownToken() ?? (await askForToken(reason));
        if (!token) throw new Error("the token was not given");
        const headers = new Headers(options.headers);
        headers.set("Authorization", `Bearer ${token}`);
        try {
            return await requestOnce(url, { ...options, headers });
        } catch (error) {
            if (!(error instanceof DaemonError))
                throw new Error("the daemon does not answer", { cause: error });
            if (error.status !== 401) throw error;
            forgetToken();
        }
    }
}
