// What the dashboard knows, and who is told when it changes.
import { link } from "./link.js";
import { LiveManifest } from "./live.js";
import { getJson } from "./requests.js";

/**
 * @typedef {import("./live.js").Manifest} Manifest
 * @typedef {import("./live.js").Change} Change
 * @typedef {import("./live.js").Problem} Problem
 * @typedef {{ atlas: string, frame?: string, animation?: string, page?: number }} Selection
 * @typedef {{ profile: string, view: string, selection?: Selection,
 *     details: Record<string, string> }} Place All that the address holds.
 * @typedef {"visit" | "step" | "amend"} Move Back undoes a visit, and a run of steps as one. To
 *     amend adds nothing to the history.
 * @typedef {{ state: string, roots: string[], profiles: { name: string, revision: string }[],
 *     clients: any[], errors: Problem[], warnings: Problem[], skipped_count: number,
 *     skipped_digest: string, config_digest: string,
 *     summary: string[], needs_token: boolean, urls: string[] }} Status
 */
/**
 * @typedef {object} Topics What a listener is given.
 * @property {undefined} profile Another was chosen. Its manifest follows.
 * @property {undefined} profiles The list of them differs.
 * @property {Change | undefined} manifest With the event that changed it, unless it is all new
 *     or only a draft has come.
 * @property {import("./journal.js").Entry} entry What has changed, a moment after the manifest.
 * @property {undefined} selection
 * @property {undefined} view
 * @property {undefined} details They were read from an address, after its view and selection.
 * @property {Move} move The address is out of date.
 * @property {undefined} status Each second, and after each change.
 */

const POLL_MS = 1000;
const POLL_PATIENCE_MS = 4000;
/** A browser opens six connections to a host. Profiles past these follow the status instead. */
const MAX_STREAMS = 3;

export class Store {
    profile = "";
    /** @type {import("./live.js").Profile[]} The config's. */
    profiles = [];
    /** @type {Record<"textures" | "small_containers" | "formats", string[]>} What it can make. */
    choices = { textures: [], small_containers: [], formats: [] };
    /** @type {Manifest | undefined} The current profile's. Events change it in place. */
    manifest;
    /** @type {Manifest["atlases"] | undefined} Until then. Those still to come have no pages. */
    draft;
    /** @type {Selection | undefined} */
    selection;
    /** The id of the part of the page that shows. */
    view = "art";
    /** @type {Place["details"]} What panels keep in the address, such as a search. */
    details = {};
    /** @type {Status | undefined} Absent while the daemon does not answer. */
    status;
    /** @type {Map<string, LiveManifest>} */
    #followed = new Map();
    #topics = new EventTarget();
    #unfollow = () => {};
    #isPolling = false;
    #tab = String(Math.random());

    /** Why the current profile cannot be shown, if it cannot. */
    get failure() {
        return this.#followed.get(this.profile)?.failure ?? "";
    }

    /** @returns {Manifest["atlases"]} */
    get atlases() {
        return this.manifest?.atlases ?? this.draft ?? Object.create(null);
    }

    /** @param {Manifest["atlases"]} draft */
    showDraft(draft) {
        this.draft = draft;
        this.#tell("manifest");
    }

    start() {
        const refresh = () => {
            link.check();
            this.#poll();
        };
        const wake = () => {
            if (!document.hidden) localStorage.setItem("front", this.#tab);
            refresh();
        };
        link.addEventListener("change", () => {
            this.status = undefined;
            this.#tell("status");
        });
        wake();
        addEventListener("focus", wake);
        addEventListener("storage", () => this.#tend());
        setInterval(() => document.hidden || refresh(), POLL_MS);
        document.addEventListener("visibilitychange", wake);
    }

    /**
     * @template {keyof Topics} Topic
     * @param {Topic} topic
     * @param {(detail: Topics[Topic]) => void} listener
     */
    on(topic, listener) {
        this.#topics.addEventListener(topic, (event) =>
            listener(/** @type {CustomEvent} */ (event).detail ?? undefined),
        );
    }

    /** @param {Place} place With no profile, the config's first. */
    goTo({ profile, view, selection, details }) {
        const wanted = profile || this.profiles[0]?.name;
        if (wanted && wanted !== this.profile) this.setProfile(wanted, "amend");
        this.setView(view, "amend");
        this.select(selection, "amend");
        this.details = details;
        this.#tell("details");
    }

    /**
     * @param {Selection | undefined} selection
     * @param {Move} move
     */
    select(selection, move = "visit") {
        this.selection = selection;
        this.#tell("move", move);
        this.#tell("selection");
    }

    /** @param {Selection} selection Is selected, and shown whichever view was open. */
    show(selection) {
        this.setView("art");
        this.select(selection);
    }

    /**
     * @param {string} view
     * @param {Move} move
     */
    setView(view, move = "visit") {
        this.view = view;
        this.#tell("move", move);
        this.#tell("view");
    }

    /** @type {(key: string, value: string) => void} */
    setDetail(key, value) {
        this.details[key] = value;
        this.#tell("move", "amend");
    }

    /**
     * @param {string} profile
     * @param {Move} move
     */
    setProfile(profile, move = "visit") {
        this.#unfollow();
        this.profile = profile;
        this.manifest = this.draft = undefined;
        this.#tell("move", move);
        this.#tell("profile");
        this.#unfollow = this.follow(profile, (manifest, change) => {
            this.manifest = manifest;
            this.draft = undefined;
            this.#tell("manifest", change);
            if (change) this.#poll();
        });
    }

    /**
     * Calls the listener with any profile's manifest: once it is there, and whenever it changes.
     * @param {string} profile
     * @param {(manifest: Manifest, change?: Change) => void} listener
     * @returns {() => void} Stops it.
     */
    follow(profile, listener) {
        const live = this.#followed.get(profile) ?? new LiveManifest(profile);
        this.#followed.set(profile, live);
        live.listeners.add(listener);
        queueMicrotask(() => {
            if (live.manifest && live.listeners.has(listener)) listener(live.manifest);
            this.#tend();
        });
        return () => void live.listeners.delete(listener);
    }

    /** @param {Topics["entry"]} entry */
    announce(entry) {
        this.#tell("entry", entry);
    }

    /** @type {(topic: keyof Topics, detail?: Topics[keyof Topics]) => void} */
    #tell(topic, detail) {
        this.#topics.dispatchEvent(new CustomEvent(topic, { detail }));
    }

    #tend() {
        // Tabs share the connections. The last one used keeps listening behind the artist's editor.
        const isFront = localStorage.getItem("front") === this.#tab;
        let spare = isFront && !document.hidden ? MAX_STREAMS - 1 : 0;
        for (const [name, live] of this.#followed) {
            if (!live.listeners.size) {
                live.close();
                this.#followed.delete(name);
                continue;
            }
            const known = this.status?.profiles.find((p) => p.name === live.manifest?.profile.name);
            const mayStream = name === this.profile ? isFront || !document.hidden : spare-- > 0;
            live.tend(mayStream, known?.revision);
        }
    }

    async #poll() {
        if (this.#isPolling) return;
        this.#isPolling = true;
        const [status, listed] = await Promise.all(
            ["/v1/status?skipped=no", "/v1/profiles"].map((url) => getJson(url, { patienceMs: POLL_PATIENCE_MS })),
        ).catch(() => []);
        this.#isPolling = false;
        this.status = status;
        this.choices = listed?.choices ?? this.choices;
        if (listed && JSON.stringify(listed.profiles) !== JSON.stringify(this.profiles)) {
            this.profiles = listed.profiles;
            if (!this.profile) this.setProfile(this.profiles[0].name, "amend");
            this.#tell("profiles");
        }
        if (status) this.#tend();
        this.#tell("status");
    }
}
