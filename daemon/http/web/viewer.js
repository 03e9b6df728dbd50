// One page of the selected atlas, with its frames marked and its changes flashed, and beside it
// the same page as it will ship.
import { Camera } from "./camera.js";
import { el, fill, find } from "./dom.js";
import { coveredBy, pictureUrl } from "./live.js";
import { outlinesOf } from "./mesh.js";
import { Shipped } from "./shipped.js";

const FLASH_MS = 1200;

export class Viewer {
    #canvases = /** @type {HTMLCanvasElement[]} */ (["#stage canvas", "#shipped canvas"].map(find));
    #shipped = new Shipped(() => this.#redraw());
    #picker = /** @type {HTMLSelectElement} */ (find("#page"));
    #camera = new Camera(
        this.#canvases,
        () => this.#redraw(),
        (event) => this.#store.select({ atlas: this.#atlasName, frame: this.#frameAt(event) }),
    );
    #atlasName = "";
    #pageIndex = 0;
    #url = "";
    /** @type {HTMLImageElement | undefined} */
    #picture;
    /** @type {string | undefined} */
    #hovered;
    /** @type {{ rect: number[], start?: number }[]} Each starts once its pixels are there. */
    #flashes = [];
    /** @type {Path2D | undefined} Of the meshes on this page, if it has any. */
    #outlines;
    #isDrawDue = false;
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
        store.on("profile", () => this.#shipped.want(undefined, ""));
        for (const canvas of this.#canvases) {
            canvas.addEventListener("pointermove", (event) => this.#hover(event));
            canvas.onpointerleave = () => this.#hover();
        }
        const outlines = find("#outlines");
        outlines.onclick = () => {
            outlines.ariaPressed = String(outlines.ariaPressed !== "true");
            this.#redraw();
        };
        this.#picker.onchange = () => {
            this.#show(this.#atlasName, this.#picker.selectedIndex);
            store.select({ atlas: this.#atlasName });
        };
        find("#zoom-in").onclick = () => this.#camera.zoomBy(2);
        find("#zoom-out").onclick = () => this.#camera.zoomBy(0.5);
        find("#zoom").onclick = () => this.#camera.zoomBy(1 / this.#camera.zoom);
        find("#fit").onclick = () => this.#camera.fit();
        mountBackdrop();
    }

    get #atlas() {
        return this.#store.manifest?.atlases[this.#atlasName];
    }

    /** The selected frame, or all of an animation's. */
    #selectedFrames() {
        const { atlas = "", frame = "", animation = "" } = this.#store.selection ?? {};
        const content = this.#store.manifest?.atlases[atlas];
        const names = content?.animations[animation]?.frames ?? [frame];
        return names.flatMap((name) => content?.frames[name] ?? []);
    }

    #selectedFrame() {
        return this.#selectedFrames().at(0);
    }

    #showSelection() {
        const atlas = this.#store.selection?.atlas ?? "";
        const frame = this.#selectedFrame();
        this.#show(atlas, frame?.page ?? (atlas === this.#atlasName ? this.#pageIndex : 0));
        if (frame) this.#camera.reveal(coveredBy(frame));
    }

    /** @param {string} atlasName */
    #show(atlasName, wanted = this.#pageIndex) {
        const pages = this.#store.manifest?.atlases[atlasName]?.pages ?? [];
        const index = wanted < pages.length ? wanted : 0;
        const page = pages.at(index);
        if (atlasName !== this.#atlasName || index !== this.#pageIndex || !page) {
            [this.#atlasName, this.#pageIndex] = [atlasName, index];
            [this.#picture, this.#url, this.#flashes] = [undefined, "", []];
            this.#camera.fit();
        }
        fill(find("#atlas-name"), atlasName);
        fill(
            find("#page-facts"),
            page ? `${page.width}×${page.height} ${page.texture}` : "No pages",
        );
        if (this.#picker.length !== pages.length)
            fill(this.#picker, ...pages.map((_, i) => el("option", {}, `Page ${i + 1}`)));
        this.#picker.selectedIndex = index;
        this.#picker.hidden = pages.length < 2;
        this.#shipped.want(page?.shipped, `${index}/${atlasName}`);
        this.#findOutlines();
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

    /** @param {string} src */
    async #load(src) {
        this.#url = src;
        const image = el("img", { src });
        const isGood = await image.decode().then(
            () => true,
            () => false,
        );
        if (this.#url !== src) return;
        this.#picture = isGood ? image : undefined;
        if (!isGood) {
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
        find("#zoom").textContent = `${Math.round(this.#camera.zoom * 100)}%`;
        this.#drawPage(this.#canvases[1], this.#shipped.picture);
        const context = this.#drawPage(this.#canvases[0], this.#picture);
        if (!context) return;
        if (find("#outlines").ariaPressed === "true") this.#drawOutlines(context);

        const now = performance.now();
        this.#flashes = this.#flashes.filter(({ start = now }) => now - start < FLASH_MS);
        for (const { rect, start } of this.#flashes) {
            if (start === undefined) continue;
            context.globalAlpha = 1 - (now - start) / FLASH_MS;
            this.#mark(context, rect, "#ffb020", 3, "#ffb02066");
            this.#redraw();
        }
    }

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {HTMLImageElement | ImageBitmap | undefined} picture
     */
    #drawPage(canvas, picture) {
        canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
        const context = canvas.getContext("2d");
        if (!context || !picture) return undefined;
        context.scale(devicePixelRatio, devicePixelRatio);
        const whole = [0, 0, picture.width, picture.height];
        const [left, top, across, down] = this.#camera.toScreen(whole);
        context.imageSmoothingEnabled = this.#camera.zoom * devicePixelRatio < 1;
        context.drawImage(picture, left, top, across, down);
        this.#mark(context, whole, "#8890a0", 1);

        const hovered = this.#atlas?.frames[this.#hovered ?? ""];
        // A tint would spoil the colours that are being compared.
        const tint = this.#shipped.isShown ? undefined : "#4f7cff22";
        if (hovered?.page === this.#pageIndex)
            this.#mark(context, coveredBy(hovered), "#4f7cff", 1, tint);
        for (const frame of this.#selectedFrames())
            if (frame.page === this.#pageIndex) this.#mark(context, coveredBy(frame), "#4f7cff", 2);
        return context;
    }

    /** @param {CanvasRenderingContext2D} context */
    #drawOutlines(context) {
        if (!this.#outlines) return;
        const { x, y, zoom } = this.#camera;
        const onScreen = new Path2D();
        onScreen.addPath(this.#outlines, { a: zoom, d: zoom, e: x, f: y });
        Object.assign(context, { strokeStyle: "#ff2fb3", lineWidth: zoom < 1 ? 1 : 2 });
        context.stroke(onScreen);
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {number[]} rect
     * @param {string} strokeStyle
     * @param {number} lineWidth
     */
    #mark(context, rect, strokeStyle, lineWidth, fillStyle = "transparent") {
        const [x, y, width, height] = this.#camera.toScreen(rect);
        Object.assign(context, { strokeStyle, lineWidth, fillStyle }).fillRect(x, y, width, height);
        const half = lineWidth / 2;
        context.strokeRect(x - half, y - half, width + lineWidth, height + lineWidth);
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
