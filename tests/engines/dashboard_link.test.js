// The dashboard when it loses the daemon or lacks the token, and what it says of games and phones.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, truncateSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { openPage, readCanvas, site } from "./support/browser.js";
import { encodePng, noise } from "./support/pictures.js";
import { canMake, Project } from "./support/project.js";
import { openTunnel } from "./support/tunnel.js";

/** @typedef {import("playwright-core").Page} Page */

const REQUIRED = { "atlasd.json": '{"require_token": true}' };

/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @param {Project} project */
const tokenOf = (project) => readFileSync(`${project.folder}/token`, "utf8").trim();

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [files]
 * @param {string[]} options
 */
async function start(t, files, ...options) {
    const page = await openPage(t);
    const project = new Project({ "hero/a.png": noise(1, 8, 8), ...files });
    t.after(() => project.close());
    await project.serve(...options);
    await page.setViewportSize({ width: 1100, height: 700 });
    return { page, project };
}

/** @type {(page: Page, text: string) => Promise<void>} */
async function enterToken(page, text) {
    await page.getByLabel("Token", { exact: true }).fill(text);
    await page.getByRole("button", { name: "Continue" }).click();
}

test("the dashboard is offline while the daemon is suspended, and then catches up", async (t) => {
    const { page, project } = await start(t);
    await page.goto(project.url);
    await see(page, "#connection", "Live");
    process.kill(Number(project.pid), "SIGSTOP");
    try {
        await see(page, "#connection", "Offline");
        await see(page, "#stale", "out of date");
        project.save("zebra/a.png", noise(2, 8, 8));
    } finally {
        process.kill(Number(project.pid), "SIGCONT");
    }
    await see(page, "#list", "zebra");
    await see(page, "#connection", "Live");
    assert.ok(await page.isHidden("#stale"));
});

test("the dashboard shows the chosen atlas while the first build is held up", async (t) => {
    const page = await openPage(t);
    const project = new Project({ "coin/a.png": noise(1, 8, 8), "hero/b.png": noise(2, 9, 7) });
    t.after(() => project.close());
    // It has no blocks, but every byte is hashed.
    project.save("intro.ogv", "not a text\x01");
    truncateSync(`${project.art}/intro.ogv`, 2 ** 38);
    await page.goto(await project.serve());
    await see(page, "#list .frame", "a.png");
    await see(page, "#page-facts", "rgba8");
    await page.locator("#list .atlas", { hasText: /hero.*building/ }).click();
    await see(page, "#list .frame", "9×7");
    await see(page, "#inspector", "1 frame on 1 page");
    assert.equal(await page.textContent("#connection"), "Building");

    truncateSync(`${project.art}/intro.ogv`, 0);
    await see(page, "#connection", "Live");
    assert.equal(await page.textContent("#atlas-name"), "hero");
    project.save("hero/c.png", noise(3, 8, 8));
    await see(page, "#feed", "c.png");
    assert.doesNotMatch(await page.innerText("#feed"), /[ab]\.png/, "a draft is no change");
});

test("the dashboard outlasts connections that go silent or are cut", async (t) => {
    const { page, project } = await start(t);
    const tunnel = await openTunnel(t, project.url);
    await page.goto(tunnel.url);
    await see(page, "#connection", "Live");

    tunnel.swallow();
    project.save("zebra/z.png", noise(2, 8, 8));
    await see(page, "#connection", "Offline");
    tunnel.restore();
    await see(page, "#feed .feed-added", "zebra/z.png");

    tunnel.silence();
    project.save("yak/y.png", noise(3, 8, 8));
    await see(page, "#feed .feed-added", "yak/y.png");

    tunnel.cut();
    await see(page, "#connection", "Offline");
    await page.locator("#feed button", { hasText: "zebra/z.png" }).click();
    tunnel.restore();
    await see(page, "#inspector dd", "zebra/z.png");
    await page.waitForFunction(() =>
        ["#stage canvas", "#compare canvas"].every((selector) => {
            const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector(selector));
            const { data } = canvas.getContext("2d")?.getImageData(0, 0, 999, 999) ?? {};
            return new Set(new Uint32Array(data?.buffer ?? new ArrayBuffer(0))).size > 40;
        }),
    );
    assert.doesNotMatch(await page.innerText("body"), /Failed to fetch|NetworkError/);
});

test("the dashboard asks for the token when it is turned on, and when it is replaced", async (t) => {
    const { page, project } = await start(t);
    await page.goto(project.url);
    await see(page, "#connection", "Live");
    project.save("atlasd.json", REQUIRED["atlasd.json"]);
    await see(page, "dialog", "--token-file");
    await enterToken(page, "x".repeat(32));
    await see(page, "dialog", "not this daemon's token");
    await enterToken(page, ` ${tokenOf(project)} `);
    await see(page, "#connection", "Live");

    await project.restart(() => {
        rmSync(`${project.folder}/token`);
        project.save("hero/a.png", noise(2, 8, 8));
    });
    await page.getByRole("button", { name: "Cancel" }).click();
    await see(page, "#connection", "Locked");
    await page.getByRole("button", { name: "Enter the token" }).click();
    await enterToken(page, `http://192.168.1.20:7451/?token=${tokenOf(project)}`);
    await see(page, "#feed .feed-repainted", "hero/a.png");
});

test("a refusal is a page with a field, and the token lets a browser in by each way", async (t) => {
    const { page, project } = await start(t, REQUIRED);
    const token = tokenOf(project);
    const view = "?atlas=hero&frame=hero/a.png";
    const arrive = async () => {
        await see(page, "#inspector dd", "hero/a.png");
        assert.ok(!page.url().includes(token));
    };
    /** @param {string} href */
    const followFromElsewhere = async (href) => {
        await page.goto(site.replace("127.0.0.1", "localhost"));
        await page.setContent(`<a href="${href}">art</a>`);
        await page.click("a");
    };

    await page.goto(`${project.url}/t/stale/${view}`);
    await see(page, "form", "has been replaced");
    await enterToken(page, token);
    await arrive();
    for (const path of ["main.js", "token.js", "v1/token", "v1/qr?origin=http://a"])
        assert.equal((await fetch(`${project.url}/${path}`)).status, 401);
    const withCookie = await page.evaluate(
        async () => (await fetch("/v1/qr?origin=http://a")).status,
    );
    assert.equal(withCookie, 401, "the cookie must not lead to the whole token");

    for (const link of [`/t/${token}/${view}`, `/t/${token}${view}`, `/${view}&token=${token}`]) {
        await page.context().clearCookies();
        await followFromElsewhere(project.url + link);
        await arrive();
    }
    await page.evaluate(() => (document.body.hidden = true));
    await page.reload({ waitUntil: "commit" });
    await arrive();
    await followFromElsewhere(`${project.url}/${view}`);
    await arrive();
});

test("a game that does not apply what it is sent shows as behind", async (t) => {
    const { page, project } = await start(t);
    await page.goto(`${project.url}/?view=devices`);
    const routes = `${project.url}/v1/p/full`;
    const report = async () => {
        const { revision } = await (await fetch(`${routes}/sync`)).json();
        const query = `client=g&revision=${revision}&apply_us=1`;
        await fetch(`${project.url}/v1/report?${query}`, { method: "POST" });
    };
    const stream = await fetch(`${routes}/events?name=Jumper&client=g`);
    await report();
    await see(page, "#devices li", "Up to date");
    for (const seed of [2, 3]) {
        project.save("hero/a.png", noise(seed, 8, 8));
        await project.sync();
    }
    await page.locator("#devices .behind", { hasText: /Jumper.*\d changes behind/ }).waitFor();
    await report();
    await see(page, "#devices li", "Up to date");
    await stream.body?.cancel();
});

test("Connect says what a phone needs of a daemon on loopback", async (t) => {
    const { page, project } = await start(t);
    await page.goto(`${project.url}/?view=connect&token=${tokenOf(project)}`);
    await see(page, "#phone", `--listen 0.0.0.0:${new URL(project.url).port}`);
    assert.equal(await page.locator("#phone canvas").count(), 0);
});

test("Connect's QR code holds an address for a phone, once the page has the token", async (t) => {
    const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
    const outer = own.filter((it) => it.family === "IPv4" && !it.internal).map((it) => it.address);
    if (!outer.length || !canMake("qr codes") || spawnSync("zbarimg", ["--version"]).error)
        return t.skip("it needs a network, qrcodegen and zbarimg");
    const { page, project } = await start(t, {}, "--listen", "0.0.0.0:0");
    const [token, { port }] = [tokenOf(project), new URL(project.url)];
    await page.goto(`http://127.0.0.1:${port}/?token=${token}`);
    await page.evaluate(() => sessionStorage.clear());
    await page.getByRole("button", { name: "Connect" }).click();
    await page.getByRole("button", { name: "Enter the token" }).click();
    await enterToken(page, token);
    await page.locator("#phone canvas").waitFor();

    const input = encodePng(await readCanvas(page, "#phone canvas"));
    const command = ["--quiet", "--raw", "--nodbus", "png:-"];
    const link = execFileSync("zbarimg", command, { input, encoding: "utf8" }).trim();
    assert.ok(outer.some((host) => link === `http://${host}:${port}/?token=${token}`));
});
