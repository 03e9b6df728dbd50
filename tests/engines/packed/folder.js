// A user's folder outside the checkout, with the packed packages installed as docs/install.md says.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

const PACKED = process.argv[2];

for (const name of ["ATLASD_PROGRAM", "ATLASCTL_PROGRAM", "ATLASD_URL"]) delete process.env[name];
process.env.NO_COLOR = "1";

export class Folder {
    path = mkdtempSync(path.join(tmpdir(), "a game "));

    /** @param {string[]} names */
    file = (...names) => path.join(this.path, ...names);

    /**
     * A package's command, which is what npx would run.
     * @param {string} name
     */
    command = (name) => this.file("node_modules/.bin", name);

    /** @param {string[]} options For npm. */
    async install(...options) {
        const files = readdirSync(PACKED).filter((name) => name.endsWith(".tgz"));
        for (const name of files) cpSync(path.join(PACKED, name), this.file("vendor", name));
        const paths = files.map((name) => `./vendor/${name}`);
        const quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts"];
        await this.run("npm", ["install", "--save-optional", ...paths, ...quiet, ...options]);
    }

    /**
     * Gives all that it printed, if it ends with that status.
     * @param {string} program
     * @param {string[]} words
     * @returns {Promise<string>}
     */
    async run(program, words, status = 0, variables = {}) {
        const options = { cwd: this.path, env: { ...process.env, ...variables } };
        const [code, output] = await new Promise((done) =>
            execFile(program, words, options, (error, out, err) =>
                done([error ? (error.signal ?? error.code) : 0, out + err]),
            ),
        );
        assert.equal(code, status, `${program} ${words.join(" ")} ended with ${code}:\n${output}`);
        return output;
    }

    /**
     * Starts a server that lasts no longer than the test, and waits for it to print its URL.
     * @param {import("node:test").TestContext} test
     * @param {string} program
     * @param {string[]} words
     */
    async serve(test, program, words) {
        const child = spawn(program, words, { cwd: this.path });
        let log = "";
        child.stderr.on("data", (text) => (log += text));
        const ended = once(child, "exit");
        const stop = (/** @type {NodeJS.Signals} */ signal = "SIGTERM") => {
            child.kill(signal);
            return ended;
        };
        test.after(() => stop());
        for await (const line of createInterface({ input: child.stdout })) {
            const url = line.match(/(?:Local: +|listening on |\()(http:\/\/127\.0\.0\.1:\d+)/)?.[1];
            if (!url) continue;
            setImmediate(() => child.stdout.resume());
            return { url, stop };
        }
        assert.fail(`${program} ended before it listened:\n${log}`);
    }

    remove() {
        rmSync(this.path, { recursive: true });
    }
}
