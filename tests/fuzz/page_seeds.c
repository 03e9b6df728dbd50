/* WebP and AVIF pages, as seeds for the client's decoders. */
#include <avif/avif.h>
#include <webp/encode.h>

#include "protocol/texture.h"
#include "tests/fuzz/fuzz.h"

enum { SIDE = 8, STRIDE = 4 * SIDE, QUALITY = 60 };

static void save_page(enum page_path path, const uint8_t *file, size_t size)
{
    struct buffer out = { 0 };
    REQUIRE(size > 0);
    put(&out, (const uint8_t[]){ path, TEXTURE_RGBA8, 0, SIDE - 1, SIDE - 1 }, 5);
    put(&out, file, size);
    seed_save(&out);
}

static void seed_webp_page(const uint8_t *pixels, bool is_lossless)
{
    uint8_t *file = NULL;
    size_t size = is_lossless ? WebPEncodeLosslessRGBA(pixels, SIDE, SIDE, STRIDE, &file)
                              : WebPEncodeRGBA(pixels, SIDE, SIDE, STRIDE, QUALITY, &file);
    save_page(PATH_WEBP, file, size);
    WebPFree(file);
}

static void seed_avif_page(const struct buffer *pixels, bool has_alpha)
{
    avifImage *image = avifImageCreate(SIDE, SIDE, 8, AVIF_PIXEL_FORMAT_YUV444);
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, image);
    rgb.pixels = (uint8_t *)pixels->data;
    rgb.rowBytes = STRIDE;
    rgb.ignoreAlpha = !has_alpha;
    avifEncoder *encoder = avifEncoderCreate();
    encoder->speed = AVIF_SPEED_FASTEST;
    avifRWData file = AVIF_DATA_EMPTY;
    REQUIRE(avifImageRGBToYUV(image, &rgb) == AVIF_RESULT_OK &&
            avifEncoderWrite(encoder, image, &file) == AVIF_RESULT_OK);
    save_page(PATH_AVIF, file.data, file.size);
    avifRWDataFree(&file);
    avifEncoderDestroy(encoder);
    avifImageDestroy(image);
}

void seed_webp_and_avif_pages(void)
{
    struct buffer pixels = { 0 };
    put_noise(&pixels, (size_t)SIDE * STRIDE);
    for (int variant = 0; variant < 2; variant++) {
        seed_webp_page((const uint8_t *)pixels.data, variant);
        seed_avif_page(&pixels, variant);
    }
    buffer_free(&pixels);
}
