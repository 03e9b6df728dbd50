/* A file that is slow to read or draw holds up no other save. */
#include <stdio.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/slow_art.h"

static const struct {
    const char *path;
    void (*save)(const char *path);
    const char *counter, *options;
} slow_files[] = {
    { "art/intro.ogv", save_huge_video, "read", "" },
    { "art/intro.ogv", save_huge_video, "read", "--poll" },
#ifdef HAVE_RSVG
    { "art/other/heavy.svg", save_heavy_svg, "decoded", "" },
    { "art/hero/heavy.svg", save_heavy_svg, "decoded", "" },
#endif
};

static struct daemon *start_on_slow_file(int index, struct events **events)
{
    save_sprite("art/hero/a.png", 1, 16, 16);
    save_sprite("art/other/b.png", 2, 16, 16);
    struct daemon *atlasd = daemon_start(text_of("art %s", slow_files[index].options));
    daemon_manifest(atlasd, "half");
    daemon_manifest(atlasd, "full,padding=4");
    json_t *manifest;
    *events = follow_full(atlasd, &manifest);

    json_int_t before = work_done(atlasd, slow_files[index].counter);
    slow_files[index].save(slow_files[index].path);
    while (work_done(atlasd, slow_files[index].counter) == before)
        usleep(1000);
    return atlasd;
}

static const char *state_of(struct daemon *atlasd)
{
    return json_string_value(json_at(http_json(atlasd, "/v1/status"), "state"));
}

START_TEST(saves_arrive_while_it_is_worked_on_and_deleting_it_ends_the_work)
{
    struct events *events;
    struct daemon *atlasd = start_on_slow_file(_i, &events);
    for (int i = 0; i < 3; i++) {
        save_sprite("art/hero/a.png", 10 + i, 16, 16);
        json_t *change = events_next(events).data;
        ck_assert_msg(json_array_size(json_at(change, "atlases", "hero", "patches")), "%s",
                      json_text(change));
    }
    ck_assert_str_eq(state_of(atlasd), "building");

    remove(slow_files[_i].path);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "hero/a.png other/b.png");
    ck_assert_str_eq(state_of(atlasd), "idle");
    events_close(events);
}
END_TEST

START_TEST(a_signal_stops_the_daemon_in_the_middle_of_it)
{
    struct events *events;
    struct daemon *atlasd = start_on_slow_file(_i, &events);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_sync_waits_for_a_large_picture_that_later_saves_overtake)
{
    save_sprite("art/hero/a.png", 1, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    struct picture large = picture_blank(1, 1), small = large;
    for (int round = 0; round < 3; round++) {
        large = save_sprite("art/hero/large.png", round, 1000, 900);
        for (int i = 0; i < 8; i++)
            small = save_sprite("art/hero/a.png", 10 * round + i, 16, 16);
    }
    assert_served(atlasd, "hero/large.png", large);
    assert_served(atlasd, "hero/a.png", small);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, saves_arrive_while_it_is_worked_on_and_deleting_it_ends_the_work, 0,
                        COUNT_OF(slow_files));
    tcase_add_loop_test(tests, a_signal_stops_the_daemon_in_the_middle_of_it, 0,
                        COUNT_OF(slow_files));
    tcase_add_test(tests, a_sync_waits_for_a_large_picture_that_later_saves_overtake);
}
