// Finding a sprite in the dashboard, looking closely at it, and coming back to it.
import assert from "node:assert/strict";
import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { readCanvas } from "./support/browser.js";
import { isFirefox } from "./support/launch.js";
import { noise } from "./support/pictures.js";
import { swipe } from "./support/touch.js";
import { visit } from "./support/visit.js";

/** @typedef {import("playwright-core").Page} Page */

const [RED, GREEN, ACCENT] = [0xc80a14ff, 0x0ac814ff, 0x4f7cffff];
const DEEP = "world/a long name for a folder/and another one below it/grass";

/** @type {(colour: number, side: number) => import("./support/pictures.js").Picture} */
function plain(colour, side) {
    const data = Buffer.alloc(4 * side * side, colour.toString(16).padStart(8, "0"), "hex");
    return { width: side, height: side, data };
}

const ART = {
    "resize.data": "glob=scenery/*:atlas=outdoors",
    "scenery/tree.png": noise(3, 8, 8),
    "world/sky.png": plain(GREEN, 900),
    "world/gem.png": plain(RED, 6),
    [`${DEEP}/corner_left.png`]: noise(1, 8, 8),
    [`${DEEP}/corner_right.png`]: noise(2, 8, 8),
};

/**
 * The box round the viewer's pixels of one colour, once there are some.
 * @type {(page: Page, colour: number) => Promise<number[]>}
 */
async function boxOf(page, colour) {
    for (let tries = 0; tries < 200; tries++) {
        await page.evaluate(() => new Promise(requestAnimationFrame));
        const { width, height, data } = await readCanvas(page, "#stage canvas");
        let [left, top, right, bottom] = [width, height, -1, -1];
        for (let i = 0; i < width * height; i++) {
            if (data.readUInt32BE(4 * i) !== colour) continue;
            const [x, y] = [i % width, Math.floor(i / width)];
            [left, top, right, bottom] = [
                Math.min(left, x),
                Math.min(top, y),
                Math.max(right, x),
                y,
            ];
        }
        if (right >= 0) return [left, top, right + 1 - left, bottom + 1 - top];
    }
    return assert.fail(`${colour.toString(16)} is not in view`);
}

/** @param {Page} page */
async function stageOf(page) {
    const box = await page.locator("#stage canvas").boundingBox();
    assert.ok(box);
    return { ...box, middle: { x: box.x + box.width / 2, y: box.y + box.height / 2 } };
}

/** @type {(page: Page, key: string, value: string) => Promise<unknown>} */
const addressHas = (page, key, value) =>
    page.waitForFunction(
        ([name, wanted]) => new URLSearchParams(location.search).get(name)?.endsWith(wanted),
        [key, value],
    );

test("the dashboard's view", async (t) => {
    const { project, page, see } = await visit(t, ART);
    /** @param {string} query */
    const open = async (query) => {
        await page.goto(`${project.url}/?${query}`);
        await see("#connection", "Live");
        await see("#page-facts", "×");
    };

    await t.test("zooms on the selection in whole steps, and frames it", async () => {
        await page.click("#list >> text=gem.png");
        assert.ok((await boxOf(page, ACCENT))[2] > 40, "a dot is marked by more than a dot");
        const { width, height } = await stageOf(page);
        const zooms = [];
        for (let i = 0; i < 6; i++) {
            await page.keyboard.press("+");
            const [x, y, across, down] = await boxOf(page, RED);
            assert.ok(Math.hypot(x + across / 2 - width / 2, y + down / 2 - height / 2) < 3);
            zooms.push(await page.innerText("#zoom"));
        }
        assert.deepEqual(zooms, ["50%", "100%", "200%", "300%", "400%", "600%"]);
        await page.hover("#stage canvas");
        await page.mouse.wheel(0, -100);
        await see("#zoom", "800%");
        await page.keyboard.press("f");
        assert.ok((await boxOf(page, RED))[3] > 0.6 * height);
        assert.match(await page.innerText("#zoom"), /00%$/);
    });

    await t.test("keeps some of the page in view", async () => {
        await open("atlas=world&look=450,450,2");
        await page.focus("#stage canvas");
        for (const key of ["ArrowLeft", "ArrowUp"])
            for (let i = 0; i < 25; i++) await page.keyboard.press(key);
        assert.ok((await boxOf(page, GREEN))[2] > 50);
        await page.keyboard.press("0");
        const { middle } = await stageOf(page);
        await page.mouse.move(middle.x, middle.y);
        await page.mouse.down();
        await page.mouse.move(1090, 690, { steps: 2 });
        await page.mouse.up();
        assert.ok((await boxOf(page, GREEN))[2] > 50);

        await open("atlas=world&look=880,880,16");
        await page.selectOption("#profile", "quarter");
        await see("#page-facts", /^\d{3}×[2-5]\d\d /);
        assert.ok((await boxOf(page, GREEN))[2] > 50);
    });

    await t.test("is held by the address, which never holds the token", async () => {
        const token = readFileSync(path.join(project.folder, "token"), "utf8").trim();
        await open(`profile=half&token=${token}`);
        await page.click("#list >> text=gem.png");
        await page.click("#frame");
        const before = await boxOf(page, RED);
        await addressHas(page, "look", `,${parseInt(await page.innerText("#zoom")) / 100}`);
        assert.ok(!(await page.evaluate(() => location.href)).includes(token));
        await page.reload();
        await see("#inspector dd", "3×3 px");
        assert.deepEqual(await boxOf(page, RED), before);

        await page.click("#list >> text=tree.png");
        await page.click("nav >> text=Connect");
        await addressHas(page, "view", "connect");
        await page.evaluate(() => history.back());
        await see("#inspector h2", "tree.png");
        await page.evaluate(() => history.back());
        await see("#inspector h2", "gem.png");
        assert.deepEqual(await boxOf(page, RED), before);

        await open("atlas=world&view=nonsense&look=a,b&page=99");
        await boxOf(page, GREEN);
    });

    await t.test("shows each file's name, and finds atlases too", async () => {
        await page.fill("#search", "grass");
        await see("#count", "2 frames found");
        const isNameInView = await page
            .locator("#list bdi", { hasText: "left" })
            .evaluate((name) => {
                const range = document.createRange();
                range.selectNodeContents(name);
                range.setStart(name.childNodes[0], `${name.textContent}`.lastIndexOf("/"));
                const [inner, outer] = [range, name.parentElement].map((it) =>
                    it?.getBoundingClientRect(),
                );
                return inner && outer && inner.left >= outer.left && inner.right <= outer.right + 1;
            });
        assert.ok(isNameInView);
        await page.click("#list >> text=corner_right");
        await page.fill("#search", "corner");
        await page.keyboard.press("Enter");
        await see("#inspector h2", "corner_left");
        await page.fill("#search", "OUTDOORS");
        await page.keyboard.press("Enter");
        await see("#inspector h2", /^outdoors$/);
    });

    await t.test("compares the profile that it was opened in, and offers formats", async () => {
        await open("profile=half,texture=etc2&atlas=world&frame=world/gem.png");
        await see("#compare figure", /^half,texture=etc2.*3×3 · etc2/);
        await page.selectOption("#profile", "half,texture=bc3");
        await see("#compare figure", /^half,texture=bc3.*3×3 · bc3/);
        assert.equal(await page.locator("#compare figure").count(), 4);
        await page.selectOption("#profile", "half,container=png8");
        await see("#shipped p", "Shipped");
    });

    await t.test("scrolls to the inspector on a phone, and pinches", async () => {
        await page.setViewportSize({ width: 390, height: 700 });
        await open("atlas=world&frame=world/sky.png");
        const scrolled = () =>
            page.waitForFunction(() => document.querySelector("main")?.scrollTop);
        const toTop = () => page.evaluate(() => document.querySelector("main")?.scrollTo(0, 0));
        const fitted = await boxOf(page, GREEN);
        const { x, y } = (await stageOf(page)).middle;
        const at = (/** @type {number} */ dx, dy = 0) => ({ x: x + dx, y: y + dy });

        await swipe(page, [at(-20), at(-60)], [at(20), at(60)]);
        assert.ok((await boxOf(page, GREEN))[2] > fitted[2]);
        // Once the page can go no further, the rest of a swipe scrolls.
        for (let i = 0; i < 2; i++) await swipe(page, [at(0, 60), at(0, -400)]);
        await scrolled();
        await boxOf(page, GREEN);

        await toTop();
        await page.click("#to-inspector");
        assert.ok(Number((await page.locator("#inspector").boundingBox())?.y) < 400);
        await page.click("#fit");
        await toTop();
        await swipe(page, [at(0, 60), at(0, -200)]);
        if (!isFirefox) await scrolled();
        assert.deepEqual(await boxOf(page, GREEN), fitted);
    });
});

test("the dashboard of an empty folder says where to save", async (t) => {
    const { project, page, see } = await visit(t, {});
    await see("#welcome", realpathSync(project.art));
    project.save("hero/idle.png", plain(RED, 8));
    await see("#page-facts", "×");
    await boxOf(page, RED);
    assert.ok(await page.isHidden("#welcome"));
});
