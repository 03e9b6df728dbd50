// A nine-slice as a game stretches it, at a size that the user sets.
import { el } from "../dom.js";
import { drawSprite } from "../sprite.js";
import { NO_SLICE } from "./stage.js";

/** @typedef {import("./subject.js").Sprite} Sprite */

const MOST_STRETCH = 6;

/**
 * The four edges along one axis. Borders shrink alike once there is no room for a middle.
 * @type {(length: number, before: number, after: number) => number[]}
 */
function edgesOf(length, before, after) {
    const shrink = Math.min(1, length / (before + after));
    return [0, before * shrink, length - after * shrink, length].map(Math.round);
}

export class Stretch {
    #canvas = el("canvas", { className: "checker", role: "img", ariaLabel: "Stretched preview" });
    #upright = el("canvas");
    #size = el("span", { className: "muted" });
    #sliders;

    /** @param {() => void} changed */
    constructor(changed) {
        const range = { type: "range", min: "0.5", max: `${MOST_STRETCH}`, step: "0.05" };
        this.#sliders = Object.entries({ width: "3", height: "2" }).map(([name, value]) =>
            el("input", { ...range, value, ariaLabel: `Stretched ${name}`, oninput: changed }),
        );
        const [width, height] = this.#sliders;
        const controls = el("div", { className: "panel-row" }, "↔", width, "↕", height, this.#size);
        this.element = el("div", { className: "editor-stretch" }, this.#canvas, controls);
    }

    /** @param {Sprite} sprite */
    draw({ frame, picture }) {
        const [canvas, upright] = [this.#canvas, this.#upright];
        const room = [canvas.clientWidth, canvas.clientHeight].map((it) => it * devicePixelRatio);
        [canvas.width, canvas.height] = room;
        [upright.width, upright.height] = frame.size;
        const wanted = frame.units.map((it, axis) => it * this.#sliders[axis].valueAsNumber);
        this.#size.textContent = wanted.map(Math.round).join("×");
        const [context, source] = [canvas.getContext("2d"), upright.getContext("2d")];
        if (!picture || !context || !source) return;
        drawSprite(source, picture, frame, [0, 0, ...frame.size]);

        const most = 0.94 * Math.min(...room.map((side, axis) => side / wanted[axis]));
        const zoom = most >= 2 ? Math.floor(most) : most;
        const slice = frame.slice ?? NO_SLICE;
        const [columns, rows] = [0, 1].map((axis) => {
            const [before, after, length] = [slice[axis], slice[axis + 2], wanted[axis] * zoom];
            const scale = (zoom * frame.units[axis]) / frame.size[axis];
            const from = edgesOf(frame.size[axis], before, after);
            const to = edgesOf(length, before * scale, after * scale);
            const start = Math.round((room[axis] - length) / 2);
            context.imageSmoothingEnabled = scale < 1;
            return [0, 1, 2]
                .map((i) => [from[i], from[i + 1] - from[i], start + to[i], to[i + 1] - to[i]])
                .filter(([, pixels]) => pixels > 0);
        });
        for (const [u, width, x, drawnWidth] of columns)
            for (const [v, height, y, drawnHeight] of rows)
                context.drawImage(upright, u, v, width, height, x, y, drawnWidth, drawnHeight);
    }
}
