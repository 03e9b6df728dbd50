// `npx atlasd` and `npx atlasctl`, and what they say when their programs are not there.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { Folder } from "./folder.js";

const OURS = `atlasd-${process.platform}-${process.arch}`;

describe("the programs", { timeout: 120_000 }, () => {
    const folder = new Folder();
    const atlasd = folder.command("atlasd");
    const manifestOf = (/** @type {string} */ name) =>
        folder.file("node_modules", name, "package.json");
    const read = (/** @type {string} */ name) => JSON.parse(readFileSync(manifestOf(name), "utf8"));

    before(async () => {
        writeFileSync(folder.file("package.json"), "{}");
        mkdirSync(folder.file("my art"));
        await folder.install("--offline", "--cache", folder.file("empty-cache"));
    });
    after(() => folder.remove());

    it("install with no registry and no script, for this platform alone", () => {
        const installed = readdirSync(folder.file("node_modules")).filter((name) => name[0] !== ".");
        assert.deepEqual(installed, ["atlasd", OURS]);
        for (const name of installed) assert.equal(read(name).scripts, undefined);
    });

    it("run through npx, and have the package's version", async () => {
        for (const name of ["atlasd", "atlasctl"]) {
            const said = await folder.run("npx", ["--offline", "--no", "--", name, "--version"]);
            assert.equal(said.split("\n")[0], `${name} ${read("atlasd").version}`);
        }
    });

    it("get their arguments as they are, and give their exit status", async () => {
        assert.match(await folder.run(atlasd, ["no such $command"], 2), /no such \$command/);
    });

    it("get each signal, and end as they would alone", async (test) => {
        const words = ["serve", "my art", "--listen", "127.0.0.1:0", "--store", "store"];
        for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
            const daemon = await folder.serve(test, atlasd, [...words, "--token-file", "token"]);
            assert.deepEqual(await daemon.stop(signal), [0, null]);
            await assert.rejects(fetch(daemon.url));
        }
        const dying = folder.run(atlasd, ["-c", "kill $$"], 0, { ATLASD_PROGRAM: "/bin/sh" });
        await assert.rejects(dying, { actual: "SIGTERM" });
    });

    it("say what to do when their package is the wrong one, or missing", async () => {
        const remedy = `npm install --save-optional ${OURS}-${read("atlasd").version}.tgz`;
        const assertSays = async (/** @type {RegExp} */ cause) => {
            const said = await folder.run(atlasd, ["--version"], 1);
            assert.match(said, cause);
            assert.ok(said.includes(remedy), said);
        };
        writeFileSync(manifestOf(OURS), JSON.stringify({ ...read(OURS), version: "0.0.1" }));
        await assertSays(/but atlasd-.* is 0\.0\.1/);
        const foreign = folder.file("node_modules/atlasd-win32-x64");
        renameSync(folder.file("node_modules", OURS), foreign);
        await assertSays(/copied from another system/);
        rmSync(foreign, { recursive: true });
        await assertSays(/--omit=optional/);
        const said = await folder.run(atlasd, [], 1, { ATLASD_PROGRAM: "gone" });
        assert.match(said, /ATLASD_PROGRAM names gone/);
    });
});
