#include "intake/skip.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/glob.h"
#include "base/memory.h"
#include "base/path.h"
#include "intake/keys.h"
#include "project/lines.h"
#include "project/names.h"
#include "source/utf16.h"

const char *skip_message(enum skip skip)
{
    static const char *const messages[] = {
        [SKIP_NONE] = "",
        [SKIP_KEY] = "a key or other secret",
        [SKIP_CODE] = "compiled code, or a file of its build",
        [SKIP_EDITOR] = "an editor's own file",
        [SKIP_TEMPORARY] = "a temporary file or backup",
        [SKIP_HIDDEN] = "a hidden name, or a tool's folder",
        [SKIP_BUILT] = "the mark of a folder that atlasd wrote, all of which is left out",
        [SKIP_IGNORED] = "ignored by a rule",
        [SKIP_BROKEN_RULES] = "held back until its rules are mended",
        [SKIP_BEING_WRITTEN] = "still being written",
    };
    return messages[skip];
}

/* In a list of names, each is a whole name or an extension, in lower case, between spaces. */
static const struct {
    enum skip skip;
    const char *names;
} sure_names[] = {
    { SKIP_KEY, " .keystore .jks .jceks .p12 .pkcs12 .ppk .kdbx"
                " .keychain-db .keytab .mobileprovision .provisionprofile .tfstate .tfvars id_rsa"
                " id_dsa id_ecdsa id_ed25519 secring.gpg keystore.properties signing.properties"
                " export_credentials.cfg _netrc " },
    { SKIP_CODE, " .gcda .gcno .rlib .rmeta .cmake .gradle .sln .csproj .fsproj .vcxproj .vcproj"
                 " .pbxproj .xcconfig .entitlements .hxml .asmdef makefile gnumakefile makefile.am"
                 " makefile.in configure.ac cmakelists.txt cmakecache.txt cmakepresets.json"
                 " compile_commands.json compile_flags.txt meson.build meson_options.txt"
                 " sconstruct sconscript premake5.lua xmake.lua conanfile.txt vcpkg.json"
                 " cargo.toml cargo.lock go.mod go.sum build.zig.zon pom.xml gradlew gradlew.bat"
                 " gradle.properties gradle-wrapper.properties local.properties build.gradle.kts"
                 " settings.gradle.kts android.mk application.mk androidmanifest.xml"
                 " proguard-rules.pro package-lock.json yarn.lock pnpm-lock.yaml tsconfig.json"
                 " dockerfile " },
    { SKIP_EDITOR, " .xfl .blend1 .blend2 .procreate .afdesign .afphoto .afpub .sai2 .pspimage"
                   " .pyxel .piskel .tpproj .ftpp .dbproj .hiero .bmfc .glyphproject"
                   " .tiled-project .tiled-session .aup .aup3 .reapeaks .iml .code-workspace"
                   " .sublime-project .sublime-workspace project.godot export_presets.cfg " },
};

#define MAGIC(skip, text)                                                                          \
    {                                                                                              \
        skip, text, sizeof(text) - 1                                                               \
    }

/* Under any name. */
static const struct {
    enum skip skip;
    const char *start;
    size_t size;
} magics[] = {
    MAGIC(SKIP_CODE, "\177ELF"),
    MAGIC(SKIP_CODE, "\xcf\xfa\xed\xfe"),     /* Mach-O */
    MAGIC(SKIP_CODE, "\xce\xfa\xed\xfe"),     /* Mach-O, 32 bits */
    MAGIC(SKIP_CODE, "\xca\xfe\xba\xbe\0"),   /* Universal Mach-O, or a Java class */
    MAGIC(SKIP_CODE, "!<arch>\n/ "),          /* A static library, by its table of symbols */
    MAGIC(SKIP_CODE, "!<arch>\n#1/"),         /* The same on macOS */
    MAGIC(SKIP_CODE, "dex\n03"),              /* Android */
    MAGIC(SKIP_CODE, "MZ\x90\0\3\0\0\0\4\0"), /* Windows */
    MAGIC(SKIP_CODE, "MZx\0\1\0\0\0\4\0"),    /* Windows, from LLVM's linker */
    MAGIC(SKIP_EDITOR, "8BPS\0"),
    MAGIC(SKIP_EDITOR, "gimp xcf "),
    MAGIC(SKIP_EDITOR, "BLENDER-v"),
    MAGIC(SKIP_EDITOR, "CSFCHUNK"), /* Clip Studio */
    MAGIC(SKIP_EDITOR, "SAI-CANVAS"),
    MAGIC(SKIP_EDITOR, "mdipack\0"), /* MediBang, FireAlpaca */
};

static bool is_binary(struct bytes start)
{
    for (size_t i = 0; i < start.size; i++)
        if (start.data[i] < '\b')
            return true;
    return false;
}

static bool begins_with(struct bytes text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

/* What follows the first `end`, which is nothing if there is none. */
static struct bytes after(struct bytes text, const char *end)
{
    const uint8_t *at = memmem(text.data, text.size, end, strlen(end));
    size_t passed = at ? (size_t)(at - text.data) + strlen(end) : text.size;
    return (struct bytes){ text.data + passed, text.size - passed };
}

static struct bytes trimmed(struct bytes text)
{
    while (text.size && isspace(*text.data))
        text = (struct bytes){ text.data + 1, text.size - 1 };
    while (text.size && isspace(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* `marks` has `|` between its items. One that begins with a newline must begin a line. */
static bool has_mark(struct bytes text, const char *marks)
{
    while (*marks) {
        size_t length = strcspn(marks, "|");
        if (memmem(text.data, text.size, marks, length) ||
            (*marks == '\n' && text.size >= length - 1 &&
             memcmp(text.data, marks + 1, length - 1) == 0))
            return true;
        marks += length + (marks[length] == '|');
    }
    return false;
}

/* One word at most, or what Git LFS leaves in a file's place. Then the name decides. */
static bool says_nothing(struct bytes text)
{
    text = trimmed(text);
    size_t word = 0;
    while (word < text.size && (isalnum(text.data[word]) || strchr("_-.{}", text.data[word])))
        word++;
    return word == text.size || begins_with(text, "version https://git-lfs");
}

/* For a binary format whose extension a game may well give to a text. */
static bool is_no_text(struct bytes start)
{
    return is_binary(start) || says_nothing(start);
}

/* For one whose extension is so well known that a short line does not outweigh it. */
static bool is_no_long_text(struct bytes start)
{
    return is_no_text(start) || (start.size < 80 && !after(trimmed(start), "\n").size);
}

static bool is_xml_or_no_long_text(struct bytes start)
{
    return is_no_long_text(start) || begins_with(start, "<");
}

/* What follows the opening comments. Nothing, if they leave too little of the start to go by. */
static struct bytes after_comments(struct bytes start)
{
    struct bytes rest = trimmed(start);
    while (begins_with(rest, "//") || begins_with(rest, "/*"))
        rest = trimmed(after(rest, rest.data[1] == '/' ? "\n" : "*/"));
    if (start.size - rest.size > 3072)
        rest.size = 0;
    return rest;
}

static bool is_source(struct bytes start)
{
    /* XML, subtitles and records of Go may quote anything. */
    static const char *const others[] = { "<", "WEBVTT", "Scenarist_SCC", "(;" };
    struct bytes code = after_comments(start);
    for (size_t i = 0; i < ARRAY_LEN(others); i++)
        if (begins_with(code, others[i]))
            return false;
    return !is_binary(start) &&
           (says_nothing(code) ||
            has_mark(code, ");|};|){|) {|()|] = {|]={|\n#include|\n#define |\n#pragma |\n#if|\n#[|"
                           "\n#![|\nusing |\nimport |\nexport |\npackage |\npackage;|\nnamespace |"
                           "\nclass |\nstruct |\nenum |\ninterface |\ntypedef |\nextern |\nstatic |"
                           "\npublic |\nconst |\nint |\nvoid |\nlet |\nvar |\nval |\ndeclare |"
                           "\nfunction |\nfunc |\nfun |\nfn |\nproc |\npub |\nuse |\nmod |\nimpl"));
}

/* A shader is compiled whole, so its headers give functions their bodies, and C's do not. */
static bool has_prototype(struct bytes text)
{
    while (text.size) {
        struct bytes rest = after(text, "\n");
        struct bytes line = { text.data, text.size - rest.size };
        if (isalpha(*line.data) && has_mark(line, ");") && !has_mark(line, "=|{|return"))
            return true;
        text = rest;
    }
    return false;
}

/* Compute shaders are .cs files too, and shaders share their code in .h files. The surest marks
 * are tried first. What both languages would take ships, since a game breaks without it. */
static bool is_source_but_no_shader(struct bytes start)
{
    struct bytes code = after_comments(start);
    if (!is_source(start) || begins_with(code, "#version "))
        return false;
    if (says_nothing(code) || has_mark(code, "char *|char*|std::|\nusing System|\nusing Unity"))
        return true;
    if (has_mark(code, "\n#version |\nuniform |\nvarying |\nprecision |\nlayout(|\nlayout (|"
                       "\ncbuffer |\n[numthreads|gl_Frag|gl_Global|<metal_stdlib>|.glsl>|.hlsl>"))
        return false;
    if (has_prototype(code) ||
        has_mark(code, "\n#include <|\nusing |\ntypedef |\nextern |\nnamespace |\nclass |\nenum |"
                       "\npublic |\ninternal |\ninterface |\nstatic inline |\ntemplate"))
        return true;
    return has_mark(code, "\n#pragma once|\n#include \"") &&
           !has_mark(code, "vec2|vec3|vec4|mat4|float2|float3|float4|half4|sampler2D|.glsl|.hlsl");
}

/* COFF has no magic but its machine: x86, x86-64 or ARM64; or the mark of a large object. */
static bool is_object_code(struct bytes start)
{
    static const uint8_t big[] = { 0, 0, 0xff, 0xff };
    if (start.size < 20 || !is_binary(start))
        return false;
    uint64_t machine = little_endian(start.data, 2);
    bool lacks_image_header = little_endian(start.data + 16, 2) == 0;
    return memcmp(start.data, big, sizeof big) == 0 ||
           ((machine == 0x14c || machine == 0x8664 || machine == 0xaa64) && lacks_image_header);
}

/* Names that games use for their own files too. Each row has a test, or marks for has_mark. */
static const struct {
    enum skip skip;
    const char *names;
    bool (*test)(struct bytes start);
    const char *marks;
} doubtful_names[] = {
    { SKIP_KEY, " .pfx ", is_binary, NULL },
    { SKIP_KEY, " .bks .pvk .snk .keychain ", is_no_long_text, NULL },
    { SKIP_KEY, " .properties ", NULL, "\nstorePassword|\nkeyPassword|\nkey.store.password" },

    { SKIP_CODE, " .so .pdb .ilk .gch .pch .jar .aar .aab .ipa ", is_no_text, NULL },
    { SKIP_CODE, " .exe .dll .dylib .apk ", is_no_long_text, NULL },
    { SKIP_CODE,
      " .c .cc .cpp .cxx .c++ .hh .hpp .hxx .java .kt .scala .swift .zig .odin .nim .rs .go .hx"
      " .ts .jsx .dart ",
      is_source, NULL },
    { SKIP_CODE, " .h .inl .cs ", is_source_but_no_shader, NULL },
    { SKIP_CODE, " .as ", NULL, "\npackage|\nimport flash." }, /* AngelScript has neither. */
    { SKIP_CODE, " .ninja ", NULL, "\nrule |\nbuild |ninja_required_version" },
    { SKIP_CODE, " .m .mm ", NULL, "\n#import |\n#include |\n@import |\n@implementation " },
    { SKIP_CODE, " .d ", NULL, "\nmodule |\nimport |.o: " },
    { SKIP_CODE, " .fs ", NULL, "\nmodule |\nnamespace |\nopen System" },
    { SKIP_CODE, " .vb ", NULL, "\nImports |\nEnd Class|\nEnd Module" },
    { SKIP_CODE, " .pas .pp .dpr .lpr ", NULL, "\nunit |\nprogram |\nuses" },
    { SKIP_CODE, " .s .asm ", NULL, ".globl|.global|section .text" },
    { SKIP_CODE, " .mk .mak ", NULL, "$(|:=|+=" },
    { SKIP_CODE, " .o .obj ", is_object_code, NULL },
    { SKIP_CODE, " .o .a .lib ", NULL, "BC\xc0\xde|!<arch>\n" },
    { SKIP_CODE, " .filters .user .props .targets ", NULL, "<Project" },
    { SKIP_CODE, " package.json ", NULL, "\"dependencies\": {|\"devDependencies\"|\"scripts\": {" },
    { SKIP_CODE, " configure config.status config.log ", NULL, "Autoconf|by configure" },

    { SKIP_EDITOR, " .ora .pxo .cdr .c4d .ztl .zpr .flp .sfk .suo ", is_no_text, NULL },
    { SKIP_EDITOR, " .psd .psb .kra .krz .xcf .pdn .fla .blend .spine ", is_no_long_text, NULL },
    { SKIP_EDITOR, " .tps ", is_xml_or_no_long_text, NULL },
    { SKIP_EDITOR, " .ai ", NULL, "\n%PDF|\n%!PS" },
    { SKIP_EDITOR, " .meta ", NULL, "fileFormatVersion:|\nguid: |\"subMetas\"|\"importer\"" },
    { SKIP_EDITOR, " .import ", NULL, "[remap]" },
    { SKIP_EDITOR, " .uid ", NULL, "\nuid://" },
    { SKIP_EDITOR, " .sketch ", NULL, "\nPK\3\4" },
    { SKIP_EDITOR, " .max ", NULL, "\n\xd0\xcf\x11\xe0" },
    { SKIP_EDITOR, " .ma .mb ", NULL, "\n//Maya ASCII|\nFOR4|\nFOR8" },
    { SKIP_EDITOR, " .rpp ", NULL, "<REAPER_PROJECT" },
    { SKIP_EDITOR, " .als ", NULL, "\n\x1f\x8b" },
    { SKIP_EDITOR, " .mmp ", NULL, "<lmms-project" },
    { SKIP_EDITOR, " .xmp ", NULL, "adobe:ns:meta" },
};

/* Names under which people keep secrets, as patterns between spaces. */
static const struct {
    const char *patterns;
    bool (*test)(struct bytes start);
} secret_names[] = {
    { "prod.env production.env staging.env dev.env development.env local.env secret.env secrets.env"
      " *.env.local *.envrc env.prod env.production env.staging env.development env.local",
      keys_are_in_deployment },
    { "*.env", keys_are_in_environment },
    { "env.* *.env.* *secret *secret.* *secrets *secrets.* *credentials *credentials.*",
      keys_are_in_settings },
    { "*.key *.pass *secret *secret.txt *token *token.txt *api?key *api?key.txt *creds",
      keys_is_bare_token },
};

static bool matches_any(const char *name, const char *patterns)
{
    while (*patterns) {
        char pattern[32] = "";
        size_t length = strcspn(patterns, " ");
        memcpy(pattern, patterns, MIN(length, sizeof pattern - 1));
        if (glob_matches_any_case(pattern, name))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static bool holds_secrets(const char *name, struct bytes text)
{
    /* A bare public key looks just like a private one. */
    if (matches_any(name, "*public*.key pub*.key *[._-]pub.key"))
        return false;
    for (size_t i = 0; i < ARRAY_LEN(secret_names); i++)
        if (matches_any(name, secret_names[i].patterns) && secret_names[i].test(text))
            return true;
    return false;
}

/* A name as the lists have it. Empty where it is too long to be in one. */
struct word {
    char text[32];
};

static struct word word_of(const char *text)
{
    struct word word = { "" };
    size_t length = strlen(text);
    if (!length || length + 3 > sizeof word.text || strchr(text, ' '))
        return word;
    for (size_t i = 0; i < length; i++)
        word.text[i + 1] = (char)tolower((unsigned char)text[i]);
    word.text[0] = word.text[length + 1] = ' ';
    return word;
}

struct spelling {
    struct word name, extension;
};

static struct spelling spelling_of(const char *name)
{
    return (struct spelling){ word_of(name), word_of(path_extension(name)) };
}

static bool is_listed(const char *names, const struct spelling *spelling)
{
    return (*spelling->extension.text && strstr(names, spelling->extension.text)) ||
           (*spelling->name.text && strstr(names, spelling->name.text));
}

#define BACKUP_TIME "_2[0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]_[0-9][0-9]-[0-9][0-9]-[0-9][0-9]"

/* LDtk copies a project and its levels into a folder that is named by the project's id, or once by
 * "backup", and the time. */
static bool is_ldtk_backup(const char *path)
{
    if (!path_has_extension(path, ".ldtk .ldtkl .json"))
        return false;
    return path_has_extension(path, ".backup.ldtk") ||
           glob_matches("*-*-*-*-*" BACKUP_TIME "*/*", path) ||
           glob_matches("*backups/backup" BACKUP_TIME "*/*", path);
}

enum skip skip_by_name(const char *path)
{
    const char *name = path_name(path);
    if (strcmp(name, BUILT_LIST) == 0)
        return SKIP_BUILT;
    if (name_is_hidden(name, false))
        return SKIP_HIDDEN;
    if (name_is_temporary(name) || is_ldtk_backup(path))
        return SKIP_TEMPORARY;
    struct spelling spelling = spelling_of(name);
    for (size_t i = 0; i < ARRAY_LEN(sure_names); i++)
        if (is_listed(sure_names[i].names, &spelling))
            return sure_names[i].skip;
    return SKIP_NONE;
}

static enum skip skip_by_doubtful_name(const char *name, struct bytes text)
{
    struct spelling spelling = spelling_of(name);
    for (size_t i = 0; i < ARRAY_LEN(doubtful_names); i++) {
        const char *marks = doubtful_names[i].marks;
        if (is_listed(doubtful_names[i].names, &spelling) &&
            (marks ? has_mark(text, marks) : doubtful_names[i].test(text)))
            return doubtful_names[i].skip;
    }
    return SKIP_NONE;
}

enum skip skip_by_start(const char *path, struct bytes start, int64_t size)
{
    for (size_t i = 0; i < ARRAY_LEN(magics); i++)
        if (start.size >= magics[i].size &&
            memcmp(start.data, magics[i].start, magics[i].size) == 0)
            return magics[i].skip;

    char *decoded = utf16_decode(start);
    struct bytes text =
        without_bom(decoded ? (struct bytes){ (const uint8_t *)decoded, strlen(decoded) } : start);
    const char *name = path_name(path);
    enum skip skip = keys_is_binary_key(text, size) || holds_secrets(name, text)
                         ? SKIP_KEY
                         : skip_by_doubtful_name(name, text);
    free(decoded);
    return skip;
}
