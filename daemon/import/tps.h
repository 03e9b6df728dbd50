/* A TexturePacker project, as read from its .tps file. */
#ifndef IMPORT_TPS_H
#define IMPORT_TPS_H
#include <jansson.h>

#include "base/buffer.h"
#include "base/map.h"

enum { TPS_MAX_MEBIBYTES = 16, TPS_MAX_TEXT = 1024 };

/* A file or folder that was added to a project. */
struct tps_source {
    char *written;  /* As the project has it, with plain slashes. */
    char *location; /* Where it is on this machine. */
    char *path;     /* The same from the root, once that is chosen. */
    bool is_folder;
};

struct tps {
    char *name;     /* For messages. */
    char *location; /* Absolute. */
    json_t *settings;
    struct map *notes; /* As keys: what cannot be carried over. */

    char *atlas;
    struct tps_source *sources;
    size_t source_count;
    bool shares_art; /* With another project. */
};

/* On failure, too, the caller frees the project. */
bool tps_read(struct tps *tps, const char *name, struct bytes text, struct error *err);
void tps_free(struct tps *tps);

void tps_note(struct tps *tps, const char *format, ...) PRINTF_LIKE(2);

/* A setting by its keys with dots between, such as "maxTextureSize.width". Structs and maps are
 * objects; enums, points and rects are texts. One that is missing gives NULL, "", false or 0. */
json_t *tps_at(const json_t *settings, const char *keys);
const char *tps_text(const json_t *settings, const char *keys);
bool tps_is_on(const json_t *settings, const char *keys);
double tps_number(const json_t *settings, const char *keys);

#endif
