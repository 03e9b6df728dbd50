/* The objects behind the public handles, and finding them by name.
 *
 * None moves or is freed before the client closes, so both threads may point at them. Each has two
 * halves. `game` is the game's thread's: what the last poll left. `net` is the network
 * thread's: how things will stand once every update made so far has been applied. The other fields
 * are constant or atomic, except for the tables, which the registry's lock guards. */
#ifndef CLIENT_MODEL_HANDLES_H
#define CLIENT_MODEL_HANDLES_H
#include <stdatomic.h>

#include "client/decode/shape.h"
#include "client/io/json.h"
#include "client/io/thread.h"
#include "client/model/boxes.h"
#include "client/model/mesh.h"

struct table {
    json_t *positions; /* From a name to its index in `items`. NULL for an atlas's sprites. */
    void **items;
    size_t count, capacity;
};

struct registry {
    struct lock lock;
    struct table atlases;
    struct table pictures; /* Atlases too: see net/picture_files.h. */
    struct table files;
    struct table fonts;           /* Which `files` lists too, though not by name, and owns. */
    struct table names;           /* The first sprite of each name, which its atlas owns. */
    struct table images, crops;   /* Sprites that follow another: see game/sprites.h. */
    struct atlasd_client *client; /* Only game/ can see into it. */
    bool pixel_quads;
    bool only_rgba8;          /* The game's callbacks would mistake any other format for that. */
    struct map_suffixes maps; /* Those that the game wants. */
    struct picture_hook hook;
    struct pixel_pool pool;
    struct {
        void *placeholder;    /* A texture. */
        uint64_t late_wishes; /* Counts the pages that a revision has led the game to ask for. */
    } game;
    struct {
        json_t *files;           /* Describes all that the source has, by name. */
        json_t *files_delivered; /* The same, as last handed to the game. */
        double scale;            /* The profile's. */
        bool premultiplies;
        bool has_delivered_pixels;
        bool is_behind;     /* Some art has been held back since the last manifest. */
        struct page *loads; /* Pages that may need a first load, newest first. */
    } net;
};

/* Whether the game wants an atlas, one sprite of it, or a file. It is sent again as that changes.
 */
struct wish {
    struct atlasd_atlas *atlas;
    struct atlasd_sprite *sprite;
    struct atlasd_file *file;
    atomic_bool wanted;
    atomic_int priority;
    /* The mailbox's. */
    bool queued;
    struct wish *next;
};

/* The game's own, for one page. Without the colour it has none. */
struct textures {
    void *colour; /* With ETC1's alpha. */
    void *maps[WIRE_MAX_MAPS];
};

struct page {
    struct atlasd_atlas *atlas;
    int index;
    atomic_uint epoch; /* How often the game has thrown its pixels away. */
    struct {
        bool listed; /* Among its atlas's. */
        struct page *next;
        bool shared;          /* It exists, and loads with its atlas. */
        bool has_held_sprite; /* Only while the cache is being trimmed. */
        size_t bytes;         /* 0 unless it is loaded. */
        char *failure;        /* Why it is not. */
        struct textures textures;
        struct planes copy; /* Of a page whose texture takes no patches. */
        bool copy_is_newer; /* Than the texture; only while an update is being applied. */
        int width, height;
        uint64_t repainted_in; /* The serial number of an update. */
    } game;
    struct {
        json_t *description;   /* NULL while there is no such page. */
        struct wire_page wire; /* Borrows from the description. */
        struct shape shape;
        json_t *delivered; /* Describes the pixels last handed to the game, if it has any. */
        bool held;         /* The game will have a texture for it. */
        size_t demand;     /* How many of its sprites the game has asked for. */
        unsigned epoch;    /* That `delivered` and `held` belong to. */
        bool has_failed;   /* The game was last handed a failure in place of its pixels. */
        bool in_loads;
        struct page *next_load;
        /* Only while an update is being made. */
        bool touched, changed, patched, stale;
        bool has_successor; /* A sprite on it has a predecessor: see struct sprite_step. */
        struct page *next_touched;
    } net;
};

/* What the source says of a picture that is a file: see struct wire_file. */
struct picture_facts {
    float units[2];
    struct wire_grid grid;
};

/* Where a sprite is. The frame's texture and page size are left for the page to fill in. */
struct placement {
    bool exists;
    struct page *page; /* NULL for a blank frame. */
    struct atlasd_frame frame;
    bool has_content;
    float content[4]; /* As atlasd_sprite_content gives it. */
};

struct atlasd_sprite {
    char *name;
    struct registry *registry;
    struct atlasd_sprite *_Atomic namesake; /* The next of this name, in another atlas. */
    struct wish wish;                       /* With no atlas for an image or a crop. */
    atomic_bool is_held_as_image;
    struct {
        struct placement placement;
        struct boxes *boxes; /* Or NULL. */
        struct mesh *mesh;   /* Likewise. */
        struct atlasd_sprite *follows;
        struct atlasd_box region; /* Of a crop, in art units. */
        size_t holds;
        bool borrowed; /* Held by a lookup. */
        enum atlasd_effect effect;
        uint64_t effect_in; /* The serial number of an update. */
    } game;
    struct {
        bool wanted;
        struct page *page;
        struct page *delivered_page; /* As last handed to the game. */
        struct placement own;        /* As a frame, which comes before being an alias. */
        json_t *aliases, *boxes;
        struct mesh *mesh; /* Of `own`, or NULL. */
        struct atlasd_sprite *alias_of;
        bool has_step; /* Only while an update is being made. */
    } net;
};

/* One frame of an animation. */
struct cel {
    struct atlasd_sprite *sprite;
    double end; /* In milliseconds from the animation's start. */
};

struct atlasd_animation {
    char *name;
    struct {
        struct cel *cels;
        size_t count;
        struct atlasd_sprite *stand_in; /* Of the same name, once the game has asked. */
    } game;
};

struct atlasd_atlas {
    char *name;
    struct registry *registry;
    bool is_picture;
    struct table sprites, animations;
    struct wish wish;
    struct {
        struct picture_facts picture;
        bool exists;
        size_t holds, prefetches;
        struct page *pages;
        int pages_shared, pages_in; /* The second counts only shared ones too. */
        int pages_failed;
        struct atlasd_atlas *older, *newer; /* The cache's. */
    } game;
    struct {
        bool exists, wanted;
        bool is_font_page;
        bool is_drafted; /* It has come ahead of the manifest that is awaited. */
        bool is_behind;  /* It takes no updates until the next manifest. */
        struct page **pages;
        int page_count, pages_made;
    } net;
};

/* The sprites of the pictures that are a font's pages. It owns the array. */
struct font_pages {
    struct atlasd_sprite **at;
    size_t count;
};

struct atlasd_file {
    char *name;
    bool is_font; /* Its bytes are then the metrics, and its `draw` gives the units of quads. */
    struct registry *registry;
    struct wish wish;
    atomic_uint epoch; /* How often the game has thrown its bytes away. */
    struct {
        bool known; /* It has bytes, or a failure, or does not exist. */
        struct text bytes;
        float draw[2];
        struct font_pages pages; /* Each is held. */
        bool lacks_metrics;      /* It was asked for as a font, and is only a file. */
        char *failure;
        struct reader *readers;
        size_t holds;
        bool has_news;
        struct atlasd_file *next_with_news;
    } game;
    struct {
        unsigned epoch;
        json_t *description, *delivered; /* NULL before a read; null for a missing file. */
    } net;
};

struct atlasd_font {
    struct atlasd_file file;
};

void atlasd_registry_init(struct registry *registry, struct atlasd_client *client,
                          const struct atlasd_options *options);
/* Once the network thread has ended. Textures must have been destroyed. */
void atlasd_registry_free(struct registry *registry);

/* Either thread. These make the handle if it is new, and give NULL for lack of memory. */
struct atlasd_atlas *atlasd_registry_atlas(struct registry *registry, const char *name);
struct atlasd_sprite *atlasd_registry_sprite(struct atlasd_atlas *atlas, const char *name);
struct atlasd_file *atlasd_registry_file(struct registry *registry, const char *name);
struct atlasd_file *atlasd_registry_font(struct registry *registry, const char *name);
struct atlasd_atlas *atlasd_registry_picture(struct registry *registry, const char *name);
struct atlasd_atlas *atlasd_registry_picture_at(struct registry *registry, size_t index);
struct atlasd_atlas *atlasd_registry_at(struct registry *registry, size_t index);
struct atlasd_file *atlasd_registry_file_at(struct registry *registry, size_t index);

struct atlasd_animation *atlasd_registry_animation(struct atlasd_atlas *atlas, const char *name);
struct atlasd_animation *atlasd_registry_animation_at(struct atlasd_atlas *atlas, size_t index);
/* `table` is the registry's images or crops. */
struct atlasd_sprite *atlasd_registry_follower(struct registry *registry, struct table *table,
                                               const char *key);

/* These make nothing, and give NULL for a new name. Only the game's thread has images. */
struct atlasd_atlas *atlasd_registry_find_picture(struct registry *registry, const char *name);
struct atlasd_sprite *atlasd_registry_first_named(struct registry *registry, const char *name);
struct atlasd_sprite *atlasd_registry_find_image(struct registry *registry, const char *name);

/* The network thread. Makes sure that there are objects for that many pages. */
bool atlasd_registry_make_pages(struct atlasd_atlas *atlas, int count);

static inline bool is_crop(const struct atlasd_sprite *sprite)
{
    return sprite->game.region.width > 0;
}

static inline bool is_held(const struct atlasd_sprite *sprite)
{
    return sprite->game.borrowed || sprite->game.holds > 0;
}

/* The network thread: the game has been handed its pixels. */
static inline bool is_delivered(const struct atlasd_sprite *sprite)
{
    return sprite->net.delivered_page && sprite->net.delivered_page->net.delivered;
}

static inline bool is_held_by_atlas(const struct page *page)
{
    return page->game.shared && atomic_load(&page->atlas->wish.wanted);
}

/* The part of its page that a frame covers. */
static inline struct atlasd_rect footprint_of(const struct atlasd_frame *frame)
{
    struct atlasd_rect rect = frame->rect;
    return frame->rotated ? (struct atlasd_rect){ rect.x, rect.y, rect.height, rect.width } : rect;
}

#endif
