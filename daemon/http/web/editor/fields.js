// The editor's numbers, which can be typed, and the buttons that take an edit away.
import { el } from "../dom.js";
import { fpsOf } from "./draft.js";
import { USUAL, mostFor, rounded } from "./snap.js";
import { NO_SLICE, SIDES } from "./stage.js";

/**
 * @typedef {import("./subject.js").Subject} Subject
 * @typedef {import("../live.js").Frame} Frame
 * @typedef {{ element: HTMLElement, show: (frame: Frame) => void }} Part
 */

const POINTS = [
    ["Top left", "Top", "Top right"],
    ["Left", "Centre", "Right"],
    ["Bottom left", "Bottom", "Bottom right"],
].flat();

/** @type {(list: number[], index: number, value: number) => number[]} */
const replaced = (list, index, value) => list.map((old, i) => (i === index ? value : old));

/**
 * @param {Subject} subject
 * @param {{ label: string, name: string, limits?: Partial<HTMLInputElement>,
 *     read: (frame: Frame) => number, most?: (frame: Frame) => number,
 *     write: (value: number, frame: Frame) => void }} field
 * @returns {Part}
 */
function number(subject, { label, name, limits, read, most, write }) {
    const input = el("input", { type: "number", step: "any", required: true, ...limits });
    input.ariaLabel = name;
    input.oninput = () => (input.dataset.typing = "");
    input.onchange = () => {
        const frame = subject.sprite?.frame;
        if (!frame || !input.reportValidity()) return;
        delete input.dataset.typing;
        write(input.valueAsNumber, frame);
    };
    input.onblur = () => {
        delete input.dataset.typing;
        subject.changed();
    };
    const show = (/** @type {Frame} */ frame) => {
        if (most) input.max = String(most(frame));
        const value = String(Number(read(frame).toFixed(3)));
        if (!("typing" in input.dataset) && input.value !== value) input.value = value;
    };
    return { element: el("label", {}, label, input), show };
}

/** @type {(subject: Subject, key: import("./draft.js").Key, noun: string) => Part} */
function reset(subject, key, noun) {
    const { edits } = subject;
    const title = `Take the edit away, and go back to the ${noun} that the art or the rules give`;
    const element = el("button", { ariaLabel: `Reset ${noun}`, title }, "Reset");
    element.onclick = () => {
        const { previews, saved } = edits.editsOf(subject.targetOf(key));
        if (previews.length) edits.discard(previews);
        else edits.remove(saved);
    };
    const show = () => {
        const { previews, saved } = edits.editsOf(subject.targetOf(key));
        element.disabled = !previews.length && !(saved.length && edits.listing?.edit);
    };
    return { element, show };
}

/** @type {(text: (frame: Frame) => string) => Part} */
function note(text) {
    const element = el("span", { className: "muted" });
    return { element, show: (frame) => void (element.textContent = text(frame)) };
}

/** @type {(subject: Subject) => Part} */
function usualPoints(subject) {
    const pivots = USUAL.flatMap((y) => USUAL.map((x) => [x, y]));
    const element = el(
        "select",
        { ariaLabel: "Usual points" },
        ...POINTS.map((name) => el("option", {}, name)),
        el("option", { disabled: true }, "Custom"),
        el("option", { disabled: true }, "Not set"),
    );
    element.onchange = () => subject.set("pivot", pivots[element.selectedIndex]);
    const show = (/** @type {Frame} */ { pivot }) => {
        const index = pivots.findIndex((it) => it.join() === pivot?.join());
        const value = POINTS[index] ?? (pivot ? "Custom" : "Not set");
        if (element.value !== value) element.value = value;
    };
    return { element, show };
}

/** @type {(parts: Part[]) => Part} */
const row = (parts) => ({
    element: el("div", { className: "toolbar" }, ...parts.map(({ element }) => element)),
    show: (frame) => parts.forEach(({ show }) => show(frame)),
});

/** @type {(subject: Subject) => Part} */
export function pivotFields(subject) {
    /** @type {(name: string, axis: number, inPixels: boolean) => Part} */
    const field = (name, axis, inPixels) => {
        const whole = (/** @type {Frame} */ frame) => (inPixels ? frame.units[axis] : 1);
        return number(subject, {
            label: inPixels ? `${name} px` : name,
            name: `Pivot ${name}${inPixels ? " in pixels" : ""}`,
            read: (frame) => (frame.pivot?.[axis] ?? 0) * whole(frame),
            write: (value, frame) => {
                const share = rounded(value / whole(frame));
                subject.set("pivot", replaced(frame.pivot ?? [0, 0], axis, share));
            },
        });
    };
    const fields = [false, true].flatMap((inPixels) =>
        ["X", "Y"].map((name, axis) => field(name, axis, inPixels)),
    );
    return row([usualPoints(subject), ...fields, reset(subject, "pivot", "pivot")]);
}

/** @type {(subject: Subject) => Part} */
export function sliceFields(subject) {
    const fields = SIDES.map((label, side) =>
        number(subject, {
            label,
            name: `${label} in pixels`,
            limits: { min: "0", step: "1" },
            read: ({ slice = NO_SLICE }) => slice[side],
            most: ({ slice = NO_SLICE }) => mostFor(subject.targets, slice, side),
            write: (value, { slice = NO_SLICE }) => subject.set("slice", replaced(slice, side, value)),
        }),
    );
    const scale = note(({ size, units }) =>
        size.join() === units.join() ? "" : `In this profile's pixels, of ${size.join("×")}`,
    );
    return row([...fields, reset(subject, "slice", "nine-slice"), scale]);
}

/** @type {(subject: Subject) => Part} */
export function speedFields(subject) {
    const field = number(subject, {
        label: "fps",
        name: "Frames a second",
        limits: { min: "0.01", max: "1000" },
        read: () => Number(fpsOf(subject.durations).toFixed(2)),
        write: (value) => subject.set("fps", [value]),
    });
    return row([field, reset(subject, "fps", "speed")]);
}
