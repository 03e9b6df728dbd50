// Runs every *.test.js here in one process, so that they share a browser. Each also runs alone.
import { readdirSync } from "node:fs";
import { describe } from "node:test";

describe("in a browser", { timeout: 300_000 }, async () => {
    for (const name of readdirSync(new URL(".", import.meta.url)).sort())
        if (name.endsWith(".test.js")) await import(`./${name}`);
});
