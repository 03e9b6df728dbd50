/* An update is all that the game must take in at once: a revision, or a load. The network thread
 * makes it, downloads its pixels and hands it over; a poll applies it, which cannot fail. */
#ifndef CLIENT_MODEL_UPDATE_H
#define CLIENT_MODEL_UPDATE_H
#include "client/io/transport.h"
#include "client/model/handles.h"
#include "client/model/revision.h"

enum page_action {
    PAGE_PATCH,  /* Has no pixels if the game has no texture for the page. */
    PAGE_KEEP,   /* Its texture, patched or not, is right. */
    PAGE_CREATE, /* A new texture, in place of any it had. */
    PAGE_DROP,   /* No texture from now on. */
};

/* Why a page or file could not be had. All zero if it could. */
struct failure {
    char *message;
    bool is_cut; /* The connection is at fault, so a load waits and does not fail. */
};

struct page_step {
    struct page_step *next;
    struct page *page;
    enum page_action action;
    struct atlasd_page info;
    struct shape shape;  /* Of what is patched, or else of the whole page. */
    bool repaints;       /* That rectangle's content is new. */
    bool shared;         /* The page exists, and loads with its atlas. */
    bool may_be_patched; /* It is from a daemon. */
    unsigned epoch;      /* The page's, when this was made. */
    struct planes planes;
    struct failure failure; /* Why a page that was to be created is dropped. */
    bool is_awaited;        /* It is dropped, but a load will follow: an old failure stands. */
    /* The network thread's. A path is NULL if that plane is not needed. */
    struct plane_request {
        struct request request;
        struct page_step *step;
    } requests[WIRE_MAX_PLANES];
    json_t *source; /* The patch or page description that the path points into. */
    struct update *update;
};

struct sprite_step {
    struct sprite_step *next;
    struct atlasd_sprite *sprite;
    struct placement placement;
    struct boxes *boxes; /* Or NULL. Applying the step exchanges them for the sprite's. */
    struct mesh *mesh;   /* Likewise. */
    /* The namesake in another atlas that an image shows now, and may leave for this one.
     */
    struct atlasd_sprite *predecessor;
};

struct animation_step {
    struct animation_step *next;
    struct atlasd_atlas *atlas;
    struct atlasd_animation *animation;
    struct cel *cels;
    size_t count; /* 0 removes it. */
};

struct atlas_step {
    struct atlas_step *next;
    struct atlasd_atlas *atlas;
    bool exists;
    struct picture_facts picture;
};

struct file_step {
    struct file_step *next;
    struct atlasd_file *file;
    unsigned epoch;
    struct text bytes; /* Without data if the file is missing, or has failed. */
    float draw[2];
    struct font_pages pages;
    bool lacks_metrics;
    struct failure failure;
    /* The network thread's, as for a page. */
    int64_t size;
    struct request request;
    json_t *source;
    struct update *update;
};

/* What became of one of the source's files, held or not. */
struct file_change {
    char *name;
    enum atlasd_effect effect;
};

struct profile_info {
    char name[256];
    int screen[2];
    float scale;
};

struct problems {
    json_t *json; /* Owns the text. */
    struct atlasd_problem *items;
    size_t count;
};

struct update {
    struct atlasd_change change; /* First, so that atlasd_change_effect can find the rest. */
    struct update *next;
    char revision[REVISION_SIZE]; /* Empty unless it brings one. */
    int64_t heard_us;             /* When its manifest or event arrived. */
    struct page_step *pages;      /* In order. */
    struct sprite_step *sprites;
    struct animation_step *animations;
    struct atlas_step *atlases;
    struct file_step *files;
    bool is_load;    /* The first of one page or one file, and nothing else. */
    bool is_partial; /* Some art stays behind its revision. */
    bool ends_trouble;
    struct text file_changes; /* Holds an array of struct file_change. */
    bool has_profile;
    struct profile_info profile;
    struct problems problems; /* Its JSON is NULL if they stay as they are. */
    char *trouble;            /* The connection was lost, for this reason. */
    uint64_t answers;         /* The number of the atlasd_sync call that it ends, or 0. */
    uint64_t serial;          /* Given when it is applied. */
    size_t weight;            /* Roughly, the bytes that it holds. */
    /* The network thread's. */
    struct downloads *downloads;
    size_t downloads_left;
    json_t *file_list; /* Its manifest's or event's "files". */
};

/* First in, first out. All zero is empty. */
struct update_queue {
    struct update *first, *last;
};

void atlasd_queue_push(struct update_queue *queue, struct update *update);
struct update *atlasd_queue_pop(struct update_queue *queue); /* NULL if it is empty. */
/* Takes out the first that has all its bytes and need not follow any before it, or gives NULL.
 * Revisions keep their order, but one may pass a load that it does not touch. */
struct update *atlasd_queue_take_ready(struct update_queue *queue, bool loads_too);
void atlasd_queue_put_back(struct update_queue *queue, struct update *update); /* At the front. */
void atlasd_queue_clear(struct update_queue *queue);

void atlasd_update_free(struct update *update);
void atlasd_update_free_steps(struct update *update);
void atlasd_problems_free(struct problems *problems);

/* For index 0, 1, ... until NULL. */
const struct file_change *atlasd_update_file_change(const struct update *update, size_t index);

#endif
