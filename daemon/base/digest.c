#include "base/digest.h"

#include <errno.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/abandon.h"
#include "os/endian.h"
#include "os/fs.h"

static const char hex_digits[] = "0123456789abcdef";

static struct digest from_xxh(XXH128_hash_t hash)
{
    return (struct digest){ hash.high64, hash.low64 };
}

struct digest digest_of(const void *data, size_t size)
{
    return from_xxh(XXH3_128bits(data, size));
}

bool digest_of_stream(int fd, struct digest *digest, uint64_t *size, struct error *err)
{
    return digest_of_pieces(fd, NULL, NULL, digest, size, err);
}

bool digest_of_pieces(int fd, piece_visitor *see, void *context, struct digest *digest,
                      uint64_t *size, struct error *err)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    *size = 0;

    uint8_t chunk[1 << 16];
    for (int64_t got; (got = fs_read(fd, chunk, sizeof chunk)) != 0; *size += got) {
        if (got < 0)
            return error_set(err, errno, "cannot be read");
        if (work_is_abandoned())
            return error_set(err, 0, "is no longer wanted");
        XXH3_128bits_update(&state, chunk, got);
        if (see)
            see(context, (struct bytes){ chunk, got });
    }
    *digest = from_xxh(XXH3_128bits_digest(&state));
    return true;
}

void digest_mix(struct digest *digest, struct digest value)
{
    uint64_t words[] = { little_endian_64(digest->high), little_endian_64(digest->low),
                         little_endian_64(value.high), little_endian_64(value.low) };
    *digest = from_xxh(XXH3_128bits(words, sizeof words));
}

void digest_mix_text(struct digest *digest, const char *text)
{
    digest_mix(digest, text ? digest_of(text, strlen(text)) : (struct digest){ 0 });
}

void digest_mix_number(struct digest *digest, double number)
{
    struct digest value = { 0 };
    memcpy(&value.low, &number, sizeof number);
    digest_mix(digest, value);
}

void digest_add(struct digest *sum, struct digest member)
{
    sum->high += member.high;
    sum->low += member.low;
}

void digest_subtract(struct digest *sum, struct digest member)
{
    sum->high -= member.high;
    sum->low -= member.low;
}

struct digest_hex digest_hex(struct digest digest)
{
    struct digest_hex hex = { 0 };
    for (int i = 0; i < 16; i++) {
        hex.text[i] = hex_digits[digest.high >> (60 - 4 * i) & 15];
        hex.text[16 + i] = hex_digits[digest.low >> (60 - 4 * i) & 15];
    }
    return hex;
}

bool digest_parse(const char *text, struct digest *digest)
{
    *digest = (struct digest){ 0 };
    for (int i = 0; i < DIGEST_HEX_LENGTH; i++) {
        bool is_letter = text[i] >= 'a' && text[i] <= 'f';
        if (!is_letter && (text[i] < '0' || text[i] > '9'))
            return false;
        uint64_t *half = i < 16 ? &digest->high : &digest->low;
        *half = *half << 4 | (uint64_t)(text[i] - (is_letter ? 'a' - 10 : '0'));
    }
    return true;
}
