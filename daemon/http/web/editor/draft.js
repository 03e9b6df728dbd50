// A value that the user has set and the manifest does not have, and frames as they are with it.

/**
 * @typedef {import("../live.js").Frame} Frame
 * @typedef {import("../live.js").Manifest} Manifest
 * @typedef {"pivot" | "slice" | "fps"} Key
 * @typedef {{ atlas: string, frame?: string, animation?: string, key: Key }} Target
 */

/** @type {(durations: number[]) => number} The mean, if they are uneven. */
export const fpsOf = (durations) =>
    (1000 * durations.length) / durations.reduce((sum, duration) => sum + duration, 0);

/**
 * The frames that get a value, or for a speed the animation.
 * @type {(target: Target, manifest: Manifest | undefined) => string[]}
 */
function namesOf({ atlas, frame, animation = "", key }, manifest) {
    if (key === "fps") return [animation];
    return frame ? [frame] : (manifest?.atlases[atlas]?.animations[animation]?.frames ?? []);
}

/** @type {(a: Target, b: Target, manifest: Manifest | undefined) => boolean} */
export function overlaps(a, b, manifest) {
    if (a.atlas !== b.atlas || a.key !== b.key) return false;
    const names = namesOf(b, manifest);
    return namesOf(a, manifest).some((name) => names.includes(name));
}

export class Draft {
    /** @type {string[] | undefined} The same as rules for the config, from the daemon. */
    rules;
    isSaved = false;

    /**
     * @param {Target} target
     * @param {number[]} value A pivot, frames a second, or borders in art units: so for any profile.
     * @param {Manifest | undefined} manifest
     */
    constructor(target, value, manifest) {
        this.target = target;
        this.value = value;
        this.names = new Set(namesOf(target, manifest));
    }

    /** @type {(atlas: string, key: Key, name: string) => boolean} */
    isFor(atlas, key, name) {
        return this.target.atlas === atlas && this.target.key === key && this.names.has(name);
    }

    /** @param {Draft} other */
    overlaps({ target: { atlas, key }, names }) {
        return [...names].some((name) => this.isFor(atlas, key, name));
    }

    /** @param {Draft} other */
    covers({ target: { atlas, key }, names }) {
        return [...names].every((name) => this.isFor(atlas, key, name));
    }

    /** @param {Frame} frame Its pivot or slice, as a manifest would have it. */
    valueFor({ size, units }) {
        if (this.target.key !== "slice") return this.value;
        return this.value.map((side, i) => Math.round((side * size[i % 2]) / units[i % 2]));
    }

    /** @param {Manifest} manifest Whether it already says the same. */
    isIn(manifest) {
        const { key } = this.target;
        const atlas = manifest.atlases[this.target.atlas];
        const isNear = (/** @type {number} */ a, b = NaN) => Math.abs(a - b) < 1e-4;
        return [...this.names].every((name) => {
            if (key === "fps")
                return isNear(this.value[0], fpsOf(atlas?.animations[name]?.durations ?? []));
            const frame = atlas?.frames[name];
            return frame && this.valueFor(frame).every((n, i) => isNear(n, frame[key]?.[i]));
        });
    }

    /** @param {Manifest | undefined} manifest That of the profile that they are sent to. */
    changesIn(manifest) {
        const { key, ...subject } = this.target;
        if (key === "fps") return [{ ...subject, fps: this.value[0] }];
        const frame = manifest?.atlases[subject.atlas]?.frames[[...this.names][0]];
        if (!frame) throw new Error("the frame is not in this profile");
        return [{ ...subject, [key]: this.valueFor(frame) }];
    }
}

/** @type {(drafts: Draft[], atlas: string, name: string, frame: Frame) => Frame} */
export const withDrafts = (drafts, atlas, name, frame) =>
    drafts
        .filter((it) => it.isFor(atlas, "pivot", name) || it.isFor(atlas, "slice", name))
        .reduce((before, it) => ({ ...before, [it.target.key]: it.valueFor(frame) }), frame);

/** @type {(drafts: Draft[], atlas: string, name: string, durations: number[]) => number[]} */
export function durationsWith(drafts, atlas, name, durations) {
    const draft = drafts.filter((it) => it.isFor(atlas, "fps", name)).pop();
    const factor = draft ? fpsOf(durations) / draft.value[0] : 1;
    return durations.map((duration) => duration * factor);
}
