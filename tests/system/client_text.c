/* Text in bitmap fonts, as a game sets it. Each glyph is a block whose red tells which it is. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

enum { ADVANCE = 11, SPACE = 5, KERNING = -3, LINE = 21, BLOCK = 10, TOP = 3, MOST = 64 };
enum encoding { TEXT, XML, BINARY };

/* Out of order, and every second one is on the second page. */
static const struct {
    int code;
    char mark;
} glyphs[] = { { 'V', 'V' }, { 'A', 'A' },    { 0x1f600, ':' }, { '?', '?' },
               { '-', '-' }, { 0x65e5, '#' }, { 0x3002, '.' },  { ' ', ' ' } };

static void put_number(FILE *out, int value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        fputc(value >> 8 * i & 0xff, out);
}

static void put_block(FILE *out, int type, int size)
{
    put_number(out, type, 1);
    put_number(out, size, 4);
}

static void put_glyph(FILE *out, enum encoding encoding, int index, int advance)
{
    int code = glyphs[index].code, side = code == ' ' ? 0 : BLOCK;
    const int values[] = { 16 * index, 2, side, side, 1, TOP, code == ' ' ? SPACE : advance };
    if (encoding != BINARY) {
        fprintf(out,
                "%schar id=\"%d\" x=\"%d\" y=\"2\" width=\"%d\" height=\"%d\" xoffset=\"1\" "
                "yoffset=\"%d\" xadvance=\"%d\" page=\"%d\"%s\n",
                encoding ? "<" : "", code, values[0], side, side, TOP, values[6], index % 2,
                encoding ? "/>" : "");
        return;
    }
    put_number(out, code, 4);
    for (int i = 0; i < COUNT_OF(values); i++)
        put_number(out, values[i], 2);
    put_number(out, index % 2 | 15 << 8, 2);
}

static void save_font(enum encoding encoding, int advance)
{
    for (int page = 0; page < 2; page++) {
        struct picture picture = picture_blank(128, 16);
        for (int i = page; i < COUNT_OF(glyphs); i += 2)
            for (int at = 0; at < BLOCK * BLOCK; at++)
                memcpy(pixel_at(picture, 16 * i + at % BLOCK, 2 + at / BLOCK),
                       (uint8_t[]){ glyphs[i].mark, 0, 0, 255 }, 4);
        write_file(text_of("art/ui/p%d.png", page), png_of(picture));
    }
    struct blob font;
    FILE *out = open_memstream(&font.data, &font.size);
    const char *open = encoding ? "<" : "", *close = encoding ? "/>" : "";
    if (encoding == BINARY) {
        fputs("BMF\3", out);
        put_block(out, 2, 15);
        fwrite((char[15]){ LINE, 0, 15, 0, (char)128, 0, 16, 0, 2 }, 15, 1, out);
        put_block(out, 3, 14);
        fwrite("p0.png\0p1.png", 14, 1, out);
        put_block(out, 5, 10);
        fwrite((char[10]){ 'A', 0, 0, 0, 'V', 0, 0, 0, KERNING, -1 }, 10, 1, out);
        put_block(out, 4, 20 * COUNT_OF(glyphs));
    } else {
        fputs(encoding ? "<font>\n" : "info size=16\n", out);
        fprintf(out, "%scommon lineHeight=\"%d\" base=\"15\"%s\n", open, LINE, close);
        for (int page = 0; page < 2; page++)
            fprintf(out, "%spage id=\"%d\" file=\"p%d.png\"%s\n", open, page, page, close);
        fprintf(out, "%skerning first=\"65\" second=\"86\" amount=\"%d\"%s\n", open, KERNING,
                close);
    }
    for (int i = 0; i < COUNT_OF(glyphs); i++)
        put_glyph(out, encoding, i, advance);
    fputs(encoding == XML ? "</font>\n" : "", out);
    fclose(out);
    write_file("art/ui/body.fnt", font);
    free(font.data);
}

static struct game *game;
static struct atlasd_font *font;

static void open_font(const char *url, const char *profile)
{
    game = game_open_with(
        (struct atlasd_options){ .url = url, .profile = profile, .memory_budget = 1 });
    font = atlasd_load_font(game->client, "ui/body.fnt");
    game_sync(game);
}

static const char *font_trouble(void)
{
    struct atlasd_error error;
    return atlasd_font_check(font, &error) ? "" : text_of("%s", error.message);
}

/* Reads the quads back by the middle of each one's texels, with a `|` before each further line. */
static const char *read_back(const char *text, float width)
{
    struct atlasd_quad quads[MOST];
    size_t count = atlasd_font_quads(font, text, &(struct atlasd_text_style){ .width = width },
                                     NULL, quads, MOST);
    const char *marks = "";
    for (size_t i = 0, line = 0; i < count; i++) {
        const struct atlasd_vertex *low = &quads[i].corners[0], *high = &quads[i].corners[2];
        for (; low->y > (line + 0.5) * LINE; line++)
            marks = text_of("%s|", marks);
        struct picture page = ((struct texture *)quads[i].texture)->picture;
        marks = text_of("%s%c", marks,
                        *pixel_at(page, (low->u + high->u) / 2 * page.width,
                                  (low->v + high->v) / 2 * page.height));
    }
    return marks;
}

static struct atlasd_text_size measure(const char *text, float width)
{
    struct atlasd_text_size size;
    ck_assert(
        atlasd_font_measure(font, text, &(struct atlasd_text_style){ .width = width }, &size));
    return size;
}

static const struct {
    enum encoding encoding;
    const char *profile, *rule;
    bool is_built;
    float texel; /* In art units. */
} ways[] = {
    { TEXT, "full", "\"data\": \"no\"", false, 1 },
    { XML, "half", "\"data\": \"no\"", false, 2 },
    { BINARY, "odd", "\"data\": \"no\"", true, 2.5F },
    { TEXT, "double", "\"data\": \"no\"", true, 1 },
    { BINARY, "half", "\"as\": \"file\"", false, 1 },
    { XML, "half", "\"as\": \"file\"", true, 1 },
    { TEXT, "half", "\"filter\": \"pixel\"", false, 1 },
};

START_TEST(text_is_alike_in_every_encoding_profile_and_source)
{
    save_font(ways[_i].encoding, ADVANCE);
    write_text("art/atlasd.json",
               text_of("{\"rules\": [{\"glob\": \"ui/*\", %s}], \"profiles\": {\"odd\": "
                       "{\"scale\": 0.4}, \"double\": {\"scale\": 2}}}",
                       ways[_i].rule));
    if (ways[_i].is_built)
        must_run(text_of("atlasd build art --profile %s --out assets", ways[_i].profile));
    open_font(ways[_i].is_built ? "assets" : daemon_start("art")->url, ways[_i].profile);
    ck_assert_str_eq(font_trouble(), "");
    ck_assert_str_eq(read_back("AV\xf0\x9f\x98\x80 VA", 40), "AV:|VA");
    struct atlasd_text_size size = measure("AV VA\nA", 0);
    ck_assert_float_eq_tol(size.width, 4 * ADVANCE + SPACE + KERNING, 1e-3);
    ck_assert_float_eq_tol(size.height, 2 * LINE, 1e-3);
    ck_assert_float_eq_tol(size.baseline, 15, 1e-3);
    ck_assert_int_eq(measure("AV VA", size.width).lines, 1);

    /* A scaled glyph's quad reaches out to whole texels. */
    struct atlasd_quad quads[2];
    ck_assert_int_eq(
        atlasd_font_quads(font, "AVA", NULL, &(struct atlasd_pose){ .x = 100, .y = 50 }, quads, 2),
        3);
    const struct atlasd_vertex *low = &quads[1].corners[0], *high = &quads[1].corners[2];
    float left = 100 + ADVANCE + KERNING + 1, top = 50 + TOP;
    const float beyond[] = { left - low->x, top - low->y, high->x - left - BLOCK,
                             high->y - top - BLOCK };
    for (int side = 0; side < 4; side++)
        ck_assert_msg(beyond[side] > -1e-3 && beyond[side] < ways[_i].texel - 1e-3,
                      "side %d is off by %g", side, beyond[side]);
    game_close(game);
}
END_TEST

static const struct {
    const char *text;
    float width;
    const char *marks;
} settings[] = {
    { "A\n\nV\r\nA\rV", 0, "A||V|A|V" },
    { "AA   VV A", 38, "AA|VVA" },
    { "AAAAA", 25, "AA|AA|A" },
    { "AA", 1, "A|A" },
    { "A-VV", 40, "A-|VV" },
    { "A V\xc2\xa0V", 40, "A|VV" },
    { "日日日。", 35, "##|#." },
    { "AéV", 0, "A?V" },
    { "\xef\xbb\xbfV\xe2\x80\x8dV\x01\tV", 0, "VVV" },
    { "\xe6\x97V\xff\xc0\x80", 0, "?V???" },
    { "\xed\xa0\x80V\xf0\x9f", 0, "???V?" },
};

START_TEST(lines_break_and_strange_characters_have_a_stand_in)
{
    save_font(TEXT, ADVANCE);
    open_font(daemon_start("art")->url, "full");
    for (int i = 0; i < COUNT_OF(settings); i++)
        ck_assert_str_eq(read_back(settings[i].text, settings[i].width), settings[i].marks);
    ck_assert_int_eq(measure("", 0).lines, 0);
    ck_assert_int_eq(measure("A\n", 0).lines, 2);
    ck_assert_float_eq(measure("AA   VV", 30).width, 2 * ADVANCE);
    ck_assert_float_eq(measure("A\tA", 0).width, 4 * SPACE + ADVANCE);

    struct atlasd_batch *batch = atlasd_batch_new();
    struct atlasd_text_style style = { .width = 101, .align = ATLASD_CENTRE, .line_spacing = 2 };
    ck_assert(atlasd_batch_add_text(batch, font, "A\nV", &style, NULL));
    style = (struct atlasd_text_style){ .align = ATLASD_RIGHT };
    ck_assert(atlasd_batch_add_text(batch, font, "AA", &style,
                                    &(struct atlasd_pose){ .scale_x = 2, .colour = 0x102030ff }));
    size_t count;
    const struct atlasd_run *runs = atlasd_batch_runs(batch, &count);
    ck_assert_int_eq(count, 3);
    ck_assert(runs[1].vertices->x == 45 + 1 && runs[1].vertices->y == 2 * LINE + TOP);
    ck_assert(runs[2].vertices->x == 2 * (1 - 2 * ADVANCE) && runs[2].vertices->g == 0x20);
    atlasd_batch_free(batch);
    game_close(game);
}
END_TEST

START_TEST(a_font_reloads_and_keeps_its_last_good_version)
{
    must_run("mkdir art");
    open_font(daemon_start("art")->url, "half");
    assert_contains(font_trouble(), "no file named");
    ck_assert_str_eq(read_back("A", 0), "");
    save_font(TEXT, ADVANCE);
    game_sync(game);
    ck_assert_str_eq(read_back("AV", 0), "AV");

    /* Both advances round to 6 at half size, so the font that ships stays as it is. */
    save_font(TEXT, ADVANCE + 1);
    game_sync(game);
    ck_assert_float_eq(measure("A", 0).width, ADVANCE + 1);
    write_text("art/ui/body.fnt", "info size=16\ncommon line");
    game_sync(game);
    ck_assert(atlasd_set_profile(game->client, "half"));
    game_sync(game);
    ck_assert_str_eq(read_back("AV", 0), "AV");

    save_font(BINARY, ADVANCE);
    ck_assert(atlasd_set_profile(game->client, "full"));
    game_sync(game);
    ck_assert_str_eq(read_back("AV", 0), "AV");
    ck_assert_int_eq(game->texture_count, 2);
    atlasd_release_font(font);
    atlasd_poll(game->client);
    ck_assert_int_eq(game->texture_count, 0);
    game_close(game);
}
END_TEST

static const struct {
    const char *before, *after, *trouble;
} faults[] = {
    { "true", "sed -i 's/,\"font\":{[^}]*}//' assets/full/native/manifest.json", "built again" },
    { "true", "printf X | dd conv=notrunc status=none of=$(find assets -name '*.metrics')",
      "damaged" },
    { "sed -i '/^common/s/$/ packed=1/' art/ui/body.fnt", "true", "by channel" },
};

START_TEST(a_font_that_cannot_be_drawn_says_why)
{
    save_font(TEXT, ADVANCE);
    must_run(text_of("%s && atlasd build art --profile full --out assets && %s", faults[_i].before,
                     faults[_i].after));
    open_font("assets", "full");
    assert_contains(font_trouble(), faults[_i].trouble);
    ck_assert_str_eq(read_back("AV", 0), "");
    game_close(game);
}
END_TEST

START_TEST(white_on_black_becomes_alpha)
{
    save_font(TEXT, ADVANCE);
    must_run("convert -size 128x16 xc:black -fill '#c8c8c8' -draw 'point 0,2' PNG24:art/ui/p0.png");
    open_font(daemon_start("art")->url, "full");
    struct picture page = game_texture(game, "ui/p0.png", 0)->picture;
    ck_assert_mem_eq(pixel_at(page, 0, 2), "\xff\xff\xff\xc8\xff\xff\xff\0", 8);
    game_close(game);
}
END_TEST

START_TEST(a_pulled_folder_has_the_metrics)
{
    save_font(TEXT, ADVANCE);
    must_run(text_of("atlasctl --url %s pull assets", daemon_start("art")->url));
    open_font("assets", "full");
    ck_assert_str_eq(read_back("AV", 0), "AV");
    game_close(game);
}
END_TEST

START_TEST(an_engines_folder_has_no_metrics)
{
    save_font(TEXT, ADVANCE);
    must_run("atlasd build art --profile half --format libgdx --out assets");
    ck_assert_str_eq(must_run("find assets -name '*.metrics' -o -name '*.fnt' | sed 's/.*\\.//'"),
                     "fnt\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_is_alike_in_every_encoding_profile_and_source, 0,
                        COUNT_OF(ways));
    tcase_add_test(tests, lines_break_and_strange_characters_have_a_stand_in);
    tcase_add_test(tests, a_font_reloads_and_keeps_its_last_good_version);
    tcase_add_loop_test(tests, a_font_that_cannot_be_drawn_says_why, 0, COUNT_OF(faults));
    tcase_add_test(tests, white_on_black_becomes_alpha);
    tcase_add_test(tests, a_pulled_folder_has_the_metrics);
    tcase_add_test(tests, an_engines_folder_has_no_metrics);
}
