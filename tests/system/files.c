/* The routes that take a plain name: files/ and explain/. */
#include "tests/system/measures.h"

START_TEST(an_image_is_served_resized_and_untrimmed)
{
    struct picture plain = save_sprite("art/ui/a.png", 1, 40, 20);
    struct picture large = save_sprite("art/ui/a-hd.png", 2, 80, 40);
    struct daemon *atlasd = daemon_start("art");
    ck_assert(picture_equal(picture_decode(http_body(atlasd, "/v1/p/full/files/ui/a.png")), plain));
    ck_assert(picture_equal(picture_decode(http_body(atlasd, "/v1/p/hd/files/ui/a.png")), large));
    struct picture half = picture_decode(http_body(atlasd, "/v1/p/half/files/ui/a.png"));
    ck_assert(picture_looks_equal(
        half, served_frame(atlasd, daemon_manifest(atlasd, "half"), "ui", "ui/a.png")));
    ck_assert(half.width == 20 && half.height == 10);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_jpeg_stays_a_jpeg)
{
    struct blob original = jpeg_of(picture_grey(99, 64, 32));
    write_file("art/sky.jpg", original);
    struct daemon *atlasd = daemon_start("art");
    struct blob full = http_body(atlasd, "/v1/p/full/files/sky.jpg");
    ck_assert(full.size == original.size && memcmp(full.data, original.data, full.size) == 0);
    struct response half = http_get(atlasd, "/v1/p/half/files/sky.jpg");
    ck_assert_str_eq(response_header(&half, "Content-Type"), "image/jpeg");
    ck_assert_int_eq(picture_decode(half.body).width, 32);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(other_files_are_untouched_and_their_changes_are_events)
{
    write_text("art/sounds/big jump.ogg", "first");
    write_text("art/sounds/resources-ipad/big jump.ogg", "wide");
    struct daemon *atlasd = daemon_start("art");
    const char *path = "/v1/p/full/files/sounds/big%20jump.ogg";
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    ck_assert_str_eq(http_body(atlasd, "/v1/p/ipadhd/files/sounds/big%20jump.ogg").data, "wide");
    struct response first = http_get(atlasd, path);
    ck_assert_str_eq(first.body.data, "first");
    const char *condition = text_of("If-None-Match: %s", response_header(&first, "ETag"));
    ck_assert_int_eq(http_request(atlasd, "GET", path, condition).status, 304);

    write_text("art/sounds/big jump.ogg", "second");
    assert_json(json_at(events_next(events).data, "files", "sounds/big jump.ogg", "bytes"), "6");
    ck_assert_str_eq(http_request(atlasd, "GET", path, condition).body.data, "second");
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(only_assets_are_served)
{
    static const char *const names[] = { "",
                                         "../outside.txt",
                                         "%2e%2e/outside.txt",
                                         ".hidden",
                                         "resize.data",
                                         "atlasd.json",
                                         "draft.txt",
                                         "ui" };
    must_run(
        "mkdir -p art/ui; echo {} | tee outside.txt art/.hidden art/atlasd.json art/draft.txt");
    write_text("art/resize.data", "glob=draft*:ignore=yes");
    save_sprite("art/ui/play.png", 1, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(http_get(atlasd, text_of("/v1/p/full/files/%s", names[i])).status == 404,
                      "%s", names[i]);
    assert_contains(http_get(atlasd, "/v1/p/full/files/ui/paly.png").body.data, "ui/play.png");
    assert_contains(http_body(atlasd, "/v1/p/full/explain/draft.txt").data, "ignore it");
    daemon_stop(atlasd);
}
END_TEST

static json_t *explanation(struct daemon *atlasd, const char *name)
{
    daemon_sync(atlasd);
    return http_json(atlasd, text_of("/v1/p/ipadhd/explain/%s", name));
}

START_TEST(explain_tells_the_winner_the_tries_the_rules_and_the_reason)
{
    save_grey("art/ui/a.png", 0, 8, 8);
    save_grey("art/ui/a-hd.png", 0, 16, 16);
    write_text("art/resize.data", "glob=b*:trim=no\nglob=a*:name=file");
    struct daemon *atlasd = daemon_start("art");
    json_t *answer = explanation(atlasd, "ui/a.png");
    assert_json(json_at(answer, "source", "path"), "\"ui/a-hd.png\"");
    assert_json(json_at(answer, "rules"),
                "[{\"line\":2,\"path\":\"resize.data\",\"text\":\"glob=a*:name=file\"}]");
    const char *tries = "";
    size_t index;
    json_t *try;
    json_array_foreach (json_at(answer, "tried"), index, try)
        tries = text_of("%s%s %s; ", tries, json_string_value(json_at(try, "variant")),
                        json_string_value(json_at(try, "result")));
    ck_assert_str_eq(tries, "ipadhd absent; ipad absent; iphonehd used; plain passed over; ");
    assert_same_json(explanation(atlasd, "a.png"), answer);
    assert_same_json(explanation(atlasd, "ui/a-hd.png"), answer);

    save_grey("art/ui/a-hd.png", 9, 16, 16);
    assert_contains(json_text(json_at(explanation(atlasd, "a.png"), "rebuilt")), "file changed");
    save_grey("art/ui/a-ipad.png", 9, 16, 16);
    assert_contains(json_text(json_at(explanation(atlasd, "a.png"), "rebuilt")), "another file");
    write_text("art/resize.data", "glob=a*:name=file:scale=.25");
    assert_contains(json_text(json_at(explanation(atlasd, "a.png"), "rebuilt")), "settings");
    ck_assert_int_eq(http_get(atlasd, "/v1/p/ipadhd/explain/nothing.png").status, 404);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_image_is_served_resized_and_untrimmed);
    tcase_add_test(tests, a_jpeg_stays_a_jpeg);
    tcase_add_test(tests, other_files_are_untouched_and_their_changes_are_events);
    tcase_add_test(tests, only_assets_are_served);
    tcase_add_test(tests, explain_tells_the_winner_the_tries_the_rules_and_the_reason);
}
