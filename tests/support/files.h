/* Whole files, and JSON. Anything unexpected fails the test. Results are kept (keep.h). */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H
#include <stdio.h>

#include "tests/support/keep.h"

/* Bytes, followed by a NUL that the size does not count. */
struct blob {
    char *data;
    size_t size;
};

struct blob read_file(const char *path);
struct blob read_and_close(FILE *file);              /* From its start. */
void write_file(const char *path, struct blob blob); /* In place; makes the folders above it. */
void write_text(const char *path, const char *text);
json_t *parse_json(const char *text);

/* The member at the end of a row of object keys, or NULL: json_at(manifest, "atlases", "hero"). */
#define json_at(json, ...) json_follow(json, (const char *const[]){ __VA_ARGS__, NULL })
json_t *json_follow(json_t *json, const char *const *keys);
const char *json_text(const json_t *json); /* Compact with sorted keys, or "absent" for NULL. */

#endif
