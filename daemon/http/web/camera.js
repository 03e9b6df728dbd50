// Zoom and pan, by mouse, touch and keys.

const [MIN_ZOOM, MAX_ZOOM] = [1 / 64, 64];
const MARGIN = 24;
const KEY_STEP = 60;
/** A pointer that has moved less than this has clicked. */
const CLICK_SLOP = 5;

export class Camera {
    /** Where the page's corner is in the element. */
    x = 0;
    y = 0;
    zoom = 1;
    /** Until it is moved, it keeps the whole page in view. */
    #isFitted = true;
    #pageSize = [1, 1];
    /** @type {Map<number, number[]>} */
    #pointers = new Map();
    #travel = 0;
    #element;
    #moved;

    /**
     * @param {HTMLElement[]} elements Views of the same place, each the size of the first.
     * @param {() => void} moved
     * @param {(event: MouseEvent) => void} clicked
     */
    constructor(elements, moved, clicked) {
        [this.#element] = elements;
        this.#moved = moved;
        for (const element of elements) this.#listen(element, clicked);
        new ResizeObserver(() => this.setPageSize(this.#pageSize)).observe(this.#element);
    }

    /** @type {(element: HTMLElement, clicked: (event: MouseEvent) => void) => void} */
    #listen(element, clicked) {
        element.onpointerdown = (event) => {
            if (event.button) return;
            if (!this.#pointers.size) this.#travel = 0;
            this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
            element.setPointerCapture(event.pointerId);
        };
        element.addEventListener("pointermove", (event) => this.#drag(event));
        element.onpointerup = element.onpointercancel = (event) =>
            this.#pointers.delete(event.pointerId);
        element.onclick = (event) => this.#travel < CLICK_SLOP && clicked(event);
        element.onkeydown = (event) => this.#press(event);
        const wheel = (/** @type {WheelEvent} */ event) => {
            event.preventDefault();
            // A pinch on a touchpad comes as small steps with Ctrl; some wheels count in lines.
            const rate = event.deltaMode ? 0.1 : event.ctrlKey ? 0.015 : 0.003;
            this.zoomBy(2 ** (-event.deltaY * rate), event.offsetX, event.offsetY);
        };
        element.addEventListener("wheel", wheel, { passive: false });
    }

    /** @param {number[]} size */
    setPageSize(size) {
        this.#pageSize = size;
        if (this.#isFitted) this.fit();
        else this.#moved();
    }

    fit() {
        const { clientWidth, clientHeight } = this.#element;
        const [width, height] = this.#pageSize;
        const most = Math.min((clientWidth - MARGIN) / width, (clientHeight - MARGIN) / height, 8);
        this.zoom = most > 1 ? Math.floor(most) : Math.max(most, MIN_ZOOM);
        this.#centre([0, 0, width, height]);
        this.#isFitted = true;
    }

    /** @param {number[]} rect Brought to the middle, unless all of it is in view. */
    reveal(rect) {
        const [x, y, width, height] = this.toScreen(rect);
        const { clientWidth, clientHeight } = this.#element;
        if (x < 0 || y < 0 || x + width > clientWidth || y + height > clientHeight)
            this.#centre(rect);
    }

    /** @param {number} factor */
    zoomBy(factor, x = this.#element.clientWidth / 2, y = this.#element.clientHeight / 2) {
        const zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, this.zoom * factor));
        const shrink = 1 - zoom / this.zoom;
        this.zoom = zoom;
        this.#pan((x - this.x) * shrink, (y - this.y) * shrink);
    }

    /** @param {number[]} rect */
    toScreen([x, y, width, height]) {
        return [
            this.x + x * this.zoom,
            this.y + y * this.zoom,
            width * this.zoom,
            height * this.zoom,
        ];
    }

    /** @param {MouseEvent} event */
    toPage({ offsetX, offsetY }) {
        return [(offsetX - this.x) / this.zoom, (offsetY - this.y) / this.zoom];
    }

    /** @param {number[]} rect */
    #centre([x, y, width, height]) {
        this.x = Math.round(this.#element.clientWidth / 2 - (x + width / 2) * this.zoom);
        this.y = Math.round(this.#element.clientHeight / 2 - (y + height / 2) * this.zoom);
        this.#moved();
    }

    /** @type {(dx: number, dy: number) => void} */
    #pan(dx, dy) {
        this.x += dx;
        this.y += dy;
        this.#isFitted = false;
        this.#moved();
    }

    /** @param {PointerEvent} event */
    #drag({ pointerId, offsetX: x, offsetY: y }) {
        const from = this.#pointers.get(pointerId);
        if (!from) return;
        this.#pointers.set(pointerId, [x, y]);
        this.#travel += Math.hypot(x - from[0], y - from[1]);
        if (this.#travel < CLICK_SLOP) return;
        this.#pan((x - from[0]) / this.#pointers.size, (y - from[1]) / this.#pointers.size);
        const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
        if (!other) return;
        const span = (/** @type {number[]} */ [u, v]) =>
            Math.hypot(u - other[0], v - other[1]) || 1;
        this.zoomBy(span([x, y]) / span(from), (x + other[0]) / 2, (y + other[1]) / 2);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowLeft: () => this.#pan(KEY_STEP, 0),
            ArrowRight: () => this.#pan(-KEY_STEP, 0),
            ArrowUp: () => this.#pan(0, KEY_STEP),
            ArrowDown: () => this.#pan(0, -KEY_STEP),
            "+": () => this.zoomBy(2),
            "=": () => this.zoomBy(2),
            "-": () => this.zoomBy(0.5),
            0: () => this.fit(),
            1: () => this.zoomBy(1 / this.zoom),
        };
        if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        actions[event.key]();
    }
}
