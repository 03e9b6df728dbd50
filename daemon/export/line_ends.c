#include "export/line_ends.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "export/listing.h"

enum { LARGEST_TEXT = 64 << 20 };

struct line_ends {
    struct map *checksums; /* As its keys. */
    atomic_bool has_warned;
};

static void line_ends_clear(void *block)
{
    release(((struct line_ends *)block)->checksums);
}

struct line_ends *line_ends_new(const struct map *listing)
{
    struct line_ends *line_ends = shared_new(sizeof *line_ends, line_ends_clear);
    MAP_EACH (entry, listing)
        map_set(&line_ends->checksums, digest_hex(((struct listed *)entry->value)->checksum).text,
                NULL);
    return line_ends;
}

/* Of the text with each CRLF made LF, and each LF made CRLF. */
static struct digest digest_of_converted(struct bytes text)
{
    uint8_t *converted = xcalloc(text.size, 2);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' && i > 0 && text.data[i - 1] == '\r')
            size--;
        else if (text.data[i] == '\n')
            converted[size++] = '\r';
        converted[size++] = text.data[i];
    }
    struct digest digest = digest_of(converted, size);
    free(converted);
    return digest;
}

static bool is_text_with_lines(struct bytes bytes)
{
    return bytes.size && bytes.size <= LARGEST_TEXT && !memchr(bytes.data, 0, bytes.size) &&
           memchr(bytes.data, '\n', bytes.size);
}

void line_ends_examine(struct line_ends *line_ends, const char *name, struct bytes bytes)
{
    if (!line_ends->has_warned && is_text_with_lines(bytes) &&
        map_find(line_ends->checksums, digest_hex(digest_of_converted(bytes)).text) &&
        !atomic_exchange(&line_ends->has_warned, true))
        log_warning("%s: has other line ends than when the folder was built. If Git converted them "
                    "(core.autocrlf), mark the art and the built folder \"-text\" in "
                    ".gitattributes, check both out afresh, and build again",
                    name);
}

void line_ends_examine_file(struct line_ends *line_ends, const char *path)
{
    struct stamp stamp;
    struct error err;
    int fd = line_ends->has_warned ? -1 : file_open(path, &stamp, &err);
    struct buffer file = { 0 };
    if (fd >= 0 && stamp.size <= LARGEST_TEXT && file_read_stream(fd, stamp.size, &file, &err))
        line_ends_examine(line_ends, path, buffer_bytes(&file));
    buffer_free(&file);
    fs_close(fd);
}
