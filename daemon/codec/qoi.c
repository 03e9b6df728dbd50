/* QOI as a codec. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "codec/codec.h"

static bool recognises(struct bytes file)
{
    return file.size >= 4 && memcmp(file.data, "qoif", 4) == 0;
}

#ifdef HAVE_QOI_H
#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#include <qoi.h>

/* The library repeats the last pixel to fill a picture that is cut short. */
static bool has_every_pixel(struct bytes file, int64_t count)
{
    size_t at = QOI_HEADER_SIZE;
    while (count > 0 && at < file.size) {
        int code = file.data[at], group = code & QOI_MASK_2;
        at += code == QOI_OP_RGBA ? 5 : code == QOI_OP_RGB ? 4 : group == QOI_OP_LUMA ? 2 : 1;
        count -= group == QOI_OP_RUN && code < QOI_OP_RGB ? code - QOI_OP_RUN + 1 : 1;
    }
    return at + sizeof qoi_padding <= file.size;
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    if (file.size < QOI_HEADER_SIZE)
        return error_set(err, 0, "the QOI ends early");
    int at = 4;
    uint32_t width = qoi_read_32(file.data, &at);
    uint32_t height = qoi_read_32(file.data, &at);
    int channels = file.data[at], space = file.data[at + 1];
    if (!width || !height || channels < 3 || channels > 4 || space > QOI_LINEAR)
        return error_set(err, 0, "the QOI's header is damaged");
    if (!image_check_size(width, height, err))
        return false;
    *info = (struct image_info){ .size = { (int)width, (int)height } };
    return has_every_pixel(file, size_area(info->size)) || error_set(err, 0, "the QOI ends early");
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    (void)converts;
    *orientation = (struct orientation){ 0 };
    struct image_info info;
    if (!probe(file, &info, err))
        return false;
    qoi_desc header;
    uint8_t *pixels = qoi_decode(file.data, (int)MIN(file.size, INT_MAX), &header, 4);
    if (!pixels)
        return error_set(err, ENOMEM, "cannot hold the QOI's pixels");
    *image =
        (struct image){ info.size.width, info.size.height, (size_t)info.size.width * 4, pixels };
    return true;
}

static bool encode(struct rows rows, struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_of_rows(rows, &image, err))
        return false;
    int size;
    qoi_desc header = { image.width, image.height, 4, QOI_SRGB };
    void *file = qoi_encode(image.pixels, &header, &size);
    image_free(&image);
    bool ok = file ? buffer_append(out, file, size, err)
                   : error_set(err, ENOMEM, "the QOI cannot be written");
    free(file);
    return ok;
}
#else
static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    (void)file, (void)info;
    return error_set(err, 0,
                     "this atlasd was built without qoi.h, so it cannot read QOI; "
                     "save the picture as PNG, or pass it on with as=file");
}
#endif

const struct codec codec_qoi = {
    .title = "QOI",
    .recognises = recognises,
    .probe = probe,
#ifdef HAVE_QOI_H
    .decode = decode,
    .encode = encode,
#endif
};
