/* Uses nothing of the C++ runtime, so that the daemon links as a C program. */
#include "texture/astc.h"
extern "C" {
#include "os/lock.h"
}

#include <stdlib.h>

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

enum { MAX_SIDE = 8, BLOCK_BYTES = 16 };

struct encoder {
    astcenc_context *context;
    encoder *next;
};

/* Making a context takes longer than encoding a patch, so each is kept for the life of the process.
 * For one block size there are as many as have ever worked at once. */
static encoder *idle[MAX_SIDE + 1];
static struct lock idle_lock = LOCK_INITIALIZER(RANK_LEAF);

static encoder *take_idle(int side)
{
    lock_take(&idle_lock);
    encoder *taken = idle[side];
    if (taken)
        idle[side] = taken->next;
    lock_drop(&idle_lock);
    return taken;
}

static void put_idle(int side, encoder *done)
{
    lock_take(&idle_lock);
    done->next = idle[side];
    idle[side] = done;
    lock_drop(&idle_lock);
}

/* The preset is that of `astcenc -cl -fast`. Errors are not weighted by alpha: that would give up
 * the colour bled under alpha 0, and with a radius would let a block depend on its neighbours. */
static astcenc_error make_encoder(int side, encoder **made)
{
    astcenc_config config;
    astcenc_error status = astcenc_config_init(ASTCENC_PRF_LDR, side, side, 1, ASTCENC_PRE_FAST,
                                               ASTCENC_FLG_SELF_DECOMPRESS_ONLY, &config);
    if (status != ASTCENC_SUCCESS)
        return status;
    *made = static_cast<encoder *>(calloc(1, sizeof **made));
    if (!*made)
        return ASTCENC_ERR_OUT_OF_MEM;
#ifdef HAVE_ASTCENC_PARENT
    status = astcenc_context_alloc(&config, 1, &(*made)->context, nullptr);
#else
    status = astcenc_context_alloc(&config, 1, &(*made)->context);
#endif
    if (status != ASTCENC_SUCCESS)
        free(*made);
    return status;
}

/* Lends `work` a context, the pixels as the library takes them, and the size of their blocks. */
template <typename Work>
static const char *with_context(void *pixels, int width, int height, int side, Work work)
{
    encoder *mine = take_idle(side);
    astcenc_error status = mine ? ASTCENC_SUCCESS : make_encoder(side, &mine);
    if (status != ASTCENC_SUCCESS)
        return astcenc_get_error_string(status);

    astcenc_image image = { unsigned(width), unsigned(height), 1, ASTCENC_TYPE_U8, &pixels };
    status = work(mine->context, &image, size_t(width / side) * (height / side) * BLOCK_BYTES);
    put_idle(side, mine);
    return status == ASTCENC_SUCCESS ? nullptr : astcenc_get_error_string(status);
}

static const astcenc_swizzle rgba = { ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A };

const char *astc_encode(const uint8_t *pixels, int width, int height, int side, uint8_t *out)
{
    auto compress = [out](astcenc_context *context, astcenc_image *image, size_t size) {
        astcenc_error status = astcenc_compress_image(context, image, &rgba, out, size, 0);
        astcenc_compress_reset(context);
        return status;
    };
    return with_context(const_cast<uint8_t *>(pixels), width, height, side, compress);
}

const char *astc_decode(const uint8_t *blocks, int width, int height, int side, uint8_t *pixels)
{
    auto decompress = [blocks](astcenc_context *context, astcenc_image *image, size_t size) {
        astcenc_error status = astcenc_decompress_image(context, blocks, size, image, &rgba, 0);
        astcenc_decompress_reset(context);
        return status;
    };
    return with_context(pixels, width, height, side, decompress);
}
