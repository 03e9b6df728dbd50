/* What art.h has for reading pages back from atlasd. */
#include "tests/support/art.h"
#include "tests/support/harness.h"

static int side_of(json_t *page, const char *key)
{
    return (int)json_integer_value(json_at(page, key));
}

static struct picture decode_page(struct blob blob, json_t *page)
{
    struct picture picture = picture_decode(blob);
    ck_assert_int_eq(picture.width, side_of(page, "width"));
    ck_assert_int_eq(picture.height, side_of(page, "height"));
    return picture;
}

struct picture served_page(struct daemon *atlasd, json_t *page)
{
    return decode_page(http_body(atlasd, json_string_value(json_at(page, "url"))), page);
}

struct picture served_raw_page(struct daemon *atlasd, json_t *page)
{
    return picture_of_raw(http_body(atlasd, json_string_value(json_at(page, "raw"))),
                          side_of(page, "width"), side_of(page, "height"));
}

struct picture served_frame(struct daemon *atlasd, json_t *manifest, const char *atlas,
                            const char *name)
{
    return frame_cut(served_page(atlasd, manifest_page_of(manifest, atlas, name)),
                     manifest_frame(manifest, atlas, name));
}

json_t *built_manifest(const char *folder)
{
    return parse_json(read_file(text_of("%s/manifest.json", folder)).data);
}

struct picture built_page(const char *folder, json_t *page)
{
    const char *url = json_string_value(json_at(page, "url"));
    ck_assert_ptr_nonnull(url);
    return decode_page(read_file(text_of("%s/%s", folder, url)), page);
}

struct picture built_frame(const char *folder, json_t *manifest, const char *atlas,
                           const char *name)
{
    return frame_cut(built_page(folder, manifest_page_of(manifest, atlas, name)),
                     manifest_frame(manifest, atlas, name));
}
