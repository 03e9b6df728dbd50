// The dashboard's comparison, feed, devices and lines to copy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { openPage, readCanvas } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./support/pictures.js").Picture} Picture */

/** @type {(t: import("node:test").TestContext, files: Record<string, Picture | string>) => Promise<[Page, Project]>} */
async function open(t, files) {
    const project = new Project(files);
    const page = await openPage(t, await project.serve());
    t.after(() => project.close());
    page.setDefaultTimeout(15_000);
    await page.setViewportSize({ width: 400, height: 400 });
    await page
        .locator("#connect pre", { hasText: '.profile = "full"' })
        .waitFor({ state: "attached" });
    await project.sync();
    return [page, project];
}

/** @type {(page: Page, project: Project, name: string, art: Picture) => Promise<void>} */
async function saveAndSelect(page, project, name, art) {
    while (!(await (await fetch(`${project.url}/v1/status`)).json()).clients.length);
    project.save(name, art);
    await page.locator("#feed button", { hasText: name }).first().click();
}

/** @type {(page: Page, profile: string) => Promise<void>} */
async function addProfile(page, profile) {
    await page.getByLabel("Profile to compare").fill(profile);
    await page.keyboard.press("Enter");
}

/**
 * Waits until a profile's tile shows square `art`, enlarged and centred.
 * @type {(page: Page, profile: string, art: Picture) => Promise<void>}
 */
async function untilShown(page, profile, art) {
    for (let tries = 0; tries < 500; tries++) {
        const { width, data } = await readCanvas(page, `canvas[aria-label$=" in ${profile}"]`);
        const zoom = Math.floor(width / art.width);
        const at = (/** @type {number} */ n) =>
            Math.round((width - art.width * zoom) / 2) + n * zoom;
        const seen = Array.from({ length: art.width ** 2 }, (_, i) => {
            const start = (at(Math.floor(i / art.width)) * width + at(i % art.width)) * 4;
            return data.subarray(start, start + 4);
        });
        if (Buffer.concat(seen).equals(art.data)) return;
    }
    assert.fail(`${profile} never showed the art`);
}

test("profiles show a sprite upright and untrimmed, and follow its saves", async (t) => {
    const [page, project] = await open(t, { "hero/wide.png": noise(1, 30, 14) });
    const [first, second] = [2, 3].map((seed) => noise(seed, 32, 32, [3, 1, 28, 10]));
    await saveAndSelect(page, project, "hero/flat.png", first);
    assert.match(await page.locator("#feed li").first().innerText(), /\d m?s from save/);
    const turned = "full,rotate=yes,max=64";
    await addProfile(page, turned);
    for (const profile of ["full", turned]) await untilShown(page, profile, first);
    const { atlases } = await (await fetch(`${project.url}/v1/p/${turned}/manifest`)).json();
    assert.ok(atlases.hero.frames["hero/flat.png"].rotated);
    await page.locator(".compare-tile", { hasText: "quarter" }).getByText("8×8").waitFor();
    project.save("hero/flat.png", second);
    for (const profile of ["full", turned]) await untilShown(page, profile, second);
});

test("an animation plays, and a bad profile says why", async (t) => {
    const frames = [noise(1, 16, 16), noise(2, 16, 16)];
    const [page, project] = await open(t, { "hero/run_1.png": frames[0] });
    await saveAndSelect(page, project, "hero/run_2.png", frames[1]);
    await page.locator("#compare").getByRole("button", { name: "Play" }).click();
    for (const art of [...frames, ...frames]) await untilShown(page, "full", art);
    await addProfile(page, "nonsense");
    const { error } = await (await fetch(`${project.url}/v1/p/nonsense/manifest`)).json();
    await page.locator("#compare").getByText(error.message).waitFor();
});

test("the textures that are suggested are those that the daemon can make", async (t) => {
    const [page, project] = await open(t, {});
    await saveAndSelect(page, project, "hero/a.png", noise(1, 8, 8));
    await page.getByLabel("Profile to compare").focus();
    const options = page.locator("#compare option[value*=texture]");
    await options.first().waitFor({ state: "attached" });
    const offered = await options.evaluateAll((all) => all.map((it) => it.getAttribute("value")));
    for (const name of ["etc2", "astc4x4", "rgb565"]) {
        const { ok } = await fetch(`${project.url}/v1/p/full,texture=${name}/sync`);
        assert.equal(offered.includes(`full,texture=${name}`), ok, name);
    }
});

test("the summary is shown, and leads to the files that were passed over", async (t) => {
    const drafts = Array.from({ length: 300 }, (_, i) => [`hero/draft${i}.blend`, "BLENDER"]);
    const [page] = await open(t, { "hero/a.png": noise(1, 8, 8), ...Object.fromEntries(drafts) });
    await page.getByText("Summary, 300 files passed over").click();
    await page.locator("#summary > pre", { hasText: "full: 1 atlas, 1 frame" }).waitFor();
    await page.getByText("See the 300 files passed over").click();
    await page.locator("#files > p", { hasText: "300 files" }).waitFor();
});

test("devices are listed by name, without the dashboard", async (t) => {
    const [page, project] = await open(t, { "hero/a.png": noise(1, 16, 16) });
    const routes = `${project.url}/v1/p/half,texture=etc2`;
    const { revision } = await (await fetch(`${routes}/manifest`)).json();
    const stream = await fetch(`${routes}/events?name=<b>tablet&client=t`);
    const report = `client=t&revision=${revision}&apply_us=2500`;
    await fetch(`${project.url}/v1/report?${report}`, { method: "POST" });
    await page.getByRole("button", { name: "Devices" }).click();
    const devices = page.getByLabel("Connected devices").getByRole("listitem");
    await devices.getByText("<b>tablet").waitFor();
    assert.equal(await devices.count(), 1);
    for (const fact of [revision, "2.5 ms"]) await devices.getByText(fact).waitFor();
    const half = page.getByLabel("Live profiles").getByRole("listitem").filter({ hasText: "half" });
    await half.getByRole("button", { name: "Measure download" }).click();
    await half.filter({ hasText: /Fill\d+%GPU[\d.]+ \w+Download\d/ }).waitFor();
    await stream.body?.cancel();
});

test("an awkward name survives in each language's lines", async (t) => {
    const [page, project] = await open(t, {});
    const name = `it's #1??/"<script>é.png`;
    await saveAndSelect(page, project, name, noise(1, 8, 8));
    await page.getByRole("button", { name: "Connect" }).click();
    const lines = async (/** @type {string} */ engine) => {
        await page.getByRole("button", { name: engine, exact: true }).click();
        return page.getByLabel("Code to copy").innerText();
    };

    const literal = (await lines("C")).match(/atlasd_lookup\(atlas, (.*)\);/)?.[1];
    const program = path.join(project.folder, "name");
    const input = `#include <stdio.h>\nint main(void) { fputs(${literal}, stdout); }`;
    execFileSync("cc", ["-std=c11", "-xc", "-o", program, "-"], { input });
    assert.equal(execFileSync(program, { encoding: "utf8" }), name);

    const strings = async (/** @type {string} */ engine) =>
        Array.from((await lines(engine)).matchAll(/"(\\.|[^"\\])*"/g), ([text]) => eval(text));
    const [, , sheet, frame] = await strings("Pixi");
    assert.equal(frame, name);
    assert.ok((await (await fetch(sheet)).json()).frames[name]);
    const [, folder, , file] = await strings("Phaser");
    assert.equal((await (await fetch(folder + file)).json()).textures[0].frames[0].filename, name);
});
