#include "lossy/search.h"

#include "codec/codec.h"

bool search_smallest(const struct search *search, struct encoded *encoded, struct error *err)
{
    *encoded = (struct encoded){ .psnr = INFINITY, .worst_sprite_psnr = INFINITY };
    struct rows rows = rows_of_image(search->original.image);
    if (search->containers & 1U << CONTAINER_WEBP && codec_webp.encode) {
        encoded->container = CONTAINER_WEBP;
        return codec_webp.encode(rows, &encoded->file, err);
    }
    encoded->container = CONTAINER_PNG;
    return encode_png_portably(rows, &encoded->file, err);
}
