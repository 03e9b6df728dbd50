// The frame at large, with its neighbours showing through, and the handles on it.
import { Camera } from "../camera.js";
import { el } from "../dom.js";
import { steer } from "../gestures.js";
import { boxAround, drawSprite, pivotOf, placed, wholeBox } from "../sprite.js";
import { handle } from "./handle.js";
import { USUAL, mostFor, rounded, snapPivot, stepPivot } from "./snap.js";

/** @typedef {import("./subject.js").Subject} Subject */
/** @typedef {import("./subject.js").Sprite} Sprite */

export const SIDES = ["Left", "Top", "Right", "Bottom"];
export const NO_SLICE = [0, 0, 0, 0];
const ONION_ALPHA = 0.3;
/** Room round the frames, as a share of the longer side, so that a handle can be held at an edge. */
const MARGIN = 0.08;

export class Stage {
    #canvas = el("canvas", {
        tabIndex: 0,
        ariaLabel: "The frame. Arrows pan.",
    });
    #outline = el("div", { className: "outline" });
    #pivot;
    #borders;
    #subject;
    /** Where the pivot is, in art units of what the camera looks at. */
    #origin = [0, 0];
    #room = [1, 1];
    /** What the room was made for. */
    #madeFor = "";
    /** @type {Sprite | undefined} */
    #drawn;
    #isDragging = false;

    /** @param {Subject} subject */
    constructor(subject) {
        this.#subject = subject;
        this.camera = new Camera(this.#canvas, subject.changed);
        this.camera.maxFittedLevel = Infinity;
        steer(this.#canvas, this.camera, () => {});
        this.#pivot = this.#handle("pivot", "Pivot", {
            grab: ({ frame }) => {
                const from = pivotOf(frame);
                return (travel, isFree) => {
                    const { zoom } = this.camera;
                    const shares = frame.units.map((side, axis) => {
                        const at = from[axis] + travel[axis] / zoom;
                        return isFree ? rounded(at / side) : snapPivot(at, side, zoom);
                    });
                    subject.hold("pivot", shares);
                };
            },
            nudge: ({ frame }, steps) => {
                const shares = (frame.pivot ?? [0, 0]).map((share, axis) =>
                    stepPivot(share, frame.units[axis], steps[axis]),
                );
                subject.hold("pivot", shares);
            },
        });
        this.#borders = SIDES.map((name, side) => this.#border(name, side));
        const points = USUAL.flatMap(() => USUAL.map(() => el("i")));
        this.#outline.append(...points, ...this.#borders);
        const parts = [this.#canvas, this.#outline, this.#pivot];
        this.element = el("div", { className: "editor-stage checker" }, ...parts);
    }

    /** Brings every frame and the pivot into view. */
    fit() {
        const boxes = this.#subject.sprites.map(({ frame }) => wholeBox(frame));
        const [x, y, ...size] = boxAround([[0, 0, 0, 0], ...boxes]);
        const margin = Math.ceil(MARGIN * Math.max(1, ...size));
        this.#origin = [margin - x, margin - y];
        this.#room = size.map((side) => side + 2 * margin);
        this.#drawn = undefined;
        this.camera.setPageSize(this.#room);
        this.camera.fit();
    }

    /** @param {Sprite} sprite */
    draw(sprite) {
        this.#keepStill(sprite);
        const { tool, hasOnionSkin, player } = this.#subject;
        const canvas = this.#canvas;
        canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
        const context = canvas.getContext("2d");
        if (!context) return;

        const origin = this.camera.toScreen([...this.#origin, 0, 0]).slice(0, 2);
        const paint = (/** @type {Sprite | undefined} */ it) => {
            if (!it?.picture) return;
            const box = placed(it.frame, origin, this.camera.zoom);
            drawSprite(context, it.picture, it.frame, box.map((n) => n * devicePixelRatio));
        };
        if (hasOnionSkin && tool === "pivot" && !player.isPlaying) {
            context.globalAlpha = ONION_ALPHA;
            for (const step of [player.step - 1, player.step + 1]) {
                const other = this.#subject.spriteAt(step);
                if (other?.name !== sprite.name) paint(other);
            }
            context.globalAlpha = 1;
        }
        paint(sprite);
        this.#placeHandles(sprite, origin);
    }

    /**
     * From one frame to the next the pivot stays where it is, as in a game. When a frame's pivot is
     * moved, the frame stays.
     * @param {Sprite} sprite
     */
    #keepStill(sprite) {
        const { player, sprites } = this.#subject;
        if (this.#drawn?.name === sprite.name) {
            const [before, after] = [pivotOf(this.#drawn.frame), pivotOf(sprite.frame)];
            this.#origin = this.#origin.map((at, axis) => at + after[axis] - before[axis]);
        }
        const wanted = JSON.stringify([player.atlas, sprites.map((it) => [it.name, it.frame.units])]);
        const isInRoom = (/** @type {number[]} */ point) =>
            point.every((at, axis) => at >= 0 && at <= this.#room[axis]);
        const box = placed(sprite.frame, this.#origin, 1);
        const corners = [this.#origin, box.slice(0, 2), [box[0] + box[2], box[1] + box[3]]];
        if (wanted !== this.#madeFor || !(this.#isDragging || corners.every(isInRoom))) this.fit();
        this.#madeFor = wanted;
        this.#drawn = sprite;
    }

    /** @type {(sprite: Sprite, origin: number[]) => void} */
    #placeHandles({ frame }, origin) {
        const { tool } = this.#subject;
        const [left, top, width, height] = placed(frame, origin, this.camera.zoom).map(
            (length) => `${Math.round(length)}px`,
        );
        this.element.dataset.tool = tool;
        this.#canvas.style.touchAction = this.camera.isFitted ? "pan-y" : "none";
        Object.assign(this.#outline.style, { left, top, width, height });
        Object.assign(this.#pivot.style, { left: `${origin[0]}px`, top: `${origin[1]}px` });
        this.#pivot.hidden = tool !== "pivot";
        for (const [side, border] of this.#borders.entries()) {
            const share = (frame.slice ?? NO_SLICE)[side] / frame.size[side % 2];
            border.style.setProperty(SIDES[side].toLowerCase(), `${100 * share}%`);
            border.hidden = tool !== "slice";
        }
    }

    /** @type {(name: string, side: number) => HTMLButtonElement} */
    #border(name, side) {
        const [axis, inwards] = [side % 2, side < 2 ? 1 : -1];
        /** @type {(sprite: Sprite, pixels: number) => void} */
        const move = ({ frame: { slice = NO_SLICE } }, pixels) => {
            const most = mostFor(this.#subject.targets, slice, side);
            const moved = Math.min(Math.max(slice[side] + Math.round(inwards * pixels), 0), most);
            this.#subject.hold("slice", slice.map((it, i) => (i === side ? moved : it)));
        };
        return this.#handle(`border ${name.toLowerCase()}`, `${name} border`, {
            grab: (sprite) => (travel) => {
                const { size, units } = sprite.frame;
                move(sprite, ((travel[axis] / this.camera.zoom) * size[axis]) / units[axis]);
            },
            nudge: (sprite, steps) => steps[axis] && move(sprite, steps[axis]),
        });
    }

    /**
     * A handle that stops the animation when it is taken, and acts on the frame that is then on show.
     * @param {string} className
     * @param {string} label
     * @param {{ grab: (sprite: Sprite) => ReturnType<import("./handle.js").Moves["grab"]>,
     *     nudge: (sprite: Sprite, steps: number[]) => void }} moves
     */
    #handle(className, label, { grab, nudge }) {
        const { player, edits } = this.#subject;
        const take = () => {
            if (player.isPlaying) player.play(false);
            return this.#subject.sprite;
        };
        const ending = (/** @type {() => void} */ end) => () => {
            this.#isDragging = false;
            end();
        };
        return handle(className, label, {
            grab: () => {
                const sprite = take();
                this.#isDragging = true;
                return sprite ? grab(sprite) : () => {};
            },
            nudge: (steps) => {
                const sprite = take();
                if (sprite) nudge(sprite, steps);
            },
            release: ending(() => edits.release()),
            cancel: ending(() => edits.hold(undefined)),
        });
    }
}
