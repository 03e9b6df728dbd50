// all.js PART: runs that part's *.test.js in one process, so that they share a browser. Each also
// runs alone.
import { readdirSync } from "node:fs";
import { describe } from "node:test";

const part = process.argv[2];

/** @param {string} name */
const partOf = (name) => (/^(dashboard|panels)/.test(name) ? "dashboard" : "games");

describe(`${part} in a browser`, { timeout: 900_000 }, async () => {
    for (const name of readdirSync(new URL(".", import.meta.url)).sort())
        if (name.endsWith(".test.js") && partOf(name) === part) await import(`./${name}`);
});
