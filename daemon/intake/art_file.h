/* One state of one file in an art folder: a shared block that never changes. Any thread.
 *
 * Live, its bytes are copied to the store. They outlast the next save that way, so pixels can be
 * dropped from memory and made again, for an old page or for the last good version of a file.
 * A large loose file is not copied, nor is a small one that would crowd the store. */
#ifndef INTAKE_ART_FILE_H
#define INTAKE_ART_FILE_H
#include <stdatomic.h>

#include "os/lock.h"
#include "store/store.h"

enum { LARGEST_COPIED = 4 << 20 }; /* Of loose files. */

/* What all art files share. It outlives them. */
struct art_files {
    struct store *store;
    bool are_copied; /* To the store, since the art may change under us. */
    atomic_size_t bytes_in_memory;

    struct lock lock;
    struct map *places; /* Counts of loose files, by content and location. */
};

void art_files_init(struct art_files *all, struct store *store, bool are_copied);
void art_files_clear(struct art_files *all);

struct art_file {
    struct art_files *all;
    char *path;     /* Below its root. */
    char *location; /* Where it was read from. */
    struct file_row row;

    struct lock lock;
    struct buffer *bytes; /* Until they are in the store, or a build has used them. */
    /* Where a large loose file's content was last found, and under which stamp. */
    char *found_at;
    struct stamp found_stamp;
};

/* For a file whose stamp shows that the row still describes it. */
struct art_file *art_file_recall(struct art_files *all, const char *path, const char *location,
                                 const struct file_row *row);

/* For one that has just been read. It takes over the bytes, which may be empty. */
struct art_file *art_file_new(struct art_files *all, const char *path, const char *location,
                              const struct file_row *row, struct buffer *bytes);

bool art_file_stays_in_place(const struct art_file *file); /* It is large and loose. */
bool art_file_may_be_copied(const struct art_file *file);

/* The bytes, as a shared block of the caller's. NULL if they are nowhere to be had any more. */
struct buffer *art_file_read(struct art_file *file, struct error *err);

/* A descriptor for the same bytes, or -1. The code is ESTALE if they are gone. */
int art_file_open(struct art_file *file, struct error *err);

/* Quick, for one that stays in place: -1 unless it is as art_file_open last found it. What is read
 * from the descriptor is right as long as that still has *stamp afterwards. */
int art_file_peek(struct art_file *file, struct stamp *stamp);

/* If live, copies the bytes to the store and frees their memory. If the store cannot take them, it
 * gives false. What is not stored is kept while there is room. */
bool art_file_store(struct art_file *file);

struct object_name art_file_object(const struct art_file *file);

#endif
