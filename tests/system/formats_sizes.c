/* Art that is smaller than a profile needs, in formats with and without a field for `draw`. */
#include "tests/system/formats_readers.h"

#define DOUBLE "full,scale=2"
#define FONT                                                                                       \
    "info face=a size=8\ncommon lineHeight=10 base=8 scaleW=16 scaleH=16 pages=1\n"                \
    "page id=0 file=\"%s\"\n"                                                                      \
    "char id=65 x=2 y=2 width=6 height=8 xoffset=0 yoffset=0 xadvance=7 page=0\n"

/* How each states the untrimmed size of a frame of 20x12, and of one twice that. */
static const struct {
    const char *format, *file, *small, *large;
} sizes[] = {
    { "libgdx", "ui.atlas", ",20,12\n", ",40,24\n" },
    { "starling", "ui.xml", "idth=\"20\" ", "idth=\"40\" " },
    { "cocos", "ui0.plist", "{20,12}", "{40,24}" },
    { "cocos2", "ui0.plist", "{20,12}", "{40,24}" },
    { "pkgjson", "assets.pkgJson", "\"width\":20,\"height\":12", "\"width\":40,\"height\":24" },
    { "pkgjson-compact", "assets.pkgJson", "[20,12]", "[40,24]" },
};

START_TEST(a_frame_is_stored_as_large_as_it_is_drawn_unless_a_rule_keeps_its_pixels)
{
    save_sprite("art/ui/a.png", 1, 20, 12);
    const int f = _i / 2;
    struct folder folder = (_i % 2 ? served : built)(DOUBLE, sizes[f].format);
    assert_contains(fetch(folder, sizes[f].file).data, sizes[f].large);

    write_text("art/resize.data", f % 2 ? "filter=pixel\n" : "resize=no\n");
    if (folder.atlasd)
        daemon_sync(folder.atlasd);
    else
        built(DOUBLE, sizes[f].format);
    assert_contains(fetch(folder, sizes[f].file).data, sizes[f].small);
    assert_lacks(fetch(folder, sizes[f].file).data, sizes[f].large);
}
END_TEST

static const struct {
    const char *profile, *file, *rules;
    int width;
} causes[] = {
    { "full", "a.png", "scale=2", 40 },
    { "400x400", "a.png", "resize=.1:name=path", 40 },
    { "full,scale=4", "a@2x.png", "", 40 },
};

START_TEST(whatever_asks_for_more_pixels_gets_them)
{
    save_sprite(text_of("art/ui/%s", causes[_i].file), 1, 20, 12);
    write_text("art/resize.data", causes[_i].rules);
    json_t *frames = keep_json(json_object());
    read_libgdx(built(causes[_i].profile, "libgdx"), "ui", frames);
    ck_assert_int_eq(number_in(json_at(frames, "ui/a"), "size", 0), causes[_i].width);
}
END_TEST

START_TEST(a_format_with_a_draw_keeps_the_sources_pixels)
{
    save_sprite("art/ui/a.png", 1, 20, 12);
    assert_contains(fetch(built(DOUBLE, "mkatlas"), "ui1.atlas").data, " 20 12 2 2\n");
    assert_contains(fetch(built(DOUBLE, "pixi"), "ui.json").data, "\"sourceSize\":{\"w\":20,");
}
END_TEST

START_TEST(fonts_and_maps_are_enlarged_with_their_pictures)
{
    save_sprite("art/title.png", 1, 16, 16);
    write_text("art/title.fnt", text_of(FONT, "title.png"));
    write_text("art/fixed.dds", "DDS ");
    write_text("art/fixed.fnt", text_of(FONT, "fixed.dds"));
    save_sprite("art/tiles.png", 2, 16, 8);
    write_text("art/cave.tmx",
               "<map orientation=\"orthogonal\" width=\"1\" height=\"1\" tilewidth=\"8\" "
               "tileheight=\"8\"><tileset firstgid=\"1\" tilewidth=\"8\" tileheight=\"8\">"
               "<image source=\"tiles.png\" width=\"16\" height=\"8\"/></tileset></map>");
    struct folder folder = (_i ? served : built)(DOUBLE, "cocos");
    assert_contains(fetch(folder, "title.fnt").data, " width=12 height=16 ");
    assert_contains(fetch(folder, "fixed.fnt").data, " width=6 height=8 ");
    assert_lacks(fetch(folder, "cave.tmx").data, "tilewidth=\"8\"");
    ck_assert_int_eq(picture_decode(fetch(folder, "tiles.png")).width, 32);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests,
                        a_frame_is_stored_as_large_as_it_is_drawn_unless_a_rule_keeps_its_pixels, 0,
                        2 * COUNT_OF(sizes));
    tcase_add_loop_test(tests, whatever_asks_for_more_pixels_gets_them, 0, COUNT_OF(causes));
    tcase_add_test(tests, a_format_with_a_draw_keeps_the_sources_pixels);
    tcase_add_loop_test(tests, fonts_and_maps_are_enlarged_with_their_pictures, 0, 2);
}
