/* libatlasd: sprites from an atlasd server, kept up to date while the game runs.
 *
 *     struct atlasd_options options = { .create_texture = create, .update_texture = update,
 *                                       .destroy_texture = destroy };
 *     struct atlasd_client *client = atlasd_open(&options, NULL);
 *     struct atlasd_sprite *hero = atlasd_lookup(atlasd_load(client, "hero"), "hero/idle.png");
 *     while (playing) {
 *         struct atlasd_frame frame;
 *         atlasd_poll(client);
 *         if (atlasd_sprite_frame(hero, &frame) && frame.texture)
 *             draw(frame.texture, frame.rect);
 *     }
 *     atlasd_close(client);
 *
 * Threads. A client downloads and decodes on threads of its own. Use a client and its handles from
 * one thread at a time. Callbacks run on that thread, and only inside atlasd_poll, the calls that
 * block, atlasd_reload_textures and atlasd_close. They may call anything here but atlasd_close.
 * Clients share nothing.
 *
 * Handles. An atlas or sprite handle stands for a name, and is valid until atlasd_close. The name
 * need not exist yet, and may be deleted and come back. What a handle gives changes only inside a
 * poll, a whole revision at a time, so frames and pixels always belong together.
 *
 * Failure. The daemon need not be running: the client connects when it can, keeps the last good art
 * while it cannot, and then fetches the pages that differ. A page or file that cannot be had is
 * tried again for as long as it is held; meanwhile its atlas, or the file, stays as it was. Nothing
 * here prints or exits. Wherever a struct atlasd_error is taken, NULL will do. */
#ifndef ATLASD_H
#define ATLASD_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(ATLASD_BUILDING) && defined(DLL_EXPORT)
#define ATLASD_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ATLASD_API __attribute__((visibility("default")))
#else
#define ATLASD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define ATLASD_DEFAULT_URL "http://127.0.0.1:7451"
#define ATLASD_DEFAULT_PROFILE "full"
#define ATLASD_DEFAULT_MEMORY_BUDGET ((size_t)256 << 20)
#define ATLASD_DEFAULT_CACHE_LIMIT ((size_t)512 << 20)
#define ATLASD_MAX_LEVELS 16
#define ATLASD_FOREVER (-1) /* As a timeout. */

struct atlasd_client;
struct atlasd_atlas;
struct atlasd_sprite;
struct atlasd_animation;
struct atlasd_batch;
struct atlasd_file;
struct atlasd_font;

struct atlasd_error {
    char message[512];
};

/* In pixels, y down. */
struct atlasd_rect {
    int x, y, width, height;
};

/* In the units of quads, y down. */
struct atlasd_box {
    float x, y, width, height;
};

/* ---- Opening and polling ---- */

/* One page of an atlas, or a picture that is a file. */
struct atlasd_page {
    const char *atlas; /* Or the name of the file. */
    int index;
    int width, height;
    bool premultiplied;
    bool nearest; /* Wants nearest-neighbour filtering. */
    bool repeat;  /* Wants to wrap round its edges. */
    /* NULL, or which of options.maps this is, such as "_n". A page's maps are created right after
     * its colour, whose texture is `colour`, and are destroyed right before it. */
    const char *map;
    void *colour;
};

/* One mip level of a page or patch. Rows of texels or blocks run from the top, with no gaps. */
struct atlasd_level {
    struct atlasd_rect rect; /* In this level's texels. */
    size_t size;             /* The bytes of `data`, and of `alpha`. */
    const void *data;
    /* For an etc1 page with transparency, a second texture whose red is the alpha; else NULL. */
    const void *alpha;
};

/* A page or patch in any format, as a GPU takes it. */
struct atlasd_texels {
    const char *format; /* "rgba8", "etc2" and so on. */
    /* If gl_type is 0, gl_format is for glCompressedTexImage2D and glCompressedTexSubImage2D.
     * Otherwise both are for glTexImage2D and glTexSubImage2D, with GL_UNPACK_ALIGNMENT 1. */
    unsigned gl_format, gl_type;
    int level_count; /* The chain may stop before 1x1: set GL_TEXTURE_MAX_LEVEL. */
    struct atlasd_level levels[ATLASD_MAX_LEVELS];
};

/* A revision that has just been applied. Times are microseconds since 1970 by the daemon's clock,
 * or 0 if unknown. */
struct atlasd_change {
    const char *revision;
    int64_t saved;     /* When the file that caused it was written. */
    int64_t published; /* When the daemon had it ready. */
    bool caught_up;    /* The first after connecting: it may stand for any number of saves. */
    bool problems_changed;
};

/* What the game runs on, for the source to choose a profile by. */
struct atlasd_device {
    int width, height;    /* Of the screen in pixels, either way round. */
    int max_texture;      /* The longest side that a texture may have; 0 if unknown. */
    const char *textures; /* The formats that it takes besides rgba8, with commas between. */
};

/* The environment variables ATLASD_URL and ATLASD_PROFILE, unless empty, override the options.
 * Zero is the default for every field, and any callback may be left out. What a callback is handed
 * is valid until it returns. */
struct atlasd_options {
    /* Where the art comes from; ATLASD_DEFAULT_URL by default.
     *     "http://host:7451"                    a daemon
     *     "http://host:7451/?token=..."         one that needs its token, as it prints that
     *     "https://host/assets/index.json"      a folder from `atlasd build`, on any web host
     *     "assets" or "file:///opt/assets"      such a folder, read through `read_file` */
    const char *url;
    const char *profile; /* ATLASD_DEFAULT_PROFILE. For example "half" or "full,max=4096". */
    void *user;          /* Handed to each callback. */

    struct atlasd_device device; /* Chooses the profile, if that is NULL and this has a size. */
    /* While textures take more bytes than this, those that nobody holds are destroyed, the longest
     * unused first. ATLASD_DEFAULT_MEMORY_BUDGET; give 1 to keep nothing that is not held. */
    size_t memory_budget;
    /* The bytes of first loads that one poll uploads, though always at least a page. A revision is
     * never split. No limit by default. */
    size_t upload_budget;

    /* A sprite that does not exist gives quads of a magenta check, until its file is created. That
     * is one more texture, of the atlas "". */
    bool placeholder;
    /* Quads are measured in the profile's pixels, and not in art units. */
    bool pixel_quads;

    /* Replace stdio for a built folder, to read Android assets or a pak file. `path` is the url's
     * path, a slash and a name such as "index.json". Return the whole file, or NULL; it is only
     * read, and then goes to `free_file`. These run on the client's thread. */
    void *(*read_file)(void *user, const char *path, size_t *size);
    void (*free_file)(void *user, void *bytes);

    /* Keeps what is downloaded in this folder, so that the next start fetches only what differs,
     * and works offline. No cache by default. */
    const char *cache_folder;
    size_t cache_limit; /* In bytes; ATLASD_DEFAULT_CACHE_LIMIT. */

    /* Returns whatever stands for a texture in the game, or NULL to go without this one. A page
     * that is replaced gets its new texture before the old one is destroyed. Pixels are
     * R, G, B, A bytes in rows from the top, with no gaps; a page in another format fails. */
    void *(*create_texture)(void *user, const struct atlasd_page *page, const void *pixels);
    /* `pixels` holds just that rectangle, which lies inside the texture. */
    void (*update_texture)(void *user, void *texture, struct atlasd_rect rect, const void *pixels);
    void (*destroy_texture)(void *user, void *texture);

    /* For every format, and for mip levels. With the first of these, create_texture and
     * update_texture are not called. Where a GPU takes no patches (pvrtc4, and etc1 unless
     * `device.textures` lists etc2) the client patches a copy, and the texture is replaced. */
    void *(*create_gpu_texture)(void *user, const struct atlasd_page *page,
                                const struct atlasd_texels *texels);
    void (*update_gpu_texture)(void *user, void *texture, const struct atlasd_texels *patch);

    /* After all textures and sprites have been brought to a new revision. */
    void (*changed)(void *user, const struct atlasd_change *change);
    /* `trouble` says why the client is out of touch with the daemon, or lacks some of its art;
     * NULL, that all is well again. */
    void (*connection_changed)(void *user, const char *trouble);

    /* What the daemon's dashboard calls this game. By default "PROGRAM on HOST (pid N)". */
    const char *name;

    /* Replaces the library's decoders of PNG, JPEG, WebP and AVIF. Fill `pixels` as create_texture
     * takes them, with no change of colour, alpha or orientation, and say whether that worked; fail
     * if the picture is not of that size. Both buffers stay the library's, so free only what you
     * allocate. It runs on the client's threads, on several at once, and may call nothing here. */
    bool (*decode_picture)(void *user, const void *bytes, size_t size, int width, int height,
                           void *pixels);

    /* The maps to load with each page that has them, such as "_n,_e"; at most four. Each is one
     * more texture, always rgba8, with the page's size and layout. None by default. */
    const char *maps;
};

/* Returns at once, and connects in the background. Copies the options, which may be NULL. Fails,
 * with NULL, only for a URL or `maps` that it cannot use, or for lack of memory or threads. */
static inline struct atlasd_client *atlasd_open(const struct atlasd_options *options,
                                                struct atlasd_error *error);

/* Abandons downloads and destroys every texture. Accepts NULL. */
ATLASD_API void atlasd_close(struct atlasd_client *client);

/* Call once a frame. Applies what has arrived, and says whether anything had. It never waits for
 * the network, and when idle it costs one atomic load. Inside a callback it does nothing. */
ATLASD_API bool atlasd_poll(struct atlasd_client *client);

/* For programs with no frame loop: blocks until atlasd_poll has work. False on timeout. */
ATLASD_API bool atlasd_wait(struct atlasd_client *client, int timeout_ms);

/* Blocks and polls until everything asked for so far is loaded, and shows every file that was saved
 * before the call. For loading screens, tools and tests. Fails if the daemon cannot be reached, on
 * timeout, and inside a callback; the client carries on regardless. */
static inline bool atlasd_sync(struct atlasd_client *client, int timeout_ms,
                               struct atlasd_error *error);

/* For a loading screen that goes on drawing: true until there is a revision, and while any page or
 * file that is held has yet to arrive. What is missing or has failed is not waited for. */
ATLASD_API bool atlasd_is_loading(struct atlasd_client *client);

/* Why the client is out of touch with its source, as `connection_changed` was last told; valid
 * until the next poll. NULL while it is in touch, and until the first attempt has failed. */
ATLASD_API const char *atlasd_trouble(const struct atlasd_client *client);

/* The revision on show, valid until the next poll; NULL before the first. While an atlas or file
 * that cannot be had stays behind the rest, it is the last that was on show whole. */
ATLASD_API const char *atlasd_revision(const struct atlasd_client *client);

struct atlasd_profile {
    const char *name;
    int screen[2]; /* That it was made for. */
    float scale;   /* From art units to its pixels. */
};

/* The profile on show, valid until the next poll. False, with *profile zeroed, before the first. */
static inline bool atlasd_current_profile(const struct atlasd_client *client,
                                          struct atlasd_profile *profile);

/* Moves to another profile. Handles stay valid, and the old art stays until one poll swaps all of
 * it and calls `changed`. A bad name goes to `connection_changed`. False for lack of memory. */
ATLASD_API bool atlasd_set_profile(struct atlasd_client *client, const char *profile);

/* After a lost graphics context: hands every texture to `destroy_texture` before it returns, and
 * loads again those that are held. Call it before making textures of your own in the new context,
 * which may reuse the old names. */
ATLASD_API void atlasd_reload_textures(struct atlasd_client *client);

/* ---- Atlases ---- */

enum atlasd_state {
    ATLASD_UNLOADED, /* It exists, but nobody holds it and it is not all in memory. */
    ATLASD_LOADING,
    ATLASD_READY,
    ATLASD_MISSING, /* The source has no such atlas. While held, it loads if one appears. */
    ATLASD_FAILED   /* A page could not be had. While held, it is tried again. */
};

/* Takes a hold on an atlas: loads all its shared pages, and keeps them up to date. Asking again
 * gives the same handle and another hold, and downloads nothing. NULL for lack of memory. */
ATLASD_API struct atlasd_atlas *atlasd_load(struct atlasd_client *client, const char *name);

struct atlasd_load_options {
    int priority; /* Higher goes first. Joining a load can raise its priority. */
    /* Loads after everything else, and takes no hold: the pages stay while memory allows. */
    bool prefetch;
    /* Runs exactly once, in a later poll or in atlasd_close. `error` is NULL if all pages are in.
     * It waits for a source that cannot be reached. A load that fails keeps its hold. */
    void (*done)(void *user, struct atlasd_atlas *atlas, const char *error);
    /* Before `done`, in each poll that finds a new number of pages in. */
    void (*progress)(void *user, struct atlasd_atlas *atlas, int done, int total);
    void *user;
};

/* atlasd_load with options, which are copied and may be NULL. If it gives NULL, `done` never runs.
 */
static inline struct atlasd_atlas *atlasd_load_with(struct atlasd_client *client, const char *name,
                                                    const struct atlasd_load_options *options);

/* Blocks and polls until the atlas is in. NULL, with no hold, if it is missing or fails, on timeout
 * and inside a callback. */
static inline struct atlasd_atlas *atlasd_load_now(struct atlasd_client *client, const char *name,
                                                   int timeout_ms, struct atlasd_error *error);

/* Ends the unfinished atlasd_load_with calls that gave this `user`, and gives back their holds.
 * Their `done` still runs, with an error. Downloads that nobody else wants stop. */
ATLASD_API void atlasd_cancel(struct atlasd_atlas *atlas, void *user);

/* Gives back one hold. The last also cancels unfinished loads, and lets go of the sprites that were
 * looked up meanwhile. Handles stay valid, but a later poll may take their textures. Accepts NULL.
 */
ATLASD_API void atlasd_release(struct atlasd_atlas *atlas);

/* Gives back one hold on a sprite's page, for an image that was loaded by itself. Accepts NULL. */
ATLASD_API void atlasd_release_sprite(struct atlasd_sprite *sprite);

ATLASD_API enum atlasd_state atlasd_atlas_state(const struct atlasd_atlas *atlas);
ATLASD_API const char *atlasd_atlas_name(const struct atlasd_atlas *atlas);

/* Every atlas handle, loaded or not, for index 0, 1, ... until NULL. Indices never change. */
ATLASD_API struct atlasd_atlas *atlasd_atlas_at(struct atlasd_client *client, size_t index);

/* ---- Sprites ---- */

/* Where a sprite is now. */
struct atlasd_frame {
    void *texture; /* NULL while its page is not loaded, and for a blank frame. */
    int page, page_width, page_height;
    /* Its corner on the page, and its upright, trimmed size. Of no area for a blank frame. */
    struct atlasd_rect rect;
    bool rotated;   /* Stored a quarter turn clockwise, so it covers height by width. */
    bool nearest;   /* Wants nearest-neighbour filtering. */
    int offset[2];  /* Of the trimmed box in the untrimmed image. */
    int size[2];    /* Of the untrimmed image. */
    float units[2]; /* That size in art units, which are the same in every profile. */
    float draw[2];  /* Factors from stored pixels to the profile's. */

    /* The rest is in the units of quads, from the top left corner of the untrimmed image. */
    float extent[2]; /* Its size. */
    float pivot[2];  /* The point that a pose places. The corner, unless the art gives one. */
    float slice[4];  /* Nine-slice insets: left, top, right, bottom. Zero if it has none. */
    struct atlasd_box realrect; /* For collisions: the art's, or else the whole image. */
};

/* The handle for a frame name, such as "hero/run_01.png", or an alias. Look it up once and keep it.
 * If its page is not loaded, that starts now. NULL for lack of memory, or if `atlas` is NULL. */
ATLASD_API struct atlasd_sprite *atlasd_lookup(struct atlasd_atlas *atlas, const char *name);

/* A sprite by name alone, such as "sky.jpg", from whichever atlas has it at the time. Takes a hold
 * on just the page that it is on: see atlasd_release_sprite. NULL for lack of memory.
 *
 * If no frame has the name, a PNG or JPEG file does, such as a tileset's. That is a texture of its
 * own, and its frame has no size until the texture is in. */
ATLASD_API struct atlasd_sprite *atlasd_image(struct atlasd_client *client, const char *name);

/* A rectangle of a sprite, in art units on its untrimmed image, as a sprite that follows the whole
 * and shares its name and holds. It has no pivot or slices. The same rectangle gives the same
 * handle. Edges go to the nearest texel. NULL if `sprite` is, for a rectangle of no area, and for
 * lack of memory. */
ATLASD_API struct atlasd_sprite *atlasd_crop(struct atlasd_sprite *sprite, float x, float y,
                                             float width, float height);

/* True if the sprite has a frame. If not, says why, and gives the nearest name that has one. */
static inline bool atlasd_sprite_check(const struct atlasd_sprite *sprite,
                                       struct atlasd_error *error);

/* Costs a copy, and no lookup. False, with *frame zeroed, while there is no such frame or if
 * `sprite` is NULL. The texture is good until the next poll. */
static inline bool atlasd_sprite_frame(const struct atlasd_sprite *sprite,
                                       struct atlasd_frame *frame);
ATLASD_API const char *atlasd_sprite_name(const struct atlasd_sprite *sprite);

/* The texture of a map of the sprite's page, for the same coordinates; good until the next poll.
 * `index` counts options.maps from 0. NULL while the frame has no texture, and if no sprite of its
 * atlas has that map. A normal points as it does in the upright art, even in a rotated frame. */
ATLASD_API void *atlasd_sprite_map(const struct atlasd_sprite *sprite, int index);

/* A nine-patch's padding round its content: left, top, right and bottom, in the units of quads.
 * False if the art gives none; the insets are then the frame's `slice`, or zero with no frame. */
ATLASD_API bool atlasd_sprite_content(const struct atlasd_sprite *sprite, float insets[4]);

/* A box that the artist has drawn on a frame, such as a hit box: one of Aseprite's slices. Lengths
 * are in the units of quads, from the top left corner of the untrimmed image. */
struct atlasd_named_box {
    const char *name;
    const char *data; /* Its user data, or "". Both texts are good until the next poll. */
    struct atlasd_box box;
    float pivot[2]; /* Its own, or else its corner. */
    bool has_pivot;
    uint32_t color; /* 0xRRGGBBAA, or 0. */
};

/* The frame's first box of that name, and each of its boxes for index 0, 1, ... False, with *box
 * zeroed, if there is no such box now. A crop has none. */
static inline bool atlasd_sprite_box(const struct atlasd_sprite *sprite, const char *name,
                                     struct atlasd_named_box *box);
static inline bool atlasd_sprite_box_at(const struct atlasd_sprite *sprite, size_t index,
                                        struct atlasd_named_box *box);

/* Triangles that cover all that shows of a frame, in fewer pixels than its quad. A profile has them
 * with the override `mesh`. The arrays are good until the next poll. */
struct atlasd_mesh {
    /* x and y in turn, in the units of quads, from the top left corner of the untrimmed image. */
    const float *vertices;
    const uint16_t *indices; /* Three for each triangle, clockwise. */
    int vertex_count, index_count;
};

/* False, with *mesh zeroed, for a sprite that is drawn as a quad. A crop is one. */
static inline bool atlasd_sprite_mesh(const struct atlasd_sprite *sprite, struct atlasd_mesh *mesh);

/* Every frame or alias handle of an atlas, with a frame or not, for index 0, 1, ... until NULL.
 * Indices never change. Loads nothing. */
ATLASD_API struct atlasd_sprite *atlasd_sprite_at(struct atlasd_atlas *atlas, size_t index);

enum atlasd_effect {
    ATLASD_UNTOUCHED,
    ATLASD_REPAINTED, /* Its pixels were sent again, alone or with their page. */
    ATLASD_RESHAPED,  /* Its frame differs, and perhaps its pixels. */
    ATLASD_ADDED,
    ATLASD_REMOVED
};

/* What a change did to a sprite, loaded or not. Only for the `changed` callback's own argument. */
ATLASD_API enum atlasd_effect atlasd_change_effect(const struct atlasd_change *change,
                                                   const struct atlasd_sprite *sprite);

/* ---- Animations ---- */

/* The handle for an animation, such as "hero/run", of an atlas that the game loads. Like a
 * sprite's, it follows changes. NULL for lack of memory, or if `atlas` is NULL. */
ATLASD_API struct atlasd_animation *atlasd_lookup_animation(struct atlasd_atlas *atlas,
                                                            const char *name);

/* The sprite to show at that time, looping. While there is no such animation it is the sprite of
 * the animation's own name, so drawing it is safe and atlasd_sprite_check explains. NULL gives
 * NULL. */
ATLASD_API struct atlasd_sprite *atlasd_animation_frame(const struct atlasd_animation *animation,
                                                        double seconds);

/* Of one pass, in seconds. 0 while there is no such animation. */
ATLASD_API double atlasd_animation_length(const struct atlasd_animation *animation);

/* Each frame, for index 0, 1, ... until NULL, and its duration. `seconds` may be NULL. */
ATLASD_API struct atlasd_sprite *atlasd_animation_at(const struct atlasd_animation *animation,
                                                     size_t index, double *seconds);

/* ---- Quads and batches ----
 *
 * Positions are y down and in art units, so a sprite has one size on every profile: scale the view
 * by the profile's `scale`, or set `pixel_quads`. Nothing here hashes or locks. */

struct atlasd_vertex {
    float x, y, u, v;
    uint8_t r, g, b, a;
};

struct atlasd_quad {
    void *texture; /* Good until the next poll. */
    /* The art's top left, top right, bottom right and bottom left. A mirrored quad has the second
     * and the last exchanged, so that all run clockwise and none is lost to back-face culling. */
    struct atlasd_vertex corners[4];
};

/* Zero is the default for every field. */
struct atlasd_pose {
    float x, y;             /* Where the pivot goes. */
    float scale_x, scale_y; /* About the pivot; 0 means 1, and a negative one mirrors. */
    float angle;            /* Clockwise about the pivot, in radians. */
    uint32_t colour;        /* 0xRRGGBBAA, copied to the vertices; 0 means opaque white. */
};

/* With trim, rotation, pivot and `draw` applied. False if there is nothing to draw: the sprite is
 * NULL, blank, missing or not loaded yet. `pose` may be NULL. */
static inline bool atlasd_sprite_quad(const struct atlasd_sprite *sprite,
                                      const struct atlasd_pose *pose, struct atlasd_quad *quad);

/* Fills a box with a nine-slice, and returns how many quads that took. Corners keep their size,
 * unless the box is too small for them. A sprite with no slices is stretched. */
static inline int atlasd_sprite_slices(const struct atlasd_sprite *sprite, float x, float y,
                                       float width, float height, struct atlasd_quad quads[9]);

/* How a picture is cut into tiles, in art units: as the artist set it, whatever the profile. */
struct atlasd_grid {
    float width, height;   /* Of a tile. */
    float margin, spacing; /* Before the first tile, and between tiles. */
};

/* The quad of a tile, counted from 0 along the rows. The pose places its top left corner. It makes
 * no handle, as atlasd_crop would. False if there is no such tile or nothing to draw. With no
 * spacing, linear filtering of a scaled view reads a little of the next tile. */
static inline bool atlasd_tile_quad(const struct atlasd_sprite *tileset, struct atlasd_grid grid,
                                    int index, const struct atlasd_pose *pose,
                                    struct atlasd_quad *quad);

/* One draw call: indexed triangles. Its indices count from its own first vertex. */
struct atlasd_run {
    void *texture;
    const struct atlasd_vertex *vertices;
    const uint16_t *indices;
    int vertex_count, index_count;
};

/* Gathers a run for each stretch of one texture, of up to 65,536 vertices. Clear and fill it after
 * each poll; once it has grown to fit, that allocates nothing. NULL for lack of memory. */
ATLASD_API struct atlasd_batch *atlasd_batch_new(void);
ATLASD_API void atlasd_batch_free(struct atlasd_batch *batch); /* Accepts NULL. */
ATLASD_API void atlasd_batch_clear(struct atlasd_batch *batch);

/* These skip what has nothing to draw, and fail only for lack of memory. Every triangle runs
 * clockwise, also those of a quad that the game has mirrored. A sprite that has a mesh is added as
 * that, and any other as its quad. */
static inline bool atlasd_batch_add(struct atlasd_batch *batch, const struct atlasd_sprite *sprite,
                                    const struct atlasd_pose *pose);
static inline bool atlasd_batch_add_quad(struct atlasd_batch *batch,
                                         const struct atlasd_quad *quad);

/* In drawing order, and valid until the batch changes. Their vertices lie end to end. */
ATLASD_API const struct atlasd_run *atlasd_batch_runs(struct atlasd_batch *batch, size_t *count);

/* ---- Text ----
 *
 * Text is UTF-8, and runs left to right with a glyph for each character. A character that the font
 * lacks, or bytes that are no character, are drawn as the first that it has of: its glyph -1,
 * U+FFFD, '?' and its glyph 0. Lengths are in the units of quads, before a pose scales them.
 * Nothing is allocated but a batch's own room. `text`, `style` and `pose` may be NULL. */

/* Takes a hold on a BMFont, such as "ui/body.fnt", and on its pages, and keeps them up to date. One
 * name has one handle. A page of opaque greys becomes white, with those as its alpha. NULL for lack
 * of memory; the calls below accept that. */
ATLASD_API struct atlasd_font *atlasd_load_font(struct atlasd_client *client, const char *name);
ATLASD_API void atlasd_release_font(struct atlasd_font *font);

/* True if the font and all its pages are in and can be drawn. If not, says why. */
static inline bool atlasd_font_check(const struct atlasd_font *font, struct atlasd_error *error);

enum atlasd_align { ATLASD_LEFT, ATLASD_CENTRE, ATLASD_RIGHT };

/* Zero is the default for every field. */
struct atlasd_text_style {
    /* Wraps at spaces, after dashes and between ideographs, and inside a word that is wider than
     * this. With 0, only a newline ends a line. */
    float width;
    enum atlasd_align align; /* Of each line within `width`; with none, about the pose's x. */
    float line_spacing;      /* A factor on the font's line height; 0 means 1. */
};

struct atlasd_text_size {
    float width, height; /* How far the pen goes in the widest line, and the height of all. */
    int lines;           /* 0 for "". */
    float line_height;   /* From one line to the next. */
    float baseline;      /* Below the top of a line. */
};

/* The same on every profile. False, with *size zeroed, while there is no such font. */
static inline bool atlasd_font_measure(const struct atlasd_font *font, const char *text,
                                       const struct atlasd_text_style *style,
                                       struct atlasd_text_size *size);

/* The pose places the top of the first line. Returns how many quads the text has, of which it
 * writes the first `capacity`. There are never more than it has bytes. */
static inline size_t atlasd_font_quads(const struct atlasd_font *font, const char *text,
                                       const struct atlasd_text_style *style,
                                       const struct atlasd_pose *pose, struct atlasd_quad *quads,
                                       size_t capacity);

/* Fails only for lack of memory. */
static inline bool atlasd_batch_add_text(struct atlasd_batch *batch, const struct atlasd_font *font,
                                         const char *text, const struct atlasd_text_style *style,
                                         const struct atlasd_pose *pose);

/* ---- Other files ---- */

/* `error` is NULL if the file has bytes, and otherwise says why not. */
typedef void atlasd_file_callback(void *user, struct atlasd_file *file, const char *error);

/* Takes a hold on any file that is not a sprite, such as "levels/1.tmx", and keeps it up to date.
 * The callback, which may be NULL, runs once the outcome is known and then for each change, in the
 * poll that brings that revision's sprites. One name has one handle. NULL for lack of memory. */
ATLASD_API struct atlasd_file *atlasd_read(struct atlasd_client *client, const char *name,
                                           atlasd_file_callback *callback, void *user);

/* atlasd_read with neither callback nor user, which blocks and polls until the bytes are in. NULL,
 * with no hold, if the file is missing or fails, on timeout and inside a callback. */
static inline struct atlasd_file *atlasd_read_now(struct atlasd_client *client, const char *name,
                                                  int timeout_ms, struct atlasd_error *error);

/* The bytes, followed by a NUL that *size does not count, or NULL while there are none. Valid until
 * the next poll. `size` may be NULL. */
ATLASD_API const void *atlasd_file_bytes(const struct atlasd_file *file, size_t *size);
ATLASD_API const char *atlasd_file_name(const struct atlasd_file *file);

/* For a font or map that could not be made at the profile's scale: the factors, across and down,
 * from its pixels to the profile's. They change with its bytes, and are 1 for anything else. */
ATLASD_API void atlasd_file_draw(const struct atlasd_file *file, float draw[2]);

/* The name of each file, held or not, that a change touched, for index 0, 1, ... until NULL. The
 * effect is ATLASD_ADDED, ATLASD_REMOVED or, for a new version, ATLASD_REPAINTED; `effect` may be
 * NULL. Only for the `changed` callback's own argument. */
ATLASD_API const char *atlasd_change_file_at(const struct atlasd_change *change, size_t index,
                                             enum atlasd_effect *effect);

/* Gives back a hold that was taken with this `user`, whose callback does not run again. The last
 * frees the bytes at once. Accepts NULL for `file`. */
ATLASD_API void atlasd_release_file(struct atlasd_file *file, void *user);

/* ---- The daemon ---- */

/* An art file that the daemon could not use. The text is the daemon's: any UTF-8. */
struct atlasd_problem {
    const char *path;
    int line; /* 0 for none. */
    const char *message;
};

/* The problems of the revision on show, valid until the next poll. */
ATLASD_API const struct atlasd_problem *atlasd_problems(const struct atlasd_client *client,
                                                        size_t *count);

/* For tools: one blocking GET of a route such as "/v1/status", with no client and so no profile
 * kept built. `url` may be NULL. Returns the text of the answer, for atlasd_free, or NULL. */
static inline char *atlasd_ask(const char *url, const char *route, int timeout_ms,
                               struct atlasd_error *error);
ATLASD_API void atlasd_free(char *answer);

/* Is handed the answer to routes[index] piece by piece, and then NULL once it is whole. Returns
 * false to stop. */
typedef bool atlasd_sink(void *user, size_t index, const void *data, size_t size);

/* For tools: blocking GETs of any size, in turn and over one connection. False at the first that
 * fails, or if the sink stops it. */
static inline bool atlasd_download(const char *url, const char *const *routes, size_t count,
                                   atlasd_sink *sink, void *user, struct atlasd_error *error);

/* ---- Structs that grow ----
 *
 * Later versions may add members at the end of atlasd_options, atlasd_load_options, atlasd_pose,
 * atlasd_error, atlasd_profile, atlasd_frame, atlasd_quad, atlasd_text_style and atlasd_text_size.
 * So each call that takes one tells the
 * library the size that the game was compiled with. A member that only one side knows reads as
 * zero, or is ignored. A binding for another language calls the _sized forms itself.
 *
 * atlasd_page, atlasd_texels and atlasd_change are the library's, and may grow too. The other
 * structs lie in arrays or inside these, and never change. */

ATLASD_API struct atlasd_client *atlasd_open_sized(const struct atlasd_options *options,
                                                   size_t options_size, struct atlasd_error *error,
                                                   size_t error_size);
static inline struct atlasd_client *atlasd_open(const struct atlasd_options *options,
                                                struct atlasd_error *error)
{
    return atlasd_open_sized(options, sizeof *options, error, sizeof *error);
}

ATLASD_API bool atlasd_sync_sized(struct atlasd_client *client, int timeout_ms,
                                  struct atlasd_error *error, size_t error_size);
static inline bool atlasd_sync(struct atlasd_client *client, int timeout_ms,
                               struct atlasd_error *error)
{
    return atlasd_sync_sized(client, timeout_ms, error, sizeof *error);
}

ATLASD_API bool atlasd_current_profile_sized(const struct atlasd_client *client,
                                             struct atlasd_profile *profile, size_t profile_size);
static inline bool atlasd_current_profile(const struct atlasd_client *client,
                                          struct atlasd_profile *profile)
{
    return atlasd_current_profile_sized(client, profile, sizeof *profile);
}

ATLASD_API struct atlasd_atlas *atlasd_load_with_sized(struct atlasd_client *client,
                                                       const char *name,
                                                       const struct atlasd_load_options *options,
                                                       size_t options_size);
static inline struct atlasd_atlas *atlasd_load_with(struct atlasd_client *client, const char *name,
                                                    const struct atlasd_load_options *options)
{
    return atlasd_load_with_sized(client, name, options, sizeof *options);
}

ATLASD_API struct atlasd_atlas *atlasd_load_now_sized(struct atlasd_client *client,
                                                      const char *name, int timeout_ms,
                                                      struct atlasd_error *error,
                                                      size_t error_size);
static inline struct atlasd_atlas *atlasd_load_now(struct atlasd_client *client, const char *name,
                                                   int timeout_ms, struct atlasd_error *error)
{
    return atlasd_load_now_sized(client, name, timeout_ms, error, sizeof *error);
}

ATLASD_API bool atlasd_sprite_check_sized(const struct atlasd_sprite *sprite,
                                          struct atlasd_error *error, size_t error_size);
static inline bool atlasd_sprite_check(const struct atlasd_sprite *sprite,
                                       struct atlasd_error *error)
{
    return atlasd_sprite_check_sized(sprite, error, sizeof *error);
}

ATLASD_API bool atlasd_sprite_frame_sized(const struct atlasd_sprite *sprite,
                                          struct atlasd_frame *frame, size_t frame_size);
static inline bool atlasd_sprite_frame(const struct atlasd_sprite *sprite,
                                       struct atlasd_frame *frame)
{
    return atlasd_sprite_frame_sized(sprite, frame, sizeof *frame);
}

ATLASD_API bool atlasd_sprite_box_sized(const struct atlasd_sprite *sprite, const char *name,
                                        struct atlasd_named_box *box, size_t box_size);
static inline bool atlasd_sprite_box(const struct atlasd_sprite *sprite, const char *name,
                                     struct atlasd_named_box *box)
{
    return atlasd_sprite_box_sized(sprite, name, box, sizeof *box);
}

ATLASD_API bool atlasd_sprite_box_at_sized(const struct atlasd_sprite *sprite, size_t index,
                                           struct atlasd_named_box *box, size_t box_size);
static inline bool atlasd_sprite_box_at(const struct atlasd_sprite *sprite, size_t index,
                                        struct atlasd_named_box *box)
{
    return atlasd_sprite_box_at_sized(sprite, index, box, sizeof *box);
}

ATLASD_API bool atlasd_sprite_mesh_sized(const struct atlasd_sprite *sprite,
                                         struct atlasd_mesh *mesh, size_t mesh_size);
static inline bool atlasd_sprite_mesh(const struct atlasd_sprite *sprite, struct atlasd_mesh *mesh)
{
    return atlasd_sprite_mesh_sized(sprite, mesh, sizeof *mesh);
}

ATLASD_API bool atlasd_sprite_quad_sized(const struct atlasd_sprite *sprite,
                                         const struct atlasd_pose *pose, size_t pose_size,
                                         struct atlasd_quad *quad, size_t quad_size);
static inline bool atlasd_sprite_quad(const struct atlasd_sprite *sprite,
                                      const struct atlasd_pose *pose, struct atlasd_quad *quad)
{
    return atlasd_sprite_quad_sized(sprite, pose, sizeof *pose, quad, sizeof *quad);
}

ATLASD_API int atlasd_sprite_slices_sized(const struct atlasd_sprite *sprite, float x, float y,
                                          float width, float height, struct atlasd_quad *quads,
                                          size_t quad_size);
static inline int atlasd_sprite_slices(const struct atlasd_sprite *sprite, float x, float y,
                                       float width, float height, struct atlasd_quad quads[9])
{
    return atlasd_sprite_slices_sized(sprite, x, y, width, height, quads, sizeof *quads);
}

ATLASD_API bool atlasd_batch_add_sized(struct atlasd_batch *batch,
                                       const struct atlasd_sprite *sprite,
                                       const struct atlasd_pose *pose, size_t pose_size);
static inline bool atlasd_batch_add(struct atlasd_batch *batch, const struct atlasd_sprite *sprite,
                                    const struct atlasd_pose *pose)
{
    return atlasd_batch_add_sized(batch, sprite, pose, sizeof *pose);
}

ATLASD_API bool atlasd_batch_add_quad_sized(struct atlasd_batch *batch,
                                            const struct atlasd_quad *quad, size_t quad_size);
static inline bool atlasd_batch_add_quad(struct atlasd_batch *batch, const struct atlasd_quad *quad)
{
    return atlasd_batch_add_quad_sized(batch, quad, sizeof *quad);
}

ATLASD_API bool atlasd_tile_quad_sized(const struct atlasd_sprite *tileset, struct atlasd_grid grid,
                                       int index, const struct atlasd_pose *pose, size_t pose_size,
                                       struct atlasd_quad *quad, size_t quad_size);
static inline bool atlasd_tile_quad(const struct atlasd_sprite *tileset, struct atlasd_grid grid,
                                    int index, const struct atlasd_pose *pose,
                                    struct atlasd_quad *quad)
{
    return atlasd_tile_quad_sized(tileset, grid, index, pose, sizeof *pose, quad, sizeof *quad);
}

ATLASD_API bool atlasd_font_check_sized(const struct atlasd_font *font, struct atlasd_error *error,
                                        size_t error_size);
static inline bool atlasd_font_check(const struct atlasd_font *font, struct atlasd_error *error)
{
    return atlasd_font_check_sized(font, error, sizeof *error);
}

ATLASD_API bool atlasd_font_measure_sized(const struct atlasd_font *font, const char *text,
                                          const struct atlasd_text_style *style, size_t style_size,
                                          struct atlasd_text_size *size, size_t size_size);
static inline bool atlasd_font_measure(const struct atlasd_font *font, const char *text,
                                       const struct atlasd_text_style *style,
                                       struct atlasd_text_size *size)
{
    return atlasd_font_measure_sized(font, text, style, sizeof *style, size, sizeof *size);
}

ATLASD_API size_t atlasd_font_quads_sized(const struct atlasd_font *font, const char *text,
                                          const struct atlasd_text_style *style, size_t style_size,
                                          const struct atlasd_pose *pose, size_t pose_size,
                                          struct atlasd_quad *quads, size_t quad_size,
                                          size_t capacity);
static inline size_t atlasd_font_quads(const struct atlasd_font *font, const char *text,
                                       const struct atlasd_text_style *style,
                                       const struct atlasd_pose *pose, struct atlasd_quad *quads,
                                       size_t capacity)
{
    return atlasd_font_quads_sized(font, text, style, sizeof *style, pose, sizeof *pose, quads,
                                   sizeof *quads, capacity);
}

ATLASD_API bool atlasd_batch_add_text_sized(struct atlasd_batch *batch,
                                            const struct atlasd_font *font, const char *text,
                                            const struct atlasd_text_style *style,
                                            size_t style_size, const struct atlasd_pose *pose,
                                            size_t pose_size);
static inline bool atlasd_batch_add_text(struct atlasd_batch *batch, const struct atlasd_font *font,
                                         const char *text, const struct atlasd_text_style *style,
                                         const struct atlasd_pose *pose)
{
    return atlasd_batch_add_text_sized(batch, font, text, style, sizeof *style, pose, sizeof *pose);
}

ATLASD_API struct atlasd_file *atlasd_read_now_sized(struct atlasd_client *client, const char *name,
                                                     int timeout_ms, struct atlasd_error *error,
                                                     size_t error_size);
static inline struct atlasd_file *atlasd_read_now(struct atlasd_client *client, const char *name,
                                                  int timeout_ms, struct atlasd_error *error)
{
    return atlasd_read_now_sized(client, name, timeout_ms, error, sizeof *error);
}

ATLASD_API char *atlasd_ask_sized(const char *url, const char *route, int timeout_ms,
                                  struct atlasd_error *error, size_t error_size);
static inline char *atlasd_ask(const char *url, const char *route, int timeout_ms,
                               struct atlasd_error *error)
{
    return atlasd_ask_sized(url, route, timeout_ms, error, sizeof *error);
}

ATLASD_API bool atlasd_download_sized(const char *url, const char *const *routes, size_t count,
                                      atlasd_sink *sink, void *user, struct atlasd_error *error,
                                      size_t error_size);
static inline bool atlasd_download(const char *url, const char *const *routes, size_t count,
                                   atlasd_sink *sink, void *user, struct atlasd_error *error)
{
    return atlasd_download_sized(url, routes, count, sink, user, error, sizeof *error);
}

#ifdef __cplusplus
}
#endif
#endif
