#include "client/decode/pictures.h"

#include "client/io/text.h"

#ifndef ATLASD_WITH_WEBP
const char *atlasd_webp_lack(void)
{
    return "this libatlasd has no WebP decoder: build it with libwebp (for atlasd.c, define "
           "ATLASD_WITH_WEBP), set options.decode_picture, or ship container=png8";
}

const char *atlasd_webp_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    (void)data, (void)size, (void)rect, (void)pixels;
    return atlasd_webp_lack();
}
#else
#include <webp/decode.h>

#define DAMAGED_WEBP "its WebP is cut off or damaged"

const char *atlasd_webp_lack(void)
{
    return NULL;
}

const char *atlasd_webp_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return "libwebp is not of the version that libatlasd was built for";
    if (WebPGetFeatures(data, size, &config.input) != VP8_STATUS_OK)
        return DAMAGED_WEBP;
    if (config.input.width != rect.width || config.input.height != rect.height)
        return WRONG_SIZE;
    if (config.input.has_animation)
        return "its WebP is an animation";
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){ .rgba = pixels,
                                             .stride = rect.width * 4,
                                             .size = (size_t)rect.width * rect.height * 4 };
    VP8StatusCode status = WebPDecode(data, size, &config);
    WebPFreeDecBuffer(&config.output);
    if (status == VP8_STATUS_OK)
        return NULL;
    return status == VP8_STATUS_OUT_OF_MEMORY ? OUT_OF_MEMORY : DAMAGED_WEBP;
}
#endif
