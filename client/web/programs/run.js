// Stands in for a program: the same arguments, streams, signals and exit status.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { findProgram } from "./find.js";

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/** Ctrl-C reaches the program by itself too, and a second signal would cut its tidying short. */
const GRACE_MS = 250;

/**
 * @param {string} file
 * @returns {Promise<[number, null] | [null, NodeJS.Signals]>}
 */
async function runToEnd(file) {
    // A Windows console tells the program itself, and kill() would leave it no time to tidy up.
    const passOn = (/** @type {NodeJS.Signals} */ signal) =>
        process.platform === "win32" || setTimeout(() => child.kill(signal), GRACE_MS).unref();
    for (const signal of SIGNALS) process.on(signal, passOn);
    const child = spawn(file, process.argv.slice(2), { stdio: "inherit" });
    const [status, fatal] = await once(child, "exit");
    for (const signal of SIGNALS) process.off(signal, passOn);
    return [status, fatal];
}

/** @param {import("./find.js").Program} program */
export async function run(program) {
    try {
        const [status, signal] = await runToEnd(findProgram(program));
        // As a shell reports it, for the signals that Node.js ignores.
        process.exitCode = signal === null ? status : 128 + constants.signals[signal];
        if (signal) process.kill(process.pid, signal);
    } catch (error) {
        console.error(`${program}: ${/** @type {Error} */ (error).message}`);
        process.exitCode = 1;
    }
}
