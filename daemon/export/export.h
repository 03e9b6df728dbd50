/* The files of one engine format for one snapshot. An export is a shared block; one thread fills
 * it, and then it never changes. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H
#include "export/loader.h"
#include "publish/content.h"
#include "publish/text.h"

struct export;

/* One engine's format: a row of the table in format.c. */
struct format {
    const char *name;
    /* Profile overrides that make up for what its loader lacks or gets wrong, or NULL. */
    const char *overrides;
    const struct loader *loader; /* NULL for a format that names no pages. */

    /* A page's file is the atlas's name, its number and this, then the extension. */
    const char *page_infix;
    int first_page_number;
    bool is_text_only; /* It has no pages or loose files beside its own. */

    /* Each is optional, and adds files or problems to the export. What the first adds may depend
     * only on that atlas and the profile. */
    void (*write_atlas)(struct export *export, const char *name, const struct atlas *atlas);
    void (*write_profile)(struct export *export);
};

struct naming {
    /* Texts name pages by id, as a server needs: a text and its page then always belong together.
     */
    bool pages_by_id;
    const char *suffix; /* Such as "@2x", before the extension of every file; or NULL. */
};

/* A shared block. One of the first three is set. */
struct export_file {
    struct buffer *text; /* A shared block. */
    struct page *page;
    struct loose_file *loose;
    struct digest text_digest;
    int plane;      /* The page's. */
    size_t number;  /* Likewise, in its atlas. */
    char *own_path; /* A loose file's, without the suffix. */
    char *atlas;    /* A page's; and a text's, if it is for one alone. */
    char *origin;   /* What it was made for, in words. */
};

struct export
{
    const struct format *format;
    const struct snapshot *snapshot;
    struct naming naming;
    struct bytes filter_module; /* What the web formats ship as atlasd-filters.js. */
    struct map *atlases;        /* Those of the snapshot whose pages the format can load. */
    struct map *files;          /* By path, below the format's folder. */
    struct map *problems;       /* What the format cannot hold. The rest is still written. */
    struct map *texts;          /* By atlas, for the next export. It holds no pixels. */
    struct map *exported_stems; /* For labels.c, which would else search once for each frame. */
};

/* With the pages and the loose files. The suffix and module are borrowed. `earlier_texts` is NULL,
 * or from an export with the same format, profile, config and naming: unchanged atlases are not
 * written again.
 */
struct export *export_make(const struct format *format, const struct snapshot *snapshot,
                           struct naming naming, struct bytes filter_module,
                           const struct map *earlier_texts);

/* The path of a page's plane, for the caller to free. It needs no snapshot, so that a build
 * can write each page as soon as it is ready. */
char *export_plane_path(const struct format *format, struct naming naming, const char *atlas_name,
                        size_t number, const struct page *page, int plane);
char *export_suffixed(struct naming naming, const char *path); /* Likewise. */

/* For the formats: */

/* What a text calls that page, for the caller to free. */
char *export_page_name(const struct export *export, const char *atlas_name,
                       const struct atlas *atlas, size_t number);

char *export_plane_name(const struct export *export, const char *atlas_name,
                        const struct atlas *atlas, size_t number, int plane); /* Likewise. */

/* "RGBA4444" or "RGB565", as engines spell them; NULL for any other. */
const char *export_16_bit_name(enum texture texture);

/* A text file in the making. `path` is without the suffix. `origin` names the atlas that it is for,
 * or is NULL. Two files with one path, even in another case, are a problem that names both. */
struct export_text {
    struct buffer *out;
};
void export_text_begin(struct export_text *text);
void export_text_end(struct export *export, struct export_text *text, const char *path,
                     const char *origin);

/* Moves a loose file to another path, for a format that has a place of its own for it. */
void export_move_file(struct export *export, const char *from, const char *to);

/* Reports a frame, or with none an atlas, that the format cannot hold. The caller leaves it out. */
void export_refuse(struct export *export, const char *name, const struct frame *frame,
                   const char *why);

/* An atlas's frames by page, each page's in the order of their names. Blank ones are on the first.
 */
struct page_frames {
    const struct map **entries; /* Key: the name. Value: the frame. */
    size_t count;
};
struct page_frames *frames_by_page(const struct atlas *atlas);
void frames_by_page_free(struct page_frames *pages, const struct atlas *atlas);

#endif
