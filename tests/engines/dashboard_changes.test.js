// What the dashboard says of each change, and what becomes of its selection.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";
import { openTunnel } from "./support/tunnel.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @type {(project: Project, from: string, to: string) => void} */
const rename = ({ art }, from, to) => renameSync(`${art}/${from}`, `${art}/${to}`);

/** @param {Page} page The rows of its newest entry. */
async function newest(page) {
    const rows = await page.locator("#feed li:first-child .feed-item").allInnerTexts();
    return rows.map((row) => row.replace(/\s+/g, " ").trim());
}

/**
 * Settles once the page knows what the frames look like.
 * @param {import("node:test").TestContext} t
 * @param {ConstructorParameters<typeof Project>[0]} files
 */
async function open(t, files, query = "") {
    const page = await openPage(t);
    const project = new Project(files);
    t.after(() => project.close());
    const tunnel = await openTunnel(t, await project.serve());
    await page.setViewportSize({ width: 1100, height: 700 });
    await page.goto(`${tunnel.url}/${query}`);
    await see(page, "#connection", "Live");
    project.save("ready.txt", "yes");
    await see(page, "#feed .feed-added", "ready.txt");
    return { page, project, tunnel };
}

test("the feed names the one file that broke or was mended, among many errors", async (t) => {
    const broken = Array.from({ length: 12 }, (_, i) => [`bad/b${i}x.png`, "not a picture"]);
    const files = { ...Object.fromEntries(broken), "hero/z.png": noise(1, 8, 8) };
    const { page, project } = await open(t, files, "?atlas=hero&frame=hero/z.png");
    await see(page, "#error-count", "12 errors");

    project.save("hero/z.png", "no longer a picture");
    await see(page, "#feed .feed-broken", "hero/z.png");
    assert.equal((await newest(page)).length, 1);
    await see(page, "#error-count", "13 errors");
    await see(page, "#inspector .file-errors", "hero/z.png");
    assert.doesNotMatch(await page.innerText("#inspector"), /deleted|bad\//);

    project.save("hero/z.png", noise(2, 8, 8));
    await see(page, "#feed .feed-mended", "hero/z.png");
    assert.deepEqual(await newest(page), ["hero/z.png mended"]);
    await page.locator("#inspector .file-errors").waitFor({ state: "detached" });

    rmSync(`${project.art}/bad/b7x.png`);
    await see(page, "#feed .feed-error", "bad/b7x.png");
    await see(page, "#error-count", "11 errors");
});

test("the feed says what changed while the page was disconnected or hidden", async (t) => {
    const names = ["kept", "painted", "old", "doomed"];
    const files = names.map((name, i) => [`hero/${name}.png`, noise(i + 1, 8, 8)]);
    const { page, project, tunnel } = await open(t, Object.fromEntries(files));
    tunnel.cut();
    await see(page, "#connection", "Offline");
    project.save("hero/painted.png", noise(11, 8, 8));
    rename(project, "hero/old.png", "hero/new.png");
    rmSync(`${project.art}/hero/doomed.png`);
    for (const [i, name] of [..."wxyz"].entries())
        project.save(`ui/${name}.png`, noise(20 + i, 8, 8));
    await project.sync();
    tunnel.restore();
    await page.getByRole("button", { name: "2 more" }).click();
    assert.deepEqual((await newest(page)).sort(), [
        "hero/doomed.png removed",
        "hero/new.png renamed from hero/old.png",
        "hero/painted.png repainted",
        ...[..."wxyz"].map((name) => `ui/${name}.png added`),
    ]);

    // A headless browser hides no tab. Another is in front, so this one gives up its stream.
    const setHidden = (/** @type {boolean} */ value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        localStorage.setItem("front", "another tab");
        dispatchEvent(new Event("storage"));
        if (!value) document.dispatchEvent(new Event("visibilitychange"));
    };
    await page.evaluate(setHidden, true);
    project.save("hero/kept.png", noise(12, 8, 8));
    await project.sync();
    await page.evaluate(setHidden, false);
    await see(page, "#feed .feed-repainted", "hero/kept.png");
    assert.deepEqual(await newest(page), ["hero/kept.png repainted"]);
});

test("the selection follows a rename, and is said to be deleted", async (t) => {
    const names = ["hero/a.png", "hero/run_1.png", "hero/run_2.png", "ui/gem.png"];
    const files = Object.fromEntries(names.map((name, i) => [name, noise(i + 1, 8, 8)]));
    const { page, project } = await open(t, files, "?atlas=hero&frame=hero/a.png");
    const lines = async () => String(await page.locator("#connect .connect-code").textContent());

    for (const [from, to] of [
        ["hero/a.png", "hero/b.png"],
        ["hero/b.png", "ui/c.png"],
    ]) {
        rename(project, from, to);
        await see(page, "#inspector h2", to);
        assert.ok((await lines()).includes(`"${to}"`));
    }
    rename(project, "ui", "menu");
    await see(page, "#inspector h2", "menu/c.png");
    assert.equal(await page.locator("#feed .feed-removed").count(), 0);

    rmSync(`${project.art}/menu/c.png`);
    await see(page, "#inspector", "It has been deleted.");
    assert.match(await lines(), /"menu\/gem.png"/);

    await page
        .locator("#list [role=option]", { hasText: /run(?!_)/ })
        .first()
        .click();
    await see(page, "#inspector h2", /^hero\/run$/);
    rename(project, "hero", "knight");
    await see(page, "#inspector h2", /^knight\/run$/);
});
