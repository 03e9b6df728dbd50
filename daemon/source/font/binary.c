/* The binary encoding of BMFont: blocks of little-endian records. */
#include <string.h>

#include "source/font/file.h"

enum { SIGNATURE_SIZE = 4, KNOWN_VERSION = 3, BLOCK_HEADER_SIZE = 5 };

static double load(const struct font_key *key, const uint8_t *at)
{
    if (key->stored == STORED_U8)
        return at[0];
    int value = (int)little_endian(at, 2);
    return key->stored == STORED_S16 && value >= 0x8000 ? value - 0x10000 : value;
}

static void store(const struct font_key *key, uint8_t *at, double value)
{
    unsigned bits = (unsigned)(int)value;
    at[0] = (uint8_t)bits;
    if (key->stored != STORED_U8)
        at[1] = (uint8_t)(bits >> 8);
}

/* `copy` is the same record in the output, or NULL. Keys with several values are of bytes. */
static bool visit_record(enum font_tag tag, const uint8_t *data, uint8_t *copy,
                         const struct font_walk *walk, struct error *err)
{
    struct font_record record = { .tag = tag };
    for (const struct font_key *key = font_keys; key->name; key++)
        for (int i = 0; key->tag == tag && i < key->count; i++)
            record.values[key->first + i] = load(key, data + key->offset + i);
    for (size_t i = 0; tag >= TAG_CHAR && i < 2; i++)
        record.codes[i] = (uint32_t)little_endian(data + 4 * i, 4);
    if (!walk->visit(walk->context, &record, err))
        return false;
    for (const struct font_key *key = font_keys; copy && key->name; key++)
        for (int i = 0; key->tag == tag && i < key->count; i++)
            store(key, copy + key->offset + i, record.values[key->first + i]);
    return true;
}

static bool walk_pages(struct bytes block, const struct font_walk *walk, struct error *err)
{
    if (block.size && block.data[block.size - 1])
        return error_set(err, 0, "the name of its last page has no end");
    int number = 0;
    for (size_t at = 0; at < block.size;) {
        struct font_record record = { .tag = TAG_PAGE, .file = (const char *)block.data + at };
        record.values[FONT_PAGE] = number++;
        at += strlen(record.file) + 1;
        if (!walk->visit(walk->context, &record, err) ||
            (walk->out && !buffer_append(walk->out, record.file, strlen(record.file) + 1, err)))
            return false;
    }
    return true;
}

static bool walk_block(int type, struct bytes block, const struct font_walk *walk,
                       struct error *err)
{
    static const size_t record_sizes[] = {
        [TAG_INFO] = 14, [TAG_COMMON] = 15, [TAG_CHAR] = 20, [TAG_KERNING] = 10
    };
    if (type == TAG_PAGE)
        return walk_pages(block, walk, err);
    if (walk->out && !buffer_append(walk->out, block.data, block.size, err))
        return false;
    if (type < TAG_INFO || type > TAG_KERNING)
        return true;

    size_t size = record_sizes[type];
    bool is_list = type >= TAG_CHAR;
    if (is_list ? block.size % size != 0 : block.size < size)
        return error_set(err, 0, "block %d has %zu bytes, but its records have %zu", type,
                         block.size, size);
    uint8_t *copy = walk->out ? walk->out->data + walk->out->size - block.size : NULL;
    for (size_t at = 0; at < (is_list ? block.size : size); at += size)
        if (!visit_record((enum font_tag)type, block.data + at, copy ? copy + at : NULL, walk, err))
            return false;
    return true;
}

bool font_walk_binary(struct bytes file, const struct font_walk *walk, struct error *err)
{
    if (file.size < SIGNATURE_SIZE)
        return error_set(err, 0, "the font ends early");
    if (file.data[3] != KNOWN_VERSION)
        return error_set(err, 0, "is a binary BMFont of version %d; export it again as version %d",
                         file.data[3], KNOWN_VERSION);
    struct buffer *out = walk->out;
    if (out && !buffer_append(out, file.data, SIGNATURE_SIZE, err))
        return false;

    for (size_t at = SIGNATURE_SIZE; at < file.size;) {
        const uint8_t *header = file.data + at;
        at += BLOCK_HEADER_SIZE;
        struct bytes block = { .size = at <= file.size ? little_endian(header + 1, 4) : 0 };
        if (at > file.size || block.size > file.size - at)
            return error_set(err, 0, "the font ends early, in block %d", header[0]);
        block.data = file.data + at;
        at += block.size;

        if (out && !buffer_append(out, header, BLOCK_HEADER_SIZE, err))
            return false;
        size_t start = out ? out->size : 0;
        if (!walk_block(header[0], block, walk, err))
            return false;
        for (int i = 0; out && i < 4; i++)
            out->data[start - 4 + i] = (uint8_t)((out->size - start) >> 8 * i);
    }
    return true;
}
