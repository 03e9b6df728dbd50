// Moves a camera by mouse, wheel, touch and arrow keys.
import { find } from "./dom.js";

const KEY_STEP = 60;
/** A pointer that has moved less than this has clicked. */
const CLICK_SLOP = 5;
/** A wheel's notch is at least this far. A touchpad sends less at a time. */
const NOTCH = 50;

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {HTMLElement} element
 * @param {import("./camera.js").Camera} camera
 * @param {(event: MouseEvent) => void} clicked
 */
export function steer(element, camera, clicked) {
    /** @type {Map<number, number[]>} Where each is in the window, which does not scroll. */
    const pointers = new Map();
    let travel = 0;

    /** @param {PointerEvent} event */
    function drag({ pointerId, pointerType, clientX, clientY }) {
        const [from, to] = [pointers.get(pointerId), [clientX, clientY]];
        if (!from) return;
        pointers.set(pointerId, to);
        travel += distance(from, to);
        const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
        const isSwipe = pointerType === "touch" && !other;
        // With all of the page in view there is nothing to pan to, and the browser scrolls.
        if (travel < CLICK_SLOP || (isSwipe && camera.isFitted)) return;
        const [, spare] = camera.pan(to.map((at, axis) => (at - from[axis]) / pointers.size));
        if (isSwipe) find("main").scrollBy(0, -spare);
        if (!other) return;
        const { left, top } = element.getBoundingClientRect();
        const between = [left, top].map((edge, axis) => (to[axis] + other[axis]) / 2 - edge);
        camera.zoomBy((distance(to, other) || 1) / (distance(from, other) || 1), between);
    }

    /** @param {WheelEvent} event */
    function turn(event) {
        event.preventDefault();
        const { deltaMode, deltaY, ctrlKey, offsetX, offsetY } = event;
        if (!deltaY) return;
        const isNotch = deltaMode || Math.abs(deltaY) >= NOTCH;
        // A pinch on a touchpad comes as small steps with Ctrl.
        const factor = isNotch
            ? camera.nextLevel(-deltaY) / camera.level
            : 2 ** (-deltaY * (ctrlKey ? 0.015 : 0.003));
        camera.zoomBy(factor, [offsetX, offsetY]);
    }

    element.onpointerdown = (event) => {
        if (event.button) return;
        if (!pointers.size) travel = 0;
        pointers.set(event.pointerId, [event.clientX, event.clientY]);
        element.setPointerCapture(event.pointerId);
    };
    element.addEventListener("pointermove", drag);
    element.onpointerup = element.onpointercancel = (event) => pointers.delete(event.pointerId);
    element.onclick = (event) => travel < CLICK_SLOP && clicked(event);
    element.addEventListener("wheel", turn, { passive: false });
    element.onkeydown = (event) => {
        if (!(event.key in ARROWS) || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        camera.pan(ARROWS[event.key].map((sign) => sign * KEY_STEP));
    };
}
