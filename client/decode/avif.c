#include "client/decode/pictures.h"

#include "client/io/text.h"

#ifndef ATLASD_WITH_AVIF
const char *atlasd_avif_lack(void)
{
    return "this libatlasd has no AVIF decoder: build it with libavif (for atlasd.c, define "
           "ATLASD_WITH_AVIF), set options.decode_picture, or ship container=png8";
}

const char *atlasd_avif_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    (void)data, (void)size, (void)rect, (void)pixels;
    return atlasd_avif_lack();
}
#else
#include "protocol/avif.h"

#define DAMAGED_AVIF "its AVIF is cut off, damaged or larger than the page"

const char *atlasd_avif_lack(void)
{
#ifdef ATLASD_AVIF_LIBRARY
    if (!avif_load())
        return "AVIF needs libavif, and " ATLASD_AVIF_LIBRARY " cannot be loaded: install it, set "
               "options.decode_picture, or ship container=png8";
#endif
    return NULL;
}

static bool avif_has_size(const avifImage *image, struct atlasd_rect rect)
{
    return image->width == (uint32_t)rect.width && image->height == (uint32_t)rect.height;
}

static const char *read_avif(avifDecoder *decoder, const void *data, size_t size,
                             struct atlasd_rect rect, void *pixels)
{
    /* The codec is held to this too, so a stream cannot be larger than its header admits. */
    decoder->imageSizeLimit = (uint32_t)rect.width * (uint32_t)rect.height;
    decoder->requestedSource = AVIF_DECODER_SOURCE_PRIMARY_ITEM;
    decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
    if (AVIF(avifDecoderSetIOMemory)(decoder, data, size) != AVIF_RESULT_OK ||
        AVIF(avifDecoderParse)(decoder) != AVIF_RESULT_OK)
        return DAMAGED_AVIF;
    if (!avif_has_size(decoder->image, rect))
        return WRONG_SIZE;
    avifResult result = AVIF(avifDecoderNextImage)(decoder);
    if (result == AVIF_RESULT_NO_CODEC_AVAILABLE)
        return "libavif was built without a decoder, such as dav1d";
    if (result != AVIF_RESULT_OK)
        return DAMAGED_AVIF;
    if (!avif_has_size(decoder->image, rect)) /* A grid tells its size only now. */
        return WRONG_SIZE;

    avifRGBImage rgb;
    AVIF(avifRGBImageSetDefaults)(&rgb, decoder->image);
    rgb.depth = 8;
    rgb.format = AVIF_RGB_FORMAT_RGBA;
    rgb.alphaPremultiplied = decoder->image->alphaPremultiplied; /* So nothing is converted. */
    rgb.pixels = pixels;
    rgb.rowBytes = (uint32_t)rect.width * 4;
    return AVIF(avifImageYUVToRGB)(decoder->image, &rgb) == AVIF_RESULT_OK
               ? NULL
               : "its AVIF's colours cannot be made RGB";
}

const char *atlasd_avif_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    if (!avif_load())
        return atlasd_avif_lack();
    avifDecoder *decoder = AVIF(avifDecoderCreate)();
    if (!decoder)
        return OUT_OF_MEMORY;
    const char *wrong = read_avif(decoder, data, size, rect, pixels);
    AVIF(avifDecoderDestroy)(decoder);
    return wrong;
}
#endif
