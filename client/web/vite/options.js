// The plugin's options and their defaults, as arguments of atlasd.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { findProgram } from "../programs/find.js";

/**
 * Paths start at Vite's root.
 * @typedef {object} Options
 * @property {string | string[]} [art] The folders of art. Default: the config's `roots`, or else the
 * first there is of art, assets and raw-assets.
 * @property {string} [config] Default: atlasd.json.
 * @property {string[]} [profiles] One for each resolution; `vite` shows the first. Default: full.
 * @property {string[]} [formats] Containers or GPU formats of pages, the best first and a fallback
 * last. Default: webp and png, both lossless.
 * @property {string | false} [types] Where to declare the names. Default: src/atlasd-names.d.ts.
 * @property {boolean} [trustVite] Give the game's art to whoever can reach Vite, even where the
 * daemon would ask for its token.
 */

/** @typedef {ReturnType<typeof resolveOptions>} Settings */

const OPTION_NAMES = ["art", "config", "profiles", "formats", "types", "trustVite"];
const ART_FOLDERS = ["art", "assets", "raw-assets"];
const TYPES_FILE = "atlasd-names.d.ts";

/** @type {Record<string, string>} Each holds even the config's `atlases` to what it is a fallback for. */
const CONTAINERS = {
    auto: "container=auto",
    avif: "container=avif",
    webp: "container=webp,avif=no",
    png8: "container=png8,webp=no,avif=no",
    png: "container=png,fidelity=lossless,webp=no,avif=no",
};

/**
 * The daemon reports a config that cannot be read, and says where the mistake is.
 * @param {string} file
 */
function readConfig(file) {
    if (!existsSync(file)) return {};
    try {
        return JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, "")) ?? {};
    } catch {
        return { roots: [] };
    }
}

/** @param {string} root */
function findArt(root) {
    const folder = ART_FOLDERS.find((name) => existsSync(path.join(root, name)));
    if (folder) return folder;
    throw new Error(
        `atlasd: there is no art in ${root}: put it in the folder art, ` +
            `or name its folder, as in atlasd({ art: "sprites" })`,
    );
}

/**
 * @param {string} profile
 * @param {string} format With any overrides, as in webp,fidelity=42.
 */
function inFormat(profile, format) {
    const [name, ...overrides] = format.split(",");
    const stated = Object.hasOwn(CONTAINERS, name) ? CONTAINERS[name] : `texture=${name}`;
    return [profile, stated, ...overrides].join(",");
}

/**
 * A profile that states a format of its own keeps it.
 * @param {string} profile
 * @param {any} config
 */
function inDefaultFormats(profile, config) {
    const base = config.profiles?.[profile.split(",")[0]];
    if (base?.texture || base?.compressed || /,(texture|compressed)=/.test(profile))
        return [profile, inFormat(`${profile},texture=rgba8,compressed=none`, "png")];
    const hasContainer = base?.container || profile.includes(",container=");
    return [hasContainer ? profile : inFormat(profile, "webp"), inFormat(profile, "png")];
}

/** @param {string} root */
function defaultTypesFile(root) {
    const has = (/** @type {string} */ name) => existsSync(path.join(root, name));
    const isTyped = ["tsconfig.json", "jsconfig.json", "../tsconfig.json"].some(has);
    return isTyped && path.join(has("src") ? "src" : "", TYPES_FILE);
}

/** @param {Options} options */
function check(options) {
    const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
    if (unknown)
        throw new Error(`atlasd: "${unknown}" is no option; there are ${OPTION_NAMES.join(", ")}`);
    for (const name of /** @type {const} */ (["profiles", "formats"])) {
        const list = options[name] ?? [""];
        if (!Array.isArray(list) || !list.length || list.some((it) => typeof it !== "string"))
            throw new Error(`atlasd: the option "${name}" must be a list of one name or more`);
    }
}

/**
 * @param {Options} options
 * @param {string} root Vite's, in which atlasd is run.
 */
export function resolveOptions(options, root) {
    check(options);
    const { profiles = ["full"], formats, types = defaultTypesFile(root) } = options;
    const configFile = path.resolve(root, options.config ?? "atlasd.json");
    const config = readConfig(configFile);
    const art = [options.art ?? (config.roots ? [] : findArt(root))].flat();
    const variants = profiles.flatMap(
        (profile) => formats?.map((it) => inFormat(profile, it)) ?? inDefaultFormats(profile, config),
    );
    return {
        root,
        program: findProgram("atlasd"),
        /** For both serve and build. */
        artArguments: [
            ...(options.config ? ["--config", configFile] : []),
            ...art.map((folder) => path.resolve(root, folder)),
        ],
        liveProfile: profiles[0],
        builtProfiles: [...new Set(variants)],
        typesFile: types ? path.resolve(root, types) : undefined,
        trustsVite: options.trustVite === true,
    };
}
