/* Reads the formats pixi, phaser, libgdx and starling as their loaders do. Results are kept. */
#ifndef SYSTEM_FORMATS_READERS_H
#define SYSTEM_FORMATS_READERS_H
#include "tests/support/expect.h"

/* A format's folder: on a server, or else on disk. */
struct folder {
    struct daemon *atlasd;
    const char *path;
};

struct folder built(const char *profile, const char *format);
struct folder served(const char *profile, const char *format);
struct blob fetch(struct folder folder, const char *name);
int member(json_t *object, const char *outer, const char *inner);

/* Each adds the frames of an atlas, in the manifest's form and with their `image`. */
void read_pixi(struct folder folder, const char *atlas, json_t *frames);
void read_phaser(struct folder folder, const char *atlas, json_t *frames);
void read_libgdx(struct folder folder, const char *atlas, json_t *frames);
void read_starling(struct folder folder, const char *atlas, json_t *frames);

#endif
