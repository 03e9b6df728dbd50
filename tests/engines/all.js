// Runs every *.test.js here in one process, so that they share a browser. Each also runs alone.
import { readdirSync } from "node:fs";
import { describe } from "node:test";
import { isFirefox } from "./support/launch.js";

/** Firefox runs the dashboard's. The engines need WebGL, which it lacks without a display. */
const WANTED = isFirefox ? /^(dashboard.*|panels)\.test\.js$/ : /\.test\.js$/;

describe("in a browser", { timeout: 300_000 }, async () => {
    for (const name of readdirSync(new URL(".", import.meta.url)).sort())
        if (WANTED.test(name)) await import(`./${name}`);
});
