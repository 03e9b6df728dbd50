// One page of the selected atlas, with its frames marked and its changes flashed, and beside it
// the same page as it will ship.
import { Camera } from "./camera.js";
import { el, fill, find } from "./dom.js";
import { steer } from "./gestures.js";
import { coveredBy, pictureUrl } from "./live.js";
import { mark, markHovered, markSelected } from "./marks.js";
import { outlinesOf } from "./mesh.js";
import { getBlob } from "./requests.js";
import { Shipped } from "./shipped.js";
import { boxAround } from "./sprite.js";

const FLASH_MS = 1200;
/** The button that each key presses. */
const ZOOM_KEYS = new Map(
    Object.entries({
        "+": "#zoom-in",
        "=": "#zoom-in",
        "-": "#zoom-out",
        0: "#fit",
        1: "#zoom",
        f: "#frame",
    }),
);

export class Viewer {
    #canvases = /** @type {HTMLCanvasElement[]} */ (["#stage canvas", "#shipped canvas"].map(find));
    #shipped = new Shipped(() => this.#redraw());
    #picker = /** @type {HTMLSelectElement} */ (find("#page"));
    #camera = new Camera(this.#canvases[0], () => this.#noteMove());
    /** @type {string | undefined} From an address, until its page is there. */
    #awaitedLook;
    #atlasName = "";
    #pageIndex = 0;
    #url = "";
    #loading = new AbortController();
    /** @type {ImageBitmap | undefined} */
    #picture;
    /** @type {string | undefined} */
    #hovered;
    /** @type {{ rect: number[], start?: number }[]} Each starts once its pixels are there. */
    #flashes = [];
    /** @type {Path2D | undefined} Of the meshes on this page, if it has any. */
    #outlines;
    #isDrawDue = false;
    /** What is being selected by a click stays under the pointer. */
    #isPointedAt = false;
    #store;

    /** @param {import("./store.js").Store} store */
    constructor(store) {
        this.#store = store;
        store.on("selection", () => this.#showSelection());
        store.on("manifest", (change) => {
            const news = change?.atlases?.[this.#atlasName];
            if (news) this.#noteFlashes(news);
            if (!change) this.#showSelection();
            else if (news !== undefined) this.#show(this.#atlasName, this.#selectedFrame()?.page);
        });
        store.on("details", () => {
            this.#awaitedLook = store.details.look;
            if (store.manifest) this.#showSelection();
        });
        store.on("profile", () => {
            this.#shipped.want(undefined, "");
            // Another profile has another layout, in which only a selection can be found again.
            if (!store.selection?.frame && !store.selection?.animation) this.#camera.fit();
        });
        for (const canvas of this.#canvases) {
            steer(canvas, this.#camera, (event) => this.#selectAt(event));
            canvas.addEventListener("pointermove", (event) => this.#hover(event));
            canvas.onpointerleave = () => this.#hover();
            canvas.ondblclick = () => this.#frameSelection();
        }
        const outlines = find("#outlines");
        outlines.onclick = () => {
            outlines.ariaPressed = String(outlines.ariaPressed !== "true");
            this.#redraw();
        };
        this.#picker.onchange = () =>
            store.select({ atlas: this.#atlasName, page: this.#picker.selectedIndex });
        find("#to-inspector").onclick = () => find("#inspector").scrollIntoView();
        this.#mountZoom();
        mountBackdrop();
    }

    #mountZoom() {
        const camera = this.#camera;
        const zoomTo = (/** @type {number} */ level) =>
            camera.zoomTo(level, this.#selectedRects().at(0));
        find("#zoom-in").onclick = () => zoomTo(camera.nextLevel(1));
        find("#zoom-out").onclick = () => zoomTo(camera.nextLevel(-1));
        find("#zoom").onclick = () => zoomTo(1);
        find("#fit").onclick = () => camera.fit();
        find("#frame").onclick = () => this.#frameSelection();
        // Wherever the focus is, since a selection is most often made in the list.
        document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
            const isTyping = target instanceof Element && target.matches("input, select, textarea");
            if (isTyping || ctrlKey || metaKey || altKey || !this.#canvases[0].clientWidth) return;
            const button = ZOOM_KEYS.get(key.toLowerCase());
            if (button) find(button).click();
        });
    }

    get #atlas() {
        return this.#store.atlases[this.#atlasName];
    }

    /** The selected frame, or all of an animation's. */
    #selectedFrames() {
        const { atlas = "", frame = "", animation = "" } = this.#store.selection ?? {};
        const content = this.#store.atlases[atlas];
        const names = content?.animations[animation]?.frames ?? [frame];
        return names.flatMap((name) => content?.frames[name] ?? []);
    }

    #selectedFrame() {
        return this.#selectedFrames().at(0);
    }

    /** Where those of them are that are on this page. */
    #selectedRects() {
        const frames = this.#selectedFrames().filter(({ page }) => page === this.#pageIndex);
        return frames.map(coveredBy);
    }

    #showSelection() {
        const { atlas = "", page = 0 } = this.#store.selection ?? {};
        const [frame, level] = [
            this.#selectedFrame(),
            this.#camera.isFitted ? 0 : this.#camera.level,
        ];
        const isSameAtlas = atlas === this.#atlasName;
        this.#show(atlas, frame?.page ?? page);
        if (this.#awaitedLook !== undefined && this.#atlas?.pages.length) {
            const look = this.#awaitedLook;
            this.#awaitedLook = undefined;
            this.#camera.look = look;
        } else if (frame && level && isSameAtlas && this.#camera.isFitted) {
            // It is on another page, and is shown as closely as the last.
            this.#camera.zoomTo(level, coveredBy(frame));
        } else if (frame && !this.#isPointedAt) this.#camera.reveal(coveredBy(frame));
    }

    /** @param {MouseEvent} event */
    #selectAt(event) {
        const [atlas, frame] = [this.#atlasName, this.#frameAt(event)];
        this.#isPointedAt = true;
        this.#store.select(frame ? { atlas, frame } : { atlas, page: this.#pageIndex });
        this.#isPointedAt = false;
    }

    #frameSelection() {
        const rects = this.#selectedRects();
        if (rects.length) this.#camera.frame(boxAround(rects));
    }

    #noteMove() {
        if (this.#awaitedLook === undefined) this.#store.setDetail("look", this.#camera.look);
        for (const canvas of this.#canvases)
            canvas.classList.toggle("fitted", this.#camera.isFitted);
        this.#redraw();
    }

    /** @param {string} atlasName */
    #show(atlasName, wanted = this.#pageIndex) {
        const pages = this.#store.atlases[atlasName]?.pages ?? [];
        const index = wanted < pages.length ? wanted : 0;
        const page = pages.at(index);
        if (atlasName !== this.#atlasName || index !== this.#pageIndex || !page) {
            [this.#atlasName, this.#pageIndex] = [atlasName, index];
            [this.#url, this.#flashes] = ["", []];
            this.#setPicture(undefined);
            this.#camera.fit();
        }
        fill(find("#atlas-name"), atlasName);
        const absence = this.#store.manifest ? "No pages" : "Building…";
        fill(find("#page-facts"), page ? `${page.width}×${page.height} ${page.texture}` : absence);
        if (this.#picker.length !== pages.length)
            fill(this.#picker, ...pages.map((_, i) => el("option", {}, `Page ${i + 1}`)));
        this.#picker.selectedIndex = index;
        this.#picker.hidden = pages.length < 2;
        this.#shipped.want(page?.shipped, `${index}/${atlasName}`);
        this.#findOutlines();
        find("#frame").toggleAttribute("disabled", !this.#selectedRects().length);
        if (!page) return;
        this.#camera.setPageSize([page.width, page.height]);
        if (pictureUrl(page) !== this.#url) this.#load(pictureUrl(page));
    }

    #findOutlines() {
        const frames = Object.values(this.#atlas?.frames ?? {}).filter(
            ({ page, mesh }) => mesh && page === this.#pageIndex,
        );
        this.#outlines = frames.length ? outlinesOf(frames) : undefined;
        find("#outlines").hidden = !this.#outlines;
    }

    /** @param {ImageBitmap | undefined} picture */
    #setPicture(picture) {
        this.#picture?.close();
        this.#picture = picture;
    }

    /** @param {string} url */
    async #load(url) {
        this.#url = url;
        this.#loading.abort();
        const { signal } = (this.#loading = new AbortController());
        const picture = await getBlob(url, { signal })
            .then((file) => createImageBitmap(file, { colorSpaceConversion: "none" }))
            .catch(() => undefined);
        if (signal.aborted || this.#url !== url) return picture?.close();
        this.#setPicture(picture);
        if (!picture) {
            this.#url = "";
            fill(find("#page-facts"), "This page's picture could not be loaded");
        }
        for (const flash of this.#flashes) flash.start ??= performance.now();
        this.#redraw();
    }

    /** @param {import("./live.js").AtlasChange} news */
    #noteFlashes({ patches = [], reload = [], frames = {} }) {
        for (const { page, rect } of patches)
            if (page === this.#pageIndex) this.#flashes.push({ rect });
        if (!reload.includes(this.#pageIndex)) return;
        for (const frame of Object.values(frames))
            if (frame?.page === this.#pageIndex) this.#flashes.push({ rect: coveredBy(frame) });
    }

    /** @param {MouseEvent} event */
    #frameAt(event) {
        const [u, v] = this.#camera.toPage(event);
        const frames = this.#atlas?.frames ?? {};
        for (const name in frames) {
            if (frames[name].page !== this.#pageIndex) continue;
            const [x, y, width, height] = coveredBy(frames[name]);
            if (u >= x && v >= y && u < x + width && v < y + height) return name;
        }
        return undefined;
    }

    /** @param {PointerEvent} [event] */
    #hover(event) {
        const name = event && !event.buttons ? this.#frameAt(event) : undefined;
        if (name === this.#hovered) return;
        this.#hovered = name;
        const [x, y, width, height] = this.#atlas?.frames[name ?? ""]?.rect ?? [];
        find("#hover").hidden = !name;
        fill(find("#hover"), el("b", {}, name), ` ${width}×${height} at ${x}, ${y}`);
        this.#redraw();
    }

    #redraw() {
        if (!this.#isDrawDue) requestAnimationFrame(() => this.#draw());
        this.#isDrawDue = true;
    }

    #draw() {
        this.#isDrawDue = false;
        find("#zoom").textContent = `${Math.round(this.#camera.level * 100)}%`;
        this.#drawPage(this.#canvases[1], this.#shipped.picture);
        const context = this.#drawPage(this.#canvases[0], this.#picture);
        if (!context) return;
        if (find("#outlines").ariaPressed === "true") this.#drawOutlines(context);

        const now = performance.now();
        this.#flashes = this.#flashes.filter(({ start = now }) => now - start < FLASH_MS);
        for (const { rect, start } of this.#flashes) {
            if (start === undefined) continue;
            context.globalAlpha = 1 - (now - start) / FLASH_MS;
            mark(context, this.#camera.toScreen(rect), "#ffb020", 3, "#ffb02066");
            this.#redraw();
        }
    }

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {ImageBitmap | undefined} picture
     */
    #drawPage(canvas, picture) {
        canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
        const context = canvas.getContext("2d");
        if (!context || !picture) return undefined;
        context.scale(devicePixelRatio, devicePixelRatio);
        const whole = [0, 0, picture.width, picture.height];
        const [left, top, across, down] = this.#camera.toScreen(whole);
        context.imageSmoothingEnabled = this.#camera.level < 1;
        context.drawImage(picture, left, top, across, down);
        mark(context, [left, top, across, down], "#8890a0", 1);

        const hovered = this.#atlas?.frames[this.#hovered ?? ""];
        // A tint would spoil the colours that are being compared.
        if (hovered?.page === this.#pageIndex)
            markHovered(context, this.#camera.toScreen(coveredBy(hovered)), !this.#shipped.isShown);
        markSelected(
            context,
            this.#selectedRects().map((rect) => this.#camera.toScreen(rect)),
        );
        return context;
    }

    /** @param {CanvasRenderingContext2D} context */
    #drawOutlines(context) {
        if (!this.#outlines) return;
        const [[x, y], zoom] = [this.#camera.corner, this.#camera.zoom];
        const onScreen = new Path2D();
        onScreen.addPath(this.#outlines, { a: zoom, d: zoom, e: x, f: y });
        Object.assign(context, { strokeStyle: "#ff2fb3", lineWidth: zoom < 1 ? 1 : 2 });
        context.stroke(onScreen);
    }
}

function mountBackdrop() {
    const colour = /** @type {HTMLInputElement} */ (find("#backdrop"));
    const checker = find("#checker");
    const choose = (/** @type {string} */ value) => {
        document.documentElement.style.setProperty("--backdrop", value);
        checker.ariaPressed = String(!value);
    };
    colour.oninput = () => choose(colour.value);
    checker.onclick = () => choose(checker.ariaPressed === "true" ? colour.value : "");
}
