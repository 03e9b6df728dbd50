/* Bitmap fonts are rescaled with their pages: BMFont and font.resize.data. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/expect.h"

/* Three solid glyphs that touch on their page: red, green and blue. */
static const char font_text[] =
    "info face=\"Test Sans\" size=-32 padding=4,8,4,8 spacing=2,2 mood=calm\n"
    "common lineHeight=41 base=29 scaleW=64 scaleH=32 pages=1 packed=0\n"
    "page id=0 file=\"a.png\"\n"
    "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=13 letter=\" \"\n"
    "char id=65 x=0 y=0   width=13 height=22 xoffset=1 yoffset=7 xadvance=16 chnl=4\n"
    "char id=66 x=13 y=0 width=10 height=15 xoffset=-3 yoffset=14 xadvance=8 chnl=2\n"
    "char id=67 x=23 y=0 width=17 height=19 xoffset=2 yoffset=10 xadvance=20 chnl=1 letter=\"\"\"\n"
    "kerning first=65 second=66 amount=-4\n";

static const struct {
    int x, width, height, x_offset, y_offset;
} drawn[] = { { 0, 13, 22, 1, 7 }, { 13, 10, 15, -3, 14 }, { 23, 17, 19, 2, 10 } };

static void save_page(const char *path, int alpha)
{
    struct picture page = picture_blank(64, 32);
    for (int i = 0; i < COUNT_OF(drawn); i++) {
        for (int y = 0; y < drawn[i].height; y++) {
            for (int x = 0; x < drawn[i].width; x++) {
                pixel_at(page, drawn[i].x + x, y)[i] = 255;
                pixel_at(page, drawn[i].x + x, y)[3] = alpha;
            }
        }
    }
    write_file(path, png_of(page));
}

static void save_font(void)
{
    write_text("art/a.fnt", font_text);
    save_page("art/a.png", 255);
}

static void save_quad_font(const char *rules)
{
    write_text("art/src/font.resize.data", rules);
    write_text("art/src/Ink.atlas", "image: fonts/Ink.png\r\nsize: 64 32\r\ngroup: Ink\r\n"
                                    "quad: fonts/Ink/065 0 0 13 22 1\r\n"
                                    "quad: fonts/Ink/066 13 0 10 15 1\r\n"
                                    "quad: fonts/Ink/067 23 0 17 19 1");
    save_page("art/src/Ink.png", 255);
}

static struct blob served(struct daemon *atlasd, const char *profile, const char *name)
{
    daemon_sync(atlasd);
    return http_body(atlasd, text_of("/v1/p/%s/files/%s", profile, name));
}

static void assert_same_bytes(struct blob a, struct blob b)
{
    ck_assert(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
}

static const char *after(const char *text, const char *part)
{
    assert_contains(text, part);
    return strstr(text, part) + strlen(part);
}

static int value_of(const char *line, const char *key)
{
    return (int)strtol(after(line, text_of(" %s=", key)), NULL, 10);
}

struct box {
    int x, y, width, height;
};

static struct box box_of(const char *line)
{
    return (struct box){ value_of(line, "x"), value_of(line, "y"), value_of(line, "width"),
                         value_of(line, "height") };
}

/* The amount of one channel in a box, and its centre from the box's corner. */
struct ink {
    double amount, x, y;
};

static struct ink ink_in(struct picture page, struct box box, int channel)
{
    ck_assert(box.x >= 0 && box.x + box.width <= page.width);
    ck_assert(box.y >= 0 && box.y + box.height <= page.height);
    struct ink ink = { 0 };
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            double amount = pixel_at(page, box.x + x, box.y + y)[channel] / 255.0;
            ink.amount += amount;
            ink.x += amount * (x + 0.5);
            ink.y += amount * (y + 0.5);
        }
    }
    return (struct ink){ ink.amount, ink.x / ink.amount, ink.y / ink.amount };
}

static void assert_alone(struct picture page, struct box box, int colour)
{
    struct box ring = { box.x - 1, box.y - 1, box.width + 2, box.height + 2 };
    ck_assert_double_eq(ink_in(page, ring, 3).amount, ink_in(page, box, 3).amount);
    for (int channel = 0; channel < 3; channel++)
        ck_assert_double_eq(ink_in(page, box, channel).amount,
                            channel == colour ? box.width * box.height : 0);
}

static const double scales[] = { 0.9, 0.75, 0.5, 0.375, 0.25 };

START_TEST(each_glyph_keeps_its_ink_and_its_place_and_touches_no_other)
{
    save_font();
    struct daemon *atlasd = daemon_start("art");
    double scale = scales[_i];
    const char *profile = text_of("full,scale=%g", scale);
    const char *font = served(atlasd, profile, "a.fnt").data;
    struct picture page = picture_decode(served(atlasd, profile, "a.png"));
    ck_assert_int_eq(value_of(font, "scaleW"), page.width);
    ck_assert_int_eq(value_of(font, "scaleH"), page.height);
    for (int i = 0; i < COUNT_OF(drawn); i++) {
        const char *line = after(font, text_of("char id=%d", 65 + i));
        struct box box = box_of(line);
        assert_alone(page, box, i);
        struct ink ink = ink_in(page, box, 3);
        ck_assert_double_eq_tol(ink.amount, drawn[i].width * drawn[i].height * scale * scale, 0.2);
        ck_assert_double_eq_tol(value_of(line, "xoffset") + ink.x,
                                (drawn[i].x_offset + drawn[i].width / 2.0) * scale, 0.1);
        ck_assert_int_eq(value_of(line, "yoffset") + box.height, value_of(font, "base"));
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(metrics_are_scaled_and_the_rest_is_kept_however_the_file_was_saved)
{
    save_font();
    if (_i)
        must_run("sed -i '1s/^/\\xef\\xbb\\xbf/; s/4,8,/4, 8, /; s/$/ \\r/' art/a.fnt");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(
        served(atlasd, "half", "a.fnt").data,
        "info face=\"Test Sans\" size=-16 padding=2,4,2,4 spacing=1,1 mood=calm\n"
        "common lineHeight=21 base=15 scaleW=32 scaleH=16 pages=1 packed=0\n"
        "page id=0 file=\"a.png\"\n"
        "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=6 letter=\" \"\n"
        "char id=65 x=1 y=1 width=7 height=11 xoffset=0 yoffset=4 xadvance=8 chnl=4\n"
        "char id=66 x=19 y=1 width=6 height=8 xoffset=-2 yoffset=7 xadvance=4 chnl=2\n"
        "char id=67 x=9 y=1 width=9 height=10 xoffset=1 yoffset=5 xadvance=10 chnl=1 "
        "letter=\"\"\"\n"
        "kerning first=65 second=66 amount=-2\n");
    assert_same_bytes(served(atlasd, "full", "a.fnt"), read_file("art/a.fnt"));
    assert_same_bytes(served(atlasd, "full", "a.png"), read_file("art/a.png"));
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "half")), "");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_packed_font_keeps_each_glyph_in_its_channel)
{
    save_font();
    save_page("art/a.png", 0);
    must_run("sed -i s/packed=0/packed=1/ art/a.fnt");
    struct daemon *atlasd = daemon_start("art");
    const char *font = served(atlasd, "half", "a.fnt").data;
    struct picture page = picture_decode(served(atlasd, "half", "a.png"));
    for (int i = 0; i < COUNT_OF(drawn); i++) {
        struct box box = box_of(after(font, text_of("char id=%d", 65 + i)));
        ck_assert(box.x == 1 && box.y == 1);
        ck_assert_double_eq_tol(ink_in(page, box, i).amount, drawn[i].width * drawn[i].height / 4.0,
                                0.2);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_change_to_both_halves_arrives_in_one_event)
{
    save_font();
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    struct events *events =
        events_open(atlasd, text_of("/v1/p/half/events?since=%s", revision_of(manifest)), NULL);
    must_run("sed -i s/width=13/width=5/ art/a.fnt");
    const char *change = json_text(events_next(events).data);
    assert_contains(change, "\"a.fnt\"");
    assert_contains(change, "\"a.png\"");

    struct blob before = served(atlasd, "half", "a.png");
    save_page("art/a.png", 100);
    assert_contains(change = json_text(events_next(events).data), "\"a.png\"");
    ck_assert(
        !picture_equal(picture_decode(before), picture_decode(served(atlasd, "half", "a.png"))));
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_variant_is_served_under_the_plain_names)
{
    save_font();
    must_run("sed 's/a.png/a-hd.png/; s/calm/sharp/' art/a.fnt >art/a-hd.fnt");
    save_page("art/a-hd.png", 200);
    struct daemon *atlasd = daemon_start("art");
    const char *font = served(atlasd, "hd", "a.fnt").data;
    assert_contains(font, "sharp\ncommon lineHeight=41");
    assert_contains(font, "file=\"a.png\"");
    assert_same_bytes(served(atlasd, "hd", "a.png"), read_file("art/a-hd.png"));
    assert_same_bytes(served(atlasd, "standard", "a.png"), read_file("art/a.png"));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_windows_font_is_an_ordinary_file)
{
    must_run("mkdir art; printf '\\0\\3\\20\\0\\0\\0Copyright' >art/a.fnt");
    struct daemon *atlasd = daemon_start("art");
    assert_same_bytes(served(atlasd, "half", "a.fnt"), read_file("art/a.fnt"));
    daemon_stop(atlasd);
}
END_TEST

static const char *const dialects[] = {
    "s/id=66 x/id=66x/; s/xoffset=-3 /xoffset=-3/", /* Hiero, where a number fills its column. */
    "s/\" size/\"size/",
    "s/ x=/ x=  /; s/ y=/\\ty = /",
};

START_TEST(other_tools_spacing_gives_the_same_font)
{
    save_font();
    struct daemon *atlasd = daemon_start("art");
    struct blob usual = served(atlasd, "half", "a.fnt");
    must_run(text_of("sed -i '%s' art/a.fnt", dialects[_i]));
    assert_no_errors(daemon_manifest(atlasd, "half"));
    ck_assert_str_eq(served(atlasd, "half", "a.fnt").data, usual.data);
}
END_TEST

START_TEST(a_pages_name_may_have_spaces_and_no_quotes)
{
    save_font();
    must_run("cd art; mv a.png '2 my a.png'; sed -i 's/\"a.png\"/2 my a.png /' a.fnt");
    struct daemon *atlasd = daemon_start("art");
    assert_contains(served(atlasd, "half", "a.fnt").data, "file=\"2 my a.png\"\n");
    ck_assert_int_eq(picture_decode(served(atlasd, "half", "2%20my%20a.png")).width, 32);
}
END_TEST

static const char font_xml[] =
    "<?xml version='1.0'?>\n<!-- By hand -->\n<font><common lineHeight='41' base='29'/>"
    "<pages><page id='0' file='a.png'/></pages><chars><char id='65' x='0' y='0' width='13' "
    "height='22' xoffset='1' yoffset='7' xadvance='16'/></chars></font>";

static const struct {
    const char *name, *text, *encoding;
} misnamed[] = {
    { "a.txt", font_text, "UTF-8" }, { "a.json", font_text, "UTF-8" }, { "a", font_text, "UTF-8" },
    { "a.xml", font_xml, "UTF-8" },  { "a.xml", font_xml, "UTF-16" },
};

START_TEST(a_font_is_known_by_its_content)
{
    save_page("art/a.png", 255);
    write_text("font", misnamed[_i].text);
    must_run(
        text_of("iconv -f UTF-8 -t %s font >art/%s", misnamed[_i].encoding, misnamed[_i].name));
    write_text("art/notes.txt", text_of("A font looks like this:\n%s", font_xml));
    must_run("sed -i s/a.png/b.png/ art/notes.txt");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "");
    assert_contains(served(atlasd, "half", misnamed[_i].name).data,
                    misnamed[_i].text == font_xml ? "lineHeight=\"21\"" : "lineHeight=21");
    assert_same_bytes(served(atlasd, "half", "notes.txt"), read_file("art/notes.txt"));
}
END_TEST

START_TEST(a_font_whose_page_cannot_be_scaled_ships_whole_with_a_draw_factor)
{
    write_text("art/a.fnt", font_text);
    write_text("art/a.dds", "pixels");
    must_run("sed -i s/a.png/a.dds/ art/a.fnt");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    assert_json(json_at(manifest, "files", "a.fnt", "draw"), "[0.5,0.5]");
    assert_same_bytes(served(atlasd, "half", "a.fnt"), read_file("art/a.fnt"));
    assert_same_bytes(served(atlasd, "half", "a.dds"), read_file("art/a.dds"));
}
END_TEST

START_TEST(a_font_whose_page_is_a_region_of_a_skin_ships_as_it_is)
{
    write_text("art/a.fnt", font_text);
    write_text("art/skin.atlas", "skin.png\nsize:64,32\na\nbounds:0,0,64,32\n");
    save_page("art/skin.png", 255);
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "half"));
    assert_same_bytes(served(atlasd, "half", "a.fnt"), read_file("art/a.fnt"));
    assert_same_bytes(served(atlasd, "half", "skin.png"), read_file("art/skin.png"));

    must_run("sed -i 's/^a$/b/' art/skin.atlas");
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "half"), "a.fnt")), "a.png");
}
END_TEST

#define RULES "src/font.resize.data"

static const struct {
    const char *command, *path, *cause;
    int line;
} broken[] = {
    { "rm a.png", "a.fnt", "needs \"a.png\"", 3 },
    { "sed -i s/x=23/x=50/ a.fnt", "a.fnt", "outside a.png", 7 },
    { "sed -i s/width=10/width=ten/ a.fnt", "a.fnt", "width is \"ten\"", 6 },
    { "sed -i s/xadvance=16// a.fnt", "a.fnt", "no xadvance", 5 },
    { "sed -i s/chnl=2/page=1/ a.fnt", "a.fnt", "page 1", 6 },
    { "sed -i /common/d a.fnt", "a.fnt", "no \"common\"", 0 },
    { ": >a.fnt", "a.fnt", "empty", 0 },
    { "printf '<font>\\n<info>\\n</font>' >a.fnt", "a.fnt", "not valid XML", 3 },
    { "printf 'BMF\\3\\1\\77\\0\\0\\0abc' >a.fnt", "a.fnt", "ends early", 0 },
    { "printf 'BMF\\2' >a.fnt", "a.fnt", "version 2", 0 },
    { "sed -i s/ratio/ratoi/ " RULES, RULES, "nearest is \"ratio\"", 2 },
    { "sed -i s/=22/=0/ " RULES, RULES, "above 0", 2 },
    { "sed -i 2p " RULES, RULES, "line 2 also makes", 3 },
    { "rm src/Ink.atlas", RULES, "needs \"Ink.atlas\"", 2 },
    { "sed -i 's/ 23 / 60 /' src/Ink.atlas", RULES, "Ink.atlas, line 6", 2 },
};

START_TEST(a_broken_font_is_reported_with_line_and_cause_until_it_is_fixed)
{
    const char *rules = "# Sizes\nfont=Ink:ratio=.01:height=22\n";
    save_font();
    save_quad_font(rules);
    must_run(text_of("cd art; %s", broken[_i].command));
    struct daemon *atlasd = daemon_start("art");
    json_t *error = error_for(daemon_manifest(atlasd, "half"), broken[_i].path);
    ck_assert_ptr_nonnull(error);
    assert_contains(json_string_value(json_at(error, "message")), broken[_i].cause);
    ck_assert_int_eq(json_integer_value(json_at(error, "line")), broken[_i].line);
    save_font();
    save_quad_font(rules);
    assert_no_errors(daemon_manifest(atlasd, "half"));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(each_line_of_font_resize_data_makes_a_font)
{
    save_quad_font("font=Ink:outputname=small:ratio=.01375:height=22\r\n"
                   " FONT = Ink : ratio=0.055 : height=22");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "480x800");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 4);
    ck_assert_str_eq(served(atlasd, "480x800", "fonts/small.atlas").data,
                     "image: fonts/small.png\nsize: 32 32\ngroup: Ink\n"
                     "quad: fonts/small/065 1 1 7 11 1 1\n"
                     "quad: fonts/small/066 19 1 5 8 1 1\n"
                     "quad: fonts/small/067 9 1 9 10 1 1\n");
    struct picture page = picture_decode(served(atlasd, "480x800", "fonts/small.png"));
    ck_assert(page.width == 32 && page.height == 32);
    assert_alone(page, (struct box){ 1, 1, 7, 11 }, 0);
    assert_alone(page, (struct box){ 19, 1, 5, 8 }, 1);
    assert_alone(page, (struct box){ 9, 1, 9, 10 }, 2);
    const char *large = served(atlasd, "480x800", "fonts/Ink.atlas").data;
    assert_contains(large, "quad: fonts/Ink/065 1 1 13 22 2 2\n");

    must_run("sed -i 's/ 13 22 / 4 22 /' art/src/Ink.atlas");
    const char *edited = served(atlasd, "480x800", "fonts/small.atlas").data;
    assert_contains(edited, "065 1 1 2 11 ");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_build_holds_the_files_that_are_served)
{
    save_font();
    save_quad_font("font=Ink:ratio=.02:height=22");
    must_run("atlasd build art --profile half --out out");
    struct daemon *atlasd = daemon_start("art");
    json_t *files = json_at(built_manifest("out/half/native"), "files");
    ck_assert_uint_eq(json_object_size(files), 4);
    const char *name;
    json_t *file;
    json_object_foreach (files, name, file)
        assert_same_bytes(
            read_file(text_of("out/half/native/%s", json_string_value(json_at(file, "url")))),
            served(atlasd, "half", name));
    daemon_stop(atlasd);
}
END_TEST

static int short_at(const char *data)
{
    return (int16_t)((uint8_t)data[0] | (uint8_t)data[1] << 8);
}

START_TEST(the_three_encodings_of_a_real_font_agree)
{
    struct daemon *atlasd = daemon_start(corpus_path("fonts"));
    const char *profile = text_of("full,scale=%g", scales[_i]);
    json_t *manifest = daemon_manifest(atlasd, profile);
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "");

    const char *text = served(atlasd, profile, "cyotek/trebuchet-ms-text.fnt").data;
    const char *xml = served(atlasd, profile, "cyotek/trebuchet-ms-xml.fnt").data;
    struct blob binary = served(atlasd, profile, "cyotek/trebuchet-ms-bin.fnt");
    ck_assert_uint_eq(binary.size, 9659);
    ck_assert_int_eq(value_of(text, "lineHeight"), lround(32 * scales[_i]));
    static const char *const keys[] = { "x",       "y",       "width",   "height",
                                        "xoffset", "yoffset", "xadvance" };
    for (int i = 0; i < 424; i++) {
        text = after(text, "char id=");
        xml = after(xml, "<char id=");
        const char *record = binary.data + 0x68 + 20 * i;
        for (int k = 0; k < COUNT_OF(keys); k++) {
            int value = value_of(text, keys[k]);
            ck_assert(value == short_at(record + 4 + 2 * k) &&
                      value == strtol(after(xml, text_of(" %s=\"", keys[k])), NULL, 10));
        }
    }
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_glyph_keeps_its_ink_and_its_place_and_touches_no_other, 0,
                        COUNT_OF(scales));
    tcase_add_loop_test(tests, metrics_are_scaled_and_the_rest_is_kept_however_the_file_was_saved,
                        0, 2);
    tcase_add_test(tests, a_packed_font_keeps_each_glyph_in_its_channel);
    tcase_add_test(tests, a_change_to_both_halves_arrives_in_one_event);
    tcase_add_test(tests, a_variant_is_served_under_the_plain_names);
    tcase_add_test(tests, a_windows_font_is_an_ordinary_file);
    tcase_add_loop_test(tests, other_tools_spacing_gives_the_same_font, 0, COUNT_OF(dialects));
    tcase_add_test(tests, a_pages_name_may_have_spaces_and_no_quotes);
    tcase_add_loop_test(tests, a_font_is_known_by_its_content, 0, COUNT_OF(misnamed));
    tcase_add_test(tests, a_font_whose_page_cannot_be_scaled_ships_whole_with_a_draw_factor);
    tcase_add_test(tests, a_font_whose_page_is_a_region_of_a_skin_ships_as_it_is);
    tcase_add_loop_test(tests, a_broken_font_is_reported_with_line_and_cause_until_it_is_fixed, 0,
                        COUNT_OF(broken));
    tcase_add_test(tests, each_line_of_font_resize_data_makes_a_font);
    tcase_add_test(tests, a_build_holds_the_files_that_are_served);
    if (corpus_path("fonts"))
        tcase_add_loop_test(tests, the_three_encodings_of_a_real_font_agree, 2, 4);
}
