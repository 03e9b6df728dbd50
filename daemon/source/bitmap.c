/* PNG and JPEG files: one picture each. */
#include <string.h>

#include "image/decode.h"
#include "source/source.h"

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (bytes.size >= 12 && memcmp(bytes.data, "RIFF", 4) == 0 &&
        memcmp(bytes.data + 8, "WEBP", 4) == 0) {
        facts->kind = &source_webp;
        return source_webp.inspect(path, bytes, facts, err);
    }
    struct image_info info;
    if (!image_probe(bytes, &info, err))
        return false;
    facts->kind = info.format == IMAGE_JPEG ? &source_jpeg : &source_png;
    facts->size = info.size;
    return true;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct image picture;
    return image_decode(input->bytes, &picture, err) &&
           products_take_picture(products, orders, count, &picture, err);
}

const struct source_kind source_png = { .name = "png",
                                        .extensions = ".png",
                                        .yield = YIELDS_PICTURE,
                                        .inspect = inspect,
                                        .render = render };
const struct source_kind source_jpeg = { .name = "jpeg",
                                         .extensions = ".jpg .jpeg",
                                         .yield = YIELDS_PICTURE,
                                         .inspect = inspect,
                                         .render = render };

bool source_decode(const struct source_input *input, struct image *picture, struct error *err)
{
    return image_decode(input->bytes, picture, err) ||
           error_set(err, 0, "%s: %s", input->name, err->message);
}
