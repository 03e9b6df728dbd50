/* The store's SQLite index: what each file was, what was made of it, and where that lies.
 * docs/maintainers/schema.md describes the schema. Any thread may read. Reads give the rows that
 * are whole and never fail, since the rest can be worked out again. Any may write too, between
 * index_begin and index_commit, which hold a lock. */
#ifndef STORE_INDEX_H
#define STORE_INDEX_H
#include "atlas/place.h"
#include "base/file.h"
#include "base/map.h"
#include "source/source.h"

struct index;

/* It always opens. One that is damaged, deleted or of another version is started afresh; while
 * that cannot be done, as on a full disk, it is empty and every commit fails. */
struct index *index_open(const char *path);
void index_close(struct index *index);

/* Gives a number that changes whenever the index has been started afresh. */
unsigned index_begin(struct index *index);
bool index_commit(struct index *index, struct error *err); /* All of it, or none. */
int64_t index_bytes(struct index *index);                  /* Between those two. */

/* Reads every row of the index at that path, and changes nothing. If `objects` is given, it gets
 * what index_read_objects would give. */
enum index_state { INDEX_WHOLE, INDEX_DAMAGED, INDEX_UNREADABLE };
enum index_state index_verify(const char *path, struct map **objects, struct error *err);

/* The same for one that is open, which the next index_begin starts afresh if it is damaged. */
void index_check(struct index *index);
void index_condemn(struct index *index, const char *cause); /* For damage that the caller found. */
bool index_is_damaged(const struct index *index);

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
void index_put_product(struct index *index, const char *profile, struct digest content,
                       struct digest key, const struct product *product);
/* If it was put for that profile. */
void index_remove_product(struct index *index, const char *profile, struct digest content,
                          struct digest key);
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

/* Between index_begin and index_commit, these two see what has been written so far. */
bool index_has_page(struct index *index, const char *id);
/* The one that has been unused for longest, for the caller to free; NULL if *count is 0. */
char *index_oldest_profile(struct index *index, const struct map *passed_over, size_t *count);

void index_put_profile(struct index *index, const char *profile, int64_t used_at);
void index_remove_profile(struct index *index, const char *profile); /* With all of its rows. */

struct object_row {
    int64_t size;
    struct digest checksum;
};
struct map *index_read_objects(struct index *index); /* By file name. */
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
