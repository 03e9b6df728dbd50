// A scratch art folder, and the real atlasd at work on it.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { encodePng } from "./pictures.js";

/** @typedef {import("./pictures.js").Picture | string} Content */

const BUILD_DIR =
    process.env.ATLASD_BUILD_DIR ?? fileURLToPath(new URL("../../../_build", import.meta.url));
export const ATLASD = path.resolve(BUILD_DIR, "daemon/atlasd");

/** @param {string} container */
export function canMake(container) {
    const version = execFileSync(ATLASD, ["--version"], { encoding: "utf8" });
    return !version.toLowerCase().includes(`no ${container}: `);
}

export class Project {
    folder = mkdtempSync(path.join(tmpdir(), "atlasd-engines-"));
    art = path.join(this.folder, "art");
    /** The daemon's, once it serves. */
    url = "";
    /** @type {number | undefined} Likewise. */
    pid;
    #stop = async () => {};

    /** @param {Record<string, Content>} files By path in the art folder. */
    constructor(files) {
        mkdirSync(this.art);
        for (const [name, content] of Object.entries(files)) this.save(name, content);
    }

    /**
     * @param {string} name
     * @param {Content} content
     */
    save(name, content) {
        const file = path.join(this.art, name);
        mkdirSync(path.dirname(file), { recursive: true });
        writeFileSync(file, typeof content === "string" ? content : encodePng(content));
    }

    /** @param {string[]} options */
    async serve(...options) {
        const store = path.join(this.folder, "store");
        const command = ["serve", this.art, "--listen", "127.0.0.1:0", "--store", store];
        command.push("--token-file", path.join(this.folder, "token"));
        const daemon = spawn(ATLASD, [...command, ...options], {
            stdio: ["ignore", "pipe", "inherit"],
        });
        this.pid = daemon.pid;
        const ended = once(daemon, "exit");
        this.#stop = async () => {
            daemon.kill();
            assert.deepEqual(await ended, [0, null], "how atlasd ended");
        };
        for await (const line of createInterface({ input: daemon.stdout })) {
            this.url = line.match(/^listening on (.*)/)?.[1] ?? "";
            if (this.url) break;
        }
        assert.ok(this.url, "atlasd ended before it listened");
        daemon.stdout.resume();
        return this.url;
    }

    /** Settles once every earlier save is published. */
    async sync() {
        const reply = await fetch(`${this.url}/v1/sync`);
        assert.equal(reply.status, 200, await reply.text());
    }

    /**
     * Runs `atlasd build`, and gives the folder that it wrote.
     * @param {string[]} options
     */
    async build(...options) {
        const out = mkdtempSync(path.join(this.folder, "out-"));
        const command = ["build", this.art, "--out", out, "--store", `${out}-store`];
        await promisify(execFile)(ATLASD, [...command, ...options]);
        return out;
    }

    /** Stops the daemon, and serves on the same port once `meanwhile` has run. */
    async restart(meanwhile = () => {}) {
        await this.#stop();
        meanwhile();
        await this.serve("--listen", new URL(this.url).host);
    }

    /** Stops the daemon, and removes everything. */
    async close() {
        try {
            await this.#stop();
        } finally {
            rmSync(this.folder, { recursive: true });
        }
    }
}
