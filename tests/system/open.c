/* `serve --open`, with a stand-in for the browser. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/expect.h"

static void make_browser(void)
{
    save_sprite("art/hero.png", 1, 16, 16);
    write_text("a browser; true", "#!/bin/sh\nprintf %s \"$*\" >draft && mv draft opened\n");
    must_run("chmod +x 'a browser; true'");
    setenv("BROWSER", "./a browser; true", true);
}

/* What follows the daemon's own address in the URL that the browser was given. */
static const char *opened_path(const struct daemon *atlasd)
{
    while (access("opened", F_OK) != 0)
        usleep(1000);
    const char *url = read_file("opened").data;
    ck_assert_msg(strncmp(url, atlasd->url, strlen(atlasd->url)) == 0, "%s was opened", url);
    return url + strlen(atlasd->url);
}

START_TEST(the_browser_is_given_the_dashboard)
{
    struct daemon *atlasd = daemon_start("art --open");
    ck_assert_str_eq(opened_path(atlasd), "/");
}
END_TEST

START_TEST(the_browser_gets_the_token_for_a_ticket_that_works_once)
{
    write_text("art/atlasd.json", "{\"require_token\": true}");
    struct daemon *atlasd = daemon_start("art --open --token-file token");
    const char *path = opened_path(atlasd);
    const char *token = must_run("tr -d '\\n' <token");
    ck_assert_ptr_null(strstr(path, token));
    ck_assert_int_eq(http_get(atlasd, "/?ticket=").status, 401);
    ck_assert_int_eq(http_get(atlasd, text_of("%sa", path)).status, 401);
    ck_assert_int_eq(http_request(atlasd, "GET", path, "X-Forwarded-For: 192.0.2.1").status, 401);

    struct response response = http_get(atlasd, path);
    ck_assert_int_eq(response.status, 303);
    const char *location = response_header(&response, "Location");
    ck_assert_str_eq(location, text_of("/?token=%s", token));
    ck_assert_int_eq(http_get(atlasd, path).status, 401);
    assert_contains(http_body(atlasd, location).data, "<html");
}
END_TEST

START_TEST(an_artist_who_may_edit_is_given_the_token_on_loopback_too)
{
    write_text("art/atlasd.json", "{\"edit\": true}");
    struct daemon *atlasd = daemon_start("art --open --token-file token");
    struct response response = http_get(atlasd, opened_path(atlasd));
    const char *link = text_of("/?token=%s", must_run("tr -d '\\n' <token"));
    ck_assert_str_eq(response_header(&response, "Location"), link);

    const char *out = must_run("atlasd serve art --daemon --store other --listen 127.0.0.1:0 "
                               "--token-file token | tee out");
    must_run("atlasctl --token-file token --url \"$(sed -n 's/^listening on //p' out)\" stop");
    assert_contains(out, "to edit, open http://127.0.0.1:");
    assert_contains(out, link);
}
END_TEST

START_TEST(nothing_is_opened_by_a_daemon_that_cannot_start)
{
    struct daemon *atlasd = daemon_start("art");
    struct outcome outcome =
        run(text_of("atlasd serve art --open --store other --listen 127.0.0.1:%d", atlasd->port));
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_int_ne(access("opened", F_OK), 0);
}
END_TEST

START_TEST(without_a_browser_it_says_so_and_serves)
{
    must_run("PATH=$(dirname \"$(command -v atlasd)\") BROWSER= "
             "atlasd serve art --open --daemon --store store --listen 127.0.0.1:0 >out");
    must_run("until grep -q 'cannot open a browser' store/atlasd.log; do sleep 0.01; done");
    must_run("atlasctl --url \"$(sed -n 's/^listening on //p' out)\" stop");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_browser, NULL);
    tcase_add_test(tests, the_browser_is_given_the_dashboard);
    tcase_add_test(tests, the_browser_gets_the_token_for_a_ticket_that_works_once);
    tcase_add_test(tests, an_artist_who_may_edit_is_given_the_token_on_loopback_too);
    tcase_add_test(tests, nothing_is_opened_by_a_daemon_that_cannot_start);
    tcase_add_test(tests, without_a_browser_it_says_so_and_serves);
}
