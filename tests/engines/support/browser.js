// One headless browser for all tests, and a web server on localhost for its pages.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "./launch.js";
import { decodeDataUrl } from "./pictures.js";

/** @type {Record<string, string>} */
const TYPES = {
    ".avif": "image/avif",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".plist": "application/xml",
    ".png": "image/png",
    ".webp": "image/webp",
};

const BLANK_PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script type="importmap">{"imports": {
    "pixi.js": "/tests/node_modules/pixi.js/dist/pixi.min.mjs",
    "pixi-oldest": "/tests/node_modules/pixi-oldest/dist/pixi.min.mjs",
    "phaser": "/tests/node_modules/phaser/dist/phaser.esm.min.js",
    "phaser3": "/tests/node_modules/phaser3/dist/phaser.esm.min.js"
}}</script><body>`;

/** The folders that are served, by the first part of the URL's path. */
const folders = new Map([["tests", fileURLToPath(new URL("..", import.meta.url))]]);
/** @type {Map<string, string>} The daemons that are passed through, likewise. */
const daemons = new Map();

const server = createServer(async (request, response) => {
    const [, first, ...rest] = new URL(request.url ?? "", site).pathname.split("/");
    if (daemons.has(first)) {
        const url = daemons.get(first) + (request.url ?? "").slice(first.length + 1);
        const onward = forward(url, { method: request.method, agent: false }, (answer) =>
            answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
        );
        response.on("close", () => onward.destroy());
        onward.on("error", () => response.destroy()).end();
        return;
    }
    const folder = folders.get(first);
    if (!folder) {
        response.writeHead(first ? 404 : 200, { "Content-Type": TYPES[".html"] }).end(BLANK_PAGE);
        return;
    }
    const file = path.join(folder, path.join("/", ...rest.map(decodeURIComponent)));
    const content = await readFile(file).catch(() => null);
    const type = TYPES[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(content ? 200 : 404, { "Content-Type": type }).end(content);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/** A blank page that can import the engines by name. tests/engines is served below /tests/. */
export const site = `http://127.0.0.1:${port}`;

const browser = await launch();
const context = await browser.newContext({ viewport: { width: 320, height: 240 } });

after(async () => {
    await browser.close();
    server.close();
});

/**
 * Serves a folder, and gives its URL.
 * @param {string} folder
 */
export function publish(folder) {
    const name = `folder${folders.size}`;
    folders.set(name, folder);
    return `${site}/${name}`;
}

/**
 * Serves a daemon below a path of the site, as a bundler's server does, and gives that path.
 * @param {string} url
 */
export function publishDaemon(url) {
    const name = `@daemon${daemons.size}`;
    daemons.set(name, url);
    return `/${name}`;
}

/**
 * A page that lasts as long as the test, which fails if the page throws.
 * @param {import("node:test").TestContext} test
 */
export async function openPage(test, url = site) {
    const page = await context.newPage();
    /** @type {Error[]} */
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(error));
    page.on("console", (message) => {
        if (message.type() === "error") console.error(message.text(), message.location().url);
    });
    test.after(async () => {
        await page.close();
        assert.deepEqual(thrown, []);
    });
    await page.goto(url);
    return page;
}

/**
 * A WebGL canvas must have been made with preserveDrawingBuffer.
 * @param {import("playwright-core").Page} page
 */
export async function readCanvas(page, selector = "canvas") {
    const canvas = page.locator(selector);
    return decodeDataUrl(
        await canvas.evaluate((/** @type {HTMLCanvasElement} */ c) => c.toDataURL()),
    );
}
