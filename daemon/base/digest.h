/* XXH3-128 hashes, which name contents, settings and pages. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H
#include "base/buffer.h"

struct digest {
    uint64_t high, low;
};

enum { DIGEST_HEX_LENGTH = 32 };
struct digest_hex {
    char text[DIGEST_HEX_LENGTH + 1];
};

struct digest digest_of(const void *data, size_t size);

/* Hashes what is left to read from a descriptor, in little memory. */
bool digest_of_stream(int fd, struct digest *digest, uint64_t *size, struct error *err);

/* The same, and shows each piece to `see` on the way. */
typedef void piece_visitor(void *context, struct bytes piece);
bool digest_of_pieces(int fd, piece_visitor *see, void *context, struct digest *digest,
                      uint64_t *size, struct error *err);

/* Each makes *digest depend on one more value, and on the order of the calls. */
void digest_mix(struct digest *digest, struct digest value);
void digest_mix_text(struct digest *digest, const char *text); /* Accepts NULL. */
void digest_mix_number(struct digest *digest, double number);

/* The digest of a set, kept up to date as members come and go in any order. */
void digest_add(struct digest *sum, struct digest member);
void digest_subtract(struct digest *sum, struct digest member);

struct digest_hex digest_hex(struct digest digest);
/* Reads the first DIGEST_HEX_LENGTH characters, which must be lower-case hex digits. */
bool digest_parse(const char *text, struct digest *digest);

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.high == b.high && a.low == b.low;
}

#endif
