/* Reads the big-endian fields and the tagged blocks of a Photoshop file. */
#ifndef SOURCE_PSD_CURSOR_H
#define SOURCE_PSD_CURSOR_H
#include "base/buffer.h"

enum { KEY_SIZE = 4 };

/* Reading past the end gives zeros and is remembered, so that one check covers a record. */
struct psd_cursor {
    struct bytes rest;
    bool is_short;
};

struct psd_block {
    char key[KEY_SIZE + 1];
    struct bytes data;
};

struct bytes psd_take(struct psd_cursor *in, uint64_t size);
uint64_t psd_number(struct psd_cursor *in, size_t size);
/* The bytes that follow a length, which is itself `length_size` long. */
struct bytes psd_section(struct psd_cursor *in, size_t length_size);
void psd_key(struct psd_cursor *in, char key[KEY_SIZE + 1]);

/* `keys` has a space between each and the next. */
bool psd_key_is_among(const char *key, const char *keys);

/* False when there are no more. One that is cut off leaves the cursor short. */
bool psd_next_block(struct psd_cursor *in, bool is_large, struct psd_block *block);

#endif
