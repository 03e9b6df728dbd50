// A tunnel whose open connections go silent: a game finds a new way through.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";
import { openTunnel } from "./support/tunnel.js";

/** Runs in the page, so that the test need not wait out two heartbeats. */
function hurryLongTimers() {
    const { setTimeout } = window;
    /** @type {(work: () => void, delay?: number) => number} */
    const hurried = (work, delay = 0) => setTimeout(work, delay >= 3000 ? delay / 10 : delay);
    Object.assign(window, { setTimeout: hurried });
}

/** @param {import("node:test").TestContext} t */
async function start(t) {
    const page = await openPage(t);
    const project = new Project({ "hero/a.png": noise(1, 8, 8) });
    t.after(() => project.close());
    await page.addInitScript(hurryLongTimers);
    return { page, project, tunnel: await openTunnel(t, await project.serve()) };
}

test("a game hears of a save that was made while its connections were silent", async (t) => {
    const { page, project, tunnel } = await start(t);
    await page.reload();
    const joined = page.waitForResponse(/\/v1\/report/);
    await page.evaluate(async (daemon) => {
        const { watchFiles } = await import(`${daemon}/atlasd.js`);
        await watchFiles("full", (/** @type {string} */ name) => (document.title = name));
    }, tunnel.url);
    await joined;
    tunnel.silence();
    project.save("jump.ogg", "boing");
    await page.waitForFunction(() => document.title);
    assert.equal(await page.title(), "jump.ogg");
});
