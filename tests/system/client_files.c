/* Files that are not sprites, or not only, as a game and atlasctl see them. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

static struct daemon *atlasd;

static const char *atlasctl(const char *arguments)
{
    return text_of("exec atlasctl --url %s %s", atlasd->url, arguments);
}

START_TEST(a_font_that_is_too_small_for_the_profile_gives_its_draw_factor)
{
    save_sprite("art/text_0.png", 1, 32, 32);
    write_text("art/text.fnt", "info face=\"text\" size=16\n"
                               "common lineHeight=16 base=12 scaleW=32 scaleH=32 pages=1\n"
                               "page id=0 file=\"text_0.png\"\nchars count=1\n"
                               "char id=65 x=4 y=4 width=8 height=8 xoffset=0 yoffset=0 "
                               "xadvance=8 page=0 chnl=15\n");
    write_text("atlasd.json", "{\"profiles\": {\"double\": {\"scale\": 2}}}");
    write_text("art/notes.txt", "one");
    atlasd = daemon_start("art --config atlasd.json");
    struct game *game = game_open(atlasd->url, "double");
    struct atlasd_file *font = atlasd_read(game->client, "text.fnt", NULL, NULL);
    struct atlasd_file *notes = atlasd_read(game->client, "notes.txt", NULL, NULL);
    game_sync(game);
    float draw[2];
    atlasd_file_draw(font, draw);
    ck_assert(draw[0] == 2 && draw[1] == 2);
    atlasd_file_draw(notes, draw);
    ck_assert(draw[0] == 1 && draw[1] == 1);

    ck_assert(atlasd_set_profile(game->client, "full"));
    game_sync(game);
    atlasd_file_draw(font, draw);
    ck_assert(draw[0] == 1 && draw[1] == 1);
    game_close(game);
}
END_TEST

static void assert_printed(FILE *output, const char *verb, const char *name)
{
    char line[512];
    ck_assert_ptr_nonnull(fgets(line, sizeof line, output));
    assert_contains(line, verb);
    assert_contains(line, name);
}

START_TEST(watch_prints_a_line_for_each_file)
{
    save_sprite("art/tiles.png", 1, 32, 32);
    write_text("art/tiles.tsx",
               "<tileset tilewidth=\"16\" tileheight=\"16\">"
               "<image source=\"tiles.png\" width=\"32\" height=\"32\"/></tileset>");
    write_text("art/glow.frag", "one");
    atlasd = daemon_start("art");
    ck_assert_int_eq(mkfifo("lines", 0600), 0);
    pid_t pid = run_in_background(atlasctl("watch >lines"));
    FILE *output = fopen("lines", "r");
    ck_assert_ptr_nonnull(output);
    assert_printed(output, "watching", "revision");
    write_text("art/glow.frag", "two");
    assert_printed(output, "changed", " ms  glow.frag");
    write_text("art/ding.ogg", "OggS");
    assert_printed(output, "added", "ding.ogg");
    ck_assert_int_eq(unlink("art/ding.ogg"), 0);
    assert_printed(output, "removed", "ding.ogg");
    save_sprite("art/tiles.png", 2, 32, 32);
    assert_printed(output, "changed", "tiles.png");
    kill(pid, SIGTERM);
    exit_status_of(pid);
    fclose(output);
}
END_TEST

START_TEST(a_picture_that_a_text_names_is_both_a_frame_and_a_file)
{
    save_sprite("art/rig/arm.png", 1, 40, 30);
    write_text("art/rig/rig.json", "{\"image\": \"arm.png\"}");
    atlasd = daemon_start("art");
    struct game *game = game_open(atlasd->url, "full");
    struct atlasd_sprite *sprite = atlasd_image(game->client, "rig/arm.png");
    struct atlasd_file *file = atlasd_read(game->client, "rig/arm.png", NULL, NULL);
    game_sync(game);
    struct picture art = save_sprite("art/rig/arm.png", 2, 40, 30);
    game_sync(game);
    assert_shows(sprite, art);
    struct blob saved = read_file("art/rig/arm.png");
    size_t size;
    const void *bytes = atlasd_file_bytes(file, &size);
    ck_assert(size == saved.size && memcmp(bytes, saved.data, size) == 0);
    game_close(game);

    must_run(atlasctl("--profile half get rig/arm.png got.png"));
    must_run("cmp got.png art/rig/arm.png");
    assert_contains(must_run(atlasctl("ls rig")), "rig/arm.png");
    assert_contains(must_run(atlasctl("frame rig/arm.png")), "atlas     rig");
    const char *explanation = must_run(atlasctl("explain rig/arm.png"));
    assert_contains(explanation, "\nnamed by  rig/rig.json\nas        both\n");
    assert_contains(explanation, "the file rig/arm.png");
    assert_contains(explanation, "the frame rig/arm.png");
}
END_TEST

START_TEST(status_prints_the_summary_and_not_each_file_passed_over)
{
    enum { PASSED_OVER = 200, MOST_LINES = 40 };
    save_sprite("art/hero/idle.png", 1, 40, 30);
    for (int i = 0; i < PASSED_OVER; i++)
        write_text(text_of("art/hero/%d.psd", i), "8BPS");
    atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    const char *status = must_run(atlasctl("status"));
    json_t *summary = json_at(http_json(atlasd, "/v1/status"), "summary");
    for (size_t i = 0; i < json_array_size(summary); i++)
        assert_contains(status, json_string_value(json_array_get(summary, i)));
    int lines = 0;
    for (const char *c = status; *c; c++)
        lines += *c == '\n';
    ck_assert_int_lt(lines, MOST_LINES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_font_that_is_too_small_for_the_profile_gives_its_draw_factor);
    tcase_add_test(tests, watch_prints_a_line_for_each_file);
    tcase_add_test(tests, a_picture_that_a_text_names_is_both_a_frame_and_a_file);
    tcase_add_test(tests, status_prints_the_summary_and_not_each_file_passed_over);
}
