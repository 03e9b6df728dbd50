/* PNG and JPEG files: one picture each. */
#include "source/bitmap.h"

#include <string.h>

#include "codec/decode.h"
#include "codec/jpeg_segments.h"

/* Takes over the value. Most pictures have no details at all. */
static void note(struct facts *facts, const char *key, json_t *value)
{
    if (!facts->details)
        facts->details = json_object();
    json_object_set_new(facts->details, key, value);
}

static bool is_noted(const struct facts *facts, const char *key)
{
    return json_object_get(facts->details, key) != NULL;
}

void bitmap_note_colours(struct facts *facts, enum colour_verdict colours)
{
    if (colours == COLOUR_OTHER)
        note(facts, "not sRGB", json_true());
    if (colours == COLOUR_UNUSABLE)
        note(facts, "warning",
             json_string("its colour profile is damaged or not supported, so its values are "
                         "taken as sRGB"));
}

const char *bitmap_warning(const struct facts *facts)
{
    return json_string_value(json_object_get(facts->details, "warning"));
}

bool bitmap_is_as_stored(const struct facts *facts, bool keeps_colours)
{
    return !is_noted(facts, "redrawn") && (keeps_colours || !is_noted(facts, "not sRGB"));
}

bool bitmap_is_bare(const struct facts *facts)
{
    return !is_noted(facts, "metadata") && bitmap_is_as_stored(facts, false);
}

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
    bitmap_note_colours(facts, info.colours);
    if (info.has_metadata)
        note(facts, "metadata", json_true());
    if (info.is_exotic || !orientation_is_upright(info.orientation))
        note(facts, "redrawn", json_true());
    if (info.is_animated)
        note(facts, "warning",
             json_string("the PNG is animated, and only its first picture is used; save its "
                         "frames as numbered files, or pass it on with as=file"));
    return true;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct image picture;
    return image_decode_as_seen(input->bytes, input->keeps_colours, &picture, err) &&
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
    return image_decode_as_seen(input->bytes, input->keeps_colours, picture, err) ||
           error_set(err, 0, "%s: %s", input->name, err->message);
}

bool bitmap_pass_on(struct product *product, const char *name, const struct source_input *input,
                    struct error *err)
{
    const struct facts *facts = input->facts;
    if (bitmap_is_bare(facts) || (facts->kind != &source_png && facts->kind != &source_jpeg))
        return product_add_copy(product, name, input->bytes, err);

    struct buffer stripped = { 0 };
    struct image picture = { 0 };
    bool ok;
    if (facts->kind == &source_jpeg && bitmap_is_as_stored(facts, input->keeps_colours)) {
        ok = jpeg_strip(input->bytes, &stripped, err);
        if (ok)
            product_add_file(product, name, &stripped);
    } else {
        ok = source_decode(input, &picture, err) && product_add_image(product, name, &picture, err);
    }
    buffer_free(&stripped);
    image_free(&picture);
    return ok;
}
