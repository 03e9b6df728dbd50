/* atlasd.exe beside Windows programs that save, hold, move and delete art. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/clean_build.h"
#include "tests/system/edits.h"
#include "tests/wine/saver.h"

#define SPRITE "hero/a.png"
#define LOOSE "hero/a.txt"

enum { TIGHT_SAVES = 150, LOOSE_SIZE = 40000, RANDOM_EDITS = 60 };

static const char *const modes[] = { "art", "art --poll" };
static const char *const ways[] = { "in-place", "in-pieces", "over-the-old", "exclusive", "move",
                                    "replace",  "delete",    "back-up",      "copy" };

static struct daemon *atlasd;

static struct picture drawing(int seed)
{
    return picture_draw(seed, 24, 20, 2);
}

/* One letter throughout, so that a part or a mixture shows. */
static struct blob letters(char letter)
{
    return (struct blob){ memset(keep(calloc(LOOSE_SIZE + 1, 1)), letter, LOOSE_SIZE), LOOSE_SIZE };
}

static void start(const char *arguments)
{
    write_file("art/" SPRITE, png_of(drawing(1)));
    write_file("art/" LOOSE, letters('a'));
    atlasd = daemon_start(arguments);
    assert_served(atlasd, SPRITE, drawing(1));
}

static const char *served_file(const char *name)
{
    daemon_sync(atlasd);
    return http_body(atlasd, text_of("/v1/p/full/files/%s", name)).data;
}

static void assert_nothing_else_is_served(void)
{
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), SPRITE);
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 1);
}

static struct events *follow(void)
{
    json_t *manifest;
    return follow_full(atlasd, &manifest);
}

/* With no sync, so that the daemon has to notice by itself. */
static void await_sprite(struct events *events, struct picture picture)
{
    for (;;) {
        events_next(events);
        json_t *manifest = http_json(atlasd, "/v1/p/full/manifest");
        if (json_at(manifest, "atlases", "hero", "frames", SPRITE) &&
            picture_looks_equal(served_frame(atlasd, manifest, "hero", SPRITE), picture))
            break;
    }
    events_close(events);
}

START_TEST(each_way_of_saving_arrives_without_a_sync)
{
    start(modes[_i]);
    for (int way = 0; way < COUNT_OF(ways); way++) {
        struct events *events = follow();
        saver_save(ways[way], "art/" SPRITE, png_of(drawing(2 + way)));
        await_sprite(events, drawing(2 + way));
        assert_nothing_else_is_served();
    }
}
END_TEST

/* Each puts new/a.png in the place of the sprite. It is run again if it fails, since under Wine a
 * write can be refused in the instant of a read. */
static const char *const commands[] = {
    "copy /y new\\a.png art\\hero",
    "copy /y /b new\\a.png+empty art\\hero\\a.png",
    "move /y new\\a.png art\\hero\\a.png",
    "del art\\hero\\a.png & copy new\\a.png art\\hero\\b.tmp && ren art\\hero\\b.tmp a.png",
    "ren art\\hero\\a.png a.bak && move new\\a.png art\\hero && del art\\hero\\a.bak",
    "xcopy /y /q new art\\hero",
    "cabarc n a.cab new\\a.png && extrac32 /y /e /l art\\hero a.cab",
};

START_TEST(a_save_by_each_of_wines_programs_arrives)
{
    write_text("empty", "");
    start("art");
    for (int i = 0; i < COUNT_OF(commands); i++) {
        write_file("new/a.png", png_of(drawing(2 + i)));
        struct events *events = follow();
        must_run(text_of(AWAIT("wine cmd /c '%s'"), commands[i]));
        await_sprite(events, drawing(2 + i));
        assert_nothing_else_is_served();
    }
}
END_TEST

/* Reads up to the event that brings `last`. */
static void assert_only_whole_saves_came(struct events *events, const char *last)
{
    for (json_t *change; !json_at(change = events_next(events).data, "files", last);) {
        const char *url = json_string_value(json_at(change, "files", LOOSE, "url"));
        struct response response = url ? http_get(atlasd, url) : (struct response){ 0 };
        if (response.status != 200) /* It may be gone, if it was served from where it lay. */
            continue;
        size_t same = strspn(response.body.data, text_of("%c", response.body.data[0]));
        ck_assert_msg(same == LOOSE_SIZE, "%zu bytes were served, and %zu are of one save",
                      response.body.size, same);
    }
    events_close(events);
}

START_TEST(in_a_tight_loop_saves_go_through_and_none_is_served_in_part)
{
    start("art");
    struct events *events = follow();
    saver_do("repeat\t%s\t%s\t%s\t%s\t%d", ways[_i], windows_path("art/" SPRITE),
             windows_file_of(png_of(drawing(2))), windows_file_of(png_of(drawing(3))), TIGHT_SAVES);
    saver_do("repeat\t%s\t%s\t%s\t%s\t%d", ways[_i], windows_path("art/" LOOSE),
             windows_file_of(letters('b')), windows_file_of(letters('c')), TIGHT_SAVES);
    assert_served(atlasd, SPRITE, drawing(2));
    ck_assert(strcmp(served_file(LOOSE), letters('b').data) == 0);
    assert_nothing_else_is_served();
    write_text("art/last.txt", "last");
    assert_only_whole_saves_came(events, "last.txt");
}
END_TEST

static const char *const editors[] = { "editor", "sharing-editor", "exclusive-editor" };

/* Another save is published meanwhile, so the daemon has seen the half. */
static void save_in_halves(const char *editor, const char *name, struct blob blob,
                           void (*check_meanwhile)(void))
{
    static int seed;
    const char *draft = windows_file_of(blob);
    saver_open(editor, text_of("art/%s", name));
    saver_do("write\t%s\t0\t%zu", draft, blob.size / 2);
    assert_served(atlasd, "other/b.png", save_sprite("art/other/b.png", seed++, 8, 8));
    check_meanwhile();
    saver_do("write\t%s\t%zu\t%zu", draft, blob.size / 2, blob.size);
    saver_do("close");
}

static void assert_old_sprite(void)
{
    assert_served(atlasd, SPRITE, drawing(1));
    assert_no_errors(daemon_manifest(atlasd, "full"));
}

static void assert_old_file(void)
{
    ck_assert(strcmp(served_file(LOOSE), letters('a').data) == 0);
}

static void assert_no_new_file(void)
{
    assert_json(json_at(daemon_manifest(atlasd, "full"), "files", "new.txt"), "absent");
}

START_TEST(a_file_that_is_held_half_written_is_not_served)
{
    const char *editor = editors[_i / 2];
    start(modes[_i % 2]);
    struct events *events = follow();
    save_in_halves(editor, SPRITE, png_of(drawing(2)), assert_old_sprite);
    await_sprite(events, drawing(2));
    save_in_halves(editor, LOOSE, letters('b'), assert_old_file);
    ck_assert(strcmp(served_file(LOOSE), letters('b').data) == 0);
    save_in_halves(editor, "new.txt", letters('c'), assert_no_new_file);
    ck_assert(strcmp(served_file("new.txt"), letters('c').data) == 0);
}
END_TEST

/* The daemon is stopped, so that the holder gets there first. */
static void save_and_hold(const char *holder, struct picture picture)
{
    ck_assert_int_eq(kill(atlasd->pid, SIGSTOP), 0);
    saver_save("in-place", "art/" SPRITE, png_of(picture));
    saver_open(holder, "art/" SPRITE);
    ck_assert_int_eq(kill(atlasd->pid, SIGCONT), 0);
}

/* Letting go of a file that was only read brings no news. */
START_TEST(a_save_that_a_scanner_holds_arrives_once_it_lets_go)
{
    start(modes[_i]);
    struct events *events = follow();
    save_and_hold("scanner", drawing(2));
    assert_served(atlasd, "other/b.png", save_sprite("art/other/b.png", 3, 8, 8));
    must_run("sleep 0.5");
    assert_no_errors(daemon_manifest(atlasd, "full"));
    saver_do("close");
    await_sprite(events, drawing(2));
}
END_TEST

START_TEST(a_save_that_a_game_is_reading_arrives_at_once)
{
    start("art");
    struct events *events = follow();
    save_and_hold("game", drawing(2));
    await_sprite(events, drawing(2));
}
END_TEST

static const struct {
    const char *holder, *path;
} held_in_a_build[] = {
    { "scanner", "art/" SPRITE },
    { "game", "out/full/native/manifest.json" },
};

START_TEST(a_build_waits_out_a_file_that_is_held)
{
    const char *build = "atlasd build art --profile full --out out --store store";
    save_sprite("art/" SPRITE, 1, 24, 20);
    must_run(build);
    struct picture new = save_sprite("art/" SPRITE, 2, 24, 20);
    saver_open(held_in_a_build[_i].holder, held_in_a_build[_i].path);
    pid_t pid = run_in_background(text_of("%s >build.log 2>&1", build));
    must_run("sleep 0.7");
    saver_do("close");
    ck_assert_msg(exit_status_of(pid) == 0, "%s", read_file("build.log").data);
    const char *out = "out/full/native";
    ck_assert(picture_looks_equal(built_frame(out, built_manifest(out), "hero", SPRITE), new));
}
END_TEST

static void move(const char *from, const char *to)
{
    saver_do("move\t%s\t%s", windows_path(from), windows_path(to));
}

static void assert_frames(const char *names)
{
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), names);
}

/* A folder that is being listed goes only after that, and until then the one above it cannot. */
static void delete_folder(const char *path)
{
    must_run(
        text_of(AWAIT("{ wine cmd /c rd /s /q '%s'; ! test -e '%s'; }"), windows_path(path), path));
}

START_TEST(a_watched_folder_can_be_renamed_and_deleted)
{
    save_sprite("art/hero/run/b.png", 2, 8, 8);
    start(modes[_i]);
    move("art/hero/run", "art/hero/walk");
    assert_frames("hero/a.png hero/walk/b.png");
    move("art/hero", "art/knight");
    assert_frames("knight/a.png knight/walk/b.png");
    must_run("mv art/knight art/Knight"); /* Wine would take these for one name, and do nothing. */
    saver_save("in-place", "art/Knight/walk/b.png", png_of(drawing(3)));
    assert_served(atlasd, "Knight/walk/b.png", drawing(3));
    assert_frames("Knight/a.png Knight/walk/b.png");
    delete_folder("art/Knight");
    assert_frames("");
}
END_TEST

START_TEST(the_root_can_be_renamed_deleted_and_made_again)
{
    start(modes[_i]);
    move("art", "old");
    assert_frames("");
    move("old", "art");
    assert_served(atlasd, SPRITE, drawing(1));
    delete_folder("art");
    assert_frames("");
    must_run("wine cmd /c 'md art\\hero'");
    struct events *events = follow();
    saver_save("in-place", "art/" SPRITE, png_of(drawing(2)));
    await_sprite(events, drawing(2));
}
END_TEST

START_TEST(an_empty_root_can_be_filled_emptied_and_deleted)
{
    must_run("mkdir art");
    atlasd = daemon_start("art");
    struct events *events = follow();
    await_sprite(events, save_sprite("art/" SPRITE, 1, 24, 20));
    delete_folder("art/hero");
    assert_frames("");
    delete_folder("art");
}
END_TEST

START_TEST(changes_lost_in_an_overflow_are_served)
{
    save_sprite("art/hero/b.png", 2, 8, 8);
    start("art");
    struct events *events = follow();
    ck_assert_int_eq(kill(atlasd->pid, SIGSTOP), 0);
    saver_do("flood\t%s\t3000", windows_path("art"));
    saver_save("in-place", "art/" SPRITE, png_of(drawing(3)));
    save_sprite("art/foe/c.png", 4, 8, 8);
    must_run("rm art/hero/b.png");
    ck_assert_int_eq(kill(atlasd->pid, SIGCONT), 0);

    await_sprite(events, drawing(3));
    assert_frames("foe/c.png hero/a.png");
    assert_contains(daemon_log(atlasd), "overflow");
    assert_served(atlasd, "foe/c.png", save_sprite("art/foe/c.png", 5, 8, 8));
}
END_TEST

/* In no one code page, and far beyond MAX_PATH. */
START_TEST(long_and_foreign_names_are_saved_served_and_built)
{
    const char *root = "jeu été 遊戲 🎮";
    const char *name = text_of("héros/%0120d/%0120d/%0120d/走る 🏃.png", 1, 2, 3);
    const char *path = text_of("%s/%s", root, name);
    write_file(path, png_of(drawing(1)));
    const char *store = text_of("--store 'dépôt 倉/%0200d/%0100d'", 1, 2);
    atlasd = daemon_start(text_of("'%s' %s", root, store));
    assert_served(atlasd, name, drawing(1));
    struct events *events = follow();
    saver_save("move", path, png_of(drawing(2)));
    ck_assert(json_at(events_next(events).data, "atlases", "héros"));
    events_close(events);
    assert_served(atlasd, name, drawing(2));
    daemon_stop(atlasd);

    const char *out = text_of("出力/%0200d/%0100d", 1, 2);
    must_run(text_of("atlasd build \"$PWD/%s\" --profile full --out %s %s", root, out, store));
    out = text_of("%s/full/native", out);
    ck_assert(
        picture_looks_equal(built_frame(out, built_manifest(out), "héros", name), drawing(2)));
}
END_TEST

static void save_in_the_next_way(const char *path, struct blob blob)
{
    static int turn;
    saver_save(access(path, F_OK) == 0 ? ways[turn++ % COUNT_OF(ways)] : "copy", path, blob);
}

START_TEST(after_random_edits_it_serves_what_linux_builds)
{
    edits_start(_i + 1);
    edits_write = save_in_the_next_way;
    atlasd = daemon_start(modes[_i]);
    for (int step = 1; step <= RANDOM_EDITS; step++) {
        edit_apply(edit_choose());
        if (step % 10 == 0) {
            must_run("rm -rf clean && " LINUX_ATLASD " build art --profile half --out clean");
            assert_serves_the_clean_build(atlasd, "half", text_of("after edit %d", step));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_way_of_saving_arrives_without_a_sync, 0, 2);
    tcase_add_test(tests, a_save_by_each_of_wines_programs_arrives);
    tcase_add_loop_test(tests, in_a_tight_loop_saves_go_through_and_none_is_served_in_part, 0,
                        COUNT_OF(ways));
    tcase_add_loop_test(tests, a_file_that_is_held_half_written_is_not_served, 0,
                        2 * COUNT_OF(editors));
    tcase_add_loop_test(tests, a_save_that_a_scanner_holds_arrives_once_it_lets_go, 0, 2);
    tcase_add_test(tests, a_save_that_a_game_is_reading_arrives_at_once);
    tcase_add_loop_test(tests, a_build_waits_out_a_file_that_is_held, 0, COUNT_OF(held_in_a_build));
    tcase_add_loop_test(tests, a_watched_folder_can_be_renamed_and_deleted, 0, 2);
    tcase_add_loop_test(tests, the_root_can_be_renamed_deleted_and_made_again, 0, 2);
    tcase_add_test(tests, an_empty_root_can_be_filled_emptied_and_deleted);
    tcase_add_test(tests, changes_lost_in_an_overflow_are_served);
    tcase_add_test(tests, long_and_foreign_names_are_saved_served_and_built);
    tcase_add_loop_test(tests, after_random_edits_it_serves_what_linux_builds, 0, 2);
}
