// Playing animations, and editing pivots, nine-slices and speeds by eye.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { openPage, readCanvas } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";
import { swipe } from "./support/touch.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./support/pictures.js").Picture} Picture */

const [RED, GREEN, BLUE] = [0xc80a14ff, 0x0ac814ff, 0x0a14c8ff];
const [STAGE, TILE] = [".editor-stage canvas", '#compare canvas[aria-label$=" in full"]'];
const RUN = ["hero/run_1.png", "hero/run_2.png", "hero/run_3.png"];

/** @type {(width: number, height: number, colourAt: (x: number, y: number) => number) => Picture} */
function paint(width, height, colourAt) {
    const data = Buffer.alloc(width * height * 4);
    for (let i = 0; i < width * height; i++)
        data.writeUInt32BE(colourAt(i % width, Math.floor(i / width)), 4 * i);
    return { width, height, data };
}

/** Of unequal sizes, each with a clear margin above. */
const RUNNERS = {
    [RUN[0]]: paint(16, 20, (_, y) => (y < 4 ? 0 : RED)),
    [RUN[1]]: paint(24, 32, (_, y) => (y < 2 ? 0 : GREEN)),
    [RUN[2]]: paint(8, 12, (_, y) => (y < 2 ? 0 : BLUE)),
};

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, Picture>} files
 * @param {object} config
 * @param {string} query
 */
async function open(t, files, config, query, viewport = { width: 1200, height: 800 }) {
    const project = new Project({ ...files, "atlasd.json": JSON.stringify(config) });
    const page = await openPage(t);
    t.after(() => project.close());
    await project.serve();
    const token = "edit" in config ? readFileSync(`${project.folder}/token`, "utf8").trim() : "";
    page.setDefaultTimeout(30_000);
    await page.setViewportSize(viewport);
    await page.goto(`${project.url}/?${query}${token && `&token=${token}`}`);
    /** What a game gets. */
    const served = async (atlas = "hero", profile = "full") => {
        await project.sync();
        const manifest = await (await fetch(`${project.url}/v1/p/${profile}/manifest`)).json();
        return manifest.atlases[atlas];
    };
    return { page, project, served };
}

/**
 * Waits for a colour on a canvas, and gives the box that it takes up.
 * @type {(page: Page, selector: string, colour: number) => Promise<Box>}
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Box
 */
async function boxOf(page, selector, colour) {
    const found = await page.waitForFunction(
        ([where, wanted]) => {
            const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector(`${where}`));
            const { width = 0, height = 0 } = canvas ?? {};
            const image = width && canvas.getContext("2d")?.getImageData(0, 0, width, height);
            const pixels = new DataView(image ? image.data.buffer : new ArrayBuffer(0));
            const box = { left: width, top: height, right: 0, bottom: 0 };
            for (let i = 0; i < pixels.byteLength / 4; i++) {
                if (pixels.getUint32(4 * i) !== wanted) continue;
                const [x, y] = [i % width, Math.floor(i / width)];
                [box.left, box.top] = [Math.min(box.left, x), Math.min(box.top, y)];
                [box.right, box.bottom] = [Math.max(box.right, x + 1), y + 1];
            }
            return box.right ? box : undefined;
        },
        [selector, colour],
    );
    return /** @type {Box} */ (await found.jsonValue());
}

/** @param {Page} page */
const drawn = (page) =>
    page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
    });

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const control = (page, name) => page.locator("#editor").getByLabel(name, { exact: true });

/** @type {(page: Page, name: string) => Promise<void>} */
const click = (page, name) =>
    page.locator("#editor").getByRole("button", { name, exact: true }).click();

/**
 * Waits for what the editor says of the last action.
 * @type {(page: Page, text: string | RegExp) => Promise<void>}
 */
async function says(page, hasText) {
    await drawn(page);
    await page.locator("#editor [role=status]", { hasText }).waitFor();
}

/** @type {(page: Page, name: string, value: string) => Promise<void>} */
async function type(page, name, value) {
    await control(page, name).selectText();
    await page.keyboard.type(`${value}\n`);
}

/** @type {(page: Page, name: string, value: string) => Promise<unknown>} */
const reads = (page, name, value) =>
    page.waitForFunction(
        ([label, wanted]) =>
            Object(document.querySelector(`#editor [aria-label="${label}"]`)).value === wanted,
        [name, value],
    );

/** @type {(page: Page, name: string, by: number[], hand?: "finger") => Promise<void>} */
async function drag(page, name, [dx, dy], hand) {
    await drawn(page);
    const box = await control(page, name).boundingBox();
    assert.ok(box);
    const from = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const to = { x: from.x + dx, y: from.y + dy };
    if (hand) return swipe(page, [from, to]);
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 3 });
    await page.mouse.up();
}

test("frames play about their pivot, and one that is picked is still", async (t) => {
    const rules = [{ glob: "hero/*", pivot: "0.25,1" }];
    const { page } = await open(t, RUNNERS, { rules }, "atlas=hero&animation=hero/run");
    const assertPlaysAboutPivot = async (/** @type {string} */ canvas, leastHeight = 120) => {
        const boxes = [];
        for (const colour of [RED, GREEN, BLUE]) boxes.push(await boxOf(page, canvas, colour));
        const pivots = boxes.map(({ left, right, bottom }) => [left + (right - left) / 4, bottom]);
        assert.deepEqual(pivots, [pivots[0], pivots[0], pivots[0]]);
        assert.ok(boxes[1].bottom - boxes[1].top >= leastHeight, "large enough to judge");
    };
    await assertPlaysAboutPivot(TILE);

    await page.locator("#list [role=option]", { hasText: "run_3" }).click();
    await page.locator("#compare").getByRole("button", { name: "Play" }).waitFor();
    assert.equal(await page.getAttribute(TILE, "aria-label"), `${RUN[2]} in full`);
    await boxOf(page, TILE, BLUE);

    await page.click("#edit");
    await click(page, "Play");
    await assertPlaysAboutPivot(STAGE, 300);
    await page.locator("#list [role=option]", { hasText: "run_1" }).click();
    await page.locator("#editor").getByRole("button", { name: "Play" }).waitFor();
    await page.locator("#editor").getByText("1 / 3").waitFor();

    const hasGhost = async () =>
        (await readCanvas(page, STAGE)).data.some((byte, i) => i % 4 === 3 && byte && byte < 255);
    assert.ok(await hasGhost());
    await click(page, "Onion skin");
    await drawn(page);
    assert.ok(!(await hasGhost()));
});

test("a pivot and a speed are edited, saved, undone and taken away", async (t) => {
    const query = `atlas=hero&frame=${RUN[0]}&edit=pivot`;
    const { page, project, served } = await open(t, RUNNERS, { edit: true }, query);
    const pivots = async () => {
        const { frames } = await served();
        return RUN.map((name) => frames[name].pivot);
    };
    const before = await boxOf(page, STAGE, RED);
    const zoom = (before.right - before.left) / 16;
    await drag(page, "Pivot", [4.2 * zoom, 14.8 * zoom]);
    await says(page, "Saved in");
    assert.deepEqual(await pivots(), [[0.25, 0.75], undefined, undefined]);
    await page.keyboard.press("ArrowRight");
    await says(page, "Saved in");
    assert.deepEqual((await pivots())[0], [5 / 16, 0.75]);
    await type(page, "Pivot Y in pixels", "-5");
    await says(page, "Saved in");
    assert.deepEqual((await pivots())[0], [5 / 16, -0.25]);

    await click(page, "Whole animation");
    await control(page, "Usual points").selectOption("Bottom");
    await says(page, "Saved in");
    assert.deepEqual(await pivots(), Array(3).fill([0.5, 1]));
    await page.keyboard.press("Control+z");
    await says(page, "undone");
    assert.deepEqual(await pivots(), [[5 / 16, -0.25], undefined, undefined]);
    await reads(page, "Pivot Y", "-0.25");
    await click(page, "Redo");
    await says(page, "redone");
    await click(page, "Reset pivot");
    await says(page, "Taken out");
    assert.deepEqual(await pivots(), Array(3).fill(undefined));
    await click(page, "Undo");
    await says(page, "undone");
    assert.deepEqual(await pivots(), Array(3).fill([0.5, 1]));

    await type(page, "Frames a second", "25");
    await says(page, "Saved in");
    assert.deepEqual((await served()).animations["hero/run"].durations, [40, 40, 40]);

    await t.test("a save that fails says why, and the handle goes back", async () => {
        const file = `${project.art}/atlasd.edits.jsonl`;
        const saved = readFileSync(file);
        writeFileSync(file, `${saved}<<<<<<< a merge gone wrong\n`);
        await project.sync();
        await type(page, "Pivot X", "0.125");
        await says(page, /^Not saved: .*atlasd\.edits\.jsonl/);
        await reads(page, "Pivot X", "0.5");
        writeFileSync(file, saved);
        await project.sync();
        await click(page, "Try again");
        await says(page, "Saved in");
        assert.deepEqual(await pivots(), Array(3).fill([0.125, 1]));
    });

    await t.test("undo leaves alone what has been changed by hand since", async () => {
        const file = `${project.art}/atlasd.edits.jsonl`;
        writeFileSync(file, readFileSync(file, "utf8").replaceAll("0.125", "0.75"));
        await reads(page, "Pivot X", "0.75");
        await click(page, "Undo");
        await says(page, /^Not undone: /);
        assert.deepEqual(await pivots(), Array(3).fill([0.75, 1]));
    });
});

test("a finger edits a trimmed, turned frame in a smaller profile", async (t) => {
    const profile = "half,rotate=yes,max=64";
    /** @type {(x: number, y: number) => number} */
    const marked = (x, y) =>
        x < 8 || y < 16 ? 0 : x >= 24 && x < 48 && y >= 24 && y < 48 ? RED : GREEN;
    // They share a page only if one is turned.
    const files = { "ui/tall.png": noise(1, 40, 124), "ui/wide.png": paint(120, 64, marked) };
    const query = `profile=${profile}&atlas=ui&frame=ui/wide.png&edit=pivot`;
    const phone = { width: 390, height: 800 };
    const { page, served } = await open(t, files, { edit: true }, query, phone);
    const { frames } = await served("ui", profile);
    assert.ok(frames["ui/wide.png"].rotated && frames["ui/wide.png"].offset[1]);
    await boxOf(page, STAGE, GREEN);
    await page.locator(STAGE).scrollIntoViewIfNeeded();
    const outline = await page.locator(".outline").boundingBox();
    const canvas = await page.locator(STAGE).boundingBox();
    assert.ok(outline && canvas);
    const zoom = outline.width / 120;
    const { left, right, top, bottom } = await boxOf(page, STAGE, RED);
    const mark = [
        canvas.x + (left + right) / 2 - outline.x,
        canvas.y + (top + bottom) / 2 - outline.y,
    ];
    assert.ok(Math.hypot(mark[0] / zoom - 36, mark[1] / zoom - 36) < 1, `${mark} at ×${zoom}`);

    await drag(page, "Pivot", [12 * zoom, 63 * zoom], "finger");
    await says(page, "Saved in");
    assert.deepEqual((await served("ui")).frames["ui/wide.png"].pivot, [0.1, 1]);

    await click(page, "Nine-slice");
    await page.locator(STAGE).scrollIntoViewIfNeeded();
    await drag(page, "Left border", [16 * zoom, 0], "finger");
    await says(page, "Saved in");
    await drag(page, "Top border", [0, 24 * zoom]);
    await says(page, "Saved in");
    assert.deepEqual((await served("ui")).frames["ui/wide.png"].slice, [16, 24, 0, 0]);
    await reads(page, "Left in pixels", "8");
    await drag(page, "Right border", [-110 * zoom, 0]);
    await says(page, "Saved in");
    await reads(page, "Right in pixels", "51");
});

test("without `edit`, the handles preview and the page gives the rule", async (t) => {
    const panel = paint(16, 16, (x, y) => (x < 4 && y < 4 ? RED : GREEN));
    const query = "atlas=ui&frame=ui/panel.png&edit=slice";
    const { page, project, served } = await open(t, { "ui/panel.png": panel }, {}, query);
    const stretchOf = async () => {
        await drawn(page);
        const { left, right, top, bottom } = await boxOf(page, ".editor-stretch canvas", RED);
        return (right - left) / (bottom - top);
    };
    assert.equal(await stretchOf(), 1.5);
    await says(page, '"edit": true');
    await type(page, "Left in pixels", "4");
    await reads(page, "Left in pixels", "4");
    await type(page, "Top in pixels", "3");
    await control(page, "Top border").press("ArrowDown");
    const rules = control(page, "Rules to copy");
    await rules.filter({ hasText: /4, ?4, ?0, ?0/ }).waitFor();
    assert.equal(await stretchOf(), 1, "the corner keeps its shape");
    await type(page, "Right in pixels", "12");
    await control(page, "Right in pixels").blur();
    await reads(page, "Right in pixels", "0");
    await page.keyboard.press("Control+z");
    await reads(page, "Top in pixels", "3");
    await page.keyboard.press("Control+Shift+z");
    await reads(page, "Top in pixels", "4");
    assert.equal((await served("ui")).frames["ui/panel.png"].slice, undefined);

    // Plain HTTP from another machine has none.
    await page.evaluate(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
    await click(page, "Copy");
    await page.locator("#editor").getByRole("button", { name: "Copied" }).waitFor();
    const copied = await page.evaluate(() => String(getSelection()));
    project.save("atlasd.json", `{"rules": [${copied}]}`);
    assert.deepEqual((await served("ui")).frames["ui/panel.png"].slice, [4, 4, 0, 0]);
    await rules.filter({ hasNotText: "slice" }).waitFor();
});
