// What differs between two states of a profile, in an artist's words.

/**
 * @typedef {import("./live.js").Manifest} Manifest
 * @typedef {import("./live.js").Atlas} Atlas
 * @typedef {object} Thing A frame, an animation or a loose file.
 * @property {"frame" | "animation" | "file"} kind
 * @property {string} name
 * @property {string} [atlas]
 * @property {string} [look] Equal for equal content, whatever its name. It may not be known yet.
 * @property {Record<string, string | undefined>} [settings]
 * @typedef {Map<string, Thing>} Things By name.
 * @typedef {{ name: string, what: string, thing?: Thing, from?: Thing, detail?: string }} Item
 */

/** @type {(name: string, atlas?: Atlas, looks?: Record<string, string>) => Things} */
export function framesOf(atlasName, atlas, looks) {
    const things = Object.entries(atlas?.frames ?? {}).map(([name, frame]) => {
        const settings = { pivot: frame.pivot?.join(), slice: frame.slice?.join() };
        return [name, { kind: "frame", name, atlas: atlasName, look: looks?.[name], settings }];
    });
    return new Map(/** @type {[string, Thing][]} */ (things));
}

/** @type {(name: string, atlas?: Atlas) => Things} */
export function animationsOf(atlasName, atlas) {
    const things = Object.entries(atlas?.animations ?? {}).map(([name, { frames, durations }]) => {
        const settings = { frames: frames.join("\n"), speed: [...new Set(durations)].join() };
        return [name, { kind: "animation", name, atlas: atlasName, settings }];
    });
    return new Map(/** @type {[string, Thing][]} */ (things));
}

/** @type {(manifest: Manifest) => Things} */
export const filesOf = ({ files }) =>
    new Map(
        Object.entries(files).map(([name, { url }]) => [name, { kind: "file", name, look: url }]),
    );

/**
 * @param {Things} before
 * @param {Things} after
 * @param {Set<string>} [touched] Those that events named, for when a look was not yet known.
 * @returns {Generator<Item>}
 */
export function* compare(before, after, touched) {
    for (const [name, thing] of after) {
        const old = before.get(name);
        const { settings = {} } = thing;
        const reset = Object.keys(settings).filter((key) => settings[key] !== old?.settings?.[key]);
        const isRepainted = old?.look
            ? old.look !== thing.look
            : !reset.length && touched?.has(name);
        if (!old) yield { name, what: "added", thing };
        else if (isRepainted)
            yield { name, what: thing.kind === "frame" ? "repainted" : "changed", thing };
        else if (reset.length) yield { name, what: `${reset.join(" and ")} changed`, thing };
    }
    for (const [name, thing] of before)
        if (!after.has(name)) yield { name, what: "removed", thing };
}

/** @param {string} path */
const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {((thing: Thing) => string | undefined)[]} What marks two as one, the surest first. */
const LIKENESSES = [
    ({ name }) => name,
    ({ look, name }) => look && `${look} ${lastPart(name)}`,
    ({ look }) => look,
];

/**
 * Pairs what was removed with what was added.
 * @param {Item[]} items
 * @returns {Map<Item, Item>} For each that was added, the one that it was.
 */
export function findRenames(items) {
    const pairs = new Map();
    const unpaired = new Set(items.filter(({ what }) => what === "removed"));
    for (const likeness of LIKENESSES) {
        const keyOf = (/** @type {Item} */ { thing }) => {
            const key = thing && likeness(thing);
            return key && `${thing.kind} ${key}`;
        };
        /** @type {Map<string | undefined, Item[]>} */
        const gone = new Map();
        for (const item of [...unpaired].reverse()) {
            const key = keyOf(item);
            if (key && !gone.get(key)?.push(item)) gone.set(key, [item]);
        }
        for (const item of items) {
            const old = item.what === "added" && !pairs.has(item) && gone.get(keyOf(item))?.pop();
            if (!old) continue;
            pairs.set(item, old);
            unpaired.delete(old);
        }
    }
    return pairs;
}

/** @param {Manifest} manifest Gives all that is wrong with each path. */
export function errorsOf({ errors }) {
    /** @type {Map<string, string>} */
    const messages = new Map();
    for (const { path, message } of errors)
        messages.set(path, messages.has(path) ? `${messages.get(path)}; ${message}` : message);
    return messages;
}

/** @param {string} path What a file's name has in common with those of its frames. */
const stemOf = (path) => lastPart(path).split(/[.@#]/)[0];

/**
 * @param {Map<string, string>} before
 * @param {Manifest} manifest
 * @returns {Generator<Item>}
 */
export function* compareErrors(before, manifest) {
    const after = errorsOf(manifest);
    for (const [name, detail] of after)
        if (before.get(name) !== detail) yield { name, what: "broken", detail };
    const cleared = [...before.keys()].filter((name) => !after.has(name));
    if (!cleared.length) return;
    // To delete a broken picture is not to mend it. Rules and configs give no frame or file.
    const tables = [manifest.files, ...Object.values(manifest.atlases).map(({ frames }) => frames)];
    const stems = new Set(tables.flatMap(Object.keys).map(stemOf));
    for (const name of cleared) {
        const isThere = stems.has(stemOf(name)) || /\.(data|json)$/.test(name);
        yield { name, what: isThere ? "mended" : "error gone" };
    }
}
