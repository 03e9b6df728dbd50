// A page as it will ship. Asking for it starts a search in the daemon, which may take long.
import { el, fill, find } from "./dom.js";
import { request } from "./requests.js";
import { formatBytes } from "./units.js";

/** How long a page must stay the same before it is asked for. */
const QUIET_MS = 1000;

/** @type {(psnr: string | null) => string} */
const formatPsnr = (psnr) => (psnr === "lossless" ? psnr : `${Number(psnr).toFixed(1)} dB`);

/** @type {(url: string, signal: AbortSignal) => Promise<{ picture: ImageBitmap, facts: string }>} */
async function fetchShipped(url, signal) {
    const { headers, body: file } = await request(url, { signal });
    const [container, psnr, worst] = ["Container", "PSNR", "Worst-Sprite-PSNR"].map((name) =>
        headers.get(`Atlasd-${name}`),
    );
    const facts = [container, formatBytes(file.size), formatPsnr(psnr)];
    if (worst !== "lossless") facts.push(`worst sprite ${formatPsnr(worst)}`);
    const picture = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => {
        throw new Error(`${facts.join(" · ")}, which this browser cannot show`);
    });
    return { picture, facts: facts.join(" · ") };
}

export class Shipped {
    /** @type {ImageBitmap | undefined} Only ever of the page as it is now. */
    picture;
    /** @type {string | undefined} */
    #url;
    #place = "";
    /** @type {AbortController | undefined} Of the one request that is under way. */
    #request;
    /** It has been quiet for long enough, and has not been asked for. */
    #isDue = false;
    #timer = 0;
    #panel = find("#shipped");
    #caption = find("#shipped p");
    #changed;

    /** @param {() => void} changed Is called when the picture comes or goes. */
    constructor(changed) {
        this.#changed = changed;
        document.addEventListener("visibilitychange", () => this.#ask());
    }

    get isShown() {
        return !this.#panel.hidden;
    }

    /**
     * @param {string | undefined} url
     * @param {string} place Names the page, whatever its pixels. A save waits for the search that
     *     is under way, but another page does not.
     */
    want(url, place) {
        if (place !== this.#place) this.#request?.abort();
        else if (url === this.#url) return;
        [this.#url, this.#place] = [url, place];
        this.#panel.hidden = !url;
        this.#show(undefined, "Searching for the smallest file…");
        this.#askLater();
    }

    #askLater() {
        this.#isDue = false;
        clearTimeout(this.#timer);
        this.#timer = window.setTimeout(() => {
            this.#isDue = true;
            this.#ask();
        }, QUIET_MS);
    }

    async #ask() {
        const url = this.#url;
        if (!url || !this.#isDue || this.#request || document.hidden) return;
        this.#isDue = false;
        const { signal } = (this.#request = new AbortController());
        const isWanted = () => url === this.#url && !signal.aborted;
        try {
            const { picture, facts } = await fetchShipped(url, signal);
            if (isWanted()) this.#show(picture, facts);
            else picture.close();
        } catch (error) {
            if (isWanted()) this.#show(undefined, /** @type {Error} */ (error).message);
            // This is how fetch says that the daemon is away.
            if (isWanted() && error instanceof TypeError) this.#askLater();
        }
        this.#request = undefined;
        this.#ask();
    }

    /** @type {(picture: ImageBitmap | undefined, text: string) => void} */
    #show(picture, text) {
        this.picture?.close();
        this.picture = picture;
        fill(this.#caption, el("b", {}, "Shipped"), ` ${text}`);
        this.#changed();
    }
}
