// The daemon of one Vite server.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

/** @typedef {import("./options.js").Settings} Settings */

/**
 * @typedef {object} Daemon
 * @property {string} url
 * @property {string} [editUrl] The dashboard's, with the token, if the config lets it save edits.
 * @property {Record<string, string>} credentials Headers. None unless `trustVite` is set.
 * @property {Promise<string>} ended Tells how it ended.
 * @property {() => Promise<unknown>} stop
 */

const KEPT_LINES = 20;
const STOP_MS = 5000;
const STARTS = 5;

/**
 * @param {Settings} settings
 * @param {string[]} options
 * @param {(line: string) => void} log
 */
async function launch({ program, root, artArguments }, options, log) {
    const command = ["serve", "--attached", "--listen", "127.0.0.1:0", ...options, ...artArguments];
    const child = spawn(program, command, { cwd: root, windowsHide: true });
    child.stdin.on("error", () => {});
    let isListening = false;
    /** @type {string[]} */
    const lines = [];
    createInterface(child.stderr).on("line", (line) => {
        if (isListening) log(line);
        else lines.splice(0, lines.push(line) - KEPT_LINES);
    });
    /** @type {Promise<string>} */
    const ended = new Promise((done) => {
        child.on("error", (error) => done(error.message));
        child.on("close", (status, signal) => done(signal ?? `exit status ${status}`));
    });
    /** @type {string | undefined} It comes in one write with the address. */
    let editUrl;
    /** @type {string} */
    const url = await new Promise((done, fail) => {
        createInterface(child.stdout).on("line", (line) => {
            if (line.startsWith("listening on ")) done(line.slice("listening on ".length));
            editUrl ??= /^to edit, open (.*)/.exec(line)?.[1];
        });
        ended.then((how) => fail(new Error([`atlasd did not start (${how})`, ...lines].join("\n"))));
    });
    isListening = true;
    lines.forEach((line) => log(line));

    function stop() {
        // Unlike a signal, this also lets it stop cleanly on Windows.
        child.stdin.end();
        const timer = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
        return ended.finally(() => clearTimeout(timer));
    }
    return { url, editUrl, ended, stop };
}

/** @type {typeof launch} Two that start together may both take the same store for free. */
async function launchOnFreeStore(settings, options, log) {
    for (let start = 1; ; start++) {
        try {
            return await launch(settings, options, log);
        } catch (error) {
            if (start === STARTS || !/the store .* is in use/.test(String(error))) throw error;
        }
    }
}

/**
 * @param {Settings} settings
 * @param {(line: string) => void} log
 * @returns {Promise<Daemon>}
 */
export async function startDaemon(settings, log) {
    if (!settings.trustsVite)
        return { ...(await launchOnFreeStore(settings, [], log)), credentials: {} };
    // Not in the project, all of which Vite serves.
    const folder = mkdtempSync(path.join(tmpdir(), "atlasd-vite-"));
    const file = path.join(folder, "token");
    try {
        const daemon = await launchOnFreeStore(settings, ["--token-file", file], log);
        const authorization = `Bearer ${readFileSync(file, "utf8").trim()}`;
        return { ...daemon, editUrl: undefined, credentials: { authorization } };
    } finally {
        rmSync(folder, { recursive: true });
    }
}
