/* Orientation, colour profiles and private metadata in sources, against ImageMagick. */
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/system/metadata_tags.h"
#include "tests/unit/image_fixtures.h"

static const char *const extensions[] = {
    "png",
    "jpg",
#ifdef HAVE_WEBP
    "webp",
#endif
};

/* Smooth and within sRGB however it is tagged, so that a JPEG holds it; and unlike itself however
 * it is turned. */
static struct picture shaded(bool is_opaque)
{
    struct picture picture = picture_blank(48, 32);
    for (int i = 0; i < 48 * 32; i++) {
        int x = i % 48, y = i / 48;
        memcpy(picture.pixels + 4 * i,
               (uint8_t[]){ 120 + 2 * x, 70 + 3 * y, 170 - x - y, is_opaque ? 255 : 255 - 4 * y },
               4);
    }
    return picture;
}

/* Saves a file with no metadata as plain.EXTENSION, and gives it. */
static struct blob save_plain(const char *extension, const char *options)
{
    write_file("shaded.png", png_of(shaded(*extension == 'j' || *options)));
    /* cwebp writes the extended format for a lossy picture with alpha. */
    must_run(*extension == 'w'
                 ? "cwebp -quiet -q 95 shaded.png -o plain.webp"
                 : text_of("convert shaded.png %s -strip plain.%s", options, extension));
    return read_file(text_of("plain.%s", extension));
}

static struct picture by_magick(const char *arguments)
{
    must_run(text_of("convert %s -strip -depth 8 PNG32:expected.png", arguments));
    return picture_decode(read_file("expected.png"));
}

static void assert_close(struct picture seen, struct picture wanted, int most, const char *name)
{
    ck_assert_msg(seen.width == wanted.width && seen.height == wanted.height, "%s is %dx%d", name,
                  seen.width, seen.height);
    for (int i = 0; i < 4 * seen.width * seen.height; i++)
        if (abs(seen.pixels[i] - wanted.pixels[i]) > (i % 4 == 3 ? 0 : most))
            ck_abort_msg("%s has %d for %d in byte %d", name, seen.pixels[i], wanted.pixels[i], i);
}

static void assert_untagged(struct blob file)
{
    static const char *const tags[] = { SECRET, "Exif", "eXIf", "ICC_PROFILE",
                                        "iCCP", "cICP", "gAMA" };
    for (int i = 0; i < COUNT_OF(tags); i++)
        ck_assert_msg(!memmem(file.data, file.size, tags[i], strlen(tags[i])), "%s ships", tags[i]);
}

static struct blob page_file(struct daemon *atlasd, json_t *manifest, const char *name)
{
    return http_body(atlasd, json_string_value(json_at(page_of(manifest, name), "url")));
}

/* The frame is as an untagged twin, at full size and at half. A JPEG may be encoded anew. */
static void assert_like(struct daemon *atlasd, const char *name, struct picture wanted, int most)
{
    write_file("art/twin.png", png_of(wanted));
    for (int i = 0; i < 2; i++) {
        json_t *manifest = daemon_manifest(atlasd, i ? "half" : "full");
        assert_close(served_frame(atlasd, manifest, "main", name),
                     served_frame(atlasd, manifest, "main", "twin.png"),
                     most + (strstr(name, ".jpg") && (i || most) ? 5 : 0), name);
        assert_untagged(page_file(atlasd, manifest, name));
    }
}

START_TEST(every_orientation_is_upright_in_every_profile)
{
    static const char *const turns[] = {
        "",           "",           "-flop",       "-rotate 180", "-flip",
        "-transpose", "-rotate 90", "-transverse", "-rotate 270", ""
    };
    struct blob plain = save_plain(extensions[_i], "");
    const char *name = text_of("a.%s", extensions[_i]);
    write_file(text_of("art/%s", name), plain);
    struct daemon *atlasd = daemon_start("art");
    write_file("stored.png",
               png_of(served_frame(atlasd, daemon_manifest(atlasd, "full"), "main", name)));
    for (int tag = 0; tag < COUNT_OF(turns); tag++) {
        write_file(text_of("art/%s", name), with_exif(plain, exif_of(tag, tag % 2)));
        assert_like(atlasd, name, by_magick(text_of("stored.png %s", turns[tag])),
                    _i == 1 && *turns[tag]);
    }
}
END_TEST

START_TEST(a_jpeg_loses_its_metadata_and_nothing_else)
{
    struct blob plain = save_plain("jpg", _i ? "-interlace JPEG" : "");
    struct blob file = with_profile(with_exif(plain, exif_of(1, true)), profile_of(SPACE_SRGB));
    file = with_segment(file, 0xe1, BLOB("http://ns.adobe.com/xap/1.0/\0" SECRET));
    file = with_segment(with_segment(file, 0xfe, BLOB(SECRET)), 0xed, BLOB(SECRET "\xff\xd9"));
    write_file("art/a.jpg", file);
    write_file("art/b.jpg", joined(plain, BLOB(SECRET)));
    must_run("atlasd build art --profile full --out out && ! grep -r '" SECRET "' out");
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < 2; i++) {
        struct blob page =
            page_file(atlasd, daemon_manifest(atlasd, "full"), i ? "b.jpg" : "a.jpg");
        ck_assert_uint_eq(page.size, plain.size);
        ck_assert_mem_eq(page.data, plain.data, plain.size);
    }
}
END_TEST

static const struct {
    const char *extension, *options;
    enum space space;
} conversions[] = {
    { "png", "", SPACE_P3 },
    { "png", "-colors 200 -define png:color-type=3", SPACE_ADOBE_RGB },
    { "png", "-depth 16 -evaluate divide 50 -define png:bit-depth=16", SPACE_LINEAR },
    { "png", "-colorspace Gray", SPACE_GREY },
    { "png", "-depth 16 -colorspace Gray -define png:bit-depth=16", SPACE_GREY },
    { "jpg", "", SPACE_P3 },
    { "jpg", "", SPACE_ADOBE_RGB },
    { "jpg", "-colorspace Gray", SPACE_GREY },
    { "jpg", "-colorspace CMYK", SPACE_CMYK },
#ifdef HAVE_WEBP
    { "webp", "", SPACE_P3 },
#endif
};

START_TEST(a_picture_is_converted_to_srgb_in_every_profile)
{
    const char *extension = conversions[_i].extension;
    struct blob profile = profile_of(conversions[_i].space);
    write_file("own.icc", profile);
    write_file("srgb.icc", profile_of(SPACE_SRGB));
    const char *name = text_of("a.%s", extension);
    write_file(text_of("art/%s", name),
               with_profile(save_plain(extension, conversions[_i].options), profile));
    struct picture wanted =
        by_magick(text_of("plain.%s -depth 16 -profile own.icc -profile srgb.icc", extension));
    ck_assert(!picture_equal(wanted, by_magick(text_of("plain.%s", extension))));
    struct daemon *atlasd = daemon_start("art");
    assert_like(atlasd, name, wanted, 2);
    if (*extension == 'j')
        ck_assert_ptr_null(
            memmem(page_file(atlasd, daemon_manifest(atlasd, "full"), name).data, 100, "Adobe", 5));
}
END_TEST

START_TEST(an_aseprite_file_is_converted_as_a_png_is)
{
    struct picture picture = shaded(false);
    struct blob profile = profile_of(SPACE_P3);
    struct ase_file file =
        ase_of_frames(picture.width, picture.height, (const uint8_t *[]){ picture.pixels }, 1);
    ase_colour_profile(&file, profile.data, profile.size);
    write_file("art/a.aseprite", (struct blob){ keep(file.data), file.size });
    write_file("art/b.png", with_profile(png_of(picture), profile));
    struct daemon *atlasd = daemon_start("art");
    struct picture wanted = served_frame(atlasd, daemon_manifest(atlasd, "full"), "main", "b.png");
    ck_assert(!picture_equal(wanted, picture));
    assert_served(atlasd, "a.aseprite#0", wanted);
}
END_TEST

START_TEST(inks_without_a_profile_ship_as_rgb)
{
    write_file("art/a.jpg", save_plain("jpg", "-colorspace CMYK"));
    struct daemon *atlasd = daemon_start("art");
    assert_like(atlasd, "a.jpg", by_magick("plain.jpg -colorspace sRGB"), 1);
    write_file("page.jpg", page_file(atlasd, daemon_manifest(atlasd, "full"), "a.jpg"));
    ck_assert_str_eq(must_run("identify -format '%[colorspace]' page.jpg"), "sRGB");
}
END_TEST

START_TEST(code_points_win_over_a_profile_where_they_are_understood)
{
    struct blob plain = png_of(shaded(false));
    struct blob adobe = with_profile(plain, profile_of(SPACE_ADOBE_RGB));
    write_file("art/p3.png", with_profile(plain, profile_of(SPACE_P3)));
    write_file("art/adobe.png", adobe);
    write_file("art/as_p3.png", with_chunk(adobe, "cICP", BLOB("\14\15\0\1")));
    write_file("art/as_srgb.png", with_chunk(adobe, "cICP", BLOB("\1\15\0\1")));
    write_file("art/unknown.png", with_chunk(adobe, "cICP", BLOB("\77\15\0\1")));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_like(atlasd, "as_p3.png", served_frame(atlasd, manifest, "main", "p3.png"), 1);
    assert_like(atlasd, "as_srgb.png", shaded(false), 0);
    manifest = daemon_manifest(atlasd, "full");
    assert_like(atlasd, "unknown.png", served_frame(atlasd, manifest, "main", "adobe.png"), 0);
}
END_TEST

START_TEST(values_are_kept_where_a_profile_is_srgb_or_useless_or_a_rule_says_so)
{
    const char *extension = extensions[_i];
    struct blob plain = save_plain(extension, "");
    struct blob p3 = profile_of(SPACE_P3), wide = with_profile(plain, p3);
    const struct {
        const char *stem;
        struct blob file;
    } cases[] = {
        { "srgb", with_profile(plain, profile_of(SPACE_SRGB)) },
        { "rough", with_profile(plain, profile_of(SPACE_ROUGH_SRGB)) },
        { "cut", with_profile(plain, (struct blob){ p3.data, 200 }) },
        { "junk", with_profile(plain, BLOB("not a profile")) },
        { "inks", with_profile(plain, profile_of(SPACE_CMYK)) },
        { "gamma", _i ? plain : with_chunk(plain, "gAMA", BLOB("\0\1\x86\xa0")) },
        { "data", wide },
        { "pixel", wide },
        { "ignore", wide },
    };
    write_text("art/resize.data",
               "glob=data.*:data=yes\nglob=pixel.*:filter=pixel\nglob=ignore.*:icc=ignore\n");
    write_file(text_of("art/plain.%s", extension), plain);
    write_file(text_of("art/converted.%s", extension), wide);
    for (int i = 0; i < COUNT_OF(cases); i++)
        write_file(text_of("art/%s.%s", cases[i].stem, extension), cases[i].file);

    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    struct picture stored = served_frame(atlasd, manifest, "main", text_of("plain.%s", extension));
    ck_assert(!picture_equal(
        stored, served_frame(atlasd, manifest, "main", text_of("converted.%s", extension))));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *name = text_of("%s.%s", cases[i].stem, extension);
        assert_close(served_frame(atlasd, manifest, "main", name), stored, 0, name);
        assert_untagged(page_file(atlasd, manifest, name));
    }
}
END_TEST

START_TEST(a_jpeg_of_data_is_turned_without_loss)
{
    write_file("art/a.jpg", with_exif(save_plain("jpg", ""), exif_of(6, false)));
    write_text("art/resize.data", "glob=*:data=yes\n");
    assert_served(daemon_start("art"), "a.jpg", by_magick("plain.jpg -rotate 90"));
}
END_TEST

START_TEST(a_whole_file_is_as_its_frame_unless_it_is_passed_on)
{
    struct blob plain = png_of(shaded(true));
    struct blob tagged = with_exif(
        with_profile(_i ? jpeg_of(shaded(true)) : plain, profile_of(SPACE_P3)), exif_of(6, true));
    const char *extension = extensions[_i];
    write_file(text_of("art/a.%s", extension), tagged);
    write_file(text_of("art/raw.%s", extension), tagged);
    write_text("art/resize.data", "glob=raw.*:as=file\n");
    struct daemon *atlasd = daemon_start("art");
    struct picture frame =
        served_frame(atlasd, daemon_manifest(atlasd, "full"), "main", text_of("a.%s", extension));
    struct blob whole = http_body(atlasd, text_of("/v1/p/full/files/a.%s", extension));
    assert_untagged(whole);
    assert_close(picture_decode(whole), frame, 0, "the whole file");
    struct blob raw = http_body(atlasd, text_of("/v1/p/half/files/raw.%s", extension));
    ck_assert(raw.size == tagged.size && memcmp(raw.data, tagged.data, raw.size) == 0);
}
END_TEST

START_TEST(the_picture_of_a_font_or_map_has_one_colour_in_every_profile)
{
    struct picture flat = picture_blank(16, 16);
    for (int i = 0; i < 16 * 16; i++)
        memcpy(flat.pixels + 4 * i, (uint8_t[]){ 200, 80, 60, 255 }, 4);
    struct blob wide = with_profile(png_of(flat), profile_of(SPACE_P3));
    write_file("art/a.png", wide);
    write_file("art/page.png", wide);
    write_text(
        _i ? "art/a.tsx" : "art/a.fnt",
        _i ? "<tileset name='a' tilewidth='16' tileheight='16' tilecount='1' columns='1'>"
             "<image source='page.png' width='16' height='16'/></tileset>"
           : "info size=16\ncommon lineHeight=16 base=16 scaleW=16 scaleH=16 pages=1\n"
             "page id=0 file=\"page.png\"\n"
             "char id=65 x=0 y=0 width=16 height=16 xoffset=0 yoffset=0 xadvance=16 page=0\n");
    struct daemon *atlasd = daemon_start("art");
    struct picture frame = served_frame(atlasd, daemon_manifest(atlasd, "full"), "main", "a.png");
    ck_assert(!picture_equal(frame, flat));
    for (int i = 0; i < 2; i++) {
        struct blob page =
            http_body(atlasd, text_of("/v1/p/%s/files/page.png", i ? "half" : "full"));
        assert_untagged(page);
        ck_assert_mem_eq(pixel_at(picture_decode(page), 4, 4), frame.pixels, 4);
    }
}
END_TEST

START_TEST(what_a_frame_loses_is_reported)
{
    struct blob plain = png_of(shaded(false));
    write_file("art/raw.png", with_profile(plain, BLOB("not a profile")));
    write_file("art/junk.png", with_profile(plain, BLOB("not a profile")));
    write_text("art/resize.data", "glob=raw.*:as=file\n");
    for (int i = 0; i < 2; i++) {
        struct outcome built =
            run(text_of("atlasd build art --profile full --store store --out out%d", i));
        ck_assert_int_eq(built.status, 0);
        assert_contains(built.err, "junk.png: its colour profile is damaged");
        assert_lacks(built.err, "raw.png");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, code_points_win_over_a_profile_where_they_are_understood);
    tcase_add_loop_test(tests, a_whole_file_is_as_its_frame_unless_it_is_passed_on, 0, 2);
    tcase_add_loop_test(tests, the_picture_of_a_font_or_map_has_one_colour_in_every_profile, 0, 2);
    tcase_add_test(tests, what_a_frame_loses_is_reported);
    if (!have_magick())
        return;
    tcase_add_loop_test(tests, every_orientation_is_upright_in_every_profile, 0,
                        COUNT_OF(extensions));
    tcase_add_loop_test(tests, a_jpeg_loses_its_metadata_and_nothing_else, 0, 2);
    tcase_add_loop_test(tests, a_picture_is_converted_to_srgb_in_every_profile, 0,
                        COUNT_OF(conversions));
    tcase_add_test(tests, an_aseprite_file_is_converted_as_a_png_is);
    tcase_add_test(tests, inks_without_a_profile_ship_as_rgb);
    tcase_add_loop_test(tests, values_are_kept_where_a_profile_is_srgb_or_useless_or_a_rule_says_so,
                        0, COUNT_OF(extensions));
    tcase_add_test(tests, a_jpeg_of_data_is_turned_without_loss);
}
