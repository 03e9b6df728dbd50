#include <stdlib.h>
#include <zlib.h>

#include "codec/png_file.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_ROWS_BYTES = 1 << 16, HEADER_AT = 16 };

static void put_chunk(struct buffer *out, const void *type, struct bytes body)
{
    put_big(out, body.size, 4);
    size_t start = out->size;
    put(out, type, 4);
    put(out, body.data, body.size);
    put_big(out, crc32(0, out->data + start, out->size - start), 4);
}

static void put_rows(struct buffer *out, const uint8_t *header, struct bytes pattern)
{
    static const int channels[8] = { 1, 0, 3, 1, 2, 0, 4, 0 };
    uint64_t bits = (uint64_t)png_number(header) * channels[header[9] % 8] * header[8];
    uint64_t pitch = MIN((bits + 7) / 8 + 1, MAX_ROWS_BYTES);
    size_t size = MIN(pitch * png_number(header + 4), MAX_ROWS_BYTES);
    uint8_t *rows = xcalloc(size, 1);
    fill_by_repeating(rows, size, pattern);
    for (size_t at = 0; at < size; at += pitch)
        rows[at] = rows[at] == 0xfe ? 5 : rows[at] % 5; /* 5 is no filter. */

    struct buffer packed = { 0 };
    put_deflated(&packed, (struct bytes){ rows, size });
    size_t first = pattern.size % 2 ? pattern.size % packed.size : packed.size;
    put_chunk(out, "IDAT", (struct bytes){ packed.data, first });
    if (first < packed.size)
        put_chunk(out, "IDAT", (struct bytes){ packed.data + first, packed.size - first });
    buffer_free(&packed);
    free(rows);
}

struct buffer png_from_draft(struct bytes draft)
{
    if (draft.size < HEADER_AT + PNG_HEADER_SIZE)
        return copy_of(draft);
    struct buffer out = { 0 };
    size_t at = PNG_SIGNATURE_SIZE;
    put(&out, draft.data, at);
    while (draft.size - at >= PNG_CHUNK_OVERHEAD && out.size < LARGEST_ALLOCATION / 4) {
        const uint8_t *type = draft.data + at + 4;
        struct bytes body = { type + 4, png_number(type - 4) };
        if (body.size > draft.size - at - PNG_CHUNK_OVERHEAD)
            break;
        if (memcmp(type, "ROWS", 4) == 0)
            put_rows(&out, draft.data + HEADER_AT, body);
        else
            put_chunk(&out, type, body);
        at += body.size + PNG_CHUNK_OVERHEAD;
    }
    put(&out, draft.data + at, draft.size - at);
    struct buffer exact = copy_of(buffer_bytes(&out));
    buffer_free(&out);
    return exact;
}

void put_png_draft(struct buffer *out, int width, int height, int colour, int depth,
                   struct bytes rows)
{
    struct buffer header = { 0 }, noise = { 0 };
    put_big(&header, width, 4);
    put_big(&header, height, 4);
    put(&header, (const uint8_t[]){ depth, colour, 0, 0, 0 }, 5);
    put_noise(&noise, 6);
    put_text(out, PNG_SIGNATURE);
    put_chunk(out, "IHDR", buffer_bytes(&header));
    if (colour == PNG_INDEXED)
        put_chunk(out, "PLTE", buffer_bytes(&noise));
    if (colour == PNG_INDEXED || colour == PNG_GREY)
        put_chunk(out, "tRNS", (struct bytes){ (const uint8_t[]){ 0, 1 }, 2 });
    put_chunk(out, "ROWS", rows);
    put_chunk(out, "IEND", (struct bytes){ 0 });
    buffer_free(&noise);
    buffer_free(&header);
}
