/* Which files of an export name which, and so which of them must keep their names or folders.
 *
 * A reference is a name that atlasd can rewrite (see references.h); a mention is any other. A file
 * that is mentioned keeps its name. It stays in its folder, and so do the files that name it: they
 * form a group. All the rest is free to lie in BUILT_HASHED. Pure. */
#ifndef EXPORT_HASHED_GRAPH_H
#define EXPORT_HASHED_GRAPH_H
#include "export/export.h"
#include "export/references.h"

/* A shared block: one file. */
struct node {
    const char *name; /* Its path in the export. */
    const struct export_file *file;
    struct buffer *bytes; /* A shared block; NULL for a page, and for a plain copy. */
    struct digest checksum;

    struct references references;
    struct node **targets; /* For each reference; NULL where it leads to no file. */
    struct node *base;     /* The file that they start from, which most often is this one. */
    bool has_urls;         /* Its references are percent-encoded. */

    const char *named_by; /* NULL unless it keeps its name: a file that mentions it. */
    struct node *group;   /* NULL if it is free; else the same member for all of its group. */

    /* For hashed.c: */
    char *place;
    size_t order, reach; /* Of the search for circles. */
    struct node *below;  /* On that search's stack. */
    bool is_named;
};

/* The nodes by name, for the caller to release. They borrow from the export. */
struct map *graph_make(const struct export *export, const struct map *survey);

#endif
