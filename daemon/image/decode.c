#include "image/decode.h"

#include "image/jpeg_file.h"
#include "image/png_file.h"

static bool refuse_unknown(struct bytes file, struct error *err)
{
    static const char pointer[] = "version https://git-lfs";
    if (file.size == 0)
        return error_set(err, 0, "the file is empty");
    if (file.size >= strlen(pointer) && memcmp(file.data, pointer, strlen(pointer)) == 0)
        return error_set(err, 0, "the file is a Git LFS pointer; `git lfs pull` fetches the image");
    return error_set(err, 0, "the file is neither a PNG nor a JPEG");
}

bool image_probe(struct bytes file, struct image_info *info, struct error *err)
{
    if (jpeg_file_recognise(file)) {
        info->format = IMAGE_JPEG;
        return jpeg_file_read(file, &info->size, NULL, err);
    }
    if (!png_file_recognise(file))
        return refuse_unknown(file, err);
    struct png_file png;
    if (!png_file_parse(file, &png, err))
        return false;
    *info = (struct image_info){ IMAGE_PNG, png.size };
    return true;
}

bool image_decode(struct bytes file, struct image *image, struct error *err)
{
    *image = (struct image){ 0 };
    if (jpeg_file_recognise(file)) {
        struct size size;
        return jpeg_file_read(file, &size, image, err);
    }
    if (!png_file_recognise(file))
        return refuse_unknown(file, err);
    struct png_file png;
    return png_file_parse(file, &png, err) &&
           (png_decode_fast(kernels_for_this_cpu(), &png, image) ||
            png_decode_any(&png, image, err));
}
