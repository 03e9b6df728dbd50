/* Pages in GPU formats as a client holds them, by the manual alone. Bytes are kept (keep.h). */
#ifndef SYSTEM_TEXTURES_PAGES_H
#define SYSTEM_TEXTURES_PAGES_H
#include "tests/support/expect.h"

struct format {
    const char *name;
    int side, bytes; /* Of a block. */
    int align;       /* What no two sprites may share. */
};

enum { FORMAT_COUNT = 11 };
extern const struct format formats[FORMAT_COUNT]; /* In the order of enum texture. */

/* These take a manifest's page. */
const struct format *format_of(json_t *page);
int int_at(json_t *object, const char *key); /* 0 if it is absent. */
int alignment_of(json_t *page);

/* Levels 0 to "mipmaps" of the colour and, if there is one, of the alpha page. */
struct texels {
    struct blob planes[2];
};

struct texels texels_fetch(struct daemon *atlasd, json_t *page);
void texels_patch(struct daemon *atlasd, struct texels *texels, json_t *page, json_t *patch);
bool texels_equal(const struct texels *a, const struct texels *b);

#endif
