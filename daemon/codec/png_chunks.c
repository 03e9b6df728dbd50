#include "codec/png_chunks.h"

#include <libdeflate.h>

#include "os/endian.h"

void png_put_number(uint8_t *at, size_t number)
{
    uint32_t big_endian = big_endian_32((uint32_t)number);
    memcpy(at, &big_endian, sizeof big_endian);
}

bool png_begin_chunk(struct buffer *out, const char *type, struct error *err)
{
    return buffer_append(out, (const uint8_t[4]){ 0 }, 4, err) && buffer_append(out, type, 4, err);
}

bool png_end_chunk(struct buffer *out, size_t start, struct error *err)
{
    size_t size = out->size - start - 8;
    uint8_t crc[4];
    png_put_number(out->data + start, size);
    png_put_number(crc, libdeflate_crc32(0, out->data + start + 4, size + 4));
    return buffer_append(out, crc, sizeof crc, err);
}

bool png_put_chunk(struct buffer *out, const char *type, struct bytes body, struct error *err)
{
    size_t start = out->size;
    return png_begin_chunk(out, type, err) && buffer_append(out, body.data, body.size, err) &&
           png_end_chunk(out, start, err);
}

bool png_put_header(struct buffer *out, struct size size, enum png_colour colour, struct error *err)
{
    uint8_t header[PNG_HEADER_SIZE] = { [8] = 8, [9] = colour };
    png_put_number(header, size.width);
    png_put_number(header + 4, size.height);
    return buffer_append(out, PNG_SIGNATURE, PNG_SIGNATURE_SIZE, err) &&
           png_put_chunk(out, "IHDR", (struct bytes){ header, sizeof header }, err);
}
