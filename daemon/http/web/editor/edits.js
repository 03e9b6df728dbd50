// Edits on their way to the daemon, those that are only previewed, and undo. See docs/http.md.
import { profileUrl } from "../live.js";
import { getJson, request, requestWithToken } from "../requests.js";
import { overlaps } from "./draft.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./draft.js").Target} Target
 * @typedef {Target & { line: number, rule: object, value: unknown, gone?: boolean }} Saved
 * @typedef {{ edit: boolean, file: string, error?: import("../live.js").Problem,
 *     edits: Saved[] }} Listing
 * @typedef {{ changes: object[] } | { previews: Draft[] }} Step What undoes or redoes an edit.
 * @typedef {{ saved: boolean, rules: string[], undo?: { changes: object[] } }} Answer
 */

const CATCH_UP_MS = 200;

export class Edits {
    /** @type {Listing | undefined} What is saved, and whether saving is on. */
    listing;
    /** @type {Draft[]} Shown here and saved nowhere, oldest first. */
    previews = [];
    /** @type {Step[]} */
    undos = [];
    /** @type {Step[]} */
    redos = [];
    /** @type {{ message: string, retry?: () => void } | undefined} Stays until the next action. */
    failure;
    /** How many actions are under way. */
    waiting = 0;
    /** What the last action did to the file. */
    outcome = "";
    /** @type {Draft | undefined} Under the user's hand. */
    #held;
    /** @type {Draft[]} Sent, and not in the manifest yet. */
    #sent = [];
    /** Actions run one after another, so that an old one cannot land last. */
    #actions = Promise.resolve();
    #latestLoad = 0;
    #store;
    #changed;

    /**
     * @param {import("../store.js").Store} store
     * @param {() => void} changed
     */
    constructor(store, changed) {
        this.#store = store;
        this.#changed = changed;
        store.on("selection", () => (this.outcome = ""));
        store.on("manifest", () => {
            // One whose rule has been pasted into the config is a preview no more.
            const { manifest } = store;
            this.previews = this.previews.filter((it, i, all) => {
                const hidesAnother = all.slice(0, i).some((older) => older.overlaps(it));
                return hidesAnother || !manifest || !it.isIn(manifest);
            });
        });
    }

    /** All that shows in the place of the manifest's values, oldest first. */
    get drafts() {
        return [...this.previews, ...this.#sent, ...(this.#held ? [this.#held] : [])];
    }

    async load() {
        const turn = ++this.#latestLoad;
        const listing = await getJson(this.#url).catch(() => undefined);
        if (turn === this.#latestLoad) this.listing = listing;
        this.#changed();
    }

    /** @param {Draft | undefined} draft Is shown, and not saved. */
    hold(draft) {
        this.#held = draft;
        this.#changed();
    }

    /** Saves what is held, if it differs from what was there. */
    release() {
        const draft = this.#held;
        this.#held = undefined;
        const { manifest } = this.#store;
        const isPlain = draft && !this.drafts.some((other) => other.overlaps(draft));
        if (draft && !(isPlain && manifest && draft.isIn(manifest))) this.#commit([draft]);
        this.#changed();
    }

    /** For when saving has been turned on. */
    savePreviews() {
        this.#commit(this.previews);
    }

    /** @param {Target} target */
    editsOf(target) {
        const isMeant = (/** @type {Target} */ it) => overlaps(it, target, this.#store.manifest);
        return {
            previews: this.previews.filter((it) => isMeant(it.target)),
            saved: this.listing?.edits.filter(isMeant) ?? [],
        };
    }

    /** @param {Draft[]} previews */
    discard(previews) {
        this.#act("Not taken away", async () => {
            this.#record(this.#preview(this.previews.filter((it) => !previews.includes(it))));
        });
    }

    /** @param {Saved[]} saved */
    remove(saved) {
        const changes = saved.map(({ gone, rule, atlas, frame, animation, key }) =>
            gone ? { rule, [key]: null } : { atlas, frame, animation, [key]: null },
        );
        this.#act("Not taken away", async () => {
            this.#record(await this.#write(changes, "Taken out of"));
        });
    }

    undo() {
        this.#travel(this.undos, this.redos, "undone");
    }

    redo() {
        this.#travel(this.redos, this.undos, "redone");
    }

    get #url() {
        return profileUrl(this.#store.profile, "edits");
    }

    /** @param {Draft[]} drafts */
    #commit(drafts) {
        this.#sent.push(...drafts);
        const forget = () => (this.#sent = this.#sent.filter((it) => !drafts.includes(it)));
        const send = async () => {
            if (!this.listing) await this.load();
            const changes = drafts.flatMap((it) => it.changesIn(this.#store.manifest));
            const answer = await this.#post({ changes, save: this.listing?.edit });
            const others = this.previews.filter((it) => !drafts.some((one) => one.covers(it)));
            if (answer.undo) {
                this.previews = others;
                this.#record(answer.undo);
                this.outcome = "Saved in";
                for (const draft of drafts) draft.isSaved = true;
                this.#untilShown().then(forget, forget).then(this.#changed);
            } else {
                // Of several, each has been previewed and has its rules.
                drafts[0].rules ??= answer.rules;
                this.#record(this.#preview([...others, ...drafts]));
                forget();
            }
        };
        const takeBack = (/** @type {Error} */ error) => {
            forget();
            throw error;
        };
        this.#act(
            "Not saved",
            () => send().catch(takeBack),
            () => this.#commit(drafts),
        );
    }

    /** @type {(from: Step[], to: Step[], done: string) => void} */
    #travel(from, to, done) {
        this.#act(`Not ${done}`, async () => {
            const step = from.pop();
            if (!step) return;
            try {
                if ("previews" in step) to.push(this.#preview(step.previews));
                else to.push(await this.#write(step.changes, `It is ${done} in`));
            } catch (error) {
                // What someone else has changed since can never be undone from here.
                if (Object(error).code !== "edit_conflict") from.push(step);
                throw error;
            }
        });
    }

    /**
     * @param {Draft[]} previews
     * @returns {Step} The way back.
     */
    #preview(previews) {
        const back = { previews: this.previews };
        this.previews = previews;
        return back;
    }

    /** @type {(changes: object[], outcome: string) => Promise<Step>} It gives the way back. */
    async #write(changes, outcome) {
        const { undo } = await this.#post({ changes, save: true });
        if (!undo) throw new Error('saving is off; it needs "edit": true in the config');
        this.outcome = outcome;
        this.#sent = this.#sent.filter((it) => !it.isSaved);
        return undo;
    }

    /** @param {Step} step */
    #record(step) {
        if ("changes" in step && !step.changes.length) return;
        this.undos.push(step);
        this.redos.length = 0;
    }

    /** @type {(body: { changes: object[], save?: boolean }) => Promise<Answer>} */
    async #post({ changes, save = false }) {
        const reply = await (save ? requestWithToken : request)(this.#url, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ changes, save }),
        });
        return JSON.parse(await reply.body.text());
    }

    /** Settles once the page's manifest has all that was saved. */
    async #untilShown() {
        for (;;) {
            const { revision } = await getJson(profileUrl(this.#store.profile, "sync"));
            if (revision === this.#store.manifest?.revision) return;
            await new Promise((resolve) => setTimeout(resolve, CATCH_UP_MS));
        }
    }

    /** @type {(ifFailed: string, action: () => Promise<void>, retry?: () => void) => void} */
    #act(ifFailed, action, retry) {
        this.failure = undefined;
        this.waiting++;
        this.#actions = this.#actions
            .then(() => void (this.outcome = ""))
            .then(action)
            .catch((error) => (this.failure = { message: `${ifFailed}: ${error.message}`, retry }))
            .then(() => {
                this.waiting--;
                this.#changed();
                this.load();
            });
        this.#changed();
    }
}
