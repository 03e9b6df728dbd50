/* The cocos2d formats, mkatlas and the C header. Each is read as its loader reads it, with
 * libplist, jansson or a compiler, and the frames that are cut that way must be the source art. */
#include <plist/plist.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/expect.h"

#define PROFILE "full,max=64,rotate=yes,premultiply=yes"

/* Where a format's files come from: a daemon, or else the folder that `build` wrote. */
struct origin {
    struct daemon *atlasd;
    const char *format;
};

static struct origin origin_of(const char *format, bool is_live)
{
    if (!is_live)
        must_run(text_of("atlasd build art --profile " PROFILE " --format %s --out out", format));
    return (struct origin){ is_live ? daemon_start("art") : NULL, format };
}

static struct blob fetch(struct origin from, const char *path)
{
    if (from.atlasd)
        return http_body(from.atlasd, text_of("/v1/p/" PROFILE "/%s/%s", from.format, path));
    return read_file(must_run(text_of("printf %%s out/*/%s/%s", from.format, path)));
}

static const char *const awkward_names[] = { "a&b<c>]]>", "\"quo'te\\", "trig?\?-raph", "ninja忍者",
                                             "two  spaces" };
enum { SPRITE_COUNT = 14 };

struct sprite {
    const char *name;
    struct picture picture;
};

/* Long and thin, to be rotated; many, for several pages; off centre by odd and even amounts. */
static void save_art(struct sprite *sprites)
{
    for (int i = 0; i < SPRITE_COUNT; i++) {
        struct picture part = picture_draw(i + 1, i % 2 ? 58 - i : 9 + i, i % 2 ? 8 + i : 57, 0);
        sprites[i].picture = picture_blank(part.width + 7, part.height + 4 + i % 2);
        picture_paste(sprites[i].picture, part, i % 7, i % 4);
        sprites[i].name = i < COUNT_OF(awkward_names) ? text_of("hero/%s.png", awkward_names[i])
                                                      : text_of("hero/run_%d.png", i);
        write_file(text_of("art/%s", sprites[i].name), png_of(sprites[i].picture));
    }
}

/* A frame in the terms of cocos2d's SpriteFrame. */
struct cocos_frame {
    double x, y, width, height, offset[2], size[2];
    bool rotated;
    const char *image;
};

static struct picture cocos_cut(struct origin from, struct cocos_frame frame)
{
    struct picture page = picture_decode(fetch(from, frame.image));
    struct picture whole = picture_blank((int)frame.size[0], (int)frame.size[1]);
    double left = (frame.size[0] - frame.width) / 2 + frame.offset[0];
    double top = (frame.size[1] - frame.height) / 2 - frame.offset[1];
    ck_assert_msg(left == (int)left && top == (int)top, "it lies at %g, %g", left, top);
    int width = (int)frame.width;
    int height = (int)frame.height;
    struct picture stored =
        picture_crop(page, (int)frame.x, (int)frame.y, frame.rotated ? height : width,
                     frame.rotated ? width : height);
    struct picture upright = frame.rotated ? picture_blank(width, height) : stored;
    for (int y = 0; frame.rotated && y < height; y++)
        for (int x = 0; x < width; x++)
            memcpy(pixel_at(upright, x, y), pixel_at(stored, height - 1 - y, x), 4);
    picture_paste(whole, upright, (int)left, (int)top);
    return whole;
}

static plist_t plist_of(struct blob xml)
{
    plist_t root = NULL;
    plist_from_xml(xml.data, xml.size, &root);
    ck_assert_ptr_nonnull(root);
    return root;
}

static const char *text_in(plist_t dict, const char *key)
{
    char *text = NULL;
    plist_get_string_val(plist_dict_get_item(dict, key), &text);
    ck_assert_msg(text, "no string for %s", key);
    return keep(text);
}

static int integer_in(plist_t dict, const char *key)
{
    uint64_t number = 0;
    plist_get_uint_val(plist_dict_get_item(dict, key), &number);
    return (int)number;
}

/* The next number in a text, after any braces, commas and spaces. */
static double next_number(const char **text)
{
    char *end;
    *text += strspn(*text, "{}, ");
    double number = strtod(*text, &end);
    ck_assert_ptr_ne(end, *text);
    *text = end;
    return number;
}

static void read_pair(const char *text, double *pair)
{
    pair[0] = next_number(&text);
    pair[1] = next_number(&text);
}

static void read_rect(const char *text, struct cocos_frame *frame)
{
    frame->x = next_number(&text);
    frame->y = next_number(&text);
    frame->width = next_number(&text);
    frame->height = next_number(&text);
}

static struct cocos_frame plist_frame(plist_t entry, plist_t metadata)
{
    bool is_3 = integer_in(metadata, "format") == 3;
    struct cocos_frame frame = { .image = text_in(metadata, "textureFileName") };
    read_rect(text_in(entry, is_3 ? "textureRect" : "frame"), &frame);
    read_pair(text_in(entry, is_3 ? "spriteOffset" : "offset"), frame.offset);
    read_pair(text_in(entry, is_3 ? "spriteSourceSize" : "sourceSize"), frame.size);
    uint8_t rotated = 0;
    plist_get_bool_val(plist_dict_get_item(entry, is_3 ? "textureRotated" : "rotated"), &rotated);
    frame.rotated = rotated;
    if (is_3) {
        ck_assert(PLIST_IS_ARRAY(plist_dict_get_item(entry, "aliases")));
        ck_assert_str_eq(text_in(entry, "spriteSize"),
                         text_of("{%g,%g}", frame.width, frame.height));
    }
    return frame;
}

static struct cocos_frame find_in_plists(struct origin from, const char *name)
{
    plist_t index = plist_of(fetch(from, "atlases.plist"));
    int page_count = integer_in(index, "hero");
    plist_free(index);
    struct cocos_frame frame = { 0 };
    for (int page = 0; page < page_count && !frame.image; page++) {
        plist_t root = plist_of(fetch(from, text_of("hero%d.plist", page)));
        plist_t metadata = plist_dict_get_item(root, "metadata");
        plist_t entry = plist_access_path(root, 2, "frames", name);
        ck_assert_int_eq(integer_in(metadata, "format"), strcmp(from.format, "cocos") ? 2 : 3);
        if (entry)
            frame = plist_frame(entry, metadata);
        plist_free(root);
    }
    return frame;
}

static struct cocos_frame package_frame(json_t *sheet, const char *name, bool is_compact)
{
    struct cocos_frame frame = { 0 };
    json_t *frames = NULL;
    const char *image = NULL;
    int flag = 0;
    if (is_compact)
        json_unpack(sheet, "[o[s]]", &frames, &image);
    else
        json_unpack(sheet, "{sb so s{ss}}", "_inited", &flag, "frames", &frames, "meta", "image",
                    &image);
    ck_assert(image && (is_compact || flag));
    json_t *entry = json_object_get(frames, name);
    if (!entry)
        return frame;
    int status =
        is_compact
            ? json_unpack(entry, "[[FFFF][FF][FF]]", &frame.x, &frame.y, &frame.width,
                          &frame.height, frame.size, frame.size + 1, frame.offset, frame.offset + 1)
            : json_unpack(entry, "{s{sFsFsFsF} s{sFsF} s{sFsF} sb}", "rect", "x", &frame.x, "y",
                          &frame.y, "width", &frame.width, "height", &frame.height, "size", "width",
                          frame.size, "height", frame.size + 1, "offset", "x", frame.offset, "y",
                          frame.offset + 1, "rotated", &flag);
    ck_assert_int_eq(status, 0);
    frame.rotated = is_compact ? json_integer_value(json_array_get(entry, 3)) : flag;
    frame.image = image;
    return frame;
}

static struct cocos_frame find_in_package(struct origin from, const char *name)
{
    json_t *package = parse_json(fetch(from, "assets.pkgJson").data);
    struct cocos_frame frame = { 0 };
    for (size_t page = 0; page < json_object_size(package) && !frame.image; page++)
        frame = package_frame(json_object_get(package, text_of("hero%zu.plist", page)), name,
                              strcmp(from.format, "pkgjson") != 0);
    return frame;
}

static struct cocos_frame find_frame(struct origin from, const char *name)
{
    struct cocos_frame frame =
        strstr(from.format, "cocos") ? find_in_plists(from, name) : find_in_package(from, name);
    ck_assert_msg(frame.image, "%s has no frame %s", from.format, name);
    return frame;
}

static const char *const cocos_formats[] = { "cocos", "cocos2", "pkgjson", "pkgjson-compact" };

START_TEST(trimmed_and_rotated_frames_on_many_pages_are_the_source_art)
{
    struct sprite sprites[SPRITE_COUNT];
    save_art(sprites);
    struct origin from = origin_of(cocos_formats[_i / 2], _i % 2);
    const char *first_image = find_frame(from, sprites[0].name).image;
    int rotated = 0;
    int on_other_pages = 0;
    for (int i = 0; i < SPRITE_COUNT; i++) {
        struct cocos_frame frame = find_frame(from, sprites[i].name);
        ck_assert_msg(picture_looks_equal(cocos_cut(from, frame), sprites[i].picture), "%s differs",
                      sprites[i].name);
        rotated += frame.rotated;
        on_other_pages += strcmp(frame.image, first_image) != 0;
    }
    ck_assert_int_gt(rotated, 0);
    ck_assert_int_gt(on_other_pages, 0);
}
END_TEST

START_TEST(a_blank_frame_has_a_width_but_no_area)
{
    write_file("art/hero/nothing.png", png_of(picture_blank(7, 4)));
    struct origin from = origin_of(cocos_formats[_i], false);
    struct cocos_frame frame = find_frame(from, "hero/nothing.png");
    ck_assert(frame.width == 1 && frame.height == 0);
    ck_assert(frame.size[0] == 7 && frame.size[1] == 4);
    struct picture page = picture_decode(fetch(from, frame.image));
    ck_assert(frame.x <= page.width && frame.y <= page.height);
}
END_TEST

static struct picture save_nine_patch(const char *path)
{
    struct picture inner = picture_draw(1, 9, 8, 0);
    struct picture marked = picture_blank(11, 10);
    picture_paste(marked, inner, 1, 1);
    pixel_at(marked, 5, 0)[3] = pixel_at(marked, 0, 5)[3] = 255;
    write_file(path, png_of(marked));
    return inner;
}

START_TEST(a_nine_patch_loses_the_name_that_promises_markers)
{
    struct picture inner = save_nine_patch("art/hero/box.9.png");
    struct origin from = origin_of(cocos_formats[_i], false);
    ck_assert(picture_looks_equal(cocos_cut(from, find_frame(from, "hero/box.png")), inner));
}
END_TEST

START_TEST(a_nine_patch_and_its_plain_twin_both_ship)
{
    struct picture inner = save_nine_patch("art/hero/box.9.png");
    save_sprite("art/hero/box.png", 2, 12, 12);
    must_run("atlasd build art --profile full --out twins --format libgdx,starling,mkatlas,c");
    struct origin from = origin_of("cocos", false);
    ck_assert(picture_looks_equal(cocos_cut(from, find_frame(from, "hero/box_9.png")), inner));
    must_run("grep -qx hero/box.9 twins/full/libgdx/hero.atlas");
}
END_TEST

START_TEST(mipmaps_that_cocos_would_miscount_are_refused_or_made_square)
{
    write_file("art/hero/a.jpg", jpeg_of(picture_draw(1, 100, 20, 0)));
    struct outcome outcome =
        run("atlasd build art --profile full,texture=etc1,mipmaps=yes --format cocos --out out");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "miscounts the small mipmaps of etc1");

    write_text("art/resize.data", "compression=yes\n");
    outcome = run("atlasd build art --profile android,mipmaps=yes --format cocos --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "miscounts the small mipmaps of etc1");

    must_run("atlasd build art --profile full,mipmaps=yes --format cocos --out square");
    assert_contains(must_run("cat square/*/cocos/hero0.plist"), "<key>size</key><string>{128,128}");
}
END_TEST

START_TEST(a_pivot_is_an_anchor_with_y_up)
{
    save_sprite("art/hero/a.png", 1, 12, 12);
    write_text("art/hero/resize.data", "pivot=0.00001,0.75\n");
    plist_t root = plist_of(fetch(origin_of("cocos", false), "hero0.plist"));
    ck_assert_str_eq(text_in(plist_access_path(root, 2, "frames", "hero/a.png"), "anchor"),
                     "{0.00001,0.25}");
    plist_free(root);
}
END_TEST

static const struct {
    const char *format, *file, *expected;
} aliases[] = {
    { "cocos", "hero0.plist", "<key>aliases</key><array><string>b&amp;c.png</string></array>" },
    { "cocos2", "hero0.plist", "<key>b&amp;c.png</key>" },
    { "pkgjson", "assets.pkgJson", "\"aliases\":[\"b&c.png\"]}" },
    { "pkgjson-compact", "assets.pkgJson", "],0,[\"b&c.png\"]]" },
    { "mkatlas", "hero1.atlas", "\nquad: b&c " },
    { "c", "sprites.h", "#define SPRITE_B_C \"b&c.png\"" },
};

START_TEST(an_imported_alias_is_kept)
{
    write_file("art/hero.png", png_of(picture_draw(1, 8, 8, 0)));
    write_text("art/hero.plist",
               "<?xml version=\"1.0\"?><plist><dict><key>frames</key><dict><key>a.png</key><dict>"
               "<key>aliases</key><array><string>b&amp;c.png</string></array>"
               "<key>spriteOffset</key><string>{0,0}</string>"
               "<key>spriteSize</key><string>{8,8}</string>"
               "<key>spriteSourceSize</key><string>{8,8}</string>"
               "<key>textureRect</key><string>{{0,0},{8,8}}</string></dict></dict>"
               "<key>metadata</key><dict><key>format</key><integer>3</integer></dict>"
               "</dict></plist>");
    struct blob text = fetch(origin_of(aliases[_i].format, false), aliases[_i].file);
    assert_contains(text.data, aliases[_i].expected);
}
END_TEST

static struct picture mkatlas_cut(struct origin from, const char *quad)
{
    const char *start = text_of("\nquad: %s ", quad);
    const char *text = "";
    for (int page = 1; !strstr(text, start); page++)
        text = fetch(from, text_of("hero%d.atlas", page)).data;
    char image[100];
    ck_assert_int_eq(sscanf(text, "image: %99s", image), 1);
    struct picture page = picture_decode(fetch(from, image));
    assert_contains(text, text_of("\nsize: %d %d\ngroup: hero\n", page.width, page.height));
    struct cocos_frame rect;
    read_rect(strstr(text, start) + strlen(start), &rect);
    return picture_crop(page, (int)rect.x, (int)rect.y, (int)rect.width, (int)rect.height);
}

START_TEST(mkatlas_quads_are_whole_and_upright)
{
    struct picture sprites[SPRITE_COUNT];
    for (int i = 0; i < SPRITE_COUNT; i++) {
        sprites[i] = i ? picture_draw(i, i % 2 ? 50 : 12, i % 2 ? 12 : 50, 2) : picture_blank(5, 6);
        write_file(text_of("art/hero/é&%d.png", i), png_of(sprites[i]));
    }
    write_text("art/resize.data", "name=file\n");
    struct origin from = origin_of("mkatlas", _i);
    for (int i = 0; i < SPRITE_COUNT; i++)
        ck_assert(picture_looks_equal(mkatlas_cut(from, text_of("é&%d", i)), sprites[i]));
}
END_TEST

START_TEST(mkatlas_writes_what_the_scripts_wrote)
{
    save_sprite("art/cars/Truck.png", 1, 240, 400);
    write_text("art/cars/resize.data",
               "glob=*.png:atl=game:resize=.25:realrect=Truck,10,380,230,20,0.5,2\n");
    save_sprite("art/roads/one/Track.png", 2, 200, 400);
    write_text("art/roads/one/Track.road", "1 1\n100 20 180\n");
    write_text("art/roads/resize.data", "glob=*.png:atl=road:resize=100x200\n");
    save_sprite("art/type/Marker.png", 3, 64, 64);
    write_text("art/type/Marker.atlas", "quad: fonts/Marker/065 0 0 40 60 1\n");
    write_text("art/type/font.resize.data", "font=Marker:outputname=body:ratio=.03:height=60\n");
    must_run("atlasd build art --profile android --format mkatlas --out out");

    ck_assert_str_eq(must_run("cd out/android/mkatlas && find * -type f | LC_ALL=C sort | xargs"),
                     "Track.road fonts/body.atlas fonts/body.png game1.atlas game1Atlas.png "
                     "realrect.bound road1.atlas road1Atlas.png\n");
    struct origin from = { NULL, "mkatlas" };
    assert_contains(fetch(from, "realrect.bound").data, "\nimage: Truck 5 190 115 10 0.5 2\n");
    assert_contains(fetch(from, "game1.atlas").data, " 120 200 1 1\n");
    assert_contains(fetch(from, "road1.atlas").data, " 100 200 4.8 4\n");
    assert_contains(fetch(from, "Track.road").data, "\n50 10 90\n");
}
END_TEST

START_TEST(the_header_compiles_to_the_names)
{
    struct sprite sprites[SPRITE_COUNT];
    save_art(sprites);
    save_sprite("art/hero/\0017*\nx.png", 1, 8, 8);
    write_file("sprites.h", fetch(origin_of("c", _i), "sprites.h"));
    write_text("main.c", "#include <stdio.h>\n#include \"sprites.h\"\n"
                         "int main(void) { return puts(SPRITE_HERO_A_B_C SPRITE_HERO_QUO_TE\n"
                         "SPRITE_HERO_TRIG_RAPH SPRITE_HERO_NINJA_U5FCD_U8005\n"
                         "SPRITE_HERO_TWO_SPACES SPRITE_HERO_7_X ATLAS_HERO ANIMATION_HERO_RUN)\n"
                         "< 0; }\n");
    ck_assert_str_eq(must_run("${CC:-cc} -std=c99 -pedantic -Wall -Werror main.c && ./a.out"),
                     text_of("%s%s%s%s%shero/\0017*\nx.pngherohero/run\n", sprites[0].name,
                             sprites[1].name, sprites[2].name, sprites[3].name, sprites[4].name));
}
END_TEST

static const struct {
    const char *format, *file, *rules, *cause;
} refusals[] = {
    { "cocos", "hero/bell\a.png", "", "XML has no way" },
    { "pkgjson", "hero/a-b.9.png", "", "another frame has that name" },
    { "mkatlas", "hero/a b.png", "", "no colon, space" },
    { "mkatlas", "my foes/c.png", "name=file", "the atlas \"my foes\"" },
    { "mkatlas", "other/a-b.png", "name=file", "\"a-b\" already comes from hero/a-b.png" },
    { "mkatlas", "hero/cut.png", "glob=cut.png:trim=yes", "a rule trims it" },
    { "c", "hero/a_b.png", "", "SPRITE_HERO_A_B already stands for \"hero/a-b.png\"" },
};

START_TEST(a_name_that_does_not_fit_is_an_error_and_the_rest_is_written)
{
    save_sprite("art/hero/a-b.png", 1, 12, 12);
    const char *path = text_of("art/%s", refusals[_i].file);
    if (strstr(path, ".9.png")) {
        save_nine_patch(path);
        save_sprite("art/hero/a-b_9.png", 3, 12, 12);
    } else {
        save_sprite(path, 2, 12, 12);
    }
    write_text("art/resize.data", refusals[_i].rules);
    struct outcome outcome =
        run(text_of("atlasd build art --profile full --format %s --out out", refusals[_i].format));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, refusals[_i].cause);
    must_run(text_of("grep -rq a-b out/full/%s", refusals[_i].format));
}
END_TEST

void add_tests(TCase *tests)
{
    int count = COUNT_OF(cocos_formats);
    tcase_add_loop_test(tests, trimmed_and_rotated_frames_on_many_pages_are_the_source_art, 0,
                        2 * count);
    tcase_add_loop_test(tests, a_blank_frame_has_a_width_but_no_area, 0, count);
    tcase_add_loop_test(tests, a_nine_patch_loses_the_name_that_promises_markers, 0, count);
    tcase_add_test(tests, a_nine_patch_and_its_plain_twin_both_ship);
    tcase_add_test(tests, mipmaps_that_cocos_would_miscount_are_refused_or_made_square);
    tcase_add_test(tests, a_pivot_is_an_anchor_with_y_up);
    tcase_add_loop_test(tests, an_imported_alias_is_kept, 0, COUNT_OF(aliases));
    tcase_add_loop_test(tests, mkatlas_quads_are_whole_and_upright, 0, 2);
    tcase_add_test(tests, mkatlas_writes_what_the_scripts_wrote);
    tcase_add_loop_test(tests, the_header_compiles_to_the_names, 0, 2);
    tcase_add_loop_test(tests, a_name_that_does_not_fit_is_an_error_and_the_rest_is_written, 0,
                        COUNT_OF(refusals));
}
