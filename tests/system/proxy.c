/* etc/nginx.conf, run by nginx in front of a daemon. Only its addresses are changed. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

#define NGINX "/usr/sbin/nginx"
#define STRANGER "Origin: http://game.example"

static struct daemon *atlasd;
static struct daemon proxy; /* Shares the daemon's libcurl handle. */
static const char *token, *bearer, *object;

static void start_nginx(void)
{
    proxy = *atlasd;
    /* nginx takes over a listening socket that the variable NGINX names, so no port is guessed. */
    int fd = listen_on_loopback(SOCK_NONBLOCK, &proxy.port);
    snprintf(proxy.url, sizeof proxy.url, "http://127.0.0.1:%d", proxy.port);
    must_run(text_of("mkdir nginx && sed 's/:7451/:%d/; s/listen 7452/listen 127.0.0.1:%d/' "
                     "\"$ATLASD_SOURCE_DIR/etc/nginx.conf\" >nginx/nginx.conf",
                     atlasd->port, proxy.port));
    /* Root's workers would become nobody, who cannot enter the test's folder. */
    const char *directives = geteuid() ? "daemon off;" : "daemon off; user root;";
    const char *folder = keep(realpath("nginx", NULL));
    const char *environment[] = { text_of("NGINX=%d;", fd), NULL };
    proxy.pid = fork();
    if (proxy.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execle(NGINX, NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log", "-g", directives,
               (char *)NULL, environment);
        _exit(127);
    }
    ck_assert_int_gt(proxy.pid, 0);
    close(fd);
}

static void start_with(const char *config)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    write_text("art/atlasd.json", config);
    atlasd = daemon_start("art");
    token = strtok(read_file(".state/atlasd/token").data, "\n");
    bearer = text_of("Authorization: Bearer %s", token);
    start_nginx();
    json_t *manifest = http_json(&proxy, text_of("/v1/p/full/manifest?token=%s", token));
    object = json_string_value(json_at(page_of(manifest, "hero/a.png"), "url"));
}

static void start(void)
{
    start_with("{\"require_token\": true}");
}

static void stop_and_search_its_files(void)
{
    ck_assert_int_eq(kill(proxy.pid, SIGTERM), 0);
    ck_assert_int_eq(waitpid(proxy.pid, NULL, 0), proxy.pid);
    assert_contains(read_file("nginx/access.log").data, "/v1/p/full/manifest");
    struct outcome found = run(text_of("grep -ra %.16s nginx", token));
    ck_assert_msg(found.status == 1, "the token is in: %.1000s", found.out);
}

static struct response assert_cache(const char *path, const char *header, const char *expected)
{
    struct response response = http_request(&proxy, "GET", path, header);
    ck_assert_int_eq(response.status, 200);
    ck_assert_pstr_eq(response_header(&response, "X-Cache"), expected);
    return response;
}

START_TEST(an_object_is_cached_once_and_even_a_hit_needs_the_token)
{
    if (_i)
        start_with("{}");
    else
        start();
    const char *with_query = text_of("%s?token=%s", object, token);
    ck_assert_int_eq(http_get(&proxy, object).status, 401);
    assert_cache(with_query, NULL, "MISS");
    struct blob hit = assert_cache(object, bearer, "HIT").body;
    struct blob direct = http_body(atlasd, with_query);
    ck_assert_uint_eq(hit.size, direct.size);
    ck_assert_mem_eq(hit.data, direct.data, hit.size);
    assert_cache(text_of("/t/%s%s", token, object), NULL, "HIT");
    assert_cache(object, text_of("Cookie: atlasd-1=%.16s", token), "HIT");

    const char *refused[] = { object,
                              text_of("%s0", with_query),
                              text_of("/t/%s0%s", token, object),
                              text_of("/%s", object),
                              "/v1/status",
                              "/v1/p/full/events" };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        struct response response = http_get(&proxy, refused[i]);
        ck_assert_int_eq(response.status, 401);
        assert_contains(response.body.data, "bad_token");
    }
    stop_and_search_its_files();
}
END_TEST

START_TEST(a_page_on_another_origin_can_read_what_is_cached)
{
    start();
    const char *page = text_of("/t/%s/v1/p/full/pixi%s", token, strrchr(object, '/'));
    assert_cache(page, "Origin: http://first.example", "MISS");
    struct response hit = assert_cache(page, STRANGER, "HIT");
    assert_contains(hit.headers, "Access-Control-Allow-" STRANGER);
    assert_lacks(hit.headers, "first.example");
    assert_contains(hit.headers, "sandbox");
    ck_assert_int_eq(http_request(&proxy, "OPTIONS", object, STRANGER).status, 204);
    stop_and_search_its_files();
}
END_TEST

START_TEST(a_file_that_is_named_like_an_id_is_not_cached)
{
    start();
    const char *name = "0123456789abcdef0123456789abcdef.txt";
    for (int i = 0; i < 2; i++) {
        write_text(text_of("art/%s", name), i ? "new" : "old");
        http_body(&proxy, text_of("/t/%s/v1/sync", token));
        struct blob body = http_body(&proxy, text_of("/t/%s/v1/p/full/pixi/%s", token, name));
        ck_assert_str_eq(body.data, i ? "new" : "old");
    }
    stop_and_search_its_files();
}
END_TEST

START_TEST(a_game_follows_saves_through_it)
{
    start();
    struct game *game = game_open(text_of("%s/?token=%s", proxy.url, token), "full");
    const struct atlasd_sprite *sprite =
        atlasd_lookup(atlasd_load(game->client, "hero"), "hero/a.png");
    game_sync(game);
    struct picture repainted = save_sprite("art/hero/a.png", 2, 24, 20);
    while (!game->patched)
        game_step(game);
    assert_shows(sprite, repainted);
    game_close(game);
    stop_and_search_its_files();
}
END_TEST

START_TEST(without_the_daemon_nothing_is_served_and_no_token_is_logged)
{
    start();
    assert_cache(object, bearer, "MISS");
    daemon_stop(atlasd);
    const char *paths[] = { text_of("%s?token=%s", object, token), text_of("/t/%s/", token),
                            text_of("/t/%s", token), text_of("/%s", token) };
    for (int i = 0; i < COUNT_OF(paths); i++)
        ck_assert_str_eq(
            must_run(text_of("curl -so /dev/null --noproxy '*' -w '%%{http_code}' '%s%s'",
                             proxy.url, paths[i])),
            "502");
    stop_and_search_its_files();
}
END_TEST

void add_tests(TCase *tests)
{
    if (access(NGINX, X_OK) < 0) {
        puts("SKIP: the tests of etc/nginx.conf, since there is no " NGINX);
        return;
    }
    tcase_add_loop_test(tests, an_object_is_cached_once_and_even_a_hit_needs_the_token, 0, 2);
    tcase_add_test(tests, a_page_on_another_origin_can_read_what_is_cached);
    tcase_add_test(tests, a_file_that_is_named_like_an_id_is_not_cached);
    tcase_add_test(tests, a_game_follows_saves_through_it);
    tcase_add_test(tests, without_the_daemon_nothing_is_served_and_no_token_is_logged);
}
