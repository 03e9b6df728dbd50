/* The daemon's raw texels, which are a zstd frame. No other file knows zstd. */
#ifndef CLIENT_DECODE_RAW_H
#define CLIENT_DECODE_RAW_H
#include <stddef.h>

/* What is reused from one decoding to the next, on one thread. All zero is ready. */
struct decoder {
    struct ZSTD_DCtx_s *zstd;
};

void atlasd_decoder_free(struct decoder *decoder);

/* Fills exactly `expected` bytes and returns NULL, or returns what is wrong. */
const char *atlasd_raw_decode(struct decoder *decoder, const void *data, size_t size,
                              size_t expected, void *pixels);

#endif
