/* The store's SQLite index: what each file was, what was made of it, and where that lies.
 * docs/store.md describes the schema. Any thread may read. Reads give what they can and never
 * fail, since all of it can be worked out again. Any may write too, between index_begin and
 * index_commit, which hold a lock. */
#ifndef STORE_INDEX_H
#define STORE_INDEX_H
#include "atlas/place.h"
#include "base/file.h"
#include "base/map.h"
#include "source/source.h"

struct index;

/* An index that is damaged or of another version is started afresh. */
struct index *index_open(const char *path, struct error *err);
void index_close(struct index *index); /* Accepts NULL. */

void index_begin(struct index *index);
bool index_commit(struct index *index, struct error *err); /* All of it, or none. */

/* Each index_read_ call that returns a map hands it over, with shared copies of the rows. */

struct file_row {
    struct stamp stamp;
    bool settled; /* See stamp_is_settled. */
    struct digest content;
    struct facts facts;
};
struct map *index_read_files(struct index *index); /* By absolute path. */
void index_put_file(struct index *index, const char *path, const struct file_row *row);
void index_remove_file(struct index *index, const char *path);

/* A product without its pixels. It is forgotten when no file has that content any more. */
bool index_read_product(struct index *index, struct digest content, struct digest key,
                        struct product *product);
void index_put_product(struct index *index, struct digest content, struct digest key,
                       const struct product *product);
void index_forget_products(struct index *index, struct digest content);

struct atlas_key {
    const char *profile, *atlas;
};

struct page_row {
    struct size size;
    bool alone; /* One image's own page. */
    struct digest object;
};

struct frame_row {
    struct place place;
    struct size size; /* Upright and trimmed. */
    struct digest pixels;
};

/* Where everything in one atlas lay. */
struct atlas_rows {
    struct page_row *pages;
    size_t page_count;
    struct map *frames; /* Of frame_row, by name. */
};

/* False, with nothing to free, unless the atlas was stored with these settings. */
bool index_read_atlas(struct index *index, struct atlas_key key, struct digest settings,
                      struct atlas_rows *rows);
void atlas_rows_free(struct atlas_rows *rows);
void index_put_atlas(struct index *index, struct atlas_key key, struct digest settings,
                     size_t page_count);
void index_put_page(struct index *index, struct atlas_key key, int number,
                    const struct page_row *row);
void index_put_frame(struct index *index, struct atlas_key key, const char *name,
                     const struct frame_row *row); /* A NULL row removes it. */
/* With its pages and frames. A NULL atlas stands for all of the profile's. */
void index_remove_atlas(struct index *index, struct atlas_key key);

struct object_row {
    int64_t size;
    struct digest checksum;
};
struct map *index_read_objects(struct index *index);      /* By file name. */
struct map *index_read_page_objects(struct index *index); /* Only keys: the ids of all pages. */
void index_put_object(struct index *index, const char *name,
                      const struct object_row *row); /* A NULL row removes it. */

/* A file that `atlasd build` wrote into a folder. */
struct output_row {
    struct stamp stamp;
    struct digest id; /* Of what decided its bytes. */
};
struct map *index_read_outputs(struct index *index, const char *folder); /* By relative path. */
void index_put_outputs(struct index *index, const char *folder, const struct map *rows);

#endif
