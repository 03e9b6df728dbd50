// pack.js VERSION OUT TARGET_FOLDER...: packs `atlasd`, and a package of each folder's programs.
// A folder is named after its target, and filled as `etc/run release` fills it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { PLATFORMS, packageName } from "../../../client/web/programs/platforms.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const SOURCE = path.join(HERE, "../../..");
const WEB = path.join(SOURCE, "client/web");
const NOT_SHIPPED = ["examples", "local.mk", "node_modules"];
const SHIPPED_WITH_PROGRAMS = ["bin", "LICENSE", "NOTICES.txt", "relink"];

const [version, out, ...targets] = process.argv.slice(2);
const scratch = mkdtempSync(path.join(tmpdir(), "atlasd-npm-"));

/**
 * Copies the wanted entries of a folder to a new one, and gives that.
 * @param {string} folder
 * @param {(entry: string) => boolean} isWanted
 */
function stage(folder, isWanted) {
    const staged = mkdtempSync(path.join(scratch, "package-"));
    for (const entry of readdirSync(folder).filter(isWanted))
        cpSync(path.join(folder, entry), path.join(staged, entry), { recursive: true });
    return staged;
}

/**
 * @param {string} folder
 * @param {object} manifest
 */
function pack(folder, manifest) {
    writeFileSync(path.join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    const options = ["--offline", "--loglevel=error", "--pack-destination", path.resolve(out)];
    execFileSync("npm", ["pack", ...options], { cwd: folder, stdio: "inherit" });
}

/**
 * Gives the package's name.
 * @param {string} folder
 */
function packPrograms(folder) {
    const platform = PLATFORMS.find(({ target }) => target === path.basename(folder));
    if (!platform) throw new Error(`${folder} is not named after a target`);
    const name = packageName(platform);
    const staged = stage(folder, (entry) => SHIPPED_WITH_PROGRAMS.includes(entry));
    cpSync(path.join(HERE, "programs.md"), path.join(staged, "README.md"));
    pack(staged, {
        name,
        version,
        description: `The programs of the package atlasd, for ${platform.target}`,
        license: "SEE LICENSE IN README.md",
        os: [platform.os],
        cpu: [platform.cpu],
        preferUnplugged: true, // Yarn would leave them in a zip, where they cannot be run.
    });
    return name;
}

/** @param {string[]} programs The packages that it may take them from. */
function packMain(programs) {
    const staged = stage(WEB, (entry) => !NOT_SHIPPED.includes(entry));
    cpSync(path.join(SOURCE, "LICENSE"), path.join(staged, "LICENSE"));
    const tsc = path.join(SOURCE, "node_modules/.bin/tsc");
    execFileSync(tsc, ["--project", HERE, "--outDir", staged], { stdio: "inherit" });
    pack(staged, {
        ...JSON.parse(readFileSync(path.join(WEB, "package.json"), "utf8")),
        version,
        optionalDependencies: Object.fromEntries(programs.map((name) => [name, version])),
    });
}

try {
    packMain(targets.map(packPrograms));
} finally {
    rmSync(scratch, { recursive: true });
}
