/* A large atlas's text is written when it is asked for, and not because of a save. */
#include "tests/support/expect.h"

static const struct {
    const char *format, *large, *other;
} cases[] = {
    { "json", "large.json", "small.json" },
    { "pkgjson", "assets.pkgJson", "level.txt" },
};

static int times_written(const struct daemon *atlasd)
{
    int count = 0;
    for (const char *log = daemon_log(atlasd); (log = strstr(log, "wrote large as ")); log++)
        count++;
    return count;
}

static void save_large_atlas(void)
{
    save_sprite("art/large/cells.png", 1, 80, 60);
    write_text("art/large/resize.data", "glob=cells.png:grid=2x2:trim=no\n");
}

START_TEST(a_save_writes_no_large_sheet_until_that_is_asked_for)
{
    save_large_atlas();
    save_sprite("art/small/a.png", 2, 8, 8);
    write_text("art/level.txt", "one");
    write_text("atlasd.json", "{\"budgets\": {\"full\": {\"gpu_mib\": 1}}}");
    struct daemon *atlasd = daemon_start("art --log-level debug");
    const char *format = cases[_i].format;
    const char *large = text_of("/v1/p/full/%s/%s", format, cases[_i].large);
    const char *other = text_of("/v1/p/full/%s/%s", format, cases[_i].other);
    daemon_sync(atlasd);
    http_body(atlasd, text_of("/v1/p/full/sync?format=%s", format));
    struct events *events =
        events_open(atlasd, text_of("/v1/p/full/events?format=%s", format), NULL);
    http_body(atlasd, large);
    ck_assert_int_eq(times_written(atlasd), 1);

    save_sprite("art/large/added.png", 3, 8, 8);
    assert_contains(json_text(events_next(events).data), "added.png");
    save_sprite("art/small/a.png", 4, 8, 8);
    daemon_sync(atlasd);
    /* All that a game, the browser module and the dashboard ask for besides. */
    static const char *const routes[] = { "manifest", "costs", "digests" };
    for (int i = 0; i < COUNT_OF(routes); i++)
        http_body(atlasd, text_of("/v1/p/full/%s?format=%s", routes[i], format));
    http_body(atlasd, "/v1/status");
    http_body(atlasd, other);
    ck_assert_int_eq(times_written(atlasd), 1);

    for (int i = 0; i < 2; i++) {
        assert_contains(json_text(http_json(atlasd, large)), "added.png");
        http_body(atlasd, other);
    }
    ck_assert_int_eq(times_written(atlasd), 2);
    events_close(events);
}
END_TEST

START_TEST(a_list_of_atlases_has_the_large_ones_though_it_is_named_like_another)
{
    save_large_atlas();
    save_sprite("art/atlases/a.png", 2, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    assert_contains(http_body(atlasd, "/v1/p/full/cocos/atlases.plist").data, "<key>large</key>");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_list_of_atlases_has_the_large_ones_though_it_is_named_like_another);
    tcase_add_loop_test(tests, a_save_writes_no_large_sheet_until_that_is_asked_for, 0,
                        COUNT_OF(cases));
}
