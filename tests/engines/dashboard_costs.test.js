// The dashboard's tabs of costs and of files.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { formatBytes } from "../../daemon/http/web/units.js";
import { ball, noise } from "./support/pictures.js";
import { visit } from "./support/visit.js";

/** @param {number} gpu_mib */
const config = (gpu_mib) =>
    JSON.stringify({ budgets: { full: { gpu_mib, atlases: { ui: { download_mib: 1 } } } } });

test("the dashboard tells estimates from what a build would cost", async (t) => {
    const art = { "hero/a.png": ball(200), "ui/b.png": noise(1, 90, 90), "level.txt": "one" };
    const { project, page, see } = await visit(
        t,
        { ...art, "atlasd.json": config(4) },
        "/?view=costs",
    );
    const names = () => page.locator("#costs tbody .path").allInnerTexts();
    /** @param {string[]} options */
    const reported = async (...options) => {
        const file = path.join(project.folder, "report.json");
        await project.build("--profile", "full", "--report", file, ...options);
        const [{ gpu_bytes, download_bytes }] = JSON.parse(readFileSync(file, "utf8")).profiles;
        return [gpu_bytes, download_bytes].map(formatBytes);
    };
    const totals = async () => (await page.locator("#costs strong").allInnerTexts()).slice(0, 2);

    await see("#costs > p", "Estimates");
    await see("#costs .budget", /GPU memory budget of 4.0 MiB: ≈ .* to spare/);
    assert.deepEqual(await names(), ["hero", "ui", "Loose files"]);
    await page.click("#costs th >> text=GPU memory");
    assert.deepEqual(await names(), ["Loose files", "ui", "hero"]);

    await page.click("text=Measure the build");
    await see("#costs > p", "the native build passes its budgets");
    assert.doesNotMatch(await page.innerText("#costs"), /≈|unknown/);
    assert.deepEqual(await totals(), await reported());
    await page.selectOption("#costs select", "pixi");
    await see("#costs > p", "the pixi build passes");
    assert.deepEqual(await totals(), await reported("--format", "pixi"));

    project.save("atlasd.json", config(0.1));
    await see("#costs > p", "build fails 1 budget");
    await see("#costs li", "largest: the atlas hero");
    project.save("atlasd.json", config(4));
    project.save("ui/c.png", "not a picture");
    await see("#costs li", "ui/c.png");
    await see("#costs > p", "build fails.");
    assert.deepEqual(readdirSync(project.art).sort(), ["atlasd.json", "hero", "level.txt", "ui"]);

    await page.click("#costs >> text=Pages");
    await page.click("#costs >> text=ui, page 1");
    await see("#atlas-name", "ui");
});

test("the dashboard lists loose files and those passed over, with a rule that works", async (t) => {
    const levels = Array.from({ length: 300 }, (_, i) => [`levels/${i}.txt`, "x".repeat(i + 1)]);
    const others = { "hero/rig[1].blend1": "BLENDER", "release.jks": "secret" };
    const files = { ...Object.fromEntries(levels), ...others };
    const { project, page, see } = await visit(t, files, "/?view=files");
    const rows = page.locator("#files tbody tr");
    await see("#files > p", "302 files");
    assert.ok((await rows.count()) <= 100, "only the first rows exist");
    await rows.last().evaluate((row) => row.scrollIntoView());
    await see("#files td", "levels/150.txt");
    await page.click("#files th >> text=Size");
    assert.match(await rows.first().innerText(), /^levels\/299.txt/);

    await page.fill("#files input", "KEY");
    await see("#files tbody", /^release.jkspassed over: a key or other secret$/);
    assert.equal(await page.locator("#files tbody a").count(), 0);
    assert.equal((await fetch(`${project.url}/v1/p/full/files/release.jks`)).status, 404);

    await page.fill("#files input", "rig");
    await see("#files td", "an editor's own file");
    project.save("resize.data", await page.innerText("#files code"));
    await page.click("#files summary");
    await see("#files details", "resize.data:1");
});
