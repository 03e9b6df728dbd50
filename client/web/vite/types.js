// The declarations that make a wrong name a compile error.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { namesOf } from "./bundles.js";
import { literal } from "./module.js";

/** @typedef {import("./bundles.js").Manifest} Manifest */

const HEADING = "// Written by atlasd's Vite plugin from the art. Edits will be lost.";

/** @param {Manifest} manifest */
function declare(manifest) {
    const members = Object.entries(namesOf(manifest)).map(([kind, names]) => {
        const choices = [...new Set(names)].sort().map((name) => `\n            | ${literal(name)}`);
        return `        ${kind}:${choices.join("") || " never"};\n`;
    });
    return (
        `${HEADING}\nimport "atlasd/names";\n\n` +
        `declare module "atlasd/names" {\n    interface Names {\n${members.join("")}    }\n}\n`
    );
}

/**
 * @param {string} file
 * @param {Manifest} manifest
 * @returns {(() => void) | undefined} If the file has changed, what undoes that.
 */
export function writeTypes(file, manifest) {
    const text = declare(manifest);
    const old = existsSync(file) ? readFileSync(file, "utf8") : "";
    // Git may have changed the line ends.
    if (old.replaceAll("\r\n", "\n") === text) return undefined;
    if (old && !old.includes(HEADING))
        throw new Error(`atlasd did not write ${file}; move it, or set the option "types"`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    return () => (old ? writeFileSync(file, old) : rmSync(file));
}

/**
 * The command that checks the project which a file is in, if it has TypeScript.
 * @param {string} file
 */
function findChecker(file) {
    let folder = path.dirname(file);
    for (; !existsSync(path.join(folder, "tsconfig.json")); folder = path.dirname(folder))
        if (folder === path.dirname(folder)) return undefined;
    let about;
    try {
        about = createRequire(file).resolve("typescript/package.json");
    } catch {
        return undefined;
    }
    const tsc = path.resolve(about, "..", JSON.parse(readFileSync(about, "utf8")).bin.tsc);
    const config = readFileSync(path.join(folder, "tsconfig.json"), "utf8");
    const mode = config.includes('"references"') ? ["--build"] : [];
    return { folder, command: [tsc, ...mode, "--noEmit", "--pretty", "false"] };
}

/** @param {{ folder: string, command: string[] }} checker */
function listErrors({ folder, command }) {
    const options = { cwd: folder, maxBuffer: Infinity, windowsHide: true };
    const { stdout, error } = spawnSync(process.execPath, command, options);
    if (error) throw error;
    return String(stdout).match(/^.*error TS\d+.*/gm) ?? [];
}

/**
 * For a build. A tsc that ran before it saw the old declarations, or on a fresh checkout none, so if
 * they change it is run again.
 * @param {string} file
 * @param {Manifest} manifest
 * @returns {string[]} The errors that the change has caused.
 */
export function writeAndCheckTypes(file, manifest) {
    const undo = writeTypes(file, manifest);
    const checker = undo && findChecker(file);
    const errors = checker ? listErrors(checker) : [];
    if (!checker || errors.length === 0) return [];
    undo();
    // Their texts may list the names, and so differ.
    const placeOf = (/** @type {string} */ error) => error.split(": error TS")[0];
    const old = new Set(listErrors(checker).map(placeOf));
    writeTypes(file, manifest);
    return errors.filter((error) => !old.has(placeOf(error)));
}
