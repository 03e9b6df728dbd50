#include "source/psd/cursor.h"

#include <string.h>

#include "base/geometry.h"

/* In a PSB, their lengths have 8 bytes. Adobe's specification lists only those up to PxSD. */
#define LONG_BLOCKS                                                                                \
    "LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD lnk3 lnkE FELS pths extd "   \
    "extn cinf artd"

struct bytes psd_take(struct psd_cursor *in, uint64_t size)
{
    in->is_short |= size > in->rest.size;
    struct bytes taken = { in->rest.data, MIN(size, in->rest.size) };
    if (taken.size)
        in->rest = (struct bytes){ taken.data + taken.size, in->rest.size - taken.size };
    return taken;
}

uint64_t psd_number(struct psd_cursor *in, size_t size)
{
    struct bytes digits = psd_take(in, size);
    uint64_t number = 0;
    for (size_t i = 0; i < digits.size; i++)
        number = number << 8 | digits.data[i];
    return number;
}

struct bytes psd_section(struct psd_cursor *in, size_t length_size)
{
    return psd_take(in, psd_number(in, length_size));
}

void psd_key(struct psd_cursor *in, char key[KEY_SIZE + 1])
{
    for (int i = 0; i < KEY_SIZE; i++)
        key[i] = (char)psd_number(in, 1);
    key[KEY_SIZE] = '\0';
}

bool psd_key_is_among(const char *key, const char *keys)
{
    for (size_t at = 0, end = strlen(keys); at < end; at += KEY_SIZE + 1)
        if (memcmp(keys + at, key, KEY_SIZE) == 0)
            return true;
    return false;
}

bool psd_next_block(struct psd_cursor *in, bool is_large, struct psd_block *block)
{
    /* Writers pad to 2 or to 4, within the length or after it. */
    for (int i = 0; i < 3 && in->rest.size && !in->rest.data[0]; i++)
        psd_take(in, 1);
    if (in->rest.size < (size_t)3 * KEY_SIZE)
        return false;
    char signature[KEY_SIZE + 1];
    psd_key(in, signature);
    if (!psd_key_is_among(signature, "8BIM 8B64"))
        return false;
    psd_key(in, block->key);
    block->data = psd_section(in, is_large && psd_key_is_among(block->key, LONG_BLOCKS) ? 8 : 4);
    return !in->is_short;
}
