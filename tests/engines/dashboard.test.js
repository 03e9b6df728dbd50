// The dashboard, as an artist uses it.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { formatBytes } from "../../daemon/http/web/units.js";
import { openPage, readCanvas } from "./support/browser.js";
import { ball, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("playwright-core").Page} Page */

const OUTLINE = 0xff2fb3ff;

/** @param {string} colour RGBA, in hex. */
const plain = (colour) => ({ width: 16, height: 16, data: Buffer.alloc(1024, colour, "hex") });

/**
 * The test fails on any console error, which is how a breach of the page's policy shows too.
 * @param {import("node:test").TestContext} t
 * @param {ConstructorParameters<typeof Project>[0]} files
 */
async function open(t, files, profile = "full") {
    const project = new Project(files);
    const page = await openPage(t);
    /** @type {string[]} */
    const complaints = [];
    t.after(async () => {
        await project.close();
        assert.deepEqual(complaints, []);
    });
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("dialog", (dialog) => complaints.push(dialog.message()));
    page.setDefaultTimeout(20_000);
    await page.setViewportSize({ width: 1100, height: 700 });
    const response = await page.goto(`${await project.serve()}/?profile=${profile}`);
    await page.locator("#connection", { hasText: "Live" }).waitFor();
    await page.locator("#list [role=option]").first().waitFor();
    return { project, page, headers: response?.headers() ?? {} };
}

/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * Waits for a colour in the viewer, and gives a point just inside where it starts.
 * @param {Page} page
 * @param {number} colour RGBA.
 */
async function seeColour(page, colour, where = "#stage canvas") {
    const found = await page.waitForFunction(
        ({ wanted, selector }) => {
            const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector(selector));
            const { width, height } = canvas;
            const image = canvas.getContext("2d")?.getImageData(0, 0, width, height);
            const pixels = new DataView(image?.data.buffer ?? new ArrayBuffer(0));
            for (let i = 0; i < pixels.byteLength / 4; i++)
                if (pixels.getUint32(i * 4) === wanted)
                    return { x: (i % width) + 8, y: Math.floor(i / width) + 8 };
            return undefined;
        },
        { wanted: colour, selector: where },
    );
    return found.jsonValue();
}

test("the dashboard finds a frame by keyboard, and explains it in each profile", async (t) => {
    const many = Array.from({ length: 200 }, (_, i) => [`tiles/t${i}x.png`, noise(i, 4, 4)]);
    const { page } = await open(t, { ...Object.fromEntries(many), "ui/Gem.png": noise(1, 20, 12) });
    await see(page, "#count", "201 frames");
    assert.ok((await page.locator("#list [role=option]").count()) < 60, "only rows in view exist");
    await page.keyboard.type("/gem ui");
    await see(page, "#count", "1 frame found");
    await page.keyboard.press("Enter");
    await see(page, "#inspector dd", "20×12 px");
    await see(page, "#inspector dd", "ui/Gem.png");
    await page.selectOption("#profile", "half");
    await see(page, "#inspector dd", "10×6 px");
});

test("the dashboard shows a save, and an error until it is mended", async (t) => {
    const { project, page } = await open(t, { "hero/idle.png": plain("c80a14ff") });
    await seeColour(page, 0xc80a14ff);
    project.save("hero/idle.png", plain("0ac814ff"));
    await seeColour(page, 0x0ac814ff);

    project.save("hero/resize.data", "\nnot a rule at all\n");
    await see(page, "#errors li", "hero/resize.data:2");
    project.save("hero/resize.data", "");
    await page.locator("#errors li").waitFor({ state: "detached" });
});

test("the dashboard keeps a name that looks like markup as text", async (t) => {
    const name = "<img src=x onerror=alert(1)>.png";
    const { project, page, headers } = await open(t, {
        [`constructor/${name}`]: plain("c80a14ff"),
    });
    assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
    await see(page, "#list span", name);
    const position = await seeColour(page, 0xc80a14ff);
    await page.hover("#stage canvas", { position });
    await see(page, "#hover", name);
    await page.click("#stage canvas", { position });
    await see(page, "#inspector dd", name);
    project.save(`broken/${name}`, "not a picture");
    await see(page, "#errors li", name);
    assert.equal(await page.locator("img[onerror]").count(), 0);
});

/**
 * The first and last columns and rows that have a pixel of some kind.
 * @param {import("./support/pictures.js").Picture} canvas
 * @param {(colour: number) => boolean} isWanted RGBA.
 */
function boundsOf({ width, height, data }, isWanted) {
    const bounds = [width, height, -1, -1];
    for (let i = 0; i < width * height; i++) {
        if (!isWanted(data.readUInt32BE(4 * i))) continue;
        for (const [axis, at] of [i % width, Math.floor(i / width)].entries()) {
            bounds[axis] = Math.min(bounds[axis], at);
            bounds[axis + 2] = Math.max(bounds[axis + 2], at);
        }
    }
    return bounds;
}

/** @param {Page} page */
const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

test("the dashboard shows a page as it ships, at the source's zoom and place", async (t) => {
    const { project, page } = await open(t, { "hero/ball.png": ball(40) });
    await see(page, "#page-facts", "rgba8");
    assert.ok(await page.isHidden("#shipped"));
    const answered = page.waitForResponse(/\.shipped$/);
    await page.selectOption("#profile", "full,container=png8");
    const reply = await fetch((await answered).url());
    const size = (await reply.arrayBuffer()).byteLength;
    const psnr = Number(reply.headers.get("Atlasd-PSNR")).toFixed(1);
    await see(page, "#shipped p", `png8 · ${formatBytes(size)} · ${psnr} dB`);

    await page.click("#zoom-out");
    const targetPosition = { x: 99, y: 150 };
    await page.dragAndDrop("#shipped canvas", "#shipped canvas", { targetPosition });
    await page.mouse.move(0, 0);
    await drawn(page);
    const source = await readCanvas(page, "#stage canvas");
    const shipped = await readCanvas(page, "#shipped canvas");
    const isOpaque = (/** @type {number} */ colour) => colour % 256 === 255;
    assert.deepEqual(boundsOf(shipped, isOpaque), boundsOf(source, isOpaque));
    assert.ok(boundsOf(source, isOpaque)[3] > 0 && !shipped.data.equals(source.data));

    project.save("hero/ball.png", plain("c80a14ff"));
    await see(page, "#shipped p", "lossless");
});

test("the dashboard searches once for a burst of saves, and shows nothing stale", async (t) => {
    const { project, page } = await open(t, { "hero/a.png": ball(40) });
    const searches = new EventEmitter();
    let count = 0;
    const saved = async (/** @type {string} */ colour) => {
        project.save("hero/a.png", plain(colour));
        await seeColour(page, parseInt(colour, 16));
    };
    await page.selectOption("#profile", "full,container=png8");
    await see(page, "#shipped p", "dB");

    await page.route(/\.shipped$/, (route) => searches.emit("held", route, ++count));
    const first = once(searches, "held");
    await saved("c80a14ff");
    assert.match(await page.innerText("#shipped p"), /^Shipped Searching[^\d]*$/);
    assert.ok((await readCanvas(page, "#shipped canvas")).data.every((byte) => !byte));
    const [overtaken] = await first;
    const response = await overtaken.fetch();
    for (const colour of ["0ac814ff", "0a14c8ff", "c8c814ff"]) await saved(colour);
    assert.equal(count, 1);

    const second = once(searches, "held");
    await overtaken.fulfill({ response });
    const [latest] = await second;
    await see(page, "#shipped p", "Searching");
    await latest.continue();
    await seeColour(page, 0xc8c814ff, "#shipped canvas");
    assert.equal(count, 2);
});

test("the dashboard draws outlines round their sprites, turned or not", async (t) => {
    /** @type {(width: number, height: number) => import("./support/pictures.js").Picture} */
    const wedge = (width, height) => {
        const data = Buffer.alloc(width * height * 4);
        for (let y = 3; y < height; y++) {
            const [start, length] = [y * width + 2, Math.floor(((width - 2) * y) / height)];
            // The rim is of another colour, since a page repeats it outside the frame.
            data.fill("c80a14ff", 4 * start, 4 * (start + length), "hex");
            if (length > 1 && y < height - 1)
                data.fill("0ac814ff", 4 * (start + 1), 4 * (start + length), "hex");
        }
        return { width, height, data };
    };
    // These share a page only if one is turned.
    const files = { "hero/wide.png": wedge(122, 52), "hero/tall.png": wedge(50, 120) };
    const { page } = await open(t, files, "full,max=128,padding=8,rotate=yes,mesh=6");
    await seeColour(page, OUTLINE);
    const turned = [];
    for (const name of ["wide", "tall"]) {
        await page.click(`#list span:has-text("${name}")`);
        await see(page, "#inspector h2", name);
        const facts = await page.innerText("#inspector");
        assert.match(facts, /[3-6] vertices, [34]\d% less area/);
        turned.push(facts.includes("turned"));
    }
    assert.ok(turned.includes(true));

    await drawn(page);
    const { width, data } = await readCanvas(page, "#stage canvas");
    const colourAt = (/** @type {number} */ i) => data.readUInt32BE(4 * i);
    const line = [...Array(data.length / 4).keys()].filter((i) => colourAt(i) === OUTLINE);
    const isPaint = (/** @type {number} */ i) => colourAt(i) === 0x0ac814ff;
    const crosses = (/** @type {number} */ i) => isPaint(i - 3) && isPaint(i + 3);
    const hugs = (/** @type {number} */ i) =>
        [8, -8, 8 * width, -8 * width].some((step) => isPaint(i + step));
    assert.ok(line.filter(crosses).length < 0.02 * line.length, "only where a corner is repeated");
    assert.ok(line.filter(hugs).length > 0.7 * line.length, "all but at the sharp corners");

    await page.click("#outlines");
    await drawn(page);
    assert.equal(boundsOf(await readCanvas(page, "#stage canvas"), (it) => it === OUTLINE)[2], -1);
});
