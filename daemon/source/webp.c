/* WebP files: one still picture each. */
#include "source/bitmap.h"

#ifdef HAVE_WEBP
#include <string.h>
#include <webp/decode.h>

#include "image/orientation.h"

enum { RIFF_HEADER = 8, FIRST_CHUNK = 12 };

/* The body of the first chunk of a type, or nothing. */
static struct bytes chunk_of(struct bytes file, const char *type)
{
    for (size_t at = FIRST_CHUNK; at + RIFF_HEADER <= file.size;) {
        size_t size = little_endian(file.data + at + 4, 4);
        if (size > file.size - at - RIFF_HEADER)
            break;
        if (memcmp(file.data + at, type, 4) == 0)
            return (struct bytes){ file.data + at + RIFF_HEADER, size };
        at += RIFF_HEADER + size + size % 2;
    }
    return (struct bytes){ 0 };
}

static struct orientation orientation_of(struct bytes file)
{
    return orientation_in_exif(chunk_of(file, "EXIF"));
}

static bool is_cut_off(struct bytes file)
{
    return file.size < RIFF_HEADER || file.size - RIFF_HEADER < little_endian(file.data + 4, 4);
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (strncmp((const char *)bytes.data, "RIFF", 4) != 0)
        return source_png.inspect(path, bytes, facts, err) ||
               error_set(err, 0, "not a WebP: %s", err->message);
    if (is_cut_off(bytes))
        return error_set(err, 0, "the WebP ends early");
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes.data, bytes.size, &features) != VP8_STATUS_OK)
        return error_set(err, 0, "the WebP's header is damaged");
    if (features.has_animation)
        return error_set(err, 0, "the WebP is animated; save its frames as numbered files");
    facts->size =
        orientation_size(orientation_of(bytes), (struct size){ features.width, features.height });
    bitmap_note_colours(facts,
                        colour_judge(&(struct colour_space){ .profile = chunk_of(bytes, "ICCP") }));
    return image_check_size(features.width, features.height, err);
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct orientation orientation = orientation_of(input->bytes);
    struct image picture;
    if (!image_create(&picture, orientation_size(orientation, input->facts->size), err))
        return false;
    bool ok = WebPDecodeRGBAInto(input->bytes.data, input->bytes.size, picture.pixels,
                                 picture.stride * picture.height, (int)picture.stride) ||
              error_set(err, 0, "the WebP's pixels are damaged");
    if (ok && !input->keeps_colours)
        colour_apply_profile(chunk_of(input->bytes, "ICCP"), &picture);
    ok = ok && orientation_apply(orientation, &picture, err) &&
         products_add_picture(products, orders, count, &picture, NULL, err);
    image_free(&picture);
    return ok;
}
#else
static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path, (void)bytes, (void)facts;
    return error_set(err, 0, "this atlasd was built without libwebp, so it cannot read WebP");
}
#endif

const struct source_kind source_webp = {
    .name = "webp",
    .extensions = ".webp",
    .yield = YIELDS_PICTURE,
    .inspect = inspect,
#ifdef HAVE_WEBP
    .render = render,
#endif
};
