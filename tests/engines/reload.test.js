// A running game follows the art folder through /atlasd.js, with no page reload.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openPage, readCanvas } from "./support/browser.js";
import { assertShows, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("./support/pictures.js").Picture} Picture */

const PROFILE = "full,max=64,rotate=yes";
const PATIENCE_MS = 20_000;
const FIRST = noise(1, 24, 20, [3, 2, 16, 12]);
const NEIGHBOUR = noise(2, 10, 30);

/**
 * @param {import("node:test").TestContext} t
 * @param {string} engine An export of support/live.js.
 */
async function startGame(t, engine, profile = PROFILE) {
    const page = await openPage(t);
    const session = {
        project: new Project({ "hero/a.png": FIRST, "hero/b.png": NEIGHBOUR }),
        page,
        /**
         * Waits for the sprite to look like this, after giving it the frame if one is named.
         * @param {Picture} art
         * @param {string} what
         * @param {string} [frame]
         */
        async sees(art, what, frame) {
            for (const deadline = Date.now() + PATIENCE_MS; ;) {
                await game.evaluate(
                    (it, name) => (name && it.show(name), it.drawn().then(() => {})),
                    frame,
                );
                const canvas = await readCanvas(page);
                try {
                    return assertShows(canvas, art, what);
                } catch (error) {
                    if (Date.now() > deadline) throw error;
                }
            }
        },
    };
    t.after(() => session.project.close());
    /** @type {import("playwright-core").JSHandle} */
    const game = await page.evaluateHandle(
        async ([module, name, ...where]) => (await import(module))[name](...where),
        ["/tests/support/live.js", engine, await session.project.serve(), profile],
    );
    await session.sees(FIRST, "as loaded", "hero/a.png");
    return session;
}

for (const engine of ["pixi", "oldestPixi", "phaser", "phaserOnCanvas", "phaser4"]) {
    test(`${engine}: a sprite follows its file's pixels, trim, size and page`, async (t) => {
        const { project, sees } = await startGame(t, engine);
        project.save("hero/c.png", noise(3, 12, 12));
        for (const [what, art] of Object.entries({
            repainted: noise(4, 24, 20, [3, 2, 16, 12]),
            "trimmed anew": noise(5, 24, 20, [9, 7, 5, 6]),
            grown: noise(6, 44, 28),
            "too large to share a page": noise(7, 60, 60),
            "repainted there": noise(8, 60, 60),
            "small again": FIRST,
        })) {
            project.save("hero/a.png", art);
            await sees(art, what);
        }
        await sees(NEIGHBOUR, "its neighbour", "hero/b.png");
    });

    test(`${engine}: frames and pages come and go`, async (t) => {
        const { project, sees } = await startGame(t, engine);
        const [small, large] = [noise(3, 8, 8), noise(4, 60, 58)];
        project.save("hero/c.png", small);
        project.save("hero/d.png", large);
        await sees(large, "a frame on a new page", "hero/d.png");
        await sees(small, "a new frame", "hero/c.png");
        rmSync(path.join(project.art, "hero/c.png"));
        await sees(noise(0, 0, 0), "a removed frame");
        project.save("hero/c.png", FIRST);
        await sees(FIRST, "a frame that is back");
    });

    test(`${engine}: a repaint downloads one patch and nothing else`, async (t) => {
        const { project, page, sees } = await startGame(t, engine);
        const [warm, art] = [noise(3, 24, 20, [3, 2, 16, 12]), noise(4, 24, 20, [3, 2, 16, 12])];
        project.save("hero/a.png", warm);
        await sees(warm, "once the stream is joined");
        /** @type {import("playwright-core").Response[]} */
        const responses = [];
        page.on("response", (response) => {
            if (response.request().method() === "GET") responses.push(response);
        });
        project.save("hero/a.png", art);
        await sees(art, "repainted");
        assert.equal(responses.length, 1, responses.map((it) => it.url()).join());
        const png = Buffer.from(await (await fetch(responses[0].url())).arrayBuffer());
        assert.ok(png.readUInt32BE(16) * png.readUInt32BE(20) <= 18 * 14, "the sprite and its gap");
    });

    test(`${engine}: the game reports the revision that it shows`, async (t) => {
        const { project } = await startGame(t, engine);
        project.save("hero/a.png", noise(3, 24, 20));
        await fetch(`${project.url}/v1/sync`);
        for (const deadline = Date.now() + PATIENCE_MS; ;) {
            const { clients, revision } = await (await fetch(`${project.url}/v1/status`)).json();
            if (clients[0]?.revision === revision) return assert.ok(clients[0].apply_us > 0);
            assert.ok(Date.now() < deadline, JSON.stringify(clients));
        }
    });

    test(`${engine}: the game catches up when the daemon is back`, async (t) => {
        const session = await startGame(t, engine);
        const address = new URL(session.project.url).host;
        const [meanwhile, later] = [noise(3, 40, 33), noise(4, 40, 33)];
        await session.project.close();
        session.project = new Project({ "hero/a.png": meanwhile });
        await session.project.serve("--listen", address);
        await session.sees(meanwhile, "saved while the daemon was down");
        session.project.save("hero/a.png", later);
        await session.sees(later, "saved after");
    });
}

for (const engine of ["pixi", "phaser", "phaser4"]) {
    test(`${engine}: a profile that ships lossy pages reloads exactly, with no search`, async (t) => {
        const profile = `${PROFILE},container=auto,fidelity=20`;
        const { project, page, sees } = await startGame(t, engine, profile);
        /** @type {string[]} */
        const fetched = [];
        page.on("request", (request) => fetched.push(request.url()));
        for (const art of [noise(4, 24, 20, [3, 2, 16, 12]), noise(5, 44, 28)]) {
            project.save("hero/a.png", art);
            await sees(art, "saved");
        }
        assert.doesNotMatch(fetched.join(), /\.(shipped|webp|avif)/);
    });
}
