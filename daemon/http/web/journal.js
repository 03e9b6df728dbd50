// Works out what has changed in the current profile, whether or not its events were heard.
import {
    animationsOf,
    compare,
    compareErrors,
    errorsOf,
    filesOf,
    findRenames,
    framesOf,
} from "./differences.js";
import { profileUrl } from "./live.js";
import { getJson } from "./requests.js";

/**
 * @typedef {import("./live.js").Manifest} Manifest
 * @typedef {import("./live.js").Change} Change
 * @typedef {import("./differences.js").Item} Item
 * @typedef {import("./differences.js").Things} Things
 * @typedef {Record<string, Record<string, string>>} Digests Of frames, by atlas and name.
 * @typedef {object} Entry
 * @property {Item[]} items
 * @property {Item[]} withdrawn Of earlier entries: each was the first half of a rename.
 * @property {Change} [change] The last event of those that it covers, if they were heard.
 */

/** The halves of a rename may be published apart, if they are in two atlases. */
const RENAME_MS = 3000;
const RETRY_MS = 200;
/** Past this length of names, all atlases are asked for. */
const MAX_QUERY = 2000;

/** The record of one profile. */
export class Journal {
    /** @type {Map<string, { frames: Things, animations: Things }>} */
    #atlases = new Map();
    #files;
    #errors;
    /** @type {(Change | undefined)[]} Not yet recorded. Undefined is a whole new manifest. */
    #pending = [];
    /** @type {{ item: Item, at: number }[]} */
    #halves = [];
    #manifest;
    #isWorking = false;
    #closing = new AbortController();

    /**
     * @param {string} profile
     * @param {Manifest} manifest
     * @param {(entry: Entry) => void} onEntry
     */
    constructor(profile, manifest, onEntry) {
        this.profile = profile;
        this.onEntry = onEntry;
        this.#manifest = manifest;
        this.#files = filesOf(manifest);
        this.#errors = errorsOf(manifest);
        for (const name in manifest.atlases) this.#remember(name);
        this.note(manifest);
    }

    /** @type {(manifest: Manifest, change?: Change) => void} */
    note(manifest, change) {
        this.#manifest = manifest;
        this.#pending.push(change);
        if (!this.#isWorking) this.#work();
    }

    close() {
        this.#closing.abort();
    }

    async #work() {
        this.#isWorking = true;
        while (this.#pending.length && !this.#closing.signal.aborted) {
            const count = this.#pending.length;
            const names = this.#staleAtlases();
            const digests = await this.#digestsOf(names);
            if (digests && count === this.#pending.length) this.#record(names, digests);
            else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
        this.#isWorking = false;
    }

    #staleAtlases() {
        const all = () => [...Object.keys(this.#manifest.atlases), ...this.#atlases.keys()];
        return [
            ...new Set(this.#pending.flatMap((it) => (it ? Object.keys(it.atlases ?? {}) : all()))),
        ];
    }

    /**
     * @param {string[]} names
     * @returns {Promise<Digests | undefined>} Only if they are of the manifest's revision.
     */
    async #digestsOf(names) {
        if (!names.length) return {};
        const query = `?atlases=${encodeURIComponent(names.join())}`;
        const url = profileUrl(this.profile, `digests${query.length < MAX_QUERY ? query : ""}`);
        const answer = await getJson(url, { signal: this.#closing.signal }).catch(() => undefined);
        return answer?.revision === this.#manifest.revision ? answer.atlases : undefined;
    }

    /** @type {(name: string, digests?: Digests) => { frames: Things, animations: Things }} */
    #remember(name, digests) {
        const atlas = this.#manifest.atlases[name];
        const things = {
            frames: framesOf(name, atlas, digests?.[name]),
            animations: animationsOf(name, atlas),
        };
        if (atlas) this.#atlases.set(name, things);
        else this.#atlases.delete(name);
        return things;
    }

    /** @type {(names: string[], digests: Digests) => void} */
    #record(names, digests) {
        const changes = this.#pending.splice(0).filter((change) => change !== undefined);
        const art = names.flatMap((name) => this.#compareAtlas(name, digests, changes));
        const [files, errors] = [this.#files, this.#errors];
        this.#files = filesOf(this.#manifest);
        this.#errors = errorsOf(this.#manifest);
        const { items, withdrawn } = this.#joinRenames([...art, ...compare(files, this.#files)]);

        // A file's error comes first, and stands for what became of its frame.
        const problems = new Map(
            Array.from(compareErrors(errors, this.#manifest), (item) => [item.name, item]),
        );
        const rest = items.filter((item) => {
            const problem = problems.get(item.name);
            if (problem?.what === "error gone" || (problem && item.from)) return true;
            if (problem && item.what !== "removed") problem.thing = item.thing;
            return !problem;
        });
        const isAnimation = (/** @type {Item} */ item) => Number(item.thing?.kind === "animation");
        const all = [...problems.values(), ...rest.sort((a, b) => isAnimation(a) - isAnimation(b))];
        if (changes.some((change) => change.profile))
            all.push({ name: this.profile, what: "profile changed" });
        if (!all.length && changes.length)
            all.push(...names.map((name) => ({ name, what: "repacked" })));
        if (all.length) this.onEntry({ items: all, withdrawn, change: changes.at(-1) });
    }

    /** @type {(name: string, digests: Digests, changes: Change[]) => Item[]} */
    #compareAtlas(name, digests, changes) {
        const before = this.#atlases.get(name) ?? { frames: new Map(), animations: new Map() };
        const after = this.#remember(name, digests);
        const touched = changes.flatMap(({ atlases }) =>
            Object.keys(atlases?.[name]?.frames ?? {}),
        );
        return [
            ...compare(before.frames, after.frames, new Set(touched)),
            ...compare(before.animations, after.animations),
        ];
    }

    /** @param {Item[]} found */
    #joinRenames(found) {
        const now = performance.now();
        const earlier = this.#halves.filter(({ at }) => now - at < RENAME_MS);
        const pairs = findRenames([...earlier.map(({ item }) => item), ...found]);
        const paired = new Set([...pairs].flat());
        const joined = Array.from(pairs, ([added, { thing: from }]) => {
            if (added.name !== from?.name) return { ...added, what: "renamed", from };
            if (added.thing?.atlas !== from.atlas) return { ...added, what: "moved", from };
            return { ...added, what: "replaced" };
        });
        const single = found.filter((item) => !paired.has(item));
        this.#halves = [
            ...earlier.filter(({ item }) => !paired.has(item)),
            ...single.map((item) => ({ item, at: now })),
        ];
        return {
            items: [...joined, ...single],
            withdrawn: earlier.map(({ item }) => item).filter((item) => paired.has(item)),
        };
    }
}

/** @param {import("./store.js").Store} store Is told of each entry. */
export function mount(store) {
    /** @type {Journal | undefined} */
    let journal;
    store.on("profile", () => {
        journal?.close();
        journal = undefined;
    });
    store.on("manifest", (change) => {
        const { profile, manifest } = store;
        if (!manifest) return;
        if (journal) journal.note(manifest, change);
        else journal = new Journal(profile, manifest, (entry) => store.announce(entry));
    });
}
