// Which part of a page is in view, and how large. Some of the page always is.

/** The zooms that a key or a button steps through. */
const STEPS = [
    ...[64, 32, 16, 8, 4, 2].map((n) => 1 / n),
    1,
    2,
    3,
    4,
    6,
    8,
    12,
    16,
    24,
    32,
    48,
    64,
];
const MAX_LEVEL = 64;
const MARGIN = 24;
/** So many pixels of the page stay in view, across and down. */
const KEPT = 96;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(rect: number[]) => number[]} */
const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** The zoom of level 1. It is a whole number of the screen's own pixels, so that all are alike. */
const unit = () => Math.max(1, Math.round(devicePixelRatio)) / devicePixelRatio;

export class Camera {
    /** Until it is moved, it keeps the whole page in view. */
    isFitted = true;
    maxFittedLevel = 8;
    /** The point of the page that is in the middle of the view. */
    #centre = [0, 0];
    /** The level before rounding, in which a pinch's small steps add up. */
    #wanted = 1;
    #pageSize = [1, 1];
    /** It keeps its last size while it is hidden. */
    #viewSize = [1, 1];
    #moved;

    /**
     * @param {HTMLElement} element
     * @param {() => void} moved
     */
    constructor(element, moved) {
        this.#moved = moved;
        new ResizeObserver(() => {
            if (!element.clientWidth || !element.clientHeight) return;
            this.#viewSize = [element.clientWidth, element.clientHeight];
            this.setPageSize(this.#pageSize);
        }).observe(element);
    }

    /** From 1 up it is whole, which keeps pixel art even. */
    get level() {
        return this.#wanted < 1 ? this.#wanted : Math.round(this.#wanted);
    }

    get zoom() {
        return this.level * unit();
    }

    /** Where the page's corner is in the view. */
    get corner() {
        return this.#centre.map((at, axis) => {
            const place = this.#viewSize[axis] / 2 - at * this.zoom;
            return Math.round(place * devicePixelRatio) / devicePixelRatio;
        });
    }

    /** Its place as a text, which is empty while it is fitted. */
    get look() {
        const numbers = [...this.#centre, this.level].map((n) => Number(n.toFixed(3)));
        return this.isFitted ? "" : numbers.join();
    }

    set look(text) {
        const [x, y, level] = text.split(",").map(Number);
        if ([x, y, level].every(Number.isFinite)) this.#place([x, y], level);
        else this.fit();
    }

    /** @param {number[]} size */
    setPageSize(size) {
        this.#pageSize = size;
        if (this.isFitted) this.fit();
        else this.#place(this.#centre);
    }

    fit() {
        const level = Math.min(this.#levelFor(this.#pageSize), this.maxFittedLevel);
        this.#place(middleOf([0, 0, ...this.#pageSize]), level, true);
    }

    /** @param {number[]} rect Fills the view, with a little of what is round it. */
    frame(rect) {
        this.#place(middleOf(rect), this.#levelFor(rect.slice(2).map((side) => side * 1.2)));
    }

    /** @param {number[]} rect Brought to the middle, unless all of it is in view. */
    reveal(rect) {
        if (this.isFitted) return;
        const [x, y, width, height] = this.toScreen(rect);
        const [across, down] = this.#viewSize;
        if (x < 0 || y < 0 || x + width > across || y + height > down) this.#place(middleOf(rect));
    }

    /**
     * @param {number} level
     * @param {number[]} [subject] Comes to the middle, unless a part of it is being looked at.
     */
    zoomTo(level, subject) {
        const isInside = (/** @type {number[]} */ rect) =>
            this.#centre.every((at, axis) => at >= rect[axis] && at <= rect[axis] + rect[axis + 2]);
        const isLarge = (/** @type {number[]} */ rect) =>
            this.#viewSize.some((side, axis) => rect[axis + 2] * this.zoom > side);
        const stays = !subject || (isInside(subject) && isLarge(subject));
        this.#place(stays ? this.#centre : middleOf(subject), level);
    }

    /** @param {number} direction Above 0 for the next step in, and else the next step out. */
    nextLevel(direction) {
        const { level } = this;
        const steps = STEPS.filter((step) => (direction > 0 ? step > level : step < level));
        return steps.at(direction > 0 ? 0 : -1) ?? level;
    }

    /**
     * @param {number} factor
     * @param {number[]} point Of the view. What is there stays there.
     */
    zoomBy(factor, point) {
        const before = this.zoom;
        this.#wanted = this.#limited(this.#wanted * factor);
        const shift = 1 / before - 1 / this.zoom;
        this.#place(
            this.#centre.map((at, axis) => at + (point[axis] - this.#viewSize[axis] / 2) * shift),
        );
    }

    /**
     * @param {number[]} by In pixels of the view.
     * @returns {number[]} What was left of that when the page reached its limit.
     */
    pan(by) {
        const wanted = this.#centre.map((at, axis) => at - by[axis] / this.zoom);
        this.#place(wanted);
        return wanted.map((at, axis) => (this.#centre[axis] - at) * this.zoom);
    }

    /** @param {number[]} rect */
    toScreen([x, y, width, height]) {
        const { corner, zoom } = this;
        return [corner[0] + x * zoom, corner[1] + y * zoom, width * zoom, height * zoom];
    }

    /** @param {MouseEvent} event */
    toPage({ offsetX, offsetY }) {
        const { corner, zoom } = this;
        return [(offsetX - corner[0]) / zoom, (offsetY - corner[1]) / zoom];
    }

    /** @param {number[]} size The highest level at which all of it is in view. */
    #levelFor(size) {
        const room = this.#viewSize.map((side, axis) => Math.max(1, side - MARGIN) / size[axis]);
        const most = Math.min(...room) / unit();
        return most > 1 ? Math.floor(most) : most;
    }

    /** @param {number} level Never so low that the page is a speck. */
    #limited(level) {
        return clamp(level, Math.min(1, this.#levelFor(this.#pageSize)) / 4, MAX_LEVEL);
    }

    /** @param {number[]} centre */
    #place(centre, level = this.#wanted, isFitted = false) {
        this.isFitted = isFitted;
        this.#wanted = this.#limited(level);
        this.#centre = centre.map((at, axis) => {
            const [half, side] = [this.#viewSize[axis] / 2, this.#pageSize[axis]];
            const slack = (half - Math.min(KEPT, half, side * this.zoom)) / this.zoom;
            return clamp(at, -slack, side + slack);
        });
        this.#moved();
    }
}
