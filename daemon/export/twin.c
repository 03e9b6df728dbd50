#include "export/twin.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

#define BINARY_FONT "BMF\3"
enum { BLOCK_HEADER_SIZE = 5, BLOCK_OF_PAGE_NAMES = 3 };

static void add_if_shipped(const struct export *export, const char *name, struct map **names)
{
    if (map_find(export->snapshot->files, name))
        map_set(names, name, NULL);
}

void twin_list_targets(const struct export *export, const struct export_file *file,
                       struct map **names)
{
    if (!file->loose || loose_file_original(file->loose) ||
        path_has_extension(file->own_path,
                           ".png .jpg .jpeg .webp .apng .gif .bmp .tga .qoi .pvr .ccz .gz .road"))
        return;
    const struct asset *asset = file->loose->asset;
    const struct linked *linked = asset->recipe.linked;
    for (size_t i = 1; linked && i < linked->count; i++)
        add_if_shipped(export, linked->inputs[i].name, names);
    const struct product *product = &asset->rendition->product;
    for (const struct part *part = product->parts; part < product->parts + product->count; part++)
        if (part != file->loose->part && part->name && part->name[0] == '/')
            add_if_shipped(export, part->name + 1, names);
}

/* What can stand in a name whatever the file's syntax. Anything else may be escaped, or end it. */
static bool is_plain(uint8_t byte)
{
    return byte > ' ' && byte < 0x7f && !strchr("\"'<>&;=/\\", byte);
}

/* By the plain end of each name, which is all of most: the length of its extension. */
static struct map *endings_of(const struct map *targets)
{
    struct map *endings = NULL;
    MAP_EACH (entry, targets) {
        const char *start = entry->key + strlen(entry->key);
        int extension = (int)(start - name_end_of_stem(entry->key));
        while (start > entry->key && is_plain((uint8_t)start[-1]))
            start--;
        if (strlen(start) >= (size_t)extension)
            map_give(&endings, start, shared_copy(&extension, sizeof extension));
    }
    return endings;
}

static bool append_suffixed(struct buffer *out, struct bytes text, const struct map *endings,
                            const char *suffix, struct error *err)
{
    size_t copied = 0;
    for (size_t start = 0, end; start < text.size; start = end + 1) {
        for (end = start; end < text.size && is_plain(text.data[end]);)
            end++;
        if (!memchr(text.data + start, '.', end - start))
            continue;
        char *word = xformat("%.*s", (int)(end - start), (const char *)text.data + start);
        const int *extension = map_get(endings, word);
        free(word);
        if (!extension)
            continue;
        if (!buffer_append(out, text.data + copied, end - *extension - copied, err) ||
            !buffer_append(out, suffix, strlen(suffix), err))
            return false;
        copied = end - *extension;
    }
    return buffer_append(out, text.data + copied, text.size - copied, err);
}

/* Each block states its size. The font has been read once, so the sizes are sound. */
static bool append_binary_font(struct buffer *out, struct bytes font, const struct map *endings,
                               const char *suffix, struct error *err)
{
    size_t at = strlen(BINARY_FONT);
    while (at + BLOCK_HEADER_SIZE <= font.size && font.data[at] != BLOCK_OF_PAGE_NAMES)
        at += BLOCK_HEADER_SIZE + little_endian(font.data + at + 1, 4);
    size_t start = at + BLOCK_HEADER_SIZE;
    if (start > font.size)
        return buffer_append(out, font.data, font.size, err);
    struct bytes names = { font.data + start,
                           MIN(little_endian(font.data + at + 1, 4), font.size - start) };
    if (!buffer_append(out, font.data, start, err) ||
        !append_suffixed(out, names, endings, suffix, err))
        return false;
    for (int i = 0; i < 4; i++)
        out->data[at + 1 + i] = (uint8_t)((out->size - start) >> 8 * i);
    return buffer_append(out, names.data + names.size, font.size - start - names.size, err);
}

bool twin_write(const struct export *export, const struct export_file *file,
                const struct map *targets, struct buffer *out, struct error *err)
{
    struct buffer made = { 0 };
    if (!loose_file_read(file->loose, &made, err))
        return false;
    struct bytes bytes = buffer_bytes(&made);
    struct map *endings = endings_of(targets);
    bool ok;
    if (bytes.size > strlen(BINARY_FONT) && !memcmp(bytes.data, BINARY_FONT, strlen(BINARY_FONT)))
        ok = append_binary_font(out, bytes, endings, export->naming.suffix, err);
    else if (memchr(bytes.data, 0, bytes.size)) /* A longer name would break another binary file. */
        ok = buffer_append(out, bytes.data, bytes.size, err);
    else
        ok = append_suffixed(out, bytes, endings, export->naming.suffix, err);
    release(endings);
    buffer_free(&made);
    return ok;
}
