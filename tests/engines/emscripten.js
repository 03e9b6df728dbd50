// The two-file client, compiled by Emscripten without threads. `etc/run two-files` runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openPage, publish, readCanvas } from "./support/browser.js";
import { assertShows, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

const CLIENT = path.resolve(process.env.ATLASD_BUILD_DIR ?? "_build", "release/client");
const GAME = fileURLToPath(new URL("../shipping/browser/game.c", import.meta.url));

const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<canvas id="sprite0" width="64" height="64"></canvas>
<canvas id="sprite1" width="64" height="64"></canvas>
<script>
function drawRow(sprite, y, bytes) {
    const row = new ImageData(new Uint8ClampedArray(bytes), bytes.length / 4);
    document.getElementById("sprite" + sprite).getContext("2d").putImageData(row, 0, y);
}
</script><script src="game.js"></script>`;

test("a game draws from a built folder", async (t) => {
    const [hero, coin] = [noise(1, 40, 30), noise(2, 17, 17)];
    const project = new Project({ "hero/idle.png": hero, "items/coin.png": coin });
    t.after(() => project.close());
    const built = await project.build("--profile", "full");

    const sources = [GAME, path.join(CLIENT, "atlasd.c"), "-I", CLIENT];
    const output = ["--preload-file", `${built}@assets`, "-o", "game.js"];
    execFileSync("emcc", ["-Wall", "-Wextra", "-Werror", ...sources, ...output], {
        cwd: project.folder,
        env: { ...process.env, NODE_PATH: "/usr/share/nodejs" }, // Where Debian's finds its modules.
    });
    writeFileSync(path.join(project.folder, "index.html"), PAGE);

    const page = await openPage(t, `${publish(project.folder)}/index.html`);
    await page.waitForFunction(() => document.title === "drawn");
    assert.equal(await page.evaluate(() => crossOriginIsolated), false, "threads are to be had");
    assertShows(await readCanvas(page, "#sprite0"), hero, "the hero");
    assertShows(await readCanvas(page, "#sprite1"), coin, "the coin");
});
