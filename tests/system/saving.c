/* However art is saved, moved or deleted, the daemon ends up serving what is on the disk. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/expect.h"

static const char *const modes[] = { "art", "art --poll" };

#define GIT "git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "

/* Each puts new.png in the place of art/hero/a.png. */
static const struct {
    const char *prepare, *save;
} saves[] = {
    { ":", "cp new.png art/hero/a.png" },
    { ":", "cp --remove-destination new.png art/hero/a.png" },
    { ":", "cp new.png art/hero/a.png.Xq3z9A && mv art/hero/a.png.Xq3z9A art/hero/a.png" },
    { ":", "cp new.png art/hero/ps1.tmp && rm art/hero/a.png && mv art/hero/*.tmp art/hero/a.png" },
    { ":", "ln -f new.png art/hero/a.png" },
    { "touch -d 2001-01-01 new.png", "rsync -a new.png art/hero/a.png" },
    { "touch -r art/hero/a.png new.png", "rsync -aI --inplace new.png art/hero/a.png" },
    { ":", "gio save art/hero/a.png <new.png" },
    { ":", "gio save --backup art/hero/a.png <new.png" },
    { ":", "LC_ALL=C sed -i -e '1r new.png' -e d art/hero/a.png" },
    { ":", "vi -u NONE -i NONE -N -b -es -c 'set backupskip=' -c 'w! art/hero/a.png' -c q "
           "new.png" },
    { "cd art && git init -q && git add . && " GIT "commit -qm old && git checkout -qb new && "
      "cp ../new.png hero/a.png && " GIT "commit -qam new && git checkout -q -",
      "git -C art checkout -q new" },
};

START_TEST(every_way_of_saving_is_picked_up_without_a_sync)
{
    struct picture old = save_sprite("art/hero/a.png", 1, 24, 20);
    struct picture new = save_sprite("new.png", 2, 24, 20);
    must_run(saves[_i / 2].prepare);
    struct daemon *atlasd = daemon_start(modes[_i % 2]);
    assert_served(atlasd, "hero/a.png", old);
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);

    must_run(saves[_i / 2].save);
    ck_assert_str_eq(events_next(events).name, "change");
    assert_served(atlasd, "hero/a.png", new);
    manifest = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(frame_names(manifest), "hero/a.png");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
    assert_no_errors(manifest);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

/* Each starts from hero/a.png and hero/run/b.png, and leaves b's picture under `name_of_b`. */
static const struct {
    const char *change, *frames, *name_of_b;
} moves[] = {
    { "mkdir -p foe/x/y && cp hero/run/b.png foe/x/y", "foe/x/y/b.png hero/a.png hero/run/b.png",
      "foe/x/y/b.png" },
    { "mv hero knight", "knight/a.png knight/run/b.png", "knight/run/b.png" },
    { "mv hero/run .", "hero/a.png run/b.png", "run/b.png" },
    { "mv hero .. && mv ../hero/run/b.png .", "b.png", "b.png" },
    { "mv hero/run/b.png hero/a.png && rm -r hero/run", "hero/a.png", "hero/a.png" },
    { "rm hero/a.png && mv hero/run hero/a.png", "hero/a.png/b.png", "hero/a.png/b.png" },
    { "cd .. && cp -r art/hero/run new && rm -r art && mv new art", "b.png", "b.png" },
    { "ln -s hero/run foe", "foe/b.png hero/a.png hero/run/b.png", "foe/b.png" },
    { "ln -sf run/b.png hero/a.png", "hero/a.png hero/run/b.png", "hero/a.png" },
};

START_TEST(folders_may_come_move_and_go)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    struct picture b = save_sprite("art/hero/run/b.png", 2, 16, 30);
    struct daemon *atlasd = daemon_start(modes[_i % 2]);
    daemon_manifest(atlasd, "full");

    must_run(text_of("cd art && %s", moves[_i / 2].change));
    const char *name = moves[_i / 2].name_of_b;
    assert_served(atlasd, name, b);
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(frame_names(manifest), moves[_i / 2].frames);
    assert_no_errors(manifest);
    assert_served(atlasd, name, save_sprite(text_of("art/%s", name), 3, 16, 30));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_first_root_that_has_a_name_wins)
{
    struct picture base = save_sprite("base/hero/a.png", 1, 24, 20);
    must_run("mkdir mod");
    struct daemon *atlasd = daemon_start("mod base");
    assert_served(atlasd, "hero/a.png", base);
    assert_served(atlasd, "hero/a.png", save_sprite("mod/hero/a.png", 2, 12, 20));
    must_run("rm -r mod/hero");
    assert_served(atlasd, "hero/a.png", base);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(changes_lost_in_a_queue_overflow_are_served)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    save_sprite("art/hero/b.png", 2, 24, 20);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");

    long limit = strtol(must_run("cat /proc/sys/fs/inotify/max_queued_events"), NULL, 10);
    ck_assert_int_eq(kill(atlasd->pid, SIGSTOP), 0);
    for (long i = 0; i < limit + 1000; i++)
        close(creat(i % 2 ? "art/.odd" : "art/.even", 0666));
    struct picture a = save_sprite("art/hero/a.png", 3, 24, 20);
    save_sprite("art/foe/c.png", 4, 24, 20);
    must_run("rm art/hero/b.png");
    ck_assert_int_eq(kill(atlasd->pid, SIGCONT), 0);

    assert_served(atlasd, "hero/a.png", a);
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), "foe/c.png hero/a.png");
    assert_served(atlasd, "foe/c.png", save_sprite("art/foe/c.png", 5, 24, 20));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(status_says_when_folders_are_polled)
{
    must_run("mkdir art");
    struct daemon *atlasd = daemon_start("art --poll");
    daemon_sync(atlasd);
    const char *status = http_body(atlasd, "/v1/status").data;
    assert_contains(status, "--poll");
    daemon_stop(atlasd);
}
END_TEST

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* Stops half way through a save until the daemon has published a later change to another atlas,
 * and so has seen the gap. False if the machine was too busy to finish within the grace. */
static bool save_with_a_gap(struct daemon *atlasd, bool cut_off, int seed)
{
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    struct picture new = picture_draw(seed, 24, 20, 2);
    struct blob png = png_of(new);

    double start = seconds_now();
    if (cut_off)
        write_file("art/hero/a.png", (struct blob){ png.data, png.size / 2 });
    else
        ck_assert_int_eq(unlink("art/hero/a.png"), 0);
    save_sprite("art/other/b.png", seed + 1, 24, 20);
    json_t *during = events_next(events).data;
    write_file("art/hero/a.png", png);
    assert_served(atlasd, "hero/a.png", new);
    bool in_time = seconds_now() - start < 0.25;

    if (in_time) {
        assert_json(json_at(during, "atlases", "hero"), "absent");
        assert_no_errors(during);
        json_t *after = events_next(events).data;
        ck_assert_uint_eq(json_array_size(json_at(after, "atlases", "hero", "patches")), 1);
        assert_no_errors(after);
    }
    events_close(events);
    return in_time;
}

START_TEST(a_file_missing_or_cut_off_during_a_save_does_not_flicker)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    save_sprite("art/other/b.png", 2, 24, 20);
    struct daemon *atlasd = daemon_start("art");
    for (int seed = 10; !save_with_a_gap(atlasd, _i, seed); seed += 2)
        ck_assert_int_lt(seed, 200);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_deletion_is_published_when_its_grace_ends)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    save_sprite("art/hero/b.png", 2, 24, 20);
    struct daemon *atlasd = daemon_start(modes[_i]);
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    must_run("rm art/hero/a.png");
    assert_json(json_at(events_next(events).data, "atlases", "hero", "frames"),
                "{\"hero/a.png\":null}");
    must_run("rm -r art/hero");
    assert_json(json_at(events_next(events).data, "atlases"), "{\"hero\":null}");
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(rewriting_files_with_the_same_bytes_causes_no_work_and_no_event)
{
    for (int i = 0; i < 300; i++)
        save_sprite(text_of("art/tiles/%d/tile.png", i), i, 8, 8);
    must_run("cp -r art copy");
    struct daemon *atlasd = daemon_start(modes[_i]);
    json_t *before = daemon_manifest(atlasd, "full");
    json_int_t decoded = work_done(atlasd, "decoded");
    json_int_t packed = work_done(atlasd, "packed");

    must_run("cp -r copy/. art && rsync -rI copy/ art");
    json_t *after = daemon_manifest(atlasd, "full");
    assert_same_json(after, before);
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded);
    ck_assert_int_eq(work_done(atlasd, "packed"), packed);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_last_of_many_quick_saves_wins)
{
    struct picture last = save_sprite("art/hero/a.png", 0, 200, 200);
    struct daemon *atlasd = daemon_start(modes[_i]);
    daemon_manifest(atlasd, "full");
    for (int seed = 1; seed < 40; seed++)
        last = save_sprite("art/hero/a.png", seed, 200 - seed % 3 * 60, 200);
    assert_served(atlasd, "hero/a.png", last);
    assert_no_errors(daemon_manifest(atlasd, "full"));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(sync_sees_a_file_that_is_still_open)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    struct daemon *atlasd = daemon_start(modes[_i]);
    daemon_manifest(atlasd, "full");
    struct picture new = picture_draw(2, 24, 20, 2);
    struct blob png = png_of(new);
    int fd = creat("art/hero/a.png", 0666);
    ck_assert_int_eq(write(fd, png.data, png.size), png.size);
    assert_served(atlasd, "hero/a.png", new);
    close(fd);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_way_of_saving_is_picked_up_without_a_sync, 0,
                        2 * COUNT_OF(saves));
    tcase_add_loop_test(tests, folders_may_come_move_and_go, 0, 2 * COUNT_OF(moves));
    tcase_add_test(tests, the_first_root_that_has_a_name_wins);
    tcase_add_test(tests, changes_lost_in_a_queue_overflow_are_served);
    tcase_add_test(tests, status_says_when_folders_are_polled);
    if (is_on_windows() || !skips_without_linux("inotify"))
        tcase_add_loop_test(tests, a_file_missing_or_cut_off_during_a_save_does_not_flicker, 0, 2);
    tcase_add_loop_test(tests, a_deletion_is_published_when_its_grace_ends, 0, 2);
    tcase_add_loop_test(tests, rewriting_files_with_the_same_bytes_causes_no_work_and_no_event, 0,
                        2);
    tcase_add_loop_test(tests, the_last_of_many_quick_saves_wins, 0, 2);
    tcase_add_loop_test(tests, sync_sees_a_file_that_is_still_open, 0, 2);
}
