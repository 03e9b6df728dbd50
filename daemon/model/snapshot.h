/* What a profile holds at one revision. These are all shared blocks that never change once they
 * are published, so any thread may read one that it holds. A snapshot shares with the one before
 * it everything that did not change. */
#ifndef MODEL_SNAPSHOT_H
#define MODEL_SNAPSHOT_H
#include "plan/plan.h"
#include "protocol/wire.h"
#include "render/rendition.h"

struct page_style {
    bool alone, jpeg, premultiplied, nearest, repeat, data;
    struct texturing texturing;
};

struct frame {
    struct wire_frame wire;
    struct asset *asset;
    const struct part *part; /* Of the asset's rendition. */
    struct page_style style; /* What it needs of its page. */
};

/* A page, or a rectangle of one, as the list of what to draw. */
struct page {
    struct digest id;
    struct rect area;
    struct rect drawn; /* Of a patch: its area, and any texels that lend it bled colour. */
    int padding, align;
    bool is_patch;
    bool has_alpha_plane;
    struct map_suffixes maps; /* Those of its atlas, sorted. */
    int slot_count;
    int translucent_count; /* Of its slots. */
    int exact_count;       /* Likewise, those whose asset is exact. */
    int64_t filled_area;   /* By its slots, without padding. */
    struct page_style style;
    struct map *slots; /* Of frames, by slot_key: one of those that share each place. */
    struct digest slot_sum;
    struct page *live; /* Only from page_as_shipped: the page whose search gives its colour. */
};

struct animation {
    json_t *wire;
};

struct atlas {
    uint64_t revision;
    struct digest settings; /* Of its page rules. */
    struct digest contents; /* Of its frames' names and pixels. */
    struct page **pages;
    size_t page_count;
    struct map *frames, *animations;
    size_t frame_count; /* Which outlasts snapshot_drop_frames. */
};

enum { EXTENSION_SIZE = 16 };

struct loose_file {
    struct digest id;
    char extension[EXTENSION_SIZE]; /* For its URL: a dot, and lower-case letters and digits. */
    struct asset *asset;
    const struct part *part;
    int64_t byte_count;
    /* Of a BMFont, its metrics, which are made when they are asked for. Otherwise NULL. */
    struct loose_file *metrics;
    json_t *pages; /* Of such metrics, the names of the font's pages. Otherwise NULL. */
};

struct snapshot {
    struct profile profile;
    uint32_t run;
    uint64_t revision;
    uint64_t loose_revision; /* The last to change the files or the errors. */
    struct map *atlases, *files;
    int64_t file_bytes; /* Of all its files. */
    struct map *assets;
    struct map *problems; /* Besides the project's. */
    struct project project;
};

struct frame *frame_new(struct asset *asset, const struct part *part);
struct frame *frame_copy(const struct frame *frame);
bool frame_is_blank(const struct frame *frame);
bool frame_is_as_stored(const struct frame *frame); /* Not scaled, turned or converted. */
struct use frame_use(const struct frame *frame);
/* While its pixels are pinned. NULL if it has no such map. */
const struct image *frame_map(const struct frame *frame, const char *suffix);
struct frame_row frame_row_of(const struct frame *frame);
void frame_move(struct frame *frame, struct place place);
/* Whether the two look the same to a client, and lie in the same place. */
bool frame_equal(const struct frame *a, const struct frame *b);

struct animation *animation_new(json_t *wire); /* Takes over the value. */
struct atlas *atlas_new(void);
struct loose_file *loose_file_new(const char *name, struct asset *asset, const struct part *part);
/* A copy to change; accepts NULL. */
struct snapshot *snapshot_after(const struct snapshot *before);
struct snapshot *snapshot_copy(const struct snapshot *snapshot); /* Of all of it. */
/* The one change to a published snapshot: a build frees what it has written out. Only the outline
 * of its atlases stays, with its files. No other thread may be reading it. */
void snapshot_drop_frames(struct snapshot *snapshot);
/* Its own and its project's, as problems_collect sorts them. The caller releases the map. */
struct map *snapshot_errors(const struct snapshot *snapshot);
/* By its own name, or by that of a frame or file that it gives. NULL if there is none. */
const struct asset *snapshot_find_asset(const struct snapshot *snapshot, const char *name);

/* The source file that this is a copy of, or NULL. */
struct art_file *loose_file_original(const struct loose_file *file);
/* For one that is no such copy. Appends to *out. */
bool loose_file_read(const struct loose_file *file, struct buffer *out, struct error *err);
/* All but its URL and its "font". It borrows from the file. */
struct wire_file loose_file_record(const struct loose_file *file);
bool loose_file_equal(const struct loose_file *a, const struct loose_file *b); /* To a client. */

/* Ids carry a check, so that one which has expired can be told from one that never was. */
struct digest object_id(struct digest digest);
bool object_id_is_genuine(struct digest id);

#endif
