/* The objects behind the public handles, and finding them by name.
 *
 * None moves or is freed before the client closes, so both threads may point at them. Each has two
 * halves. `shown` is the game's thread's: what the last poll left. `planned` is the network
 * thread's: how things will stand once every update made so far has been applied. The other fields
 * are constant, except for the tables, which the registry's lock guards. */
#ifndef CLIENT_HANDLES_H
#define CLIENT_HANDLES_H
#include <pthread.h>

#include "client/atlasd.h"
#include "protocol/wire.h"

struct table {
    json_t *positions; /* From a name to its index in `items`. */
    void **items;
    size_t count, capacity;
};

struct registry {
    pthread_mutex_t lock;
    struct table atlases;
    struct atlasd_client *client;
};

/* The game's request for an atlas, or for one sprite of it. */
struct wish {
    struct atlasd_atlas *atlas;
    struct atlasd_sprite *sprite;
    struct wish *next; /* The mailbox's. */
};

struct page {
    struct atlasd_atlas *atlas;
    int index;
    struct {
        void *texture;
        int width, height;
        uint64_t repainted_in; /* The serial number of an update. */
    } shown;
    struct {
        json_t *description;   /* NULL while there is no such page. */
        struct wire_page wire; /* Borrows from the description. */
        json_t *delivered;     /* Describes the pixels last handed to the game, if it has any. */
        bool held;             /* The game will have a texture for it. */
        size_t demand;         /* How many of its sprites the game has asked for. */
        /* Only while an update is being planned. */
        bool touched, changed, patched, stale;
        struct page *next_touched;
    } planned;
};

/* Where a sprite is. The frame's texture and page size are left for the page to fill in. */
struct placement {
    bool exists;
    struct page *page; /* NULL for a blank frame. */
    struct atlasd_frame frame;
};

struct atlasd_sprite {
    char *name;
    struct wish wish;
    struct {
        struct placement placement;
        bool asked;
        enum atlasd_effect effect;
        uint64_t effect_in; /* The serial number of an update. */
    } shown;
    struct {
        bool wanted;
        struct page *page;
        struct atlasd_rect footprint;
    } planned;
};

struct atlasd_atlas {
    char *name;
    struct registry *registry;
    struct table sprites;
    struct wish wish;
    struct {
        bool asked, exists, loaded;
    } shown;
    struct {
        bool exists, wanted;
        struct page **pages;
        int page_count, pages_made;
    } planned;
};

bool atlasd_registry_init(struct registry *registry, struct atlasd_client *client);
/* Once the network thread has ended. Textures must have been destroyed. */
void atlasd_registry_free(struct registry *registry);

/* Either thread. These make the handle if it is new, and give NULL for lack of memory. */
struct atlasd_atlas *atlasd_registry_atlas(struct registry *registry, const char *name);
struct atlasd_sprite *atlasd_registry_sprite(struct atlasd_atlas *atlas, const char *name);
struct atlasd_atlas *atlasd_registry_at(struct registry *registry, size_t index);

/* The network thread. Makes sure that there are objects for that many pages. */
bool atlasd_registry_make_pages(struct atlasd_atlas *atlas, int count);

/* The part of its page that a frame covers. */
static inline struct atlasd_rect footprint_of(const struct atlasd_frame *frame)
{
    struct atlasd_rect rect = frame->rect;
    return frame->rotated ? (struct atlasd_rect){ rect.x, rect.y, rect.height, rect.width } : rect;
}

#endif
