// Whether the daemon can be reached. A connection may die without closing, so it is asked.

/** @typedef {"up" | "offline" | "refused"} LinkState */

const ANSWER_MS = 3000;
/** How many a browser opens to one host. */
const CONNECTIONS = 6;

/**
 * The daemon answers this at once, however busy it is.
 * @param {RequestInit} [options]
 */
const ping = (options) =>
    fetch("/v1/access", { cache: "no-store", signal: AbortSignal.timeout(ANSWER_MS), ...options })
        .then(({ status }) => status)
        .catch(() => undefined);

/** Dispatches "change" when its state does, and "up" each time that the daemon answers. */
class Link extends EventTarget {
    /** @type {LinkState} */
    state = "up";
    /** @type {Set<AbortController>} */
    #underWay = new Set();
    #isChecking = false;

    /**
     * Runs a request or a stream, and aborts it if its connection can no longer be trusted.
     * @template T
     * @param {AbortController} control
     * @param {() => Promise<T>} run
     */
    async carry(control, run) {
        this.#underWay.add(control);
        try {
            return await run();
        } finally {
            this.#underWay.delete(control);
        }
    }

    /** Gives up all connections. */
    renew() {
        for (const control of this.#underWay) control.abort();
        // The idle ones close only if a request on them is given up.
        for (let i = 0; i < CONNECTIONS; i++) ping();
    }

    /** @param {AbortSignal | null} [signal] Ends the wait too. */
    nextAnswer(signal) {
        return new Promise((resolve) => {
            const wait = new AbortController();
            const end = () => resolve(wait.abort());
            this.addEventListener("up", end, { signal: wait.signal });
            signal?.addEventListener("abort", end, { signal: wait.signal });
        });
    }

    async check() {
        if (this.#isChecking) return;
        this.#isChecking = true;
        const [before, state] = [this.state, await this.#diagnose()];
        this.#isChecking = false;
        this.state = state;
        if (before === "up" && state !== "up") this.renew();
        if (before !== state) this.dispatchEvent(new Event("change"));
        if (state === "up") this.dispatchEvent(new Event("up"));
    }

    /** @returns {Promise<LinkState>} */
    async #diagnose() {
        let status = await ping();
        // It may only have queued behind slow requests. Without cookies there is another queue.
        if (!status && this.#underWay.size >= CONNECTIONS - 1)
            status = await ping({ method: "OPTIONS", credentials: "omit" });
        if (status === 401 || status === 403) return "refused";
        return status === 204 ? "up" : "offline";
    }
}

export const link = new Link();
