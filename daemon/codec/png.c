/* PNG as a codec: which decoder takes which file. */
#include "codec/codec.h"
#include "codec/png_file.h"

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    struct png_file png;
    if (!png_file_parse(file, &png, err))
        return false;
    bool is_still = png.frame_count == 1 && png.starts_animation;
    *info = (struct image_info){ .size = orientation_size(png.orientation, png.size),
                                 .orientation = png.orientation,
                                 .colours = colour_judge(&png.space),
                                 .has_metadata = png.has_metadata,
                                 .frame_count = is_still ? 0 : png.frame_count };
    return true;
}

bool png_decode(const struct png_file *png, bool converts, struct image *image, struct error *err)
{
    converts = converts && colour_judge(&png->space) == COLOUR_OTHER;
    if (converts && png->depth == 16)
        return png_decode_deep(png, image, err);
    bool ok =
        png_decode_fast(kernels_for_this_cpu(), png, image) || png_decode_any(png, image, err);
    if (ok && converts)
        colour_convert(&png->space, NULL, image);
    return ok;
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    struct png_file png;
    if (!png_file_parse(file, &png, err))
        return false;
    *orientation = png.orientation;
    return png_decode(&png, converts, image, err);
}

const struct codec codec_png = {
    .title = "PNG",
    .media_type = "image/png",
    .recognises = png_file_recognise,
    .probe = probe,
    .decode = decode,
    .play = png_play,
    .encode = encode_png_portably,
};
