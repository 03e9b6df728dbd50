// What the viewer draws over a page. Rectangles are in pixels of the view.

const ACCENT = "#4f7cff";
/** A selection that is smaller than this gets a ring and lines that lead to it. */
const SMALL = 20;

/**
 * A line round the outside of a rectangle.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} rect
 * @param {string} strokeStyle
 * @param {number} lineWidth
 */
export function mark(context, rect, strokeStyle, lineWidth, fillStyle = "transparent") {
    const [x, y, width, height] = rect;
    Object.assign(context, { strokeStyle, lineWidth, fillStyle }).fillRect(x, y, width, height);
    const half = lineWidth / 2;
    context.strokeRect(x - half, y - half, width + lineWidth, height + lineWidth);
}

/** @type {(context: CanvasRenderingContext2D, rect: number[], isTinted: boolean) => void} */
export const markHovered = (context, rect, isTinted) =>
    mark(context, rect, ACCENT, 1, isTinted ? `${ACCENT}22` : undefined);

/**
 * In two colours, so that it shows on any art.
 * @type {(context: CanvasRenderingContext2D, rects: number[][]) => void}
 */
export function markSelected(context, rects) {
    for (const rect of rects) mark(context, rect, "#ffffff", 3);
    for (const rect of rects) mark(context, rect, ACCENT, 2);
    if (!rects.length || Math.max(rects[0][2], rects[0][3]) >= SMALL) return;

    const [x, y] = [0, 1].map((axis) => Math.round(rects[0][axis] + rects[0][axis + 2] / 2));
    const sight = new Path2D();
    sight.arc(x, y, SMALL, 0, 2 * Math.PI);
    for (let turn = 0; turn < 4; turn++) {
        const [dx, dy] = [Math.cos((turn * Math.PI) / 2), Math.sin((turn * Math.PI) / 2)];
        sight.moveTo(x + dx * SMALL, y + dy * SMALL);
        sight.lineTo(x + dx * 3 * SMALL, y + dy * 3 * SMALL);
    }
    Object.assign(context, { strokeStyle: "#ffffff", lineWidth: 4 }).stroke(sight);
    Object.assign(context, { strokeStyle: ACCENT, lineWidth: 2 }).stroke(sight);
}
