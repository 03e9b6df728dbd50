/* The routes, HTTP's own rules, and the event stream. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"

static struct daemon *atlasd;
static json_t *manifest;

static void start(void)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    save_sprite("art/hero/b.png", 2, 30, 16);
    save_sprite("art/foe/c.png", 3, 12, 12);
    atlasd = daemon_start("art");
    manifest = daemon_manifest(atlasd, "full");
}

static void stop(void)
{
    daemon_stop(atlasd);
}

static const char *page_url(const char *key)
{
    return json_string_value(json_at(page_of(manifest, "hero/a.png"), key));
}

/* A name with no slash stands for that URL of a page. */
static const char *const routes[] = {
    "url", "raw", "/v1/profiles", "/v1/p/full/manifest", "/v1/p/half/frames/hero/hero/a.png",
};

static const char *route(int index)
{
    return routes[index][0] == '/' ? routes[index] : page_url(routes[index]);
}

START_TEST(head_and_conditional_requests_agree_with_get_on_one_connection)
{
    struct response get = http_get(atlasd, route(_i));
    ck_assert_int_eq(get.status, 200);
    const char *tag = response_header(&get, "ETag");
    ck_assert_ptr_nonnull(tag);

    struct response head = http_request(atlasd, "HEAD", route(_i), NULL);
    ck_assert_int_eq(head.status, 200);
    ck_assert_pstr_eq(response_header(&head, "ETag"), tag);
    ck_assert_pstr_eq(response_header(&head, "Content-Length"), text_of("%zu", get.body.size));

    const char *matches[] = { tag, text_of("W/%s", tag), text_of("\"other\", %s", tag), "*" };
    for (int i = 0; i < COUNT_OF(matches); i++) {
        const char *header = text_of("If-None-Match: %s", matches[i]);
        struct response same = http_request(atlasd, "GET", route(_i), header);
        ck_assert_msg(same.status == 304, "%s gave %ld", header, same.status);
        ck_assert_pstr_eq(response_header(&same, "ETag"), tag);
        ck_assert(same.reused_connection);
    }
    struct response other = http_request(atlasd, "GET", route(_i), "If-None-Match: \"other\"");
    ck_assert_int_eq(other.status, 200);
    ck_assert(other.reused_connection);
}
END_TEST

START_TEST(a_change_gives_the_manifest_a_new_etag)
{
    struct response before = http_get(atlasd, "/v1/p/full/manifest");
    ck_assert_ptr_nonnull(strstr(before.headers, "application/json"));
    save_sprite("art/hero/a.png", 4, 24, 20);
    daemon_sync(atlasd);
    const char *header = text_of("If-None-Match: %s", response_header(&before, "ETag"));
    ck_assert_int_eq(http_request(atlasd, "GET", "/v1/p/full/manifest", header).status, 200);
}
END_TEST

static void assert_range(const char *path, const char *range, size_t first, size_t last)
{
    struct blob whole = http_body(atlasd, path);
    struct response part = http_request(atlasd, "GET", path, text_of("Range: bytes=%s", range));
    ck_assert_int_eq(part.status, 206);
    ck_assert_pstr_eq(response_header(&part, "Content-Range"),
                      text_of("bytes %zu-%zu/%zu", first, last, whole.size));
    ck_assert_uint_eq(part.body.size, last + 1 - first);
    ck_assert_mem_eq(part.body.data, whole.data + first, part.body.size);
}

START_TEST(a_profiles_sync_gives_the_revision_of_its_own_manifest)
{
    const char *first = revision_of(http_json(atlasd, "/v1/p/full/sync"));
    save_sprite("art/hero/a.png", 4, 24, 20);
    const char *second = revision_of(http_json(atlasd, "/v1/p/full/sync"));
    ck_assert_str_ne(second, first);
    ck_assert_str_eq(second, revision_of(http_json(atlasd, "/v1/p/full/manifest")));

    daemon_manifest(atlasd, "half");
    ck_assert_str_ne(daemon_sync(atlasd), second);
    ck_assert_str_eq(revision_of(http_json(atlasd, "/v1/p/full/sync")), second);
}
END_TEST

/* Each new spelling of `atlases=` is written from nothing; the plain one, from the one before. */
START_TEST(a_manifest_after_any_edits_equals_one_written_afresh)
{
    const char *atlases = "foe,hero";
    unsigned seed = 1;
    for (int round = 0; round < 40; round++) {
        for (int edits = 1 + rand_r(&seed) % (round % 4 ? 2 : 6); edits > 0; edits--) {
            /* On both sides of a.png and b.png, with a name to escape and an animation. */
            const char *stems[] = { "\"", "0", "a_1", "a_2", "c", "d" };
            const char *path = text_of("art/hero/%s.png", stems[rand_r(&seed) % 6]);
            if (rand_r(&seed) % 2 || unlink(path) < 0)
                save_sprite(path, rand_r(&seed), 8 + rand_r(&seed) % 9, 12);
            daemon_sync(atlasd);
        }
        atlases = text_of("%s,foe", atlases);
        ck_assert_str_eq(
            http_body(atlasd, "/v1/p/full/manifest").data,
            http_body(atlasd, text_of("/v1/p/full/manifest?atlases=%s", atlases)).data);
    }
}
END_TEST

START_TEST(one_clients_headers_never_reach_the_next)
{
    const char *header = "Access-Control-Allow-Origin";
    for (int i = 0; i < 2; i++) {
        struct response page = http_request(atlasd, "GET", route(0), "Origin: http://localhost:1");
        ck_assert_pstr_eq(response_header(&page, header), "http://localhost:1");
        struct response plain = http_get(atlasd, route(0));
        ck_assert_pstr_eq(response_header(&plain, header), NULL);
    }
}
END_TEST

START_TEST(a_range_gives_that_part_of_an_object)
{
    const char *path = route(_i);
    size_t size = http_body(atlasd, path).size;
    assert_range(path, "0-0", 0, 0);
    assert_range(path, "10-99", 10, 99);
    assert_range(path, "100-", 100, size - 1);
    assert_range(path, "-20", size - 20, size - 1);
    assert_range(path, "5-99999999", 5, size - 1);

    struct response past = http_request(atlasd, "GET", path, text_of("Range: bytes=%zu-", size));
    ck_assert_int_eq(past.status, 416);
    ck_assert_pstr_eq(response_header(&past, "Content-Range"), text_of("bytes */%zu", size));
    ck_assert_int_eq(http_request(atlasd, "GET", path, "Range: rows=1-2").status, 200);
}
END_TEST

START_TEST(a_page_is_immutable_and_the_same_as_png_and_raw)
{
    struct response response = http_get(atlasd, page_url("url"));
    ck_assert_pstr_eq(response_header(&response, "Content-Type"), "image/png");
    assert_contains(response.headers, "immutable");
    json_t *page = page_of(manifest, "hero/a.png");
    ck_assert(picture_equal(served_page(atlasd, page), served_raw_page(atlasd, page)));
}
END_TEST

START_TEST(an_old_manifest_still_gets_its_own_pages)
{
    for (int seed = 4; seed < 8; seed++) {
        save_sprite("art/hero/a.png", seed, 10 * seed, 20);
        daemon_sync(atlasd);
    }
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "hero", "hero/a.png"),
                                  picture_draw(1, 24, 20, 2)));
}
END_TEST

START_TEST(profiles_lists_the_bases)
{
    const char *profiles = json_text(http_json(atlasd, "/v1/profiles"));
    assert_contains(profiles, "\"full\"");
    assert_contains(profiles, "\"half\"");
    assert_contains(profiles, "\"quarter\"");
    assert_json(json_at(daemon_manifest(atlasd, "half"), "profile", "screen"), "[960,540]");
}
END_TEST

START_TEST(a_manifest_can_be_limited_to_some_atlases)
{
    json_t *some = json_at(http_json(atlasd, "/v1/p/full/manifest?atlases=foe"), "atlases");
    ck_assert_uint_eq(json_object_size(some), 1);
    assert_same_json(json_at(some, "foe"), json_at(manifest, "atlases", "foe"));
}
END_TEST

START_TEST(a_frame_is_found_by_its_escaped_name_and_comes_with_its_page)
{
    const char *name = "hero/Run (1) \"100%\"+\xc3\xa9?.png";
    save_sprite(text_of("art/%s", name), 4, 10, 10);
    manifest = daemon_manifest(atlasd, "full");
    const char *answer = json_text(
        http_json(atlasd, "/v1/p/full/frames/hero/hero/Run%20(1)%20%22100%25%22+%C3%A9%3F.png"));
    assert_contains(answer, json_text(json_at(frame_of(manifest, name), "rect")));
    assert_contains(answer, json_text(json_at(page_of(manifest, name), "url")));
}
END_TEST

static const struct {
    const char *method, *path;
    long status;
} refusals[] = {
    { "GET", "/v1/nothing", 404 },
    { "GET", "/v1/p/full/nothing", 404 },
    { "GET", "/v1/p/full/frames/hero/hero/none.png", 404 },
    { "GET", "/v1/p/full/frames/none/hero/a.png", 404 },
    { "GET", "/v1/p/full/frames/hero/%FF.png", 404 },
    { "GET", "/v1/objects/short.png", 404 },
    { "GET", "/v1/objects/../index.db", 404 },
    { "GET", "/v1/objects/..%2Findex.db", 404 },
    { "GET", "/v1/p/tiny/manifest", 400 },
    { "GET", "/v1/p/full,colour=red/manifest", 400 },
    { "GET", "/v1/p/full,padding=3/manifest", 400 },
    { "GET", "/v1/p/full,scale=0/manifest", 400 },
    { "GET", "/v1/p/full,trim=maybe/events", 400 },
    { "POST", "/v1/status", 405 },
    { "DELETE", "/v1/p/full/manifest", 405 },
};

START_TEST(a_bad_request_gets_its_status_and_an_error_in_json)
{
    struct response response = http_request(atlasd, refusals[_i].method, refusals[_i].path, NULL);
    ck_assert_int_eq(response.status, refusals[_i].status);
    json_t *error = json_at(parse_json(response.body.data), "error");
    ck_assert_uint_gt(json_string_length(json_at(error, "code")), 0);
    ck_assert_uint_gt(json_string_length(json_at(error, "message")), 0);
    if (response.status == 405)
        ck_assert_ptr_nonnull(response_header(&response, "Allow"));
}
END_TEST

START_TEST(what_is_no_asset_is_never_listed_or_served)
{
    const char *names[] = { ".hidden.png",    "hero/._a.png",     ".git/a.png",
                            "hero/a.png~",    "hero/a.png.tmp",   "hero/a.png.Xq3z9A",
                            "hero/Thumbs.db", "hero/resize.data", "node_modules/a/a.png" };
    for (int i = 0; i < COUNT_OF(names); i++)
        write_file(text_of("art/%s", names[i]), strstr(names[i], "png")
                                                    ? read_file("art/hero/a.png")
                                                    : (struct blob){ "\n", 1 });
    write_text("art/atlasd.json", "{}");
    json_t *after = daemon_manifest(atlasd, "full");
    assert_same_json(json_at(after, "atlases"), json_at(manifest, "atlases"));
    assert_json(json_at(after, "files"), "{}");
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *frame = text_of("/v1/p/full/frames/%s/%s", atlas_of(names[i]), names[i]);
        ck_assert_int_eq(http_get(atlasd, frame).status, 404);
        ck_assert_int_eq(http_get(atlasd, text_of("/v1/p/full/files/%s", names[i])).status, 404);
    }
}
END_TEST

START_TEST(a_repaint_is_one_small_patch_that_gives_the_new_page)
{
    struct picture page = served_raw_page(atlasd, page_of(manifest, "hero/a.png"));
    struct events *events = follow_full(atlasd, &manifest);
    save_sprite("art/hero/a.png", 4, 24, 20);
    struct event event = events_next(events);
    ck_assert_str_eq(event.name, "change");
    ck_assert_str_eq(event.id, revision_of(event.data));
    ck_assert_pstr_eq(json_string_value(json_at(event.data, "previous")), revision_of(manifest));
    ck_assert_uint_eq(json_object_size(json_at(event.data, "atlases")), 1);

    json_t *hero = json_at(event.data, "atlases", "hero");
    assert_json(json_at(hero, "frames", "hero/b.png"), "absent");
    ck_assert_uint_eq(json_array_size(json_at(hero, "reload")), 0);
    ck_assert_uint_eq(json_array_size(json_at(hero, "patches")), 1);
    json_t *patch = json_array_get(json_at(hero, "patches"), 0);
    struct picture part =
        picture_of_raw(http_body(atlasd, json_string_value(json_at(patch, "raw"))),
                       number_in(patch, "rect", 2), number_in(patch, "rect", 3));
    ck_assert_int_le(part.width * part.height, 22 * 18);
    picture_paste(page, part, number_in(patch, "rect", 0), number_in(patch, "rect", 1));

    manifest = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(revision_of(manifest), event.id);
    ck_assert(picture_equal(page, served_page(atlasd, page_of(manifest, "hero/a.png"))));
    events_close(events);
}
END_TEST

START_TEST(a_stream_replays_what_came_after_since)
{
    const char *since = revision_of(manifest);
    save_sprite("art/hero/a.png", 4, 24, 20);
    daemon_sync(atlasd);
    save_sprite("art/foe/new.png", 5, 9, 9);
    const char *latest = revision_of(daemon_manifest(atlasd, "full"));

    struct events *events =
        _i ? events_open(atlasd, "/v1/p/full/events", text_of("Last-Event-ID: %s", since))
           : events_open(atlasd, text_of("/v1/p/full/events?since=%s", since), NULL);
    json_t *touched = keep_json(json_object());
    while (strcmp(since, latest) != 0) {
        struct event event = events_next(events);
        ck_assert_str_eq(event.name, "change");
        ck_assert_pstr_eq(json_string_value(json_at(event.data, "previous")), since);
        json_object_update(touched, json_at(event.data, "atlases"));
        since = event.id;
    }
    ck_assert_uint_eq(json_object_size(touched), 2);
    events_close(events);
}
END_TEST

START_TEST(an_event_of_many_pieces_reaches_each_stream_whole)
{
    enum { FRAMES = 300, STREAMS = 2 };
    for (int i = 0; i < FRAMES; i++)
        save_sprite(text_of("crowd/%060d.png", i), i, 4, 4);
    struct events *streams[STREAMS] = { follow_full(atlasd, &manifest),
                                        follow_full(atlasd, &manifest) };
    must_run("mv crowd art");
    for (int i = 0; i < STREAMS; i++) {
        size_t frames = 0;
        while (frames < FRAMES) {
            json_t *change = events_next(streams[i]).data;
            ck_assert_ptr_nonnull(change);
            frames += json_object_size(json_at(change, "atlases", "crowd", "frames"));
        }
        events_close(streams[i]);
    }
}
END_TEST

START_TEST(a_revision_from_another_run_gets_a_reset)
{
    daemon_stop(atlasd);
    atlasd = daemon_start("art");
    const char *since = _i ? revision_of(manifest) : "nonsense";
    struct events *events = events_open(atlasd, text_of("/v1/p/full/events?since=%s", since), NULL);
    ck_assert_str_eq(events_next(events).name, "reset");
    events_close(events);
}
END_TEST

START_TEST(a_stream_can_be_limited_to_some_atlases)
{
    struct events *events = events_open(
        atlasd, text_of("/v1/p/full/events?atlases=foe&since=%s", revision_of(manifest)), NULL);
    save_sprite("art/hero/a.png", 4, 24, 20);
    daemon_sync(atlasd);
    save_sprite("art/foe/c.png", 5, 12, 12);
    json_t *change = events_next(events).data;
    assert_json(json_at(change, "atlases", "hero"), "absent");
    ck_assert_msg(json_at(change, "atlases", "foe"), "the event is %s", json_text(change));
    ck_assert_pstr_eq(json_string_value(json_at(change, "previous")), revision_of(manifest));
    events_close(events);
}
END_TEST

static void await_clients(size_t count)
{
    for (int asked = 0;
         json_array_size(json_at(http_json(atlasd, "/v1/status"), "clients")) != count; asked++) {
        ck_assert_msg(asked < 2000, "there are never %zu clients", count);
        usleep(10000);
    }
}

START_TEST(a_client_that_vanishes_is_freed)
{
    enum { STREAMS = 8 };
    struct events *streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[i] = events_open(atlasd, "/v1/p/full/events", NULL);
    await_clients(STREAMS);
    for (int i = 0; i < STREAMS; i++)
        events_close(streams[i]);
    await_clients(0);
}
END_TEST

START_TEST(the_daemon_stops_cleanly_with_a_stream_open_and_its_port_is_free_at_once)
{
    struct events *events = follow_full(atlasd, &manifest);
    int port = atlasd->port;
    daemon_stop(atlasd);
    atlasd = daemon_start(text_of("art --listen 127.0.0.1:%d", port));
    ck_assert_int_eq(atlasd->port, port);
    events_close(events);
}
END_TEST

START_TEST(head_on_a_stream_leaves_the_connection_usable)
{
    ck_assert_int_eq(http_request(atlasd, "HEAD", "/v1/p/full/events", NULL).status, 200);
    struct response next = http_get(atlasd, "/v1/status");
    ck_assert_int_eq(next.status, 200);
    ck_assert(next.reused_connection);
    ck_assert_ptr_nonnull(response_header(&next, "ETag"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, head_and_conditional_requests_agree_with_get_on_one_connection, 0,
                        COUNT_OF(routes));
    tcase_add_test(tests, a_change_gives_the_manifest_a_new_etag);
    tcase_add_test(tests, a_profiles_sync_gives_the_revision_of_its_own_manifest);
    tcase_add_test(tests, a_manifest_after_any_edits_equals_one_written_afresh);
    tcase_add_test(tests, one_clients_headers_never_reach_the_next);
    tcase_add_loop_test(tests, a_range_gives_that_part_of_an_object, 0, 2);
    tcase_add_test(tests, a_page_is_immutable_and_the_same_as_png_and_raw);
    tcase_add_test(tests, an_old_manifest_still_gets_its_own_pages);
    tcase_add_test(tests, profiles_lists_the_bases);
    tcase_add_test(tests, a_manifest_can_be_limited_to_some_atlases);
    tcase_add_test(tests, a_frame_is_found_by_its_escaped_name_and_comes_with_its_page);
    tcase_add_loop_test(tests, a_bad_request_gets_its_status_and_an_error_in_json, 0,
                        COUNT_OF(refusals));
    tcase_add_test(tests, what_is_no_asset_is_never_listed_or_served);
    tcase_add_test(tests, a_repaint_is_one_small_patch_that_gives_the_new_page);
    tcase_add_loop_test(tests, a_stream_replays_what_came_after_since, 0, 2);
    tcase_add_loop_test(tests, a_revision_from_another_run_gets_a_reset, 0, 2);
    tcase_add_test(tests, an_event_of_many_pieces_reaches_each_stream_whole);
    tcase_add_test(tests, a_stream_can_be_limited_to_some_atlases);
    tcase_add_test(tests, a_client_that_vanishes_is_freed);
    tcase_add_test(tests, the_daemon_stops_cleanly_with_a_stream_open_and_its_port_is_free_at_once);
    tcase_add_test(tests, head_on_a_stream_leaves_the_connection_usable);
}
