/* What status tells of clients and of each profile's cost. */
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

#define EVENTS "/v1/p/full/events"

static struct daemon *start(void)
{
    save_sprite("art/hero/a.png", 1, 40, 20);
    return daemon_start("art");
}

static json_t *first_of(struct daemon *atlasd, const char *list)
{
    return json_array_get(json_at(http_json(atlasd, "/v1/status"), list), 0);
}

static long report(struct daemon *atlasd, const char *query)
{
    return http_request(atlasd, "POST", text_of("/v1/report?%s", query), NULL).status;
}

START_TEST(a_report_shows_for_its_own_stream_alone)
{
    struct daemon *atlasd = start();
    struct events *mine = events_open(atlasd, EVENTS "?client=a&name=%3Cb%3E%22%FF%00%0A", NULL);
    struct events *other = events_open(atlasd, EVENTS, NULL);
    const char *revision = json_string_value(json_at(daemon_manifest(atlasd, "full"), "revision"));
    ck_assert_int_eq(report(atlasd, text_of("client=a&revision=%s&apply_us=1500", revision)), 204);
    assert_json(json_at(http_json(atlasd, "/v1/status"), "clients"),
                text_of("[{\"address\":\"127.0.0.1\",\"apply_us\":1500,\"name\":\"<b>\\\"??\\n\","
                        "\"profile\":\"full\",\"revision\":\"%s\"},"
                        "{\"address\":\"127.0.0.1\",\"name\":\"\",\"profile\":\"full\"}]",
                        revision));
    assert_contains(must_run(text_of("atlasctl --url %s status", atlasd->url)),
                    text_of("on full at %s, applied in 1.5 ms: <b>\"??\\x0a\n", revision));
    events_close(mine);
    events_close(other);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(bad_reports_are_refused_and_long_names_cut)
{
    struct daemon *atlasd = start();
    struct events *events =
        events_open(atlasd, text_of(EVENTS "?client=a&name=%099d%%C3%%A9", 0), NULL);
    ck_assert_int_eq(report(atlasd, "client=b&revision=0000000a-7&apply_us=1"), 404);
    ck_assert_int_eq(report(atlasd, "revision=0000000a-7&apply_us=1"), 400);
    ck_assert_int_eq(report(atlasd, "client=a&revision=soon&apply_us=1"), 400);
    ck_assert_int_eq(report(atlasd, "client=a&revision=0000000a-7&apply_us=-1"), 400);
    ck_assert_int_eq(report(atlasd, "client=a&revision=0000000a-7&apply_us=1000000000000"), 400);
    ck_assert_int_eq(http_get(atlasd, text_of(EVENTS "?client=%065d", 0)).status, 400);
    struct response response = http_get(atlasd, "/v1/report");
    ck_assert_int_eq(response.status, 405);
    ck_assert_str_eq(response_header(&response, "Allow"), "POST");

    json_t *client = first_of(atlasd, "clients");
    assert_json(json_at(client, "revision"), "absent");
    assert_json(json_at(client, "name"), text_of("\"%099d\"", 0));
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

/* Nothing announces a report, so status is asked until it shows. */
static json_t *await_report(struct daemon *atlasd, struct game *game)
{
    game_sync(game);
    const char *revision = text_of("\"%s\"", atlasd_revision(game->client));
    json_t *client = NULL;
    for (int asked = 0; strcmp(json_text(json_at(client, "revision")), revision) != 0; asked++) {
        ck_assert_int_lt(asked, 10000);
        client = first_of(atlasd, "clients");
    }
    ck_assert_int_gt(json_integer_value(json_at(client, "apply_us")), 0);
    return client;
}

START_TEST(the_library_reports_each_revision_under_its_name)
{
    struct daemon *atlasd = start();
    char host[101] = "";
    gethostname(host, sizeof host - 1);
    const char *name = _i ? "QA & art = 100% + #2" : NULL;
    struct game *game = game_open_with((struct atlasd_options){
        .url = atlasd->url, .name = name, .cache_folder = _i ? "cache" : NULL });
    json_t *before = await_report(atlasd, game);
    ck_assert_str_eq(json_string_value(json_at(before, "name")),
                     name ? name : text_of("devices on %s (pid %d)", host, getpid()));
    save_sprite("art/hero/a.png", 2, 40, 20);
    json_t *after = await_report(atlasd, game);
    ck_assert(!json_equal(json_at(before, "revision"), json_at(after, "revision")));
    game_close(game);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_game_is_behind_until_it_polls)
{
    struct daemon *atlasd = start();
    struct game *game = game_open_with((struct atlasd_options){ .url = atlasd->url });
    assert_json(json_at(await_report(atlasd, game), "behind"), "absent");
    save_sprite("art/hero/a.png", 2, 40, 20);
    http_json(atlasd, "/v1/sync");
    save_sprite("art/never_loaded/b.png", 3, 8, 8);
    for (int asked = 0; json_integer_value(json_at(first_of(atlasd, "clients"), "behind")) < 2;
         asked++)
        ck_assert_int_lt(asked, 10000);
    assert_json(json_at(await_report(atlasd, game), "behind"), "absent");
    game_close(game);
    daemon_stop(atlasd);
}
END_TEST

static void assert_costs(struct daemon *atlasd, const char *profile, int file_bytes)
{
    json_t *atlas = json_at(daemon_manifest(atlasd, profile), "atlases", "hero");
    json_t *page = json_array_get(json_at(atlas, "pages"), 0);
    json_t *alpha = json_at(page, "alpha");
    json_int_t area =
        json_integer_value(json_at(page, "width")) * json_integer_value(json_at(page, "height"));
    size_t download = file_bytes + http_body(atlasd, json_string_value(json_at(page, "url"))).size;
    if (alpha)
        download += http_body(atlasd, json_string_value(json_at(alpha, "url"))).size;
    int filled = 0;
    const char *name;
    json_t *frame;
    json_object_foreach (json_at(atlas, "frames"), name, frame)
        filled += number_in(frame, "rect", 2) * number_in(frame, "rect", 3);

    /* A page is served before it is stored. */
    json_t *costs = NULL;
    for (int asked = 0; !json_at(costs, "download_bytes"); asked++) {
        ck_assert_int_lt(asked, 10000);
        size_t i;
        json_t *listed;
        json_t *profiles = json_at(http_json(atlasd, "/v1/status"), "profiles");
        json_array_foreach (profiles, i, listed)
            if (strcmp(json_string_value(json_at(listed, "name")), profile) == 0)
                costs = listed;
    }
    ck_assert_int_eq(json_integer_value(json_at(costs, "download_bytes")), download);
    ck_assert_int_eq(json_integer_value(json_at(costs, "gpu_bytes")), alpha ? area : 4 * area);
    ck_assert_double_eq_tol(json_number_value(json_at(costs, "fill")), filled / (double)area, 1e-9);
}

START_TEST(a_profiles_costs_follow_its_art)
{
    const char *profile = _i ? "full,texture=etc1" : "full";
    write_text("art/notes.txt", "12345");
    save_sprite("art/hero/b.png", 2, 30, 30);
    struct daemon *atlasd = start();
    assert_costs(atlasd, profile, 5);
    write_text("art/notes.txt", "123");
    ck_assert_int_eq(unlink("art/hero/b.png"), 0);
    assert_costs(atlasd, profile, 3);
    save_sprite("art/hero/a.png", 3, 24, 12);
    assert_costs(atlasd, profile, 3);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_report_shows_for_its_own_stream_alone);
    tcase_add_test(tests, bad_reports_are_refused_and_long_names_cut);
    tcase_add_loop_test(tests, the_library_reports_each_revision_under_its_name, 0, 2);
    tcase_add_test(tests, a_game_is_behind_until_it_polls);
    tcase_add_loop_test(tests, a_profiles_costs_follow_its_art, 0, 2);
}
