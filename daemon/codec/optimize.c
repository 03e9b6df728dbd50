#include "codec/optimize.h"

#include "codec/decode.h"
#include "codec/encode.h"

bool png_optimize(struct buffer *file, struct error *err)
{
    struct image image;
    if (!image_decode(buffer_bytes(file), &image, err))
        return false;
    struct buffer out = { 0 };
    bool ok = encode_png_smallest(rows_of_image(&image), &out, err);
    image_free(&image);
    if (ok && out.size < file->size) {
        buffer_free(file);
        *file = out;
    } else {
        buffer_free(&out);
    }
    return ok;
}
