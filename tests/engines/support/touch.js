// Fingers on the screen, as the browser's own input. Playwright has only a tap, and not in Firefox.
import { internalsOf, isFirefox } from "./launch.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{x: number, y: number}} Point In CSS pixels of the viewport. */

const STEPS = 6;

/** @type {(from: Point, to: Point) => Point[]} */
const pathBetween = (from, to) =>
    Array.from({ length: STEPS + 1 }, (_, step) => ({
        x: Math.round(from.x + ((to.x - from.x) * step) / STEPS),
        y: Math.round(from.y + ((to.y - from.y) * step) / STEPS),
    }));

/** @type {(page: Page, paths: Point[][]) => Promise<void>} */
async function touchChromium(page, paths) {
    const session = await page.context().newCDPSession(page);
    for (const step of paths[0].keys())
        await session.send("Input.dispatchTouchEvent", {
            type: step ? "touchMove" : "touchStart",
            touchPoints: paths.map((points, id) => ({ id, ...points[step] })),
        });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await session.detach();
}

/** @type {(page: Page, paths: Point[][]) => Promise<void>} */
async function touchFirefox(page, paths) {
    const session = internalsOf(page).delegate._session;
    const actions = paths.map(([start, ...rest], finger) => ({
        type: "pointer",
        id: `finger${finger}`,
        parameters: { pointerType: "touch" },
        actions: [
            { type: "pointerMove", ...start },
            { type: "pointerDown", button: 0 },
            ...rest.map((point) => ({ type: "pointerMove", ...point })),
            { type: "pointerUp", button: 0 },
        ],
    }));
    await session.send("input.performActions", { context: session.sessionId, actions });
}

const touch = isFirefox ? touchFirefox : touchChromium;

/** @type {(page: Page, at: Point) => Promise<void>} */
export const tap = (page, at) => touch(page, [pathBetween(at, at).slice(0, 1)]);

/**
 * One stroke is a swipe or a drag, and two are a pinch.
 * @type {(page: Page, ...strokes: [from: Point, to: Point][]) => Promise<void>}
 */
export const swipe = (page, ...strokes) =>
    touch(
        page,
        strokes.map(([from, to]) => pathBetween(from, to)),
    );
