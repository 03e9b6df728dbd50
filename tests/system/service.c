/* Leaving atlasd running: the background, systemd, signals, logs, and who is in its way. */
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"

#define SERVE "atlasd serve art --listen 127.0.0.1:0 "
#define ERRORS_AT_MOST "{\"log_level\": \"error\"}"

static void make_art(void)
{
    save_sprite("art/hero.png", 1, 16, 16);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static const char *here(void)
{
    return keep(getcwd(NULL, 0));
}

static void assert_fails(const char *command, int status, const char *message)
{
    struct outcome outcome = run(command);
    ck_assert_int_eq(outcome.status, status);
    assert_contains(outcome.err, message);
}

static void assert_ends_cleanly(pid_t pid)
{
    int status;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    ck_assert_int_eq(status, 0);
}

/* A daemon in the background becomes our child, so that its exit status can be had. */
struct background {
    pid_t pid;
    const char *url, *said;
};

/* After a failure libcheck ends the test's process group, which the daemon has left. */
static void end_with_test(pid_t pid)
{
    int daemon_fd = process_fd(pid);
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    if (fork() == 0) {
        char nothing;
        setsid();
        close(ends[1]);
        if (read(ends[0], &nothing, 1) == 0)
            syscall(SYS_pidfd_send_signal, daemon_fd, SIGKILL, NULL, 0);
        _exit(0);
    }
}

/* The pipe into cat ends only once the daemon has let go of descriptors 1, 2 and 7. */
static struct background start_background(const char *options)
{
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const char *said =
        must_run(text_of("(" SERVE "--daemon %s; echo status $?) 2>&1 7>&1 | cat", options));
    assert_contains(said, "status 0\n");
    assert_contains(said, "listening on http://127.0.0.1:");
    assert_contains(said, "\npid ");
    const char *url = strstr(said, "http://");
    pid_t pid = (pid_t)strtol(strstr(said, "\npid ") + 5, NULL, 10);
    end_with_test(pid);
    return (struct background){ pid, text_of("%.*s", (int)strcspn(url, "\n"), url), said };
}

static void stop_background(struct background atlasd)
{
    must_run(text_of("atlasctl --url %s stop", atlasd.url));
    int status;
    ck_assert_msg(waitpid(atlasd.pid, &status, WNOHANG) == atlasd.pid, "stop returned too early");
    ck_assert_int_eq(status, 0);
}

START_TEST(a_daemon_returns_once_listening_and_leaves_only_its_log)
{
    make_art();
    write_text("art/broken.png", "not a picture");
    struct background atlasd = start_background("--store store");
    assert_contains(atlasd.said, text_of("is in %s/store/atlasd.pid\n", here()));
    assert_contains(atlasd.said, text_of("logging to %s/store/atlasd.log\n", here()));
    ck_assert_str_eq(read_file("store/atlasd.pid").data, text_of("%d\n", atlasd.pid));
    ck_assert_int_eq(getsid(atlasd.pid), atlasd.pid);
    assert_contains(must_run(text_of("atlasctl --url %s ls main", atlasd.url)), "hero.png");

    stop_background(atlasd);
    ck_assert(!exists("store/atlasd.pid"));
    must_run("grep -E '^[0-9-]{10}T[0-9:]{8}[.][0-9]{3}Z error: broken.png: ' store/atlasd.log");
    must_run("tail -n 1 store/atlasd.log | grep 'Z info: stopping$'");
}
END_TEST

static const struct {
    const char *options, *message;
    int status;
} bad_starts[] = {
    { "--listen nonsense", "is not HOST:PORT", 2 },
    { "--config art/hero.png", "art/hero.png", 2 },
    { "--log-level loud", "error, warning, info or debug", 2 },
    { "--log-file same --pid-file same", "cannot both be", 2 },
    { "--log-file no/such/log", "cannot write the log", 1 },
    { "--pid-file no/such/pid", "cannot write the pid file", 1 },
    { "--pid-file art/hero.png", "is no pid file", 1 },
    { "--store art/hero.png/store", "hero.png", 1 },
};

START_TEST(a_failed_start_reaches_the_terminal_and_leaves_no_pid_file)
{
    make_art();
    must_run("cp art/hero.png copy.png");
    assert_fails(text_of(SERVE "--daemon --store store %s", bad_starts[_i].options),
                 bad_starts[_i].status, bad_starts[_i].message);
    ck_assert(!exists("store/atlasd.pid"));
    must_run("cmp art/hero.png copy.png");
}
END_TEST

START_TEST(a_stale_pid_file_is_replaced_and_a_live_one_is_not)
{
    make_art();
    write_text("pid", text_of("%d    \n", getpid()));
    struct daemon *atlasd = daemon_start("art --pid-file pid");
    assert_fails(SERVE "--store other --pid-file pid", 1,
                 text_of("is in use by process %d%s", atlasd->pid,
                         skips_without_linux("/proc") ? "" : " (atlasd serve art"));
    ck_assert_str_eq(read_file("pid").data, text_of("%d\n", atlasd->pid));
    daemon_stop(atlasd);
    ck_assert(!exists("pid"));
}
END_TEST

START_TEST(its_own_files_are_no_art)
{
    make_art();
    write_text("art/log.txt.old", "an earlier log");
    struct daemon *atlasd = daemon_start("art --log-level debug --log-file art/log.txt "
                                         "--pid-file art/pid.txt --token-file art/token.txt");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_json(json_at(manifest, "files"), "{}");
    assert_no_errors(manifest);
    assert_contains(read_file("art/log.txt").data, "debug: GET /v1/sync: 200\n");
    ck_assert_str_eq(daemon_sync(atlasd), revision_of(manifest));
    assert_lacks(read_file("art/log.txt").data, ".txt: changed");
    assert_lacks(read_file("art/log.txt").data, ".old: changed");
}
END_TEST

/* Waits until the daemon has written it. */
static const char *await_text(const char *path, const char *part)
{
    must_run(
        text_of("timeout 60 sh -c 'until grep -qs \"%s\" %s; do sleep 0.01; done'", part, path));
    return read_file(path).data;
}

START_TEST(a_folder_without_art_is_mentioned)
{
    must_run("mkdir empty");
    daemon_start("empty --store other --log-file first");
    assert_contains(await_text("first", "found no art"), text_of("in %s/empty so far", here()));
    make_art();
    daemon_manifest(daemon_start("art --log-file second"), "full");
    assert_lacks(read_file("second").data, "no art");
}
END_TEST

START_TEST(a_full_log_is_moved_aside_and_a_rotated_one_reopened)
{
    make_art();
    struct daemon *atlasd = daemon_start("art --log-level debug --log-file log");
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(truncate("log", 8 << 20), 0);
        /* A request is logged before its answer is sent. */
        daemon_sync(atlasd);
        ck_assert_uint_lt(read_file("log").size, 1000);
    }
    ck_assert_str_eq(must_run("ls log*"), "log\nlog.old\n");

    ck_assert_int_eq(rename("log", "log.1"), 0);
    ck_assert_int_eq(kill(atlasd->pid, SIGHUP), 0);
    await_text("log", "info: reloaded");
    assert_lacks(read_file("log.1").data, "reloaded");

    /* As logrotate's copytruncate does. */
    ck_assert_int_eq(truncate("log", 0), 0);
    daemon_sync(atlasd);
    const char *after_cut = read_file("log").data;
    assert_contains(after_cut, "GET /v1/sync");
}
END_TEST

START_TEST(the_level_follows_the_config_unless_it_is_given)
{
    make_art();
    write_text("art/resize.data", "glob=nothing:trim=no\n");
    write_text("art/broken.png", "not a picture");
    write_text("art/atlasd.json", ERRORS_AT_MOST);
    struct daemon *atlasd = daemon_start("art");
    struct daemon *pinned = daemon_start("art --store pinned --log-level warning");
    daemon_manifest(atlasd, "full");
    assert_contains(daemon_log(atlasd), "atlasd: error: broken.png");
    assert_lacks(daemon_log(atlasd), "warning");

    write_text("art/atlasd.json", "{\"log_level\": \"debug\"}");
    daemon_sync(atlasd);
    daemon_sync(atlasd);
    save_sprite("art/hero.png", 2, 16, 16);
    daemon_sync(atlasd);
    assert_contains(daemon_log(atlasd), "atlasd: debug: hero.png: changed\n");
    assert_contains(daemon_log(atlasd), "atlasd: debug: full: revision ");
    daemon_manifest(pinned, "full");
    assert_contains(daemon_log(pinned), "atlasd: warning: resize.data:1");
    assert_lacks(daemon_log(pinned), "debug");

    write_text("loud.json", "{\"log_level\": \"loud\"}");
    assert_fails(SERVE "--config loud.json", 2, "error, warning, info or debug");
}
END_TEST

START_TEST(no_log_holds_the_token)
{
    make_art();
    write_text("art/atlasd.json", "{\"require_token\": true}");
    struct daemon *atlasd = daemon_start("art --log-level debug --log-file log");
    const char *token = must_run("tr -d '\\n' < .state/atlasd/token");
    http_body(atlasd, text_of("/v1/status?token=%s", token));
    http_body(atlasd, text_of("/t/%s/v1/profiles", token));
    http_body(atlasd, text_of("/t/%s/", token));
    http_get(atlasd, text_of("/T/%s", token + 1));
    http_get(atlasd, text_of("/v1/%s?token=%s", token, token));
    daemon_stop(atlasd);
    assert_contains(read_file("log").data, "GET /v1/profiles: 200");
    assert_lacks(read_file("log").data, text_of("%.10s", token + 1));
}
END_TEST

START_TEST(a_hangup_follows_the_configs_link_and_names_what_needs_a_restart)
{
    make_art();
    write_text("one.json", "{\"roots\": [\"art\"]}");
    write_text("two.json", "{\"roots\": [\"art\", \"more\"], \"listen\": \"127.0.0.1:1\","
                           " \"rules\": [{\"atlas\": \"two\"}]}");
    must_run("ln -s ../one.json art/atlasd.json");
    struct daemon *atlasd = daemon_start("--config art/atlasd.json");
    assert_no_errors(daemon_manifest(atlasd, "full"));

    must_run("ln -sf ../two.json art/atlasd.json");
    ck_assert_int_eq(kill(atlasd->pid, SIGHUP), 0);
    const char *log = await_text(atlasd->log, "reloaded");
    assert_contains(log, "\"roots\" has changed in the config, and needs a restart");
    assert_lacks(log, "\"listen\""); /* The command line overrides it. */
    manifest_frame(http_json(atlasd, "/v1/p/full/manifest"), "two", "hero.png");

    write_text("two.json", "{\"rules\": [{\"atlas\": \"edited\"}]}");
    manifest_frame(daemon_manifest(atlasd, "full"), "edited", "hero.png");
    write_text("two.json", "{");
    ck_assert_int_eq(kill(atlasd->pid, SIGHUP), 0);
    await_text(atlasd->log, "the last good settings stay");
    manifest_frame(daemon_manifest(atlasd, "full"), "edited", "hero.png");

    must_run("ln -sf ../one.json art/atlasd.json");
    ck_assert_int_eq(kill(atlasd->pid, SIGHUP), 0);
    await_text(atlasd->log, "is now .*one.json");
    json_t *manifest = daemon_manifest(atlasd, "full");
    manifest_frame(manifest, "main", "hero.png");
    assert_no_errors(manifest);
}
END_TEST

START_TEST(closing_its_terminal_ends_it)
{
    make_art();
    const char *program = text_of("%s/daemon/atlasd", getenv("ATLASD_BUILD_DIR"));
    int terminal;
    pid_t pid = forkpty(&terminal, NULL, NULL, NULL);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl(program, program, "serve", "art", "--listen", "127.0.0.1:0", "--store", "store",
              "--token-file", "token", (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    char first;
    ck_assert_int_eq(read(terminal, &first, 1), 1);
    close(terminal);
    assert_ends_cleanly(pid);
}
END_TEST

#ifdef HAVE_SYSTEMD
static const char *next_notice(int manager)
{
    char *text = keep(calloc(256, 1));
    ck_assert_int_gt(recv(manager, text, 255, 0), 0);
    return text;
}

START_TEST(systemd_is_told_of_each_state)
{
    make_art();
    struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "notify" };
    int manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(manager, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", "/proc/self/cwd/notify", 1);
    struct daemon *atlasd = daemon_start("art");
    const char *ready = text_of("READY=1\nSTATUS=listening on %s", atlasd->url);
    ck_assert_str_eq(next_notice(manager), ready);

    ck_assert_int_eq(kill(atlasd->pid, SIGHUP), 0);
    const char *reloading = next_notice(manager);
    assert_contains(reloading, "RELOADING=1\nMONOTONIC_USEC=");
    ck_assert_str_eq(next_notice(manager), ready);
    daemon_stop(atlasd);
    ck_assert_str_eq(next_notice(manager), "STOPPING=1");
}
END_TEST
#endif

/* 0 stands for atlasctl stop. */
static const int stop_signals[] = { SIGTERM, SIGINT, 0 };

START_TEST(it_stops_cleanly_with_a_stream_open_and_a_cold_build_under_way)
{
    make_art();
    struct background atlasd = start_background("--store store");
    struct daemon peer = { .port = (int)strtol(strrchr(atlasd.url, ':') + 1, NULL, 10) };
    snprintf(peer.url, sizeof peer.url, "%s", atlasd.url);
    struct events *events = events_open(&peer, "/v1/p/full/events", NULL);

    /* Far more work than can be done before the signal comes. */
    save_sprite("big.png", 2, 256, 256);
    must_run("mkdir new && for i in $(seq 100); do { cat big.png; echo $i; } > new/$i.png; done && "
             "mv new art");
    write_text("art/atlasd.json", "{\"warm\": [\"full,scale=3\", \"full,scale=4\", \"half\"]}");
    if (stop_signals[_i]) {
        ck_assert_int_eq(kill(atlasd.pid, stop_signals[_i]), 0);
        assert_ends_cleanly(atlasd.pid);
    } else {
        stop_background(atlasd);
    }
    events_close(events);
    ck_assert(!exists("store/atlasd.pid"));

    must_run("rm -r art/new art/atlasd.json");
    assert_served(daemon_start("art"), "hero.png", save_sprite("art/hero.png", 3, 16, 16));
}
END_TEST

START_TEST(atlasctl_finds_the_token_in_each_place)
{
    make_art();
    write_text("art/atlasd.json", "{\"require_token\": true}");
    struct daemon *atlasd = daemon_start("art");
    const char *sync = text_of("atlasctl sync --url %s", atlasd->url);
    const char *stop = text_of("atlasctl stop --url %s", atlasd->url);
    must_run(sync);
    /* Linux takes this address for its own, but it is not loopback, so the token stays home. */
    assert_fails(text_of("no_proxy='*' atlasctl stop --url http://0.0.0.0:%d", atlasd->port), 1,
                 "answered 401");
    must_run("mv .state/atlasd/token token");
    assert_fails(sync, 1, "answered 401");
    assert_fails(stop, 1, "answered 401");
    must_run(text_of("%s --token-file token", sync));
    must_run(text_of("ATLASD_TOKEN=$(cat token) %s", sync));
    must_run(text_of("ATLASD_TOKEN=stale %s/?token=$(cat token)", sync));
    assert_fails(text_of("%s --token-file absent", sync), 1, "cannot read the token file absent");
    assert_fails(text_of("ATLASD_TOKEN='a b' %s", sync), 1, "no well-formed token in ATLASD_TOKEN");

    const char *wrong = text_of("%032d", 7);
    struct outcome refused = run(text_of("%s/?token=%s", stop, wrong));
    assert_contains(refused.err, "answered 401");
    assert_lacks(refused.err, wrong);
}
END_TEST

START_TEST(a_taken_port_or_store_names_its_holder)
{
    make_art();
    struct daemon *atlasd = daemon_start("art");
    const char *holder = text_of("in use by process %d (atlasd serve art --listen", atlasd->pid);
    const char *same_port = text_of("atlasd serve art --listen 127.0.0.1:%d", atlasd->port);
    assert_fails(same_port, 1, holder);
    assert_fails(same_port, 1, text_of("--store store, in %.100s", here()));
    assert_fails(SERVE "--store store --daemon", 1, holder);

    int port;
    int stranger = listen_on_loopback(SOCK_CLOEXEC | SOCK_NONBLOCK, &port);
    assert_fails(text_of("atlasd serve art --listen 127.0.0.1:%d", port), 1,
                 text_of("in use by process %d (service);", getpid()));
    ck_assert_msg(accept4(stranger, NULL, NULL, SOCK_CLOEXEC) < 0, "atlasd connected to it");
}
END_TEST

static const char *const shared_configs[] = { "{}", "{\"store\": \"../named\"}" };

START_TEST(a_build_runs_beside_the_daemon)
{
    struct picture hero = save_sprite("art/hero.png", 1, 16, 16);
    write_text("art/atlasd.json", shared_configs[_i]);
    struct background atlasd = start_background("");
    ck_assert_int_eq(exists("named/atlasd.pid"), _i);
    const char *list = text_of("atlasctl --url %s ls main", atlasd.url);
    const char *before = must_run(list);
    must_run("atlasd build art --profile full --out out");
    ck_assert(picture_looks_equal(
        built_frame("out/full/native", built_manifest("out/full/native"), "main", "hero.png"),
        hero));
    ck_assert_str_eq(must_run(list), before);
    stop_background(atlasd);
}
END_TEST

/* The state, CPU ticks and context switches of every thread. NULL unless all are asleep. */
static const char *activity_of(pid_t pid)
{
    const char *text = must_run(text_of("cd /proc/%d/task && cut -d ' ' -f 1,3,14,15 */stat && "
                                        "grep ctxt_switches */status",
                                        pid));
    return strpbrk(text, "RD") ? NULL : text;
}

/* Saving the index and heartbeats come at times of their own, so any one stretch may hold some.
 * A daemon that woke even twice a second would never show a quiet one. */
START_TEST(an_idle_daemon_uses_no_cpu)
{
    make_art();
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    struct events *events = _i ? follow_full(atlasd, &manifest) : NULL;
    bool was_quiet = false;
    for (int tries = 0; tries < 40 && !was_quiet; tries++) {
        const char *before = activity_of(atlasd->pid);
        usleep(before ? 600000 : 10000);
        const char *after = activity_of(atlasd->pid);
        was_quiet = before && after && strcmp(before, after) == 0;
    }
    ck_assert(was_quiet);
    if (events)
        events_close(events);
}
END_TEST

static double metric(const char *text, const char *name)
{
    const char *line = text_of("\n%s ", name);
    assert_contains(text, line);
    return strtod(strstr(text, line) + strlen(line), NULL);
}

START_TEST(metrics_count_what_happened)
{
    make_art();
    write_text("art/broken.png", "not a picture");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    assert_served(atlasd, "hero.png", save_sprite("art/hero.png", 2, 16, 16));
    http_get(atlasd, "/v1/nothing");
    http_get(atlasd, "/v1/nothing");

    struct response response = http_get(atlasd, "/metrics");
    assert_contains(response_header(&response, "Content-Type"), "text/plain; version=0.0.4");
    const char *text = response.body.data;
    const struct {
        const char *name;
        double value;
    } expected[] = {
        { "atlasd_http_requests_total{code=\"404\"}", 2 },
        { "atlasd_event_streams", 1 },
        { "atlasd_live_profiles", 1 },
        { "atlasd_frames{profile=\"full\"}", 1 },
        { "atlasd_problems{severity=\"error\"}", 1 },
        { "atlasd_reload_seconds_count", 1 },
        { "atlasd_reload_seconds_bucket{le=\"+Inf\"}", 1 },
        { "atlasd_work_total{step=\"packed\"}", (double)work_done(atlasd, "packed") },
    };
    for (int i = 0; i < COUNT_OF(expected); i++)
        ck_assert_msg(metric(text, expected[i].name) == expected[i].value, "%s in: %.3000s",
                      expected[i].name, text);
    ck_assert(metric(text, "atlasd_reload_seconds_sum") > 0);
    if (!skips_without_linux("/proc")) {
        ck_assert(metric(text, "process_resident_memory_bytes") > 1e6);
        ck_assert(metric(text, "process_open_fds") > 5);
    }
    events_close(events);
}
END_TEST

/* For each command that the program's own help lists. */
START_TEST(each_command_has_help_of_its_own)
{
    const char *program = _i ? "atlasctl" : "atlasd";
    const char *checked = must_run(
        text_of("set -e; p=%s; for c in $($p --help | sed -n '/^Commands:/,/^$/s/^  //p' | "
                "cut -d ' ' -f 1); do $p $c --help | grep -q \"^Usage: $p.* $c\"; "
                "$p $c --version | grep -q \"^$p [0-9]\"; echo $c; done",
                program));
    assert_contains(checked, _i ? "stop\n" : "serve\n");
    assert_lacks(must_run(_i ? "atlasctl stop --help" : "atlasd serve --help"), "--profile");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_daemon_returns_once_listening_and_leaves_only_its_log);
    tcase_add_loop_test(tests, a_failed_start_reaches_the_terminal_and_leaves_no_pid_file, 0,
                        COUNT_OF(bad_starts));
    tcase_add_test(tests, a_stale_pid_file_is_replaced_and_a_live_one_is_not);
    tcase_add_test(tests, its_own_files_are_no_art);
    tcase_add_test(tests, a_folder_without_art_is_mentioned);
    tcase_add_test(tests, a_full_log_is_moved_aside_and_a_rotated_one_reopened);
    tcase_add_test(tests, the_level_follows_the_config_unless_it_is_given);
    tcase_add_test(tests, no_log_holds_the_token);
    tcase_add_test(tests, a_hangup_follows_the_configs_link_and_names_what_needs_a_restart);
    tcase_add_test(tests, closing_its_terminal_ends_it);
#ifdef HAVE_SYSTEMD
    tcase_add_test(tests, systemd_is_told_of_each_state);
#endif
    tcase_add_loop_test(tests, it_stops_cleanly_with_a_stream_open_and_a_cold_build_under_way, 0,
                        COUNT_OF(stop_signals));
    tcase_add_test(tests, atlasctl_finds_the_token_in_each_place);
    if (!skips_without_linux("/proc"))
        tcase_add_test(tests, a_taken_port_or_store_names_its_holder);
    tcase_add_loop_test(tests, a_build_runs_beside_the_daemon, 0, 2);
    if (!skips_without_linux("inotify"))
        tcase_add_loop_test(tests, an_idle_daemon_uses_no_cpu, 0, 2);
    tcase_add_test(tests, metrics_count_what_happened);
    tcase_add_loop_test(tests, each_command_has_help_of_its_own, 0, 2);
}
