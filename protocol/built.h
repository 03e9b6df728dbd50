/* The layout of a built folder, for those who write and read one. */
#ifndef PROTOCOL_BUILT_H
#define PROTOCOL_BUILT_H
#include "protocol/wire.h"

enum { BUILT_VERSION = 1 };

#define BUILT_INDEX "index.json"
#define BUILT_LIST ".atlasd-files" /* A JSON object whose keys are the folder's own files. */
#define BUILT_OBJECTS "objects/"
#define BUILT_HASHED "hashed/"          /* Under --hash-names: the engine formats' files. */
#define BUILT_NAMES "atlasd-names.json" /* Likewise, in a format's folder: where each lies. */
#define BUILT_MANIFEST "/native/manifest.json" /* After a profile's name. */
#define BUILT_TO_ROOT "../../"                 /* From a manifest's folder. */
#define NATIVE_FORMAT "native"

/* A manifest opens with its revision. In a built folder that is a hash of the text as it is with
 * zeros there, which are then written over. */
#define MANIFEST_START "{\"revision\":\""
void atlasd_built_set_revision(char *manifest, const char *revision);

/* What a device must be able to load. It starts as all zero. */
struct built_needs {
    int largest_page;
    bool textures[TEXTURE_COUNT];
    bool containers[CONTAINER_COUNT]; /* Only those of pictures. An indexed PNG counts as PNG. */
};
void atlasd_built_needs_add(struct built_needs *needs, int width, int height, enum texture texture);
void atlasd_built_needs_add_file(struct built_needs *needs, const char *name); /* Of a plane. */

/* One profile in one format, for BUILT_INDEX. */
struct built_entry {
    const char *name;
    json_t *profile; /* As in its manifest. */
    const char *format, *folder;
    const char *suffix;       /* NULL or empty for none. */
    bool has_names;           /* Its folder has BUILT_NAMES. */
    struct built_needs needs; /* For the native format. */
};

/* NULL, or false, when memory runs out. The formats of one profile are added one after another. */
json_t *atlasd_built_index_new(void);
bool atlasd_built_index_add(json_t *index, const struct built_entry *entry);

/* Whether a path from an untrusted file stays below the folder, on any system. */
bool atlasd_built_path_is_inside(const char *path);

#endif
