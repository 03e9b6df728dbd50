/* The kinds of source file, behind one table. A kind turns bytes into frames or files.
 * All of it is pure: no files, no state that shows, any thread. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H
#include "codec/codec.h"
#include "project/project.h"
#include "source/product.h"

/* What a file is, whatever the profile. The store remembers it for as long as the file stays. */
struct facts {
    const struct source_kind *kind;
    struct size size; /* Of the picture, or of the largest frame; zero for what has none. */
    /* Owned, or NULL. "links" is for facts_add_link; "notes" are those of a picture's frame (see
     * struct part); the rest is the kind's own. */
    json_t *details;
};

/* Says that the file names another, by a path from its own folder. That one is then handed to
 * `render` too, with all that it links to in turn, and a change to any of them renders it again. */
void facts_add_link(struct facts *facts, const char *written, enum link_role role);
const json_t *facts_links(const struct facts *facts);

bool facts_are_banded(const struct facts *facts); /* A save redraws only some rows (bands.h). */

/* For a file whose pixel values must stay whole. See pixel_step_join. */
void facts_set_pixel_step(struct facts *facts, int step);
int facts_pixel_step(const struct facts *facts);

struct source_link {
    const char *written;
    bool is_found;
    int step;        /* From the input that has the link to its target, in the array of inputs. */
    char *reference; /* The path to write in its place, in a file made from this one. */
};

int source_link_compare(const void *a, const void *b); /* For qsort. */

struct source_input {
    const char *name; /* As a game asks for it: from the root, with no variant folder or suffix. */
    struct bytes bytes; /* Followed by a NUL. */
    const struct facts *facts;
    bool keeps_colours;        /* As the orders say, which all agree in this. */
    struct source_link *links; /* In the order of source_link_compare. */
    size_t link_count;
};

/* Of its name, its bytes and how they are read, but not of its links. */
struct digest source_input_digest(const struct source_input *input);

/* The input behind a path that went to facts_add_link. NULL, with an error, if there is no such
 * file or it is broken. `reference` may be NULL. */
const struct source_input *source_follow(const struct source_input *from, const char *written,
                                         const char **reference, struct error *err);

/* atlasd reads every valid file of the kind, so one that fails is broken, even under `as=file`. */
bool source_reads_all_of(const struct source_kind *kind);

/* It can stand where a file names one picture, as an animation does by its first frame. */
bool source_has_one_picture(const struct source_kind *kind);

/* The picture of a linked file, with straight alpha. The error names the file. */
bool source_decode(const struct source_input *input, struct image *picture, struct error *err);
/* Likewise, but with its alpha as the file has it. */
bool source_decode_stored(const struct source_input *input, struct image *picture,
                          bool *is_premultiplied, struct error *err);

enum yield {
    YIELDS_ITSELF,  /* It is passed on as it is, and has no `render`. */
    YIELDS_PICTURE, /* One frame of facts.size, or the cells of a grid. */
    YIELDS_FRAMES,  /* Named frames, none larger than facts.size, and then any animations. */
    YIELDS_FILES,   /* Files whose pixel values are scaled by the order's factor. */
};

enum { SOURCE_MAX_MEBIBYTES = 1024 };

struct source_kind {
    const char *name;
    const char *extensions; /* For path_has_extension. */
    enum yield yield;
    bool needs_screen; /* Only then does an order have one, so that other profiles can share it. */
    bool needs_limit;  /* Likewise. */
    /* The largest file that is read, if less than SOURCE_MAX_MEBIBYTES. A larger one is an error,
     * unless the extension is also that of other data, which is then passed on. */
    int max_mebibytes;
    bool passes_on_larger;
    /* Its frames were packed already, in the textures that it links to. They make an atlas of their
     * own, and an order may ask for the files as they are. */
    bool is_sheet;
    bool is_banded; /* At any size (see facts_are_banded), so it is made at once and kept. */
    bool is_vector; /* It is as sharp at any size, so an order may enlarge it. */
    /* It is art by its extension alone: one that a text names ships beside that text. */
    bool is_picture;
    /* An order may ask for them, and it then yields frames, whatever `yield` is. */
    bool has_layers;
    /* An editor's working file, which is passed over unless a rule asks for it. */
    bool is_taken_on_request;
    const struct codec *codec;              /* Or NULL. The file is a picture in that format. */
    const struct painting_format *painting; /* Or NULL. See zip/painting.h. */

    /* Optional. Whether a file that no extension accounts for starts as one of this kind does. */
    bool (*recognises)(struct bytes start);

    /* Checks the file as far as is cheap, and fills *facts, which arrive with this kind set. It may
     * name another kind there, such as source_plain, if the bytes turn out to be that. A NUL
     * follows the bytes. Errors give the cause, and the line where there is one. */
    bool (*inspect)(const char *path, struct bytes bytes, struct facts *facts, struct error *err);

    /* Fills one empty product for each order, from one reading of the source. The same input and
     * order must always give the same parts. After a failure the caller frees the products. */
    bool (*render)(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err);

    /* Optional. Gives its pixels to a file that links to it, such as a sheet. See source_decode. */
    bool (*decode)(const struct source_input *input, struct image *picture, bool *is_premultiplied,
                   struct error *err);
};

static inline bool order_yields_picture(const struct order *order, const struct source_kind *kind)
{
    return kind->yield == YIELDS_PICTURE && order->layers == LAYERS_FLAT;
}

#define DECLARE_KIND(name, extensions) extern const struct source_kind source_##name;
EACH_CODEC(DECLARE_KIND)
#define DECLARE_ANIMATED_KIND(name) extern const struct source_kind source_animated_##name;
EACH_ANIMATED_CODEC(DECLARE_ANIMATED_KIND)
extern const struct source_kind source_svg;
extern const struct source_kind source_ninepatch, source_road, source_particles;
extern const struct source_kind source_font, source_font_sizes, source_regions;
extern const struct source_kind source_tiled, source_tiled_world, source_ldtk, source_ldtk_level;
extern const struct source_kind source_aseprite;
extern const struct source_kind source_krita, source_openraster;
extern const struct source_kind source_plist_sheet, source_json_sheet, source_pvr;
extern const struct source_kind source_psd;

/* Anything else. It has neither function, and is never read whole. */
extern const struct source_kind source_plain;

/* Stands in the catalog for a file that a rule ignores, which is not read. */
extern const struct source_kind source_unread;

/* The config and resize.data, which are read but never served. */
extern const struct source_kind source_settings;
struct bytes settings_text(const struct facts *facts);

const struct source_kind *source_kind_at(size_t index); /* Each in turn, and then NULL. */
const struct source_kind *source_kind_for(const char *path);
/* For a file that is source_plain by its name, from its first SOURCE_START_SIZE bytes. */
enum { SOURCE_START_SIZE = 4096 };
const struct source_kind *source_kind_by_start(struct bytes start);
const struct source_kind *source_kind_named(const char *name); /* NULL if there is none. */

#endif
