// A frame's mesh: where its outline lies on the page, and what it saves.

/** @typedef {import("./live.js").Frame} Frame */

/** @type {(frame: Frame) => number[][]} The three vertex numbers of each. */
function trianglesOf({ mesh }) {
    const numbers = mesh?.triangles ?? [];
    return Array.from({ length: numbers.length / 3 }, (_, i) => numbers.slice(3 * i, 3 * i + 3));
}

/** @type {(frame: Frame, vertex: number) => [number, number]} */
function onPage({ mesh, rect: [left, top, , height], offset, rotated }, vertex) {
    const [x, y] = offset.map((start, axis) => (mesh?.vertices[2 * vertex + axis] ?? 0) - start);
    return rotated ? [left + height - y, top + x] : [left + x, top + y];
}

/**
 * The edges that only one triangle has, in the page's pixels.
 * @param {Frame[]} frames
 */
export function outlinesOf(frames) {
    const path = new Path2D();
    for (const frame of frames) {
        const edges = new Map();
        for (const corners of trianglesOf(frame)) {
            for (const [i, from] of corners.entries()) {
                const edge = [from, corners[(i + 1) % 3]].sort();
                const key = edge.join();
                if (!edges.delete(key)) edges.set(key, edge);
            }
        }
        for (const [from, to] of edges.values()) {
            path.moveTo(...onPage(frame, from));
            path.lineTo(...onPage(frame, to));
        }
    }
    return path;
}

/** @param {Frame} frame */
export function describeMesh(frame) {
    if (!frame.mesh) return undefined;
    let area = 0;
    for (const triangle of trianglesOf(frame)) {
        const [[ax, ay], [bx, by], [cx, cy]] = triangle.map((vertex) => onPage(frame, vertex));
        area += Math.abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2;
    }
    const saved = Math.round(100 * (1 - area / (frame.rect[2] * frame.rect[3] || 1)));
    return `${frame.mesh.vertices.length / 2} vertices, ${saved}% less area than its quad`;
}
