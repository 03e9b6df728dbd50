// Which frame of the selection is on show. An animation plays when it is picked; a frame is still.

/** @typedef {import("./live.js").Animation} Sequence */

export class Player {
    atlas = "";
    /** @type {string | undefined} The selected one, or one that has the selected frame. */
    animation;
    /** @type {string[]} The frame at each step. */
    names = [];
    step = 0;
    isPlaying = false;
    /** When the step on show began. */
    #began = 0;
    #timer = 0;
    #store;
    #draw;

    /**
     * @param {import("./store.js").Store} store
     * @param {{ update: () => void, draw: () => void }} callbacks For other frames, and another step.
     */
    constructor(store, { update, draw }) {
        this.#store = store;
        this.#draw = draw;
        store.on("manifest", () => {
            this.#find();
            update();
        });
        store.on("selection", () => {
            const isCalm = matchMedia("(prefers-reduced-motion)").matches;
            this.isPlaying = Boolean(store.selection?.animation) && !isCalm;
            if (store.selection?.animation) this.step = 0;
            this.#began = performance.now();
            this.#find();
            update();
        });
    }

    /** @returns {string | undefined} */
    get frame() {
        return this.names[this.step];
    }

    /** @returns {Sequence | undefined} */
    get sequence() {
        return this.#store.manifest?.atlases[this.atlas]?.animations[this.animation ?? ""];
    }

    /** @param {boolean} isPlaying */
    play(isPlaying) {
        this.isPlaying = isPlaying;
        this.#began = performance.now();
        this.#find();
        this.#draw();
    }

    /** @param {number} step Is held still. It wraps round. */
    seek(step) {
        this.step = (step + this.names.length) % this.names.length;
        if (!this.#store.selection?.frame) this.play(false);
        else this.#store.select({ atlas: this.atlas, frame: this.frame }, "step");
    }

    /** Catches up with the clock, and asks for a draw at the next step. Call it only while seen. */
    advance(durations = this.sequence?.durations ?? []) {
        clearTimeout(this.#timer);
        const length = durations.reduce((sum, duration) => sum + duration, 0);
        if (!this.isPlaying || !length) return;
        const now = performance.now();
        let spent = (now - this.#began) % length;
        while (spent >= durations[this.step]) {
            spent -= durations[this.step];
            this.step = (this.step + 1) % durations.length;
        }
        this.#began = now - spent;
        this.#timer = window.setTimeout(this.#draw, Math.ceil(durations[this.step] - spent));
    }

    #find() {
        const { atlas = "", frame, animation } = this.#store.selection ?? {};
        const animations = this.#store.manifest?.atlases[atlas]?.animations ?? {};
        // Animations may share frames, and stepping through one must not stray into another.
        const candidates = [this.animation ?? "", ...Object.keys(animations)];
        this.atlas = atlas;
        this.animation =
            animation ?? candidates.find((name) => animations[name]?.frames.includes(frame ?? ""));
        this.names = this.sequence?.frames ?? (frame ? [frame] : []);
        if (frame && !this.isPlaying && this.frame !== frame) this.step = this.names.indexOf(frame);
        if (!this.frame) this.step = 0;
    }
}
