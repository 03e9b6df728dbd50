// web.js TOOL ART SPRITE VERSIONS RUNS: measures one tool in a PixiJS game under Vite, for ../web.c.
// VERSIONS is a folder of 0.png, 1.png and so on, which are saved over SPRITE in turn.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";

import { SETUPS } from "./web-setups.js";

/** @typedef {import("./web-setups.js").Setup} Setup */

const HERE = fileURLToPath(new URL(".", import.meta.url));
const SETTLING_MS = 2100; // Until atlasd trusts a time stamp.
const PATIENCE_MS = 15 * 60 * 1000;
const TEXT_TYPES = new Map([
    [".html", "text/html"],
    [".js", "text/javascript"],
    [".json", "application/json"],
]);

const [tool, art, sprite, versions, runs] = process.argv.slice(2);
const frame = path.relative(art, sprite);
const work = fs.mkdtempSync(path.resolve(`${tool}-vite-`));
const game = path.join(work, "game");
const inGame = (/** @type {string[]} */ ...names) => path.join(game, ...names);

/** @type {Record<string, number[]>} */
const samples = {};
const record = (/** @type {string} */ key, /** @type {number} */ value) =>
    (samples[key] ??= []).push(value);

/**
 * @param {string} key
 * @param {() => Promise<unknown>} action
 */
async function time(key, action) {
    const started = performance.now();
    await action();
    record(key, (performance.now() - started) / 1000);
}

/**
 * Writes the game anew, and keeps only the art and what Vite has made of PixiJS.
 * @param {Setup} setup
 */
function resetGame(setup) {
    const kept = ["art", "node_modules", "node_modules/.vite"].map((name) => inGame(name));
    for (const folder of [game, inGame("node_modules")])
        for (const file of fs.readdirSync(folder).map((name) => path.join(folder, name)))
            if (!kept.includes(file)) fs.rmSync(file, { recursive: true });
    fs.cpSync(path.join(HERE, "web-page.js"), inGame("web-page.js"));
    fs.writeFileSync(inGame("package.json"), '{ "type": "module" }');
    fs.writeFileSync(inGame("vite.config.js"), setup.config);
    fs.writeFileSync(inGame("main.js"), setup.main(frame));
    fs.writeFileSync(inGame("index.html"), '<body><script type="module" src="/main.js"></script>');
}

/** @param {string[]} words */
function startVite(...words) {
    const vite = spawn(path.join(HERE, "node_modules/.bin/vite"), words, {
        cwd: game,
        env: { ...process.env, NO_COLOR: "1", XDG_CACHE_HOME: inGame(".cache") },
        stdio: ["pipe", "pipe", "inherit"],
    });
    const stop = () => vite.kill();
    process.once("exit", stop);
    const ended = once(vite, "exit").then(([status]) => {
        process.off("exit", stop);
        if (status !== 0 && !vite.killed) throw new Error(`vite ended with status ${status}`);
    });
    return { lines: createInterface({ input: vite.stdout }), stop, ended };
}

/** A page with an empty cache. `changed` settles when it next draws the sprite differently. */
async function openPage() {
    const page = await browser.newPage();
    const looks = new EventEmitter();
    let shown = "";
    page.on("console", (message) => {
        if (!message.text().startsWith("shows ") || message.text() === shown) return;
        shown = message.text();
        looks.emit("changed");
    });
    page.on("pageerror", (error) => looks.emit("error", error));
    const changed = () => once(looks, "changed", { signal: AbortSignal.timeout(PATIENCE_MS) });
    return { page, changed };
}

/**
 * Times `vite` until the game draws, and gives the means to go on with it.
 * @param {Setup} setup
 * @param {string} key
 */
async function startDev(setup, key) {
    const { page, changed } = await openPage();
    const drawn = time(key, changed);
    const vite = startVite("--host", "127.0.0.1", "--port", "0");
    let [url, isPacked] = ["", !setup.isReloaded];
    vite.lines.on("line", (line) => {
        const found = line.match(/Local: +(\S+)/)?.[1];
        if (!found && line !== "packed") return;
        if (found) url = found;
        else isPacked = true;
        if (url && isPacked) page.goto(url, { waitUntil: "commit" });
    });
    await drawn;
    const stop = () => page.close().then(vite.stop).then(() => vite.ended);
    return { changed, stop };
}

/** @param {Setup} setup */
async function measureDev(setup) {
    resetGame(setup);
    await (await startDev(setup, "bundling-pixi")).stop();
    for (let run = 0; run < Number(runs); run++) {
        resetGame(setup);
        for (const key of ["cold-start", "start"]) await (await startDev(setup, key)).stop();
    }
}

/** @param {Setup} setup */
async function measureSaves(setup) {
    const dev = await startDev(setup, "start-for-saves");
    await sleep(SETTLING_MS);
    for (let i = 0; i < fs.readdirSync(versions).length; i++) {
        const content = fs.readFileSync(path.join(versions, `${i}.png`));
        await sleep(50 + (i % 17)); // Out of step with the frames.
        await time("save", () => {
            fs.writeFileSync(inGame("art", frame), content);
            return dev.changed();
        });
    }
    await dev.stop();
    fs.cpSync(sprite, inGame("art", frame));
    await sleep(SETTLING_MS);
}

/** What the built game fetches until it draws, from a server that compresses text. */
async function countDownload() {
    let bytes = 0;
    const server = createServer((request, response) => {
        const name = decodeURIComponent(new URL(request.url ?? "", "http://host").pathname);
        const file = inGame("dist", path.join("/", name));
        if (!fs.existsSync(file)) return void response.writeHead(404).end();
        const content = fs.readFileSync(file);
        const type = TEXT_TYPES.get(path.extname(file));
        bytes += (type ? gzipSync(content) : content).length;
        response.writeHead(200, type ? { "Content-Type": type } : {}).end(content);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    const { page, changed } = await openPage();
    await Promise.all([changed(), page.goto(`http://127.0.0.1:${port}/index.html`)]);
    await page.close();
    server.close();
    return bytes;
}

/** @param {Setup} setup */
async function measureBuilds(setup, count = 1, prefix = "") {
    for (let run = 0; run < count; run++) {
        resetGame(setup);
        await time(`${prefix}build`, () => startVite("build", "--logLevel", "error").ended);
    }
    record(`${prefix}bytes`, await countDownload());
}

fs.cpSync(art, inGame("art"), { recursive: true, preserveTimestamps: true });
fs.mkdirSync(inGame("node_modules"));
fs.symlinkSync(path.join(HERE, "node_modules"), path.join(work, "node_modules"));
const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});

const { usual, auto } = SETUPS[tool];
await measureDev(usual);
await measureSaves(usual);
await measureBuilds(usual, Number(runs));
if (auto) await measureBuilds(auto, 1, "auto-");
await browser.close();

const median = (/** @type {number[]} */ values) =>
    values.sort((a, b) => a - b)[Math.ceil(values.length / 2) - 1];
const medians = Object.entries(samples).map(([key, values]) => [key, median(values)]);
console.log(`medians ${JSON.stringify(Object.fromEntries(medians))}`);
