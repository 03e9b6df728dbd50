#include "source/zip/painting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "codec/decode.h"

enum { MAX_OUTLINE_MEBIBYTES = 8, FARTHEST = 1 << 28 };

const xmlNode *outline_child(const xmlNode *node, const char *element)
{
    const xmlNode *child = node ? node->children : NULL;
    while (child && !xml_is(child, element))
        child = child->next;
    return child;
}

const char *outline_text(const xmlNode *node, const char *attribute, const char *otherwise)
{
    const char *text = xml_attribute(node, attribute);
    return text ? text : otherwise;
}

double outline_number(const xmlNode *node, const char *attribute, double otherwise)
{
    const char *text = outline_text(node, attribute, "");
    char *end;
    double number = strtod(text, &end);
    return end == text || isnan(number) ? otherwise : fmax(fmin(number, FARTHEST), -FARTHEST);
}

bool outline_says(const xmlNode *node, const char *attribute, const char *value)
{
    return strcmp(outline_text(node, attribute, ""), value) == 0;
}

static bool read_outline(struct painting *painting, const char *name, struct error *err)
{
    const struct archive_entry *entry = archive_find(&painting->archive, "%s", name);
    if (!entry)
        return error_set(err, 0, "has no %s", name);
    if (entry->size > MAX_OUTLINE_MEBIBYTES * MEBIBYTE)
        return error_too_large(err, "its %s is larger than the limit of %d MiB", name,
                               MAX_OUTLINE_MEBIBYTES);
    struct buffer text = { 0 };
    if (archive_read(&painting->archive, entry, &text, err)) {
        struct error cause;
        painting->outline = xml_parse(buffer_bytes(&text), &cause);
        if (!painting->outline)
            error_fill(err, 0, 0, "%s:%d: %s", name, cause.line, cause.message);
    }
    buffer_free(&text);
    return painting->outline != NULL;
}

/* Close it after a failure too. */
static bool painting_open(struct painting *painting, const struct painting_format *format,
                          struct bytes bytes, struct error *err)
{
    *painting = (struct painting){ 0 };
    if (!archive_open(&painting->archive, bytes, err) ||
        !read_outline(painting, format->outline_name, err))
        return false;
    const xmlNode *root = xmlDocGetRootElement(painting->outline);
    const xmlNode *image = xml_is(root, format->image) ? root : outline_child(root, format->image);
    if (image)
        painting->size = (struct size){ (int)outline_number(image, format->width, 0),
                                        (int)outline_number(image, format->height, 0) };
    painting->image = image;
    if (painting->size.width < 1 || painting->size.height < 1)
        return error_set(err, 0, "its %s gives no size of canvas", format->outline_name);
    return image_check_size(painting->size.width, painting->size.height, err);
}

static void painting_close(struct painting *painting)
{
    xmlFreeDoc(painting->outline);
    archive_close(&painting->archive);
}

bool painting_inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct painting painting;
    bool ok = painting_open(&painting, facts->kind->painting, bytes, err);
    if (ok)
        facts->size = painting.size;
    painting_close(&painting);
    return ok;
}

static bool decode_flattened(struct bytes png, struct size size, bool keeps_colours,
                             struct image *picture, struct error *err)
{
    struct image_info info;
    if (!image_probe(png, &info, err))
        return false;
    if (!size_equal(info.size, size))
        return error_set(err, 0, "it is %dx%d, but the canvas is %dx%d", info.size.width,
                         info.size.height, size.width, size.height);
    return image_decode_as_seen(png, keeps_colours, picture, err);
}

static bool read_flattened(struct painting *painting, const struct painting_format *format,
                           bool keeps_colours, struct image *picture, struct error *err)
{
    const struct archive_entry *entry = archive_find(&painting->archive, FLATTENED_NAME);
    if (!entry)
        return error_set(err, 0, "has no flattened picture (" FLATTENED_NAME "); %s",
                         format->remedy);
    struct buffer png = { 0 };
    bool ok = archive_read(&painting->archive, entry, &png, err) &&
              (decode_flattened(buffer_bytes(&png), painting->size, keeps_colours, picture, err) ||
               error_set(err, 0, "its flattened picture: %s", err->message));
    buffer_free(&png);
    return ok;
}

bool painting_decode(const struct source_input *input, struct image *picture,
                     bool *is_premultiplied, struct error *err)
{
    const struct painting_format *format = input->facts->kind->painting;
    *is_premultiplied = false;
    struct painting painting;
    *picture = (struct image){ 0 };
    bool ok = painting_open(&painting, format, input->bytes, err) &&
              read_flattened(&painting, format, input->keeps_colours, picture, err);
    painting_close(&painting);
    return ok;
}

bool painting_render(const struct source_input *input, const struct order *orders, size_t count,
                     struct product *products, struct error *err)
{
    if (orders[0].layers == LAYERS_FLAT) {
        struct image picture;
        bool is_premultiplied;
        return painting_decode(input, &picture, &is_premultiplied, err) &&
               products_take_picture(products, orders, count, &picture, err);
    }
    const struct painting_format *format = input->facts->kind->painting;
    struct painting painting;
    bool ok = painting_open(&painting, format, input->bytes, err) &&
              format->add_layers(&painting, orders, count, products, err);
    painting_close(&painting);
    return ok;
}

void painting_hand_down(struct layer_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct layer *layer = &tree->layers[i];
        const struct layer *group =
            layer->group == LAYER_NO_GROUP ? NULL : &tree->layers[layer->group];
        if (!group || !group->passes_through)
            continue;
        layer->opacity = (uint8_t)((layer->opacity * group->opacity + 127) / 255);
        if (group->clipping != CLIP_NONE)
            layer->clipping = group->clipping;
    }
    for (size_t i = 0; i < tree->count; i++) {
        if (tree->layers[i].passes_through) {
            tree->layers[i].opacity = UINT8_MAX;
            tree->layers[i].clipping = CLIP_NONE;
        }
    }
}
