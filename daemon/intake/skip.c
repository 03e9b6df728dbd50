#include "intake/skip.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "intake/keys.h"
#include "project/names.h"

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
    { SKIP_KEY, " .keystore .jks .jceks .bks .p12 .pkcs12 .ppk .pvk .snk .kdbx .keychain"
                " .keychain-db .keytab .mobileprovision .provisionprofile .tfstate .tfvars id_rsa"
                " id_dsa id_ecdsa id_ed25519 secring.gpg keystore.properties signing.properties"
                " export_credentials.cfg _netrc " },
    { SKIP_CODE, " .exe .dll .so .dylib .pdb .ilk .gch .pch .gcda .gcno .rlib .rmeta .jar .aar"
                 " .apk .aab .ipa .cmake .gradle .ninja .sln .csproj .fsproj .vcxproj .vcproj"
                 " .pbxproj .xcconfig .entitlements .hxml .asmdef makefile gnumakefile makefile.am"
                 " makefile.in configure.ac cmakelists.txt cmakecache.txt cmakepresets.json"
                 " compile_commands.json compile_flags.txt meson.build meson_options.txt"
                 " sconstruct sconscript premake5.lua xmake.lua conanfile.txt vcpkg.json"
                 " cargo.toml cargo.lock go.mod go.sum build.zig.zon pom.xml gradlew gradlew.bat"
                 " gradle.properties gradle-wrapper.properties local.properties build.gradle.kts"
                 " settings.gradle.kts android.mk application.mk androidmanifest.xml"
                 " proguard-rules.pro package-lock.json yarn.lock pnpm-lock.yaml tsconfig.json"
                 " dockerfile " },
    { SKIP_EDITOR, " .psd .psb .kra .krz .xcf .ora .pdn .fla .xfl .blend .blend1 .blend2"
                   " .procreate .afdesign .afphoto .afpub .sai2 .pspimage .pxo .pyxel .piskel"
                   " .cdr .spine .tps .tpproj .ftpp .dbproj .hiero .bmfc .glyphproject"
                   " .tiled-project .tiled-session .c4d .ztl .zpr .aup .aup3 .flp .reapeaks .sfk"
                   " .iml .suo .code-workspace .sublime-project .sublime-workspace project.godot"
                   " export_presets.cfg " },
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
    bool is_utf16 = start.size >= 2 && start.data[0] + start.data[1] == 0xfe + 0xff;
    return !is_utf16 && memchr(start.data, 0, start.size);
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

static bool is_text(struct bytes start)
{
    return !is_binary(start);
}

/* Compute shaders are .cs files too, and shaders share their code in .h files. */
static bool is_text_but_no_shader(struct bytes start)
{
    return is_text(start) &&
           (has_mark(start, "\n#include <|\nusing |\ntypedef |\nextern |\nnamespace |\nclass ") ||
            !has_mark(start, "\n#version |\nuniform |\nvarying |\nprecision |\nlayout(|\nlayout (|"
                             "\ncbuffer |\n[numthreads|\nvec2 |\nvec3 |\nvec4 |\nmat4 |\nfloat2 |"
                             "\nfloat3 |\nfloat4 |\nhalf4 |sampler2D|gl_Frag|gl_Global"));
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
    { SKIP_KEY, " .env .envrc ", keys_are_in_environment, NULL },
    { SKIP_KEY, " .key .secret .token .pass ", keys_is_bare_token, NULL },
    { SKIP_KEY, " .pfx ", is_binary, NULL },
    { SKIP_KEY,
      " credentials credentials.json credentials.txt credentials.yml credentials.yaml"
      " credentials.toml credentials.ini credentials.properties secrets secrets.json secrets.txt"
      " secrets.yml secrets.yaml secrets.toml secrets.ini secrets.properties ",
      keys_are_in_settings, NULL },
    { SKIP_KEY, " .properties ", NULL, "\nstorePassword|\nkeyPassword|\nkey.store.password" },

    { SKIP_CODE, " .c .cc .cpp .cxx .c++ .hh .hpp .hxx .java .kt .scala .swift .zig .odin .nim ",
      is_text, NULL },
    { SKIP_CODE, " .h .inl .cs ", is_text_but_no_shader, NULL },
    { SKIP_CODE, " .m .mm ", NULL, "\n#import |\n#include |\n@import |\n@implementation " },
    { SKIP_CODE, " .rs ", NULL, "\nuse |\nfn |\npub |\nmod |\nimpl|\n#[|\n#![|\n//!" },
    { SKIP_CODE, " .go .hx ", NULL, "\npackage |\npackage;|\nclass " },
    { SKIP_CODE, " .d ", NULL, "\nmodule |\nimport |.o: " },
    { SKIP_CODE, " .fs ", NULL, "\nmodule |\nnamespace |\nopen System" },
    { SKIP_CODE, " .vb ", NULL, "\nImports |\nEnd Class|\nEnd Module" },
    { SKIP_CODE, " .pas .pp .dpr .lpr ", NULL, "\nunit |\nprogram |\nuses" },
    { SKIP_CODE, " .s .asm ", NULL, ".globl|.global|section .text" },
    { SKIP_CODE, " .ts .jsx .dart ", NULL, "\nimport |\nexport |\ndeclare |\ninterface " },
    { SKIP_CODE, " .mk .mak ", NULL, "$(|:=|+=" },
    { SKIP_CODE, " .o .obj ", is_object_code, NULL },
    { SKIP_CODE, " .o .a .lib ", NULL, "BC\xc0\xde|!<arch>\n" },
    { SKIP_CODE, " .filters .user .props .targets ", NULL, "<Project" },
    { SKIP_CODE, " package.json ", NULL, "\"dependencies\": {|\"devDependencies\"|\"scripts\": {" },
    { SKIP_CODE, " configure config.status config.log ", NULL, "Autoconf|by configure" },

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

enum skip skip_by_name(const char *path)
{
    const char *name = path_name(path);
    if (strcmp(name, BUILT_LIST) == 0)
        return SKIP_BUILT;
    if (name_is_hidden(name, false))
        return SKIP_HIDDEN;
    if (name_is_temporary(name))
        return SKIP_TEMPORARY;
    struct spelling spelling = spelling_of(name);
    for (size_t i = 0; i < ARRAY_LEN(sure_names); i++)
        if (is_listed(sure_names[i].names, &spelling))
            return sure_names[i].skip;
    return SKIP_NONE;
}

enum skip skip_by_start(const char *path, struct bytes start, int64_t size)
{
    if (keys_is_binary_key(start, size))
        return SKIP_KEY;
    for (size_t i = 0; i < ARRAY_LEN(magics); i++)
        if (start.size >= magics[i].size &&
            memcmp(start.data, magics[i].start, magics[i].size) == 0)
            return magics[i].skip;

    const char *name = path_name(path);
    /* As in prod.env.local and env.production. */
    if ((strcasestr(name, ".env.") || strncasecmp(name, "env.", 4) == 0) &&
        keys_are_in_settings(start))
        return SKIP_KEY;
    struct spelling spelling = spelling_of(name);
    for (size_t i = 0; i < ARRAY_LEN(doubtful_names); i++) {
        const char *marks = doubtful_names[i].marks;
        if (is_listed(doubtful_names[i].names, &spelling) &&
            (marks ? has_mark(start, marks) : doubtful_names[i].test(start)))
            return doubtful_names[i].skip;
    }
    return SKIP_NONE;
}
