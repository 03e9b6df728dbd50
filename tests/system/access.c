/* Who is let in: the token, its file and its cookie; and what a browser may do with users' files.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_game.h"

#define TOKEN_FILE ".state/atlasd/token"
#define OWN_TOKEN "0123456789-abcdefghijklmnopqrstuvwxyz_ABC"
#define SERVE "atlasd serve art --store store --listen "
#define STRANGER "Origin: http://game.example:5173"

static struct daemon *atlasd;
static const char *token;

static void start(const char *arguments)
{
    save_sprite("art/hero/a.png", 1, 24, 20);
    atlasd = daemon_start(text_of("art %s", arguments));
    token = strtok(read_file(TOKEN_FILE).data, "\n");
}

static const char *bearer(void)
{
    return text_of("Authorization: Bearer %s", token);
}

static long status_of(const char *path, const char *header)
{
    return http_request(atlasd, "GET", path, header).status;
}

/* All that `serve` prints. A signal could cut that short under Wine, which writes line by line. */
static struct outcome serve_and_stop(const char *before, const char *listen)
{
    struct outcome outcome = run(text_of(
        ": >out; %s " SERVE "%s >>out & while ! test -s out && kill -0 $!; do :; done; "
        "atlasctl --url http://127.0.0.1:$(sed -n '1s/.*://p' out) stop || kill $!; wait $!",
        before, listen));
    outcome.out = read_file("out").data;
    return outcome;
}

static const char *const routes[] = {
    "/",
    "/atlasd.js",
    "/v1/status",
    "/v1/sync",
    "/v1/p/full/manifest",
    "/v1/p/full/files/hero/a.png",
    "/v1/profiles",
    "/v1/p/full/pixi/hero.json",
};

START_TEST(off_loopback_or_when_required_every_route_needs_the_token)
{
    write_text("art/atlasd.json", _i ? "{\"require_token\": true}" : "{}");
    start(_i ? "" : "--listen 0.0.0.0:0");
    ck_assert_int_eq(status_of("/v1/p/full/events", NULL), 401);
    ck_assert_int_eq(status_of("/metrics", NULL), 401);
    ck_assert_int_eq(status_of("/nothing", NULL), 401);
    for (int i = 0; i < COUNT_OF(routes); i++) {
        struct response refusal = http_get(atlasd, routes[i]);
        ck_assert_int_eq(refusal.status, 401);
        assert_contains(refusal.headers, "WWW-Authenticate: Bearer");
        ck_assert_int_eq(status_of(routes[i], bearer()), 200);
        ck_assert_int_eq(status_of(text_of("%s?token=%s", routes[i], token), NULL), 200);
        struct response answer = http_get(atlasd, text_of("/t/%s%s", token, routes[i]));
        ck_assert_int_eq(answer.status, 200);
        assert_lacks(answer.body.data, token);
    }
    assert_lacks(http_get(atlasd, text_of("/t/%s/no", token)).body.data, token);
    assert_lacks(daemon_log(atlasd), token);
}
END_TEST

START_TEST(nothing_but_the_whole_token_will_do)
{
    start("--listen 0.0.0.0:0");
    const char *wrong[] = { "",
                            text_of("%.16s", token),
                            text_of("%.31s", token),
                            text_of("%.31s0", token),
                            text_of("0%s", token + 1),
                            text_of("%s0", token),
                            text_of("%s%%00", token) };
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        ck_assert_int_eq(status_of("/", text_of("Authorization: Bearer %s", wrong[i])), 401);
        ck_assert_int_eq(status_of(text_of("/?token=%s", wrong[i]), NULL), 401);
        ck_assert_int_eq(status_of(text_of("/t/%s/", wrong[i]), NULL), 401);
    }
    ck_assert_int_eq(status_of("/?token", "Cookie: atlasd-1="), 401);
    ck_assert_int_eq(status_of("/", text_of("authorization: bearer  %s ", token)), 200);
    ck_assert_int_eq(status_of("/", NULL), 401);
}
END_TEST

START_TEST(a_config_that_comes_to_require_the_token_takes_effect_at_once)
{
    start("");
    ck_assert_int_eq(status_of("/v1/status", NULL), 200);
    write_text("art/atlasd.json", "{\"require_token\": true}");
    ck_assert_int_eq(status_of("/v1/sync", bearer()), 200);
    ck_assert_int_eq(status_of("/v1/status", NULL), 401);
}
END_TEST

static const struct {
    const char *header;
    long status;
} strangers[] = {
    { "Host: LOCALHOST:1", 200 },
    { "Host: [::1]:7451", 200 },
    { "Host: 127.8.9.1", 200 },
    { "Host: 10.0.2.2:7451", 200 },
    { "Host: rebound.example:7451", 403 },
    { "Host: localhost.rebound.example", 403 },
    { "Host: 127.0.0.1.rebound.example", 403 },
    { "Host: localhost:1@rebound.example", 403 },
    { "Host: [::1].rebound.example", 403 },
    { "Host: 0.0.0.0:7451", 403 },
    { "Origin: http://localhost:5173", 200 },
    { "Origin: null", 403 },
    { STRANGER, 403 },
    { "X-Forwarded-For: 192.0.2.7", 401 },
    { "Forwarded: for=192.0.2.7", 401 },
};

START_TEST(on_loopback_only_strangers_need_the_token)
{
    start("");
    for (int i = 0; i < COUNT_OF(strangers); i++) {
        long status = status_of("/v1/status", strangers[i].header);
        ck_assert_msg(status == strangers[i].status, "%s gave %ld", strangers[i].header, status);
        ck_assert_int_eq(status_of(text_of("/v1/status?token=%s", token), strangers[i].header),
                         200);
    }
}
END_TEST

START_TEST(the_cookie_serves_our_own_pages_and_cannot_stop_the_daemon)
{
    start("--listen 0.0.0.0:0");
    struct response page = http_get(atlasd, text_of("/?token=%s", token));
    const char *given = response_header(&page, "Set-Cookie");
    ck_assert_ptr_nonnull(given);
    assert_contains(given, "; HttpOnly; SameSite=Strict");
    assert_contains(given, text_of("atlasd-%d=", atlasd->port));
    assert_lacks(given, token);

    const char *cookie = text_of("Cookie: atlasd-1=old; %.*s", (int)strcspn(given, ";"), given);
    const char *ours = text_of("%s\r\nOrigin: %s", cookie, atlasd->url);
    ck_assert_int_eq(status_of("/v1/status", cookie), 200);
    ck_assert_int_eq(status_of("/v1/status", ours), 200);
    const char *other_port = text_of("%s\r\nOrigin: http://127.0.0.1:1", cookie);
    ck_assert_int_eq(status_of("/v1/status", other_port), 401);
    ck_assert_int_eq(http_request(atlasd, "POST", "/v1/report", other_port).status, 401);
    ck_assert_int_eq(http_request(atlasd, "POST", "/v1/stop", ours).status, 401);
}
END_TEST

START_TEST(a_page_on_any_origin_may_use_the_token)
{
    start("--listen 0.0.0.0:0");
    struct response preflight = http_request(atlasd, "OPTIONS", "/v1/status", STRANGER);
    ck_assert_int_eq(preflight.status, 204);
    assert_contains(preflight.headers, "Allow-Headers: Authorization");
    struct response answer =
        http_request(atlasd, "GET", text_of("/v1/status?token=%s", token), STRANGER);
    ck_assert_int_eq(answer.status, 200);
    assert_contains(answer.headers, "Access-Control-Allow-" STRANGER);
    ck_assert_ptr_null(response_header(&answer, "Set-Cookie"));
    ck_assert_ptr_null(response_header(&answer, "Access-Control-Allow-Credentials"));
}
END_TEST

START_TEST(stopping_needs_the_token_even_on_loopback)
{
    start("");
    struct events *events = events_open(atlasd, "/v1/p/full/events", NULL);
    ck_assert_int_eq(http_request(atlasd, "POST", "/v1/stop", NULL).status, 401);
    ck_assert_int_eq(status_of("/v1/stop", bearer()), 405);
    ck_assert_int_eq(status_of("/v1/status", NULL), 200);
    ck_assert_int_eq(http_request(atlasd, "POST", "/v1/stop", bearer()).status, 200);
    siginfo_t ending;
    ck_assert_int_eq(waitid(P_PID, atlasd->pid, &ending, WEXITED | WNOWAIT), 0);
    ck_assert_int_eq(ending.si_code, CLD_EXITED);
    events_close(events);
}
END_TEST

START_TEST(the_token_is_private_lasts_and_is_replaced_when_deleted)
{
    umask(0);
    start("");
    const char *first = token;
    struct stat status;
    ck_assert_int_eq(stat(TOKEN_FILE, &status), 0);
    /* Wine gives the owner's rights to the owner's group too. */
    ck_assert_int_eq(status.st_mode & (is_on_windows() ? 0607 : 0777), 0600);
    ck_assert_str_eq(must_run("ls -A .state/atlasd"), "token\n");
    daemon_stop(atlasd);
    start("");
    ck_assert_str_eq(token, first);
    daemon_stop(atlasd);
    unlink(TOKEN_FILE);
    start("--listen 0.0.0.0:0");
    ck_assert_int_eq(status_of(text_of("/?token=%s", first), NULL), 401);
    ck_assert_int_eq(status_of("/", bearer()), 200);
}
END_TEST

START_TEST(a_token_file_may_be_as_an_editor_saves_it_but_not_weak_or_shared)
{
    write_text("art/a.txt", "a");
    const char *serve = SERVE "127.0.0.1:0 --token-file mine";
    write_text("mine", "\xef\xbb\xbf " OWN_TOKEN "\r\n");
    chmod("mine", 0644);
    assert_contains(run(serve).err, "chmod it to 600");
    chmod("mine", 0600);
    atlasd = daemon_start("art --listen 0.0.0.0:0 --token-file mine");
    ck_assert_int_eq(status_of("/?token=" OWN_TOKEN, NULL), 200);
    daemon_stop(atlasd);
    const char *weak[] = { "", "short", OWN_TOKEN " " OWN_TOKEN, OWN_TOKEN "&" };
    for (int i = 0; i < COUNT_OF(weak); i++) {
        write_text("mine", weak[i]);
        struct outcome outcome = run(serve);
        ck_assert_int_ne(outcome.status, 0);
        assert_contains(outcome.err, "must hold 32 to 128");
        assert_lacks(outcome.err, OWN_TOKEN);
    }
}
END_TEST

START_TEST(with_nowhere_to_keep_a_token_only_a_loopback_daemon_starts)
{
    write_text("art/a.txt", "a");
    write_text(".state", "not a folder");
    struct outcome outcome = run(SERVE "0.0.0.0:0");
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, "token file");
    atlasd = daemon_start("art --listen localhost:0");
    ck_assert_int_eq(status_of("/v1/status", NULL), 200);
    ck_assert_int_eq(http_request(atlasd, "POST", "/v1/stop?token=", NULL).status, 401);
}
END_TEST

START_TEST(the_url_is_printed_once_where_it_is_needed_and_never_to_the_journal)
{
    write_text("art/a.txt", "a");
    struct outcome outcome = serve_and_stop("", "0.0.0.0:0");
    token = strtok(read_file(TOKEN_FILE).data, "\n");
    const char *second_line = strchr(outcome.out, '\n');
    assert_contains(second_line, text_of("/?token=%s\n", token));
    assert_lacks(second_line, "0.0.0.0");
    assert_lacks(strstr(outcome.out, token) + 1, token);
    assert_lacks(outcome.err, token);

    assert_lacks(serve_and_stop("", "127.0.0.1:0").out, "token");
    if (skips_on_windows("the URL's absence from the journal", "Windows has no journal"))
        return;
    outcome = serve_and_stop("JOURNAL_STREAM=$(stat -c %d:%i out)", "0.0.0.0:0");
    assert_contains(outcome.out, "atlasctl url");
    assert_lacks(outcome.out, token);
}
END_TEST

START_TEST(atlasctl_prints_that_url_again)
{
    start("--listen 0.0.0.0:0");
    const char *printed = must_run(text_of("atlasctl --url %s url", atlasd->url));
    assert_contains(printed, text_of(":%d/?token=%s\n", atlasd->port, token));
    assert_lacks(printed, "0.0.0.0");
}
END_TEST

START_TEST(a_game_follows_saves_with_that_url_and_keeps_the_token_to_itself)
{
    start("--listen 0.0.0.0:0");
    const char *url = text_of("%s/?token=%s", atlasd->url, token);
    struct game *game = game_open_with(
        (struct atlasd_options){ .url = url, .profile = "full", .cache_folder = "kept" });
    const struct atlasd_sprite *sprite =
        atlasd_lookup(atlasd_load(game->client, "hero"), "hero/a.png");
    game_sync(game);
    struct picture repainted = save_sprite("art/hero/a.png", 2, 24, 20);
    game_sync(game);
    assert_shows(sprite, repainted);
    game_close(game);
    ck_assert_int_eq(run(text_of("grep -r %s kept", token)).status, 1);

    const char *wrong[] = { text_of("%s0", url), text_of("%s&more", url) };
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        struct atlasd_error error;
        ck_assert_ptr_null(atlasd_ask(wrong[i], "/v1/status", GAME_PATIENCE_MS, &error));
        assert_contains(error.message, i ? "is not a URL" : "401");
        assert_lacks(error.message, token);
    }
}
END_TEST

static void assert_inert(const char *path, const char *content)
{
    struct response response = http_get(atlasd, path);
    ck_assert_msg(response.status == 200, "%s gave %ld", path, response.status);
    ck_assert_str_eq(response.body.data, content);
    ck_assert_pstr_eq(response_header(&response, "X-Content-Type-Options"), "nosniff");
    assert_contains(response.headers, "Content-Security-Policy: sandbox; default-src 'none'\r\n");
    const char *type = response_header(&response, "Content-Type");
    ck_assert_msg(!strstr(type, "ml") && !strstr(type, "script") && !strstr(type, "css") &&
                      !strstr(type, "pdf") && !strstr(type, "wasm"),
                  "%s is %s", path, type);
}

START_TEST(a_users_file_arrives_whole_but_as_nothing_that_a_browser_runs)
{
    const char *names[] = { "index.html", "a.HTM", "a.xhtml", "main.js", "a.mjs", "a.xml",
                            "a.xsl",      "a.css", "a.pdf",   "a.wasm",  "a.txt", "plain" };
    const char *page = "<html xmlns='http://www.w3.org/1999/xhtml'><script>go()</script></html>";
    for (int i = 0; i < COUNT_OF(names); i++)
        write_text(text_of("art/%s", names[i]), page);
    write_text("art/a.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'>"
                            "<script>go()</script><rect width='4' height='4'/></svg>");
    start("");
    json_t *files = json_at(daemon_manifest(atlasd, "full"), "files");
    for (int i = 0; i < COUNT_OF(names); i++) {
        assert_inert(text_of("/v1/p/full/files/%s", names[i]), page);
        assert_inert(text_of("/v1/p/full/pixi/%s", names[i]), page);
        assert_inert(json_string_value(json_at(files, names[i], "url")), page);
    }
    assert_lacks(http_get(atlasd, "/v1/p/full/files/a.svg").headers, "image/svg");
    struct response dashboard = http_get(atlasd, "/index.html");
    assert_lacks(dashboard.body.data, "go()");
    assert_contains(dashboard.headers, "default-src 'none'; script-src 'self';");
}
END_TEST

START_TEST(no_spelling_of_a_path_reaches_what_is_not_an_asset)
{
    write_text("private.txt", "classified");
    write_text("art/a.txt", "public");
    start("");
    daemon_sync(atlasd);
    const char *folders[] = { "/",
                              "/t/x/",
                              "/v1/objects/",
                              "/v1/p/full/files/",
                              "/v1/p/full/files/hero/../",
                              "/v1/p/full/pixi/",
                              "/v1/p/full/explain/",
                              "/v1/p/full/frames/hero/",
                              text_of("%s/v1/p/full/files/", atlasd->url),
                              "file://" };
    const char *absolute = text_of("%s/private.txt", (char *)keep(getcwd(NULL, 0)));
    const char *names[] = { "../private.txt",
                            "../../private.txt",
                            "%2e%2e/private.txt",
                            "..%2fprivate.txt",
                            "%2E%2E%2Fprivate.txt",
                            "%252e%252e/private.txt",
                            "..\\private.txt",
                            "..%5cprivate.txt",
                            "%c0%ae%c0%ae/private.txt",
                            ".//../private.txt",
                            "../private.txt%00.png",
                            "a.txt%00.png",
                            "..%00/private.txt",
                            "../.state/atlasd/token",
                            "../store/index.db",
                            "%",
                            absolute,
                            absolute + 1 };
    for (int i = 0; i < COUNT_OF(folders); i++) {
        for (int j = 0; j < COUNT_OF(names); j++) {
            long status = status_of(text_of("%s%s", folders[i], names[j]), NULL);
            ck_assert_msg(status == 404, "%s%s gave %ld", folders[i], names[j], status);
        }
    }
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/%61.txt").data, "public");
}
END_TEST

static const char *status_for_user(int user, const char *host, const char *options)
{
    return must_run(text_of("setpriv --reuid %d --regid %d --clear-groups curl -qs --noproxy '*' "
                            "-o /dev/null -w '%%{http_code}' %s 'http://%s:%d/v1/p/full/manifest'",
                            user, user, options, host, atlasd->port));
}

START_TEST(another_ordinary_user_needs_the_token_on_loopback)
{
    enum { NOBODY = 65534 };
    start("");
    ck_assert_str_eq(status_for_user(0, "127.0.0.1", ""), "200");
    ck_assert_str_eq(status_for_user(NOBODY, "127.0.0.1", ""), "401");
    ck_assert_str_eq(status_for_user(NOBODY, "127.0.0.1", "--interface lo"), "401");
    ck_assert_str_eq(status_for_user(NOBODY, "127.0.0.1", "--interface 127.0.0.9"), "401");
    ck_assert_str_eq(status_for_user(NOBODY, "127.0.0.1", text_of("-H '%s'", bearer())), "200");
}
END_TEST

void add_tests(TCase *tests)
{
    /* Only root can be two users. */
    if (geteuid() == 0 &&
        !skips_on_windows("another_ordinary_user_needs_the_token_on_loopback",
                          "Wine has one user") &&
        !skips_without_linux("sock_diag"))
        tcase_add_test(tests, another_ordinary_user_needs_the_token_on_loopback);
    tcase_add_loop_test(tests, off_loopback_or_when_required_every_route_needs_the_token, 0, 2);
    tcase_add_test(tests, nothing_but_the_whole_token_will_do);
    tcase_add_test(tests, a_config_that_comes_to_require_the_token_takes_effect_at_once);
    tcase_add_test(tests, on_loopback_only_strangers_need_the_token);
    tcase_add_test(tests, the_cookie_serves_our_own_pages_and_cannot_stop_the_daemon);
    tcase_add_test(tests, a_page_on_any_origin_may_use_the_token);
    tcase_add_test(tests, stopping_needs_the_token_even_on_loopback);
    tcase_add_test(tests, the_token_is_private_lasts_and_is_replaced_when_deleted);
    tcase_add_test(tests, a_token_file_may_be_as_an_editor_saves_it_but_not_weak_or_shared);
    tcase_add_test(tests, with_nowhere_to_keep_a_token_only_a_loopback_daemon_starts);
    tcase_add_test(tests, the_url_is_printed_once_where_it_is_needed_and_never_to_the_journal);
    tcase_add_test(tests, atlasctl_prints_that_url_again);
    tcase_add_test(tests, a_game_follows_saves_with_that_url_and_keeps_the_token_to_itself);
    tcase_add_test(tests, a_users_file_arrives_whole_but_as_nothing_that_a_browser_runs);
    tcase_add_test(tests, no_spelling_of_a_path_reaches_what_is_not_an_asset);
}
