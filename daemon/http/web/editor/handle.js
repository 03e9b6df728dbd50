// A button on the art that is moved by mouse, finger or arrow keys.
import { el } from "../dom.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LONG_STEP = 10;
/** A pointer that has moved less than this has only taken the handle, for the keys. */
const CLICK_SLOP = 2;

/**
 * @typedef {object} Moves
 * @property {() => (travel: number[], isFree: boolean) => void} grab Gives what follows the
 *     pointer, in CSS pixels from where it went down. With Alt held it is free of snapping.
 * @property {(steps: number[]) => void} nudge
 * @property {() => void} release
 * @property {() => void} cancel
 */

/** @type {(className: string, ariaLabel: string, moves: Moves) => HTMLButtonElement} */
export function handle(className, ariaLabel, { grab, nudge, release, cancel }) {
    const title = `${ariaLabel}: drag it, or use the arrow keys`;
    const button = el("button", { className: `handle ${className}`, ariaLabel, title });
    /** @type {{ id: number, from: number[], follow: ReturnType<grab>, isMoving?: true } | undefined} */
    let drag;
    const end = (/** @type {() => void} */ how) => {
        drag = undefined;
        how();
    };

    button.onpointerdown = ({ button: which, pointerId, clientX, clientY }) => {
        if (which || drag) return;
        button.focus({ preventScroll: true });
        button.setPointerCapture(pointerId);
        drag = { id: pointerId, from: [clientX, clientY], follow: grab() };
    };
    button.onpointermove = ({ pointerId, clientX, clientY, altKey }) => {
        if (drag?.id !== pointerId) return;
        const travel = [clientX - drag.from[0], clientY - drag.from[1]];
        if (Math.hypot(...travel) >= CLICK_SLOP) drag.isMoving = true;
        if (drag.isMoving) drag.follow(travel, altKey);
    };
    button.onpointerup = ({ pointerId }) => void (drag?.id === pointerId && end(release));
    button.onpointercancel = ({ pointerId }) => void (drag?.id === pointerId && end(cancel));
    button.onkeydown = (event) => {
        if (event.key === "Escape") end(cancel);
        const arrow = ARROWS[event.key];
        if (!arrow || drag || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        nudge(arrow.map((step) => (event.shiftKey ? step * LONG_STEP : step)));
    };
    // A key that is held down makes one edit.
    button.onkeyup = ({ key }) => void (key in ARROWS && !drag && release());
    button.onblur = () => end(release);
    return button;
}
