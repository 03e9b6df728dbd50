#include "client/net/picture_files.h"

#include <string.h>

static bool has_premultiplied_page(json_t *manifest)
{
    const char *name;
    json_t *atlas;
    json_object_foreach (json_object_get(manifest, "atlases"), name, atlas) {
        const json_t *pages = json_object_get(atlas, "pages");
        for (size_t i = 0; i < json_array_size(pages); i++)
            if (json_is_true(json_object_get(json_array_get(pages, i), "premultiplied")))
                return true;
    }
    return false;
}

bool atlasd_pictures_note_profile(struct registry *registry, json_t *revision,
                                  const struct update *update)
{
    if (!update->has_profile && !update->change.caught_up)
        return false;
    const json_t *profile = json_object_get(revision, "profile");
    double scale = json_number_value(json_object_get(profile, "scale"));
    registry->net.scale = scale > 0 ? scale : 1;
    /* In some built folders only the pages tell. */
    registry->net.premultiplies =
        json_is_true(json_object_get(profile, "premultiplied")) || has_premultiplied_page(revision);
    return true;
}

bool atlasd_is_picture(const json_t *description)
{
    const char *url = atlasd_json_text(description, "url");
    const char *extension = url ? strrchr(url, '.') : NULL;
    return extension && (strcmp(extension, ".png") == 0 || strcmp(extension, ".jpg") == 0 ||
                         strcmp(extension, ".jpeg") == 0);
}

json_t *atlasd_picture_atlas(const struct registry *registry, const char *name,
                             const struct wire_file *file)
{
    const char *filter = file->nearest ? "nearest" : "";
    const double *draw = file->draw, scale = registry->net.scale;
    return json_pack(
        "{s[{si si ss ss sI sb sb sb ss}] s{s{si s[iiii] s[ii] s[ii] s[ff] s[ff] ss}}}", "pages",
        "width", 1, "height", 1, "texture", "rgba8", "url", file->url, "bytes",
        (json_int_t)file->bytes, "on_demand", true, "data", file->is_data, "premultiplied",
        registry->net.premultiplies && !file->is_data, "filter", filter, "frames", name, "page", 0,
        "rect", 0, 0, 1, 1, "offset", 0, 0, "size", 1, 1, "units", draw[0] / scale, draw[1] / scale,
        "draw", draw[0], draw[1], "filter", filter);
}

static uint32_t picture_number(const uint8_t *bytes, int count)
{
    uint32_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

static bool measure_png(const uint8_t *bytes, size_t size, uint32_t sides[2])
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    const size_t length = sizeof start - 1;
    if (size < length + 8 || memcmp(bytes, start, length) != 0)
        return false;
    sides[0] = picture_number(bytes + length, 4);
    sides[1] = picture_number(bytes + length + 4, 4);
    return true;
}

static bool measure_jpeg(const uint8_t *bytes, size_t size, uint32_t sides[2])
{
    if (size < 2 || picture_number(bytes, 2) != 0xffd8)
        return false;
    for (size_t at = 2; at + 9 <= size;) {
        int marker = bytes[at + 1];
        if (bytes[at] != 0xff || marker == 0xff || marker < 0xc0) {
            at++; /* Padding, which decoders pass over too. */
        } else if (marker < 0xd0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc) {
            sides[1] = picture_number(bytes + at + 5, 2); /* It starts a frame. */
            sides[0] = picture_number(bytes + at + 7, 2);
            return true;
        } else {
            at += 2 + picture_number(bytes + at + 2, 2);
        }
    }
    return false;
}

const char *atlasd_picture_arrived(struct page_step *step, const struct reply *reply,
                                   const char **path)
{
    uint32_t sides[2];
    bool is_png = measure_png((const uint8_t *)reply->body, reply->size, sides);
    if (!is_png && !measure_jpeg((const uint8_t *)reply->body, reply->size, sides))
        return "it is neither a PNG nor a JPEG";
    if (sides[0] - 1 >= WIRE_MAX_PAGE_SIDE || sides[1] - 1 >= WIRE_MAX_PAGE_SIDE)
        return "a side of its picture is not from 1 to 32768";
    *path = is_png ? ".png" : ".jpg";
    struct wire_page page = { .width = (int)sides[0], .height = (int)sides[1], .texture = "rgba8" };
    step->info.width = page.width;
    step->info.height = page.height;
    const char *wrong = atlasd_shape_of_page(&page, &step->shape);
    step->shape.premultiplies = step->info.premultiplied;
    step->shape.may_be_mask =
        step->page->atlas->net.is_font_page && !json_is_true(json_object_get(step->source, "data"));
    return wrong;
}
