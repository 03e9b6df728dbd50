#include "project/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/path.h"

static const char *const tool_folders[] = { "node_modules", "__MACOSX",
                                            "__pycache__",  "CMakeFiles",
                                            "$RECYCLE.BIN", "System Volume Information",
                                            "lost+found" };
static const char *const system_files[] = { "Thumbs.db",   "Thumbs.db:encryptable",
                                            "ehthumbs.db", "ehthumbs_vista.db",
                                            "desktop.ini", ".DS_Store",
                                            "Icon\r" };
static const char temporary_endings[] = "~ .tmp .temp .bak .swp .swx .orig .crdownload "
                                        "-autosave.kra :Zone.Identifier";
/* A name that goes on after one of these was made from a whole file's name. */
static const char familiar_extensions[] = ".png .jpg .jpeg .webp .gif .svg .kra .psd .aseprite "
                                          ".tmx .tsx .json .xml .plist .fnt .txt .ogg .wav .mp3 "
                                          ".mp4 .zip .apng .bmp .tga .qoi";

static bool is_one_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

/* Six characters, as mkstemp and Qt make them. */
static bool is_suffix(const char *text)
{
    for (int i = 0; i < 6; i++)
        if (!isalnum((unsigned char)text[i]))
            return false;
    return !text[6];
}

/* As `import`, `Walk01`, `onFoot` and `000001` are. */
static bool is_word(const char *text)
{
    static const char lower_case[] = "abcdefghijklmnopqrstuvwxyz";
    const char *end = text + strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (end - text <= 1)
        end += strspn(end, lower_case);
    if (end - text >= 2 && isupper((unsigned char)*end) && strspn(end + 1, lower_case) >= 2)
        end += 1 + strspn(end + 1, lower_case);
    return !end[strspn(end, "0123456789")];
}

static bool follows_familiar_name(const char *name, const char *extension)
{
    char *stem = xformat("%.*s", (int)(extension - name), name);
    bool is_familiar = path_has_extension(stem, familiar_extensions);
    free(stem);
    return is_familiar;
}

static bool is_from_sed(const char *name)
{
    return strncmp(name, "sed", 3) == 0 && is_suffix(name + 3);
}

bool name_is_temporary(const char *name)
{
    const char *extension = path_extension(name);
    bool is_added = strcasecmp(extension, ".part") == 0 ||
                    (*extension && is_suffix(extension + 1) && !is_word(extension + 1));
    return (is_added && follows_familiar_name(name, extension)) ||
           (is_from_sed(name) && !is_word(name + 3)) ||
           path_has_extension(name, temporary_endings) ||
           (name[0] == '#' && name[strlen(name) - 1] == '#') || strncmp(name, "~$", 2) == 0;
}

bool name_is_litter(const char *name)
{
    return strncmp(name, "._", 2) == 0 || is_one_of(name, system_files, ARRAY_LEN(system_files));
}

bool name_is_hidden(const char *name, bool is_folder)
{
    return name[0] == '.' || (is_folder ? is_one_of(name, tool_folders, ARRAY_LEN(tool_folders))
                                        : name_is_litter(name));
}

bool name_is_ignored(const char *name, bool is_folder)
{
    return name_is_hidden(name, is_folder) || (!is_folder && name_is_temporary(name));
}

bool name_may_be_temporary(const char *name)
{
    const char *extension = path_extension(name);
    bool has_two_extensions = *extension && strchr(name, '.') != extension;
    return name_is_ignored(name, false) || (has_two_extensions && is_suffix(extension + 1)) ||
           strcasecmp(extension, ".part") == 0 || is_from_sed(name) ||
           strcmp(name, "4913") == 0; /* vim's test of a folder */
}

bool name_is_settings(const char *path)
{
    static const char *const names[] = { CONFIG_NAME, EDITS_NAME, RULES_NAME };
    return is_one_of(path_name(path), names, ARRAY_LEN(names));
}

bool name_is_picture(const char *path)
{
    return path_has_extension(path,
                              ".png .apng .jpg .jpeg .webp .gif .bmp .tga .qoi .svg .psd .psb");
}

bool name_is_ascii(const char *name)
{
    while (*name && isascii(*name))
        name++;
    return !*name;
}

char *name_normalize(const char *path)
{
    /* utf8proc would take a tenth of a scan to leave ASCII as it is. */
    return name_is_ascii(path) ? xstrdup(path)
                               : (char *)utf8proc_NFC((const utf8proc_uint8_t *)path);
}

bool name_is_utf8(const char *name)
{
    char *composed = name_normalize(name);
    bool is_valid = composed != NULL;
    free(composed);
    return is_valid;
}

char *name_fold_case(const char *name)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name);
    return folded ? folded : xstrdup(name);
}

/* The last dot before `end`, or NULL. */
static const char *last_dot(const char *start, const char *end)
{
    while (end > start)
        if (*--end == '.')
            return end;
    return NULL;
}

const char *name_end_of_stem(const char *path)
{
    const char *end = path_extension(path);
    return path_has_extension(path, ".9.png .pvr.ccz .pvr.gz") ? last_dot(path, end) : end;
}

char *name_printable(const char *text)
{
    char *copy = xstrdup(text);
    for (char *c = copy; *c;) {
        utf8proc_int32_t code_point;
        utf8proc_ssize_t length =
            utf8proc_iterate((utf8proc_uint8_t *)c, (utf8proc_ssize_t)strnlen(c, 4), &code_point);
        if (length < 0)
            *c++ = '?';
        else
            c += length;
    }
    return copy;
}

char *name_take_unique(const char *written, struct map **taken)
{
    char *printable = name_printable(written);
    char *base = name_normalize(printable);
    char *name = xstrdup(base);
    while (map_find(*taken, name)) {
        free(name);
        name = xformat("%s-%d", base, map_tally(taken, base, 1));
    }
    map_tally(taken, name, 1);
    free(base);
    free(printable);
    return name;
}

struct hint nearest_key(const struct map *map, const char *wanted)
{
    struct nearest nearest = { .wanted = wanted };
    MAP_EACH (entry, map)
        atlasd_nearest_consider(&nearest, entry->key);
    return atlasd_nearest_hint(&nearest);
}

/* Where the name ends if `.png`, or `.9.png`, is left off. `end` is where it ends now. */
static const char *before_extension(const char *name, const char *end)
{
    const char *dot = last_dot(name, end);
    if (!dot || !isalpha((unsigned char)dot[1]))
        return end;
    return dot - name >= 2 && strncmp(dot - 2, ".9", 2) == 0 ? dot - 2 : dot;
}

static bool is_numbered(const char *frame, bool has_extension, struct numbered *numbered)
{
    const char *name = path_name(frame);
    const char *end = name + strlen(name);
    const char *mark = strrchr(name, '#');
    bool is_cell = mark && mark + 1 < end && mark + 1 + strspn(mark + 1, "0123456789") == end;
    if (!is_cell && has_extension)
        end = before_extension(name, end);
    if (end > name && end[-1] == ')')
        end--;

    const char *digits = end;
    while (digits > name && isdigit((unsigned char)digits[-1]))
        digits--;
    if (digits == end)
        return false;

    const char *stem_end = !is_cell ? digits : has_extension ? before_extension(name, mark) : mark;
    while (stem_end > name && strchr(" _-.(", stem_end[-1]))
        stem_end--;
    if (stem_end == name && name > frame)
        stem_end--;
    while (digits + 1 < end && *digits == '0')
        digits++;
    *numbered = (struct numbered){ (int)(stem_end - frame), digits, (int)(end - digits) };
    return true;
}

bool name_is_numbered(const char *frame, struct numbered *numbered)
{
    return is_numbered(frame, true, numbered);
}

bool bare_name_is_numbered(const char *frame, struct numbered *numbered)
{
    return is_numbered(frame, false, numbered);
}
