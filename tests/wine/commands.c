/* Starting and stopping atlasd.exe, and atlasctl.exe beside it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"

#define SERVE "atlasd serve art --listen 127.0.0.1:0"

static struct picture sprite;

static void draw(void)
{
    sprite = save_sprite("art/hero/a.png", 1, 24, 20);
}

START_TEST(ctrl_c_stops_it_and_its_work_is_kept)
{
    struct daemon *atlasd = daemon_start_by(SERVE " --store store --pid-file pid");
    assert_served(atlasd, "hero/a.png", sprite);
    struct events *events = events_open(atlasd, "/v1/p/full/events", NULL);
    ck_assert_int_eq(kill(atlasd->pid, SIGINT), 0);
    ck_assert_int_eq(daemon_wait(atlasd), 0);
    events_close(events);
    ck_assert_int_ne(access("pid", F_OK), 0);

    atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    ck_assert_int_eq(work_done(atlasd, "decoded"), 0);
}
END_TEST

static void stop_by_atlasctl(struct daemon *atlasd)
{
    must_run(text_of("atlasctl --url %s stop", atlasd->url));
    ck_assert_int_eq(daemon_wait(atlasd), 0);
}

START_TEST(atlasctl_finds_the_token_and_stops_it)
{
    stop_by_atlasctl(daemon_start_by(SERVE));
}
END_TEST

/* Text mode would change line ends, and stop at Ctrl-Z. */
START_TEST(atlasctl_gets_every_byte_intact)
{
    char bytes[3 * 256];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i < 256 ? i : i % 2 ? '\n' : '\r');
    write_file("art/é 音.bin", (struct blob){ bytes, sizeof bytes });
    struct daemon *atlasd = daemon_start("art");
    daemon_sync(atlasd);
    const char *get = text_of("atlasctl --url %s get 'é 音.bin'", atlasd->url);
    must_run(text_of("%s >got && cmp got art/*.bin", get));
    must_run(text_of("%s | cmp - art/*.bin", get));
}
END_TEST

/* It is nobody's child, so it would outlive a test that failed half way. Hence one command. */
START_TEST(in_the_background_it_serves_until_it_is_stopped)
{
    const char *out = must_run(
        "url=$(atlasd serve art --daemon --listen 127.0.0.1:0 --store store | "
        "sed -n 's/^listening on //p') && test -s store/atlasd.pid; started=$?; "
        "atlasctl --url $url ls hero; atlasd serve art --daemon --listen ${url#http://} --store b; "
        "echo second: $?; atlasctl --url $url stop && exit $started");
    assert_contains(out, "hero/a.png");
    assert_contains(out, "second: 1");
    must_run(AWAIT("! test -e store/atlasd.pid"));
    assert_contains(read_file("store/atlasd.log").data, "stopping");
}
END_TEST

static const char *const openers[] = { "atlasd \"$PWD/art\"", "atlasd serve art --open" };

START_TEST(a_dropped_folder_is_served_and_its_dashboard_opened)
{
    write_text("art/atlasd.json", "{\"listen\": \"127.0.0.1:0\"}");
    setenv("BROWSED", text_of("Z:%s/browsed", (char *)keep(getcwd(NULL, 0))), 1);
    struct daemon *atlasd = daemon_start_by(openers[_i]);
    assert_served(atlasd, "hero/a.png", sprite);
    must_run(AWAIT("test -e browsed"));
    const char *url = read_file("browsed").data;
    assert_contains(url, atlasd->url);
    assert_contains(must_run(text_of("curl -sSfL --noproxy '*' '%s'", url)), "<html");
    stop_by_atlasctl(atlasd);
}
END_TEST

START_TEST(the_store_and_the_token_lie_in_the_users_own_folder)
{
    struct daemon *atlasd = daemon_start_by(SERVE);
    daemon_sync(atlasd);
    stop_by_atlasctl(atlasd);
    ck_assert_str_eq(must_run("find . -name index.db -o -name token | cut -d/ -f2,3"),
                     ".state/atlasd\n.state/atlasd\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, draw, NULL);
    tcase_add_test(tests, ctrl_c_stops_it_and_its_work_is_kept);
    tcase_add_test(tests, atlasctl_finds_the_token_and_stops_it);
    tcase_add_test(tests, atlasctl_gets_every_byte_intact);
    tcase_add_test(tests, in_the_background_it_serves_until_it_is_stopped);
    tcase_add_loop_test(tests, a_dropped_folder_is_served_and_its_dashboard_opened, 0,
                        COUNT_OF(openers));
    tcase_add_test(tests, the_store_and_the_token_lie_in_the_users_own_folder);
}
