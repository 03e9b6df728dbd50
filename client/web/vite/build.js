// Runs `atlasd build` for `vite build`, and puts what it wrote into Vite's output.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import path, { posix } from "node:path";
import { bundlesOf } from "./bundles.js";
import { moduleSource } from "./module.js";
import { writeAndCheckTypes } from "./types.js";

/** @typedef {import("vite").ResolvedConfig} Config */
/** @typedef {import("./options.js").Settings} Settings */
/** @typedef {(file: { type: "asset", fileName: string, source: Uint8Array }) => string} Emit */

/** Below Vite's assetsDir. */
const FOLDER = "atlasd";
/** The assets module does its work. */
const FILTER_MODULE = "atlasd-filters.js";

/**
 * @param {Settings} settings
 * @param {string[]} options
 * @returns {Promise<string>} The summary.
 */
function runBuild({ program, root, artArguments, builtProfiles }, options) {
    const command = ["build", "--hash-names", ...options, ...artArguments];
    command.push(...builtProfiles.flatMap((profile) => ["--profile", profile]));
    return new Promise((done, fail) => {
        const how = { cwd: root, maxBuffer: Infinity, windowsHide: true };
        execFile(program, command, how, (error, output, errors) => {
            if (error) fail(new Error(`atlasd build failed\n${errors.trim() || error.message}`));
            else done((errors + output).trim());
        });
    });
}

/**
 * @param {string} folder
 * @param {string} engine
 * @param {any} entry A profile in the folder's index.json.
 */
async function readVariant(folder, engine, entry) {
    const read = (/** @type {string} */ file) => readFile(path.join(folder, file), "utf8");
    /** @type {Record<string, string>} */
    const paths = JSON.parse(await read(entry.names[engine])).files;
    return {
        manifest: JSON.parse(await read(entry.manifest)),
        paths,
        pathOf: (/** @type {string} */ name) => paths[name],
        read: (/** @type {string} */ name) => read(paths[name]),
    };
}

/**
 * Builds into a folder in Vite's cache. That stays, and with it the store that atlasd keeps for it.
 * @param {Config} config
 * @param {Settings} settings
 * @param {string} engine
 */
export async function buildArt(config, settings, engine) {
    const key = createHash("sha256").update(path.resolve(config.root, config.build.outDir));
    const folder = path.join(config.cacheDir, "atlasd", `${engine}-${key.digest("hex").slice(0, 8)}`);
    // The native manifest says what each file is.
    config.logger.info(await runBuild(settings, ["--format", `${engine},native`, "--out", folder]));
    /** @type {{ profiles: any[] }} */
    const { profiles } = JSON.parse(await readFile(path.join(folder, "index.json"), "utf8"));
    const variants = await Promise.all(profiles.map((it) => readVariant(folder, engine, it)));

    const { typesFile } = settings;
    const errors = typesFile ? writeAndCheckTypes(typesFile, variants[0].manifest) : [];
    if (errors.length > 0)
        throw new Error(["the game names what is not in the art", ...errors].join("\n"));
    return { folder, variants };
}

/**
 * Emits the art, and gives the source of the module that lists it.
 * @param {Config} config
 * @param {string} engine
 * @param {Awaited<ReturnType<typeof buildArt>>} built
 * @param {Emit} emit
 */
export async function shipArt(config, engine, { folder, variants }, emit) {
    const shipped = variants.flatMap(({ manifest, paths }, i) =>
        Object.keys(paths)
            .filter((name) => (Object.hasOwn(manifest.files, name) ? i === 0 : name !== FILTER_MODULE))
            .map((name) => paths[name]),
    );
    const below = posix.join(config.build.assetsDir, FOLDER);
    let place = { root: `${config.base}${encodeURI(below)}/`, base: "location.href" };
    for (const file of new Set(shipped)) {
        const source = await readFile(path.join(folder, file));
        const reference = emit({ type: "asset", fileName: posix.join(below, file), source });
        // Only the bundler knows the way from the code to a file.
        if (config.base.startsWith(".") && file === shipped[0]) {
            const root = `./${"../".repeat(file.split("/").length - 1)}`;
            place = { root, base: `import.meta.ROLLUP_FILE_URL_${reference}` };
        }
    }
    return moduleSource(engine, await bundlesOf(engine, variants), place);
}
