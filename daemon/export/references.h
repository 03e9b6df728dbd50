/* The places where a sheet, font, map, Spine atlas or particle list names another file, and the
 * writing of other paths there. Every other byte stays. Pure; any thread. */
#ifndef EXPORT_REFERENCES_H
#define EXPORT_REFERENCES_H
#include "model/snapshot.h"

struct reference {
    size_t start, end; /* In the text, without any quotes. */
    char *path;        /* As it is written, but without the syntax's escapes. */
    char *sheet;       /* In a pkgJson, the name of the sheet that the path starts from; or NULL. */
};

/* All zero is none. */
struct references {
    enum { SYNTAX_LINES, SYNTAX_JSON, SYNTAX_XML, SYNTAX_BINARY_FONT } syntax;
    struct reference *items; /* In the order of the text. */
    size_t count;
};

/* Whether atlasd knows the file's syntax, and need not ship it byte for byte. */
bool references_may_be_in(const struct loose_file *file);

/* The name from whose folder the paths in a loose file start. It is borrowed from the arguments. */
const char *references_base(const char *name, const struct loose_file *file);

/* It finds none in UTF-16, or in any binary file but a font. */
struct references references_find(const char *name, struct bytes text);
void references_free(struct references *references);

/* The entry of `files` that a path in the file `base` stands for, or NULL. */
const struct map *references_follow(const struct map *files, const char *base, const char *path);

/* Fills the empty *out with the text. `paths` has one for each reference, or NULL to leave it. */
bool references_write(const struct references *references, struct bytes text, char *const *paths,
                      struct buffer *out, struct error *err);

#endif
