// Requests that notice a connection going silent, as a tunnel's do without ever closing.

/** The daemon sends a heartbeat on an event stream every 15 seconds, so two have been missed. */
const SILENCE_MS = 35_000;
const PROBE_MS = 3_000;
const BROWSER_CONNECTIONS = 6;

/** When one connection is dead, those that the browser keeps idle may be too. */
let doubtedConnections = 0;

/**
 * @param {string | URL} url
 * @param {RequestInit} options
 * @param {(chunk: Uint8Array<ArrayBuffer>) => void} take Is given the body as it comes.
 * @returns {Promise<Response>} Once the body has ended.
 */
async function receive(url, options, take) {
    const control = new AbortController();
    const abort = () => control.abort();
    let isProbing = doubtedConnections > 0;
    const giveUp = () => {
        doubtedConnections = isProbing ? doubtedConnections - 1 : BROWSER_CONNECTIONS;
        control.abort(new Error("the connection to the daemon has gone silent"));
    };
    let timer = setTimeout(giveUp, isProbing ? PROBE_MS : SILENCE_MS);
    options.signal?.addEventListener("abort", abort);
    try {
        const response = await fetch(url, { ...options, signal: control.signal });
        isProbing = false;
        for (const reader = response.body?.getReader(); ;) {
            clearTimeout(timer);
            timer = setTimeout(giveUp, SILENCE_MS);
            const chunk = (await reader?.read())?.value;
            if (!chunk) return response;
            take(chunk);
        }
    } catch (error) {
        const wasProbeLost = isProbing && control.signal.aborted && !options.signal?.aborted;
        if (wasProbeLost) return receive(url, options, take);
        abort();
        throw error;
    } finally {
        clearTimeout(timer);
        options.signal?.removeEventListener("abort", abort);
    }
}

/**
 * Gives the whole answer, whatever its status.
 * @param {string | URL} url
 * @param {RequestInit} options
 */
export async function request(url, options) {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    const chunks = [];
    const response = await receive(url, options, (chunk) => chunks.push(chunk));
    return { response, body: new Blob(chunks) };
}

/**
 * Gives the body, or throws the daemon's error.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 */
export async function download(url, options = {}) {
    const { response, body } = await request(url, options);
    if (response.ok) return body;
    throw new Error(JSON.parse(await body.text()).error.message);
}

/** @param {string | URL} url */
export const downloadJson = async (url) => JSON.parse(await (await download(url)).text());

/**
 * Follows a stream of the daemon's events. An EventSource would hide its heartbeats.
 * @param {string | URL} url
 * @param {{ onChange: (change: any) => void, onOpen?: () => void }} listeners
 * @param {AbortController} [control] Closes the stream.
 * @returns {Promise<void>} Settles when it has ended for any reason, a `reset` included.
 */
export async function followEvents(url, { onChange, onOpen }, control = new AbortController()) {
    const decoder = new TextDecoder();
    let unfinished = "";
    let event = "";
    /** @param {Uint8Array} chunk */
    function take(chunk) {
        const lines = decoder.decode(chunk, { stream: true }).split("\n");
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? "";
        for (const line of lines) {
            if (line.startsWith(":")) onOpen?.();
            if (line.startsWith("event: ")) event = line.slice("event: ".length);
            if (event === "reset") return control.abort();
            if (event === "change" && line.startsWith("data: "))
                onChange(JSON.parse(line.slice("data: ".length)));
        }
    }
    await receive(url, { signal: control.signal, cache: "no-store" }, take).catch((error) => {
        if (!control.signal.aborted) console.warn("atlasd: events have stopped:", error);
    });
}
