#include "codec/decode.h"

#include "codec/jpeg_file.h"
#include "codec/png_file.h"

static bool refuse_unknown(struct bytes file, struct error *err)
{
    if (file.size == 0)
        return error_set(err, 0, "the file is empty");
    return error_set(err, 0, "the file is neither a PNG nor a JPEG");
}

bool image_probe(struct bytes file, struct image_info *info, struct error *err)
{
    if (jpeg_file_recognise(file))
        return jpeg_file_read(file, true, info, NULL, err);
    if (!png_file_recognise(file))
        return refuse_unknown(file, err);
    struct png_file png;
    if (!png_file_parse(file, &png, err))
        return false;
    *info = (struct image_info){ .format = IMAGE_PNG,
                                 .size = orientation_size(png.orientation, png.size),
                                 .orientation = png.orientation,
                                 .colours = colour_judge(&png.space),
                                 .has_metadata = png.has_metadata,
                                 .is_animated = png.is_animated };
    return true;
}

static bool decode_png(const struct png_file *png, bool converts, struct image *image,
                       struct error *err)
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
    *image = (struct image){ 0 };
    if (jpeg_file_recognise(file)) {
        struct image_info info = { 0 };
        bool ok = jpeg_file_read(file, converts, &info, image, err);
        *orientation = info.orientation;
        return ok;
    }
    if (!png_file_recognise(file))
        return refuse_unknown(file, err);
    struct png_file png;
    bool ok = png_file_parse(file, &png, err) && decode_png(&png, converts, image, err);
    *orientation = png.orientation;
    return ok;
}

bool image_decode(struct bytes file, struct image *image, struct error *err)
{
    struct orientation ignored;
    return decode(file, false, image, &ignored, err);
}

bool image_decode_as_seen(struct bytes file, bool keeps_colours, struct image *image,
                          struct error *err)
{
    struct orientation orientation;
    bool ok = decode(file, !keeps_colours, image, &orientation, err) &&
              orientation_apply(orientation, image, err);
    if (!ok)
        image_free(image);
    return ok;
}
