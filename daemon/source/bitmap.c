/* A kind of source for each codec, and a second for the animations of those that have them. */
#include "source/bitmap.h"

#include <stdlib.h>

#include "codec/decode.h"
#include "source/animation.h"
#include "source/png_bands.h"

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

bool bitmap_suits_any_loader(const struct facts *facts)
{
    return facts->kind->codec && facts->kind->codec->media_type;
}

bool bitmap_is_photo(const struct facts *facts)
{
    return facts->kind->codec && facts->kind->codec->is_photo;
}

bool bitmap_is_as_stored(const struct facts *facts, bool keeps_colours)
{
    return !is_noted(facts, "redrawn") && (keeps_colours || !is_noted(facts, "not sRGB"));
}

bool bitmap_is_bare(const struct facts *facts)
{
    return !is_noted(facts, "metadata") && bitmap_is_as_stored(facts, false);
}

static const struct source_kind *kind_of(const struct image_info *info)
{
#define TRY_ANIMATED(name)                                                                         \
    if (info->frame_count && info->codec == &codec_##name)                                         \
        return &source_animated_##name;
    EACH_ANIMATED_CODEC(TRY_ANIMATED)
#define TRY(name, extensions)                                                                      \
    if (info->codec == &codec_##name)                                                              \
        return &source_##name;
    EACH_CODEC(TRY)
    abort();
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct image_info info;
    if (!image_probe(bytes, &info, err))
        return false;
    facts->kind = kind_of(&info);
    facts->size = info.size;
    bitmap_note_colours(facts, info.colours);
    if (info.has_metadata)
        note(facts, "metadata", json_true());
    if (info.is_exotic || !orientation_is_upright(info.orientation))
        note(facts, "redrawn", json_true());
    return true;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    bool is_added = false;
    if (facts_are_banded(input->facts) &&
        !png_bands_render(input, orders, count, products, &is_added, err))
        return false;
    struct image picture;
    return is_added || (image_decode_as_seen(input->bytes, input->keeps_colours, &picture, err) &&
                        products_take_picture(products, orders, count, &picture, err));
}

static bool decode(const struct source_input *input, struct image *picture, bool *is_premultiplied,
                   struct error *err)
{
    *is_premultiplied = false;
    return image_decode_as_seen(input->bytes, input->keeps_colours, picture, err);
}

#define DEFINE_KIND(codec_name, codec_extensions)                                                  \
    const struct source_kind source_##codec_name = {                                               \
        .name = #codec_name,                                                                       \
        .extensions = (codec_extensions),                                                          \
        .yield = YIELDS_PICTURE,                                                                   \
        .is_picture = true,                                                                        \
        .codec = &codec_##codec_name,                                                              \
        .inspect = inspect,                                                                        \
        .render = render,                                                                          \
        .decode = decode,                                                                          \
    };
EACH_CODEC(DEFINE_KIND)

/* Only `inspect` tells these from stills. */
#define DEFINE_ANIMATED_KIND(codec_name)                                                           \
    const struct source_kind source_animated_##codec_name = {                                      \
        .name = "animated-" #codec_name,                                                           \
        .extensions = "",                                                                          \
        .yield = YIELDS_FRAMES,                                                                    \
        .is_picture = true,                                                                        \
        .codec = &codec_##codec_name,                                                              \
        .inspect = inspect,                                                                        \
        .render = animation_render,                                                                \
        .decode = decode,                                                                          \
    };
EACH_ANIMATED_CODEC(DEFINE_ANIMATED_KIND)

/* A kind with no `decode` may still be a picture by its bytes, as a nine-patch is. */
bool source_decode_stored(const struct source_input *input, struct image *picture,
                          bool *is_premultiplied, struct error *err)
{
    const struct source_kind *kind = input->facts->kind;
    return (kind->decode ? kind->decode : decode)(input, picture, is_premultiplied, err) ||
           error_set(err, 0, "%s: %s", input->name, err->message);
}

bool source_decode(const struct source_input *input, struct image *picture, struct error *err)
{
    bool is_premultiplied;
    if (!source_decode_stored(input, picture, &is_premultiplied, err))
        return false;
    if (is_premultiplied)
        image_unpremultiply(picture);
    return true;
}

bool bitmap_pass_on(struct product *product, const char *name, const struct source_input *input,
                    struct error *err)
{
    const struct facts *facts = input->facts;
    const struct codec *codec = facts->kind->codec;
    /* An editor's working file holds more than its picture, and no game reads it. */
    if (!facts->kind->is_taken_on_request && (!codec || bitmap_is_bare(facts)))
        return product_add_copy(product, name, input->bytes, err);

    struct buffer stripped = { 0 };
    struct image picture = { 0 };
    bool ok;
    if (codec && codec->strip && bitmap_is_as_stored(facts, input->keeps_colours)) {
        ok = codec->strip(input->bytes, &stripped, err);
        if (ok)
            product_add_file(product, name, &stripped);
    } else {
        ok = source_decode(input, &picture, err) && product_add_image(product, name, &picture, err);
    }
    buffer_free(&stripped);
    image_free(&picture);
    return ok;
}
