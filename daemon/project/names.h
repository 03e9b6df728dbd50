/* What a file's name says about it. */
#ifndef PROJECT_NAMES_H
#define PROJECT_NAMES_H
#include "base/map.h"
#include "protocol/built.h"
#include "protocol/nearest.h"

#define CONFIG_NAME "atlasd.json"
#define EDITS_NAME "atlasd.edits.jsonl" /* Beside the config. */
#define RULES_NAME "resize.data"
#define REGIONS_EXTENSIONS ".atlas .atlas.txt" /* Of Spine and libGDX; the second is for Unity. */

bool name_is_litter(const char *name); /* A file that Windows or macOS leaves in folders. */
bool name_is_hidden(const char *name, bool is_folder);  /* Or a system's, or a tool's folder. */
bool name_is_temporary(const char *name);               /* Or a backup. */
bool name_is_ignored(const char *name, bool is_folder); /* Either. */

/* Also the names that an editor may use during a save, and a game for good. */
bool name_may_be_temporary(const char *name);

bool name_is_settings(const char *path); /* A config, its edits or a resize.data. */

bool name_is_picture(const char *path); /* By its extension. */

bool name_is_ascii(const char *name);
bool name_is_utf8(const char *name);
/* The path in Unicode's composed form, so that a name saved on macOS equals the one typed in a
 * game's source. The caller frees it. NULL if the path is not UTF-8. */
char *name_normalize(const char *path);

char *name_fold_case(const char *name); /* For the caller to free. The name is UTF-8. */

/* Where a variant's suffix goes: before the extension, or before both parts of `.pvr.ccz`. */
const char *name_end_of_stem(const char *path);

/* Any bytes as valid UTF-8, for a message about them. The caller frees it. */
char *name_printable(const char *text);

/* Any bytes as a name that is not yet among the `taken`, which it joins: a second `walk` is
 * `walk-2`. The caller frees it, and in the end clears the map. */
char *name_take_unique(const char *written, struct map **taken);

/* Names the key that is spelled most like `wanted`, if any comes near. */
struct hint nearest_key(const struct map *map, const char *wanted);

struct numbered {
    int stem_length; /* `hero/run` in `hero/run_02.png`; the folder where the name is all digits. */
    const char *digits; /* Within the name, without leading zeros. */
    int digit_count;
};

/* False if the frame's name does not end in a number. */
bool name_is_numbered(const char *frame, struct numbered *numbered);
/* The same, for a name that has no extension, whatever follows a dot in it. */
bool bare_name_is_numbered(const char *frame, struct numbered *numbered);

#endif
