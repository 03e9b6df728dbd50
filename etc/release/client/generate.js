// Joins libatlasd's sources, and what they need of other libraries, into atlasd.c.
//   generate.js --sources               prints the Debian source packages that it needs
//   generate.js SOURCES_FOLDER OUT      writes OUT/atlasd.c and OUT/LICENSE
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import * as c from "./c-text.js";
import { LIBRARIES } from "./libraries.js";

/** @typedef {import("./libraries.js").Library} Library */

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** The libraries declare these for systems that lack them. */
const SYSTEM_NAMES = /^(__.*|malloc|calloc|free|isnan|isinf)$/;
const LIBRARY_HEADERS = /^(jansson|png|zlib|zstd|stb_image)\.h$/;
/** These stay where they are included, since their library is not always there. */
const DECODER_HEADERS = /^protocol\/(avif|jpeg|png_rgba)\.h$/;

/**
 * @param {Library} library
 * @param {string} folder
 */
function libraryCode(library, folder) {
    const context = {
        folders: (library.folders ?? []).map((name) => join(folder, name)),
        seen: new Set(),
        dropped: library.name === "libpng" ? /^zlib\.h$/ : /^$/,
        /** @param {string} text */
        edit: (text) => (library.edit ?? String)(c.withoutComments(text), folder),
    };
    /** @param {string[]} paths */
    const joined = (paths) =>
        paths.map((path) => c.withHeaders(join(folder, path), context)).join("\n");
    const defines = library.defines.map((define) => `#define ${define}\n`).join("");
    const text = `${defines}${joined(library.headers)}\n${c.withLocalMacros(joined(library.files))}`;
    const names = c.declaredNames(text);
    const code = c.renamed(c.madeStatic(text), (name) =>
        names.has(name) && !SYSTEM_NAMES.test(name) && !library.api.test(name)
            ? `${library.name}_${name}`
            : name,
    );
    return `/* ${library.name}, altered */\n#if ${library.condition ?? 1}\n${code}#endif\n`;
}

/**
 * The sources that a makefile and those that it includes list for the library.
 * @param {string} makefile
 * @returns {string[]}
 */
function listedSources(makefile) {
    const lines = c.read(join(ROOT, makefile)).replaceAll("\\\n", " ").split("\n");
    return lines.flatMap((line) => {
        if (line.startsWith("include ")) return listedSources(line.slice("include ".length));
        return (
            (/^\w+_lib(atlasd|io|protocol)_la_SOURCES/.test(line) && line.match(/\S+\.[ch]\b/g)) ||
            []
        );
    });
}

/** Headers come first, since a source may include one only under some condition. */
function ownCode() {
    const header = join(ROOT, "client/atlasd.h");
    const context = {
        folders: [ROOT],
        seen: new Set([header]),
        dropped: LIBRARY_HEADERS,
        edit: String,
    };
    const sources = ["protocol/local.mk", "client/local.mk"]
        .flatMap(listedSources)
        .filter((path) => !DECODER_HEADERS.test(path));
    const text = [".h", ".c"]
        .flatMap((extension) => sources.filter((path) => path.endsWith(extension)))
        .map((path) => `/* ${path} */\n${c.withHeaders(join(ROOT, path), context)}`)
        .join("\n");
    const exported = new Set(c.withoutComments(c.read(header)).match(/\batlasd_\w+(?=\()/g));
    return c.madeStatic(text, (name) => exported.has(name));
}

/** @param {string} sources */
function licences(sources) {
    const others = LIBRARIES.map(({ name, source, licences: files }) => {
        const version = c.read(join(sources, source, "debian/changelog")).match(/\((.*?)\)/)?.[1];
        const texts = files.map((file) => c.read(join(sources, source, file)).trim());
        return `==== ${name}, from Debian's ${source} ${version}\n\n${texts.join("\n\n")}\n`;
    });
    return [`==== atlasd\n\n${c.read(join(ROOT, "LICENSE"))}`, ...others].join("\n");
}

/**
 * @param {string} sources
 * @param {string} out
 */
function generate(sources, out) {
    const notices = licences(sources);
    const frame = c.read(join(ROOT, "etc/release/client/atlasd.c.in"));
    /** @type {Record<string, string>} */
    const parts = {
        LICENCES: notices.replaceAll("*/", "* /").replaceAll("/*", "/ *"),
        LIBRARIES: LIBRARIES.map((library) =>
            libraryCode(library, join(sources, library.source)),
        ).join("\n"),
        ATLASD: ownCode(),
    };
    writeFileSync(
        join(out, "atlasd.c"),
        frame.replace(/@(\w+)@/g, (_, name) => parts[name]),
    );
    writeFileSync(join(out, "LICENSE"), notices);
}

const [first, second] = process.argv.slice(2);
if (first === "--sources") console.log(LIBRARIES.map((library) => library.source).join(" "));
else generate(first, second);
