// Where atlasd and atlasctl are: in this platform's package, unless the environment says otherwise.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { PLATFORMS, packageName } from "./platforms.js";

/** @typedef {"atlasd" | "atlasctl"} Program */

const require = createRequire(import.meta.url);

/** @param {string} name */
function findManifest(name) {
    try {
        return require.resolve(`${name}/package.json`);
    } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code === "MODULE_NOT_FOUND") return null;
        throw error;
    }
}

/** @param {string} name This platform's package. */
function whyMissing(name) {
    const others = PLATFORMS.map(packageName).filter(findManifest);
    return others.length > 0
        ? `${name} is not installed, but ${others.join(" and ")} is. If node_modules was copied ` +
              "from another system, delete it and run npm install here."
        : `${name} is not installed. It is an optional package, which --omit=optional leaves out.`;
}

/**
 * The program's absolute path. Throws an error that says what to do if there is none.
 * @param {Program} program
 */
export function findProgram(program) {
    const variable = `${program.toUpperCase()}_PROGRAM`;
    const given = process.env[variable];
    if (given) {
        if (!existsSync(given)) throw new Error(`${variable} names ${given}, which does not exist.`);
        return path.resolve(given);
    }

    const here = { os: process.platform, cpu: process.arch };
    const name = packageName(here);
    if (!PLATFORMS.map(packageName).includes(name))
        throw new Error(
            `There is no package of the programs for Node.js on ${here.os} ${here.cpu}. ` +
                `Build atlasd from source, and set ${variable} to the path of ${program}.`,
        );

    const { version } = require("../package.json");
    const remedy =
        `Run "npm install --save-optional ${name}-${version}.tgz" with that file's path, ` +
        `or set ${variable} to the path of ${program}.`;
    const manifest = findManifest(name);
    if (!manifest) throw new Error(`${whyMissing(name)}\n${remedy}`);
    const found = require(manifest).version;
    if (found !== version)
        throw new Error(`The package atlasd is ${version}, but ${name} is ${found}.\n${remedy}`);
    return path.join(path.dirname(manifest), "bin", program + (here.os === "win32" ? ".exe" : ""));
}
