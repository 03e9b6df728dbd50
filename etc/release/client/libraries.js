// What atlasd.c takes from other projects, in the order in which it appears there.
import { read, withPrototypes } from "./c-text.js";

/**
 * @typedef {object} Library
 * @property {string} name
 * @property {string} source Debian's source package.
 * @property {string[]} licences Files in it, as are all paths here.
 * @property {string} [condition] When it is compiled, for `#if`.
 * @property {string[]} defines Its configuration.
 * @property {string[]} headers Their macros last to the end of the file.
 * @property {string[]} files Their macros do not.
 * @property {string[]} [folders] Where its headers are.
 * @property {RegExp} api The names that stay as they are. The rest get its name in front.
 * @property {(text: string, folder: string) => string} [edit] Is given each file, without comments.
 */

/** Just what protocol/png_rgba.h uses. It has no way to print, and so no messages. */
const PNG_FEATURES = `16BIT ALIGNED_MEMORY BENIGN_ERRORS BENIGN_READ_ERRORS DISABLE_ADLER32_CHECK
    EASY_ACCESS FIXED_POINT HANDLE_AS_UNKNOWN POINTER_INDEXING READ READ_16BIT
    READ_ANCILLARY_CHUNKS READ_EXPAND READ_FILLER READ_GRAY_TO_RGB READ_INTERLACING
    READ_INT_FUNCTIONS READ_SCALE_16_TO_8 READ_TRANSFORMS READ_tRNS SEQUENTIAL_READ SETJMP SET_OPTION
    SET_UNKNOWN_CHUNKS UNKNOWN_CHUNKS USER_LIMITS tRNS`.split(/\s+/);

/** @param {string} folder */
function pngConfiguration(folder) {
    const lines = read(`${folder}/scripts/pnglibconf.h.prebuilt`).match(/^#define \w+ .*/gm) ?? [];
    return [
        ...PNG_FEATURES.map((feature) => `#define PNG_${feature}_SUPPORTED`),
        ...lines.map((line) =>
            line.replace(/(LINKAGE_(API|CALLBACK|FUNCTION)) extern/, "$1 static"),
        ),
        "#define PNGLCONF_H",
    ].join("\n");
}

/** @type {Library[]} */
export const LIBRARIES = [
    {
        name: "zstd",
        source: "libzstd",
        licences: ["LICENSE"],
        condition: "!defined(ATLASD_NO_NETWORK)",
        defines: [
            "ZSTD_STATIC_LINKING_ONLY",
            "FSE_STATIC_LINKING_ONLY",
            "ZSTD_DISABLE_DEPRECATE_WARNINGS",
            "ZSTD_DEPS_NEED_MALLOC",
            "ZSTD_DEPS_NEED_STDINT",
            "ZSTD_DISABLE_ASM",
            "ZSTD_STRIP_ERROR_STRINGS",
            "ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT",
            "HUF_FORCE_DECOMPRESS_X1",
            "ZSTD_LEGACY_SUPPORT 0",
            "ZSTD_TRACE 0",
            "DYNAMIC_BMI2 0",
            "XXH_NO_XXH3",
            "XXH_INLINE_ALL",
        ],
        headers: ["lib/zstd.h"],
        files: [
            // First, since some files include these only under a condition.
            ...["zstd_deps", "compiler", "mem"].map((name) => `lib/common/${name}.h`),
            ...["entropy_common", "error_private", "fse_decompress", "zstd_common"].map(
                (name) => `lib/common/${name}.c`,
            ),
            ...["huf_decompress", "zstd_ddict", "zstd_decompress", "zstd_decompress_block"].map(
                (name) => `lib/decompress/${name}.c`,
            ),
        ],
        api: /^(ZSTD|FSE|HUF|XXH|BIT|MEM|ERR)/,
        edit: (text) =>
            text
                .replace(/^(ZSTD(ERROR)?LIB_(STATIC_)?API|ZSTD_DEPRECATED\((".*"\s*)+\))\s+/gm, "")
                .replace(/^XXH_PUBLIC_API\s/gm, "static ")
                .replace(/#\s*ifndef assert\b/g, "#undef assert\n$&"),
    },
    {
        name: "zlib",
        source: "zlib",
        licences: ["LICENSE"],
        defines: ["DYNAMIC_CRC_TABLE", "NO_GZIP"],
        headers: ["zlib.h"],
        files: [
            "zutil.c",
            "adler32.c",
            "crc32.c",
            "inftrees.c",
            "inflate.c",
            "inffast.c",
            "uncompr.c",
        ],
        api: /^(z_|zlib|inflate|crc32|adler32|uncompress|Byte|uInt|uLong|voidp)/,
        edit: (text) =>
            withPrototypes(text)
                .replace(/^ *(ZEXTERN |(?=\w+ ZLIB_INTERNAL ))/gm, "")
                .replace(/\b(OF|Z_ARG)\(\((.*?)\)\);/gs, "($2);")
                .replace(/#\s*include "(gzguts|crc32)\.h"/g, ""),
    },
    {
        name: "libpng",
        source: "libpng1.6",
        licences: ["LICENSE"],
        condition: "!defined(ATLASD_NO_PICTURES)",
        defines: [
            "PNG_INTEL_SSE",
            ...["MIPS_MSA", "MIPS_MMI", "POWERPC_VSX", "LOONGARCH_LSX"].map(
                (set) => `PNG_${set}_OPT 0`,
            ),
        ],
        headers: ["pngpriv.h"],
        files: [
            ...["", "error", "get", "mem", "read", "rio", "rtran", "rutil", "set", "trans"].map(
                (name) => `png${name}.c`,
            ),
            ...["intel_init", "filter_sse2_intrinsics"].map((name) => `intel/${name}.c`),
            ...["arm_init", "filter_neon_intrinsics", "palette_neon_intrinsics"].map(
                (name) => `arm/${name}.c`,
            ),
        ],
        api: /^(png|PNG)/,
        edit: (text, folder) =>
            text
                .replace(/#\s*include "pnglibconf.h"/g, () => pngConfiguration(folder))
                .replace(/#\s*(include <(windows|config)\.h>|define _POSIX_SOURCE.*)/g, "")
                // This macro takes the whole head of a function.
                .replace(/^PNG_FUNCTION\((?!.*typedef)/gm, "static $&"),
    },
    {
        name: "stb_image",
        source: "libstb",
        licences: ["LICENSE"],
        condition: "!defined(ATLASD_NO_PICTURES)",
        defines: [
            "STB_IMAGE_IMPLEMENTATION",
            "STB_IMAGE_STATIC",
            "STBI_ONLY_JPEG",
            "STBI_NO_STDIO",
            "STBI_NO_LINEAR",
            "STBI_NO_FAILURE_STRINGS",
        ],
        headers: [],
        files: ["stb_image.h"],
        api: /^(stbi|STBI)/,
        edit: (text) => text.replace(/^STBIDEF /gm, "static "),
    },
    {
        name: "jansson",
        source: "jansson",
        licences: ["LICENSE"],
        defines: [
            "JSON_INLINE inline",
            "JSON_INTEGER_IS_LONG_LONG 1",
            "JSON_HAVE_LOCALECONV 1",
            "JSON_HAVE_ATOMIC_BUILTINS ATLASD_HAS_ATOMIC_BUILTINS",
            "JSON_PARSER_MAX_DEPTH 2048",
            "INITIAL_HASHTABLE_ORDER 3",
            "USE_URANDOM",
        ],
        headers: ["src/jansson.h"],
        files: `dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value`
            .split(" ")
            .map((name) => `src/${name}.c`),
        folders: ["src"],
        api: /^(json|JSON)/,
        edit: (text) =>
            text
                .replace(
                    /#\s*(include ["<]jansson(_private)?_config\.h[">]|define _GNU_SOURCE)/g,
                    "",
                )
                .replace('"I64d"', '"lld"')
                .replace("defined(HAVE_ATOMIC_BUILTINS)", "JSON_HAVE_ATOMIC_BUILTINS"),
    },
];
