// The dashboard, as an artist uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} colour RGBA, in hex. */
const plain = (colour) => ({ width: 16, height: 16, data: Buffer.alloc(1024, colour, "hex") });

/**
 * The test fails on any console error, which is how a breach of the page's policy shows too.
 * @param {import("node:test").TestContext} t
 * @param {ConstructorParameters<typeof Project>[0]} files
 */
async function open(t, files) {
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
    const response = await page.goto(`${await project.serve()}/?profile=full`);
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
async function seeColour(page, colour) {
    const found = await page.waitForFunction((wanted) => {
        const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#stage canvas"));
        const { width, height } = canvas;
        const image = canvas.getContext("2d")?.getImageData(0, 0, width, height);
        const pixels = new DataView(image?.data.buffer ?? new ArrayBuffer(0));
        for (let i = 0; i < pixels.byteLength / 4; i++)
            if (pixels.getUint32(i * 4) === wanted)
                return { x: (i % width) + 8, y: Math.floor(i / width) + 8 };
        return undefined;
    }, colour);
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
