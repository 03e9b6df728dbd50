// What is known of the selection: its sizes, its source, and why it came out as it did.
import { counted, el, fill } from "./dom.js";
import { isDeleted } from "./fate.js";
import { profileUrl } from "./live.js";
import { describeMesh } from "./mesh.js";
import { errorsAbout } from "./problems.js";
import { getJson } from "./requests.js";

/**
 * @typedef {object} Explanation
 * @property {{ root: string, path: string, variant: string, kind: string }} source
 * @property {{ root: string, variant: string, path?: string, result: string }[]} tried
 * @property {{ path: string, line: number, text: string }[]} rules
 * @property {string[]} used_by
 * @property {number[]} [resized_by]
 * @property {{ reason: string, at: number }} [rebuilt]
 * @property {string} [left_out]
 * @property {string} [error]
 */

/** @type {(numbers: number[] | undefined, between?: string) => string | undefined} */
const joined = (numbers, between = ", ") => numbers?.map((n) => Number(n.toFixed(3))).join(between);

/** @param {Record<string, string | undefined>} table */
function facts(table) {
    const known = Object.entries(table).filter(([, value]) => value);
    return el(
        "dl",
        {},
        ...known.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
    );
}

/** @param {import("./live.js").Frame} frame */
function frameFacts(frame) {
    const { page, rect, size, units, offset, rotated, pivot, slice, boxes, draw, filter } = frame;
    return facts({
        Size: `${joined(size, "×")} px`,
        "Art units": joined(units, "×"),
        Trimmed: `${joined(rect.slice(2), "×")} from ${joined(offset)}`,
        Place: `page ${page + 1} at ${joined(rect.slice(0, 2))}${rotated ? ", turned" : ""}`,
        Mesh: describeMesh(frame),
        Pivot: joined(pivot),
        "Nine-slice": joined(slice),
        Boxes: boxes?.map((box) => `${box.name}: ${joined(box.rect)}`).join("; "),
        "Drawn at": joined(draw, " × "),
        Filter: filter,
    });
}

/** @param {Explanation} explanation */
export function explained({ source, tried, rules, used_by, resized_by, rebuilt, left_out, error }) {
    const time = rebuilt && new Date(rebuilt.at / 1000).toLocaleTimeString();
    return [
        el("h3", {}, "Source"),
        facts({
            File: source.path,
            Root: tried.some(({ root }) => root !== source.root) ? source.root : undefined,
            Variant: source.variant,
            "Resized by": resized_by?.some((n) => n !== 1) ? joined(resized_by, " × ") : undefined,
            Rebuilt: rebuilt && `${time}: ${rebuilt.reason}`,
            "Used by": used_by.join(", "),
            "Left out": left_out,
            Error: error,
        }),
        el("h3", {}, "Rules"),
        ...rules.map(({ path, line, text }) =>
            el(
                "p",
                {},
                el("span", { className: "muted" }, line ? `${path}:${line}` : path),
                el("br"),
                el("code", {}, text),
            ),
        ),
        !rules.length && el("p", { className: "muted" }, "None applies."),
        el("h3", {}, "Looked for"),
        el(
            "dl",
            {},
            ...tried.flatMap(({ root, variant, path, result }) => [
                el("dt", {}, result),
                el("dd", { title: root }, path ?? variant),
            ]),
        ),
    ];
}

/** @param {import("./store.js").Store} store */
const absenceOf = (store) => {
    if (!store.manifest) return "It is not built yet.";
    return isDeleted(store) ? "It has been deleted." : "It is not in this profile now.";
};

/**
 * @param {HTMLElement} element
 * @param {import("./store.js").Store} store
 */
export function mount(element, store) {
    const [errors, summary, reasons] = [el("div"), el("div"), el("div")];
    fill(element, errors, summary, reasons);
    let latest = 0;

    const show = async () => {
        const turn = ++latest;
        const {
            atlas: atlasName = "",
            frame: frameName = "",
            animation: clip = "",
        } = store.selection ?? {};
        const atlas = store.atlases[atlasName];
        const [frame, animation] = [atlas?.frames[frameName], atlas?.animations[clip]];
        const title = el("h2", {}, frameName || clip || atlasName);
        if (frame) fill(summary, title, frameFacts(frame));
        else if (animation) {
            const length = animation.durations.reduce((sum, ms) => sum + ms, 0);
            fill(
                summary,
                title,
                facts({ Frames: `${animation.frames.length}`, Length: `${Math.round(length)} ms` }),
            );
        } else if (atlas?.pages.length && !frameName && !clip) {
            const counts = [
                counted(Object.keys(atlas.frames).length, "frame"),
                counted(atlas.pages.length, "page"),
            ];
            fill(
                summary,
                title,
                el("p", {}, counts.join(" on ")),
                el("p", { className: "muted" }, "Choose a frame to see where it came from."),
            );
        } else {
            const text = atlasName ? absenceOf(store) : "Nothing is selected.";
            fill(summary, title, el("p", { className: "muted" }, text));
        }
        if (!frameName || !store.manifest || isDeleted(store)) {
            fill(errors, ...errorsAbout(store, animation?.frames ?? []));
            return fill(reasons);
        }

        const url = profileUrl(store.profile, `explain/${encodeURIComponent(frameName)}`);
        /** @type {Explanation | Error} */
        const answer = await getJson(url).catch((error) => error);
        if (turn !== latest) return;
        const isKnown = !(answer instanceof Error);
        fill(errors, ...errorsAbout(store, [isKnown ? answer.source.path : frameName]));
        if (isKnown) fill(reasons, ...explained(answer));
        else fill(reasons, frame && el("p", { className: "muted" }, answer.message));
    };
    store.on("selection", () => {
        // The last selection's source must not stand under this one's name while it loads.
        fill(errors);
        fill(reasons);
        show();
    });
    store.on("manifest", show);
}
