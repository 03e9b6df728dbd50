/* A real client with no thread, socket or real time: the test is its source, and runs its loop.
 * Each call here lets the client do all that it then can, and polls. JSON is written with ' for ".
 */
#ifndef UNIT_CLIENT_SOURCE_H
#define UNIT_CLIENT_SOURCE_H
#include "client/io/transport.h"
#include "tests/support/harness.h"

#define MANIFEST "/v1/p/full/manifest"
#define PAGE(raw) "{'width':8,'height':8,'texture':'rgba8','url':'/x.png','raw':'" raw "'}"
#define FRAME(page, rect)                                                                          \
    "{'page':" page ",'rect':[" rect                                                               \
    "],'offset':[0,0],'size':[8,8],'units':[8,8],'slice':[2,2,2,2]}"
/* The members of an atlas with one page, which the sprite "a" fills. */
#define ONE_PAGE(raw) "'pages':[" PAGE(raw) "],'frames':{'a':" FRAME("0", "0,0,8,8") "}"

enum { PAGE_BYTES = 8 * 8 * 4 };

/* A texture is the first byte of each plane that was last uploaded to it. */
struct uploaded {
    int first[2];
};

extern struct atlasd_client *client;
extern int texture_count;

void open_client(void); /* With the atlas "hero" held. */
void close_client(void);
void run_client(void);
void pass_time(int milliseconds);

const struct request *asked_for(const char *path); /* The request that starts so, or NULL. */
void reply_to(const char *path, struct reply reply);
void give_manifest(int revision, const char *hero);
void give_change(int revision, const char *hero);
void give_texels(const char *path, size_t size, int value);

struct atlasd_sprite *sprite_named(const char *name);
const struct uploaded *texture_of(const char *name); /* Or NULL. */

#endif
