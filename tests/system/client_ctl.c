/* atlasctl against the real daemon. */
#include <arpa/inet.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/art.h"
#include "tests/support/harness.h"

static struct daemon *atlasd;

static void start(void)
{
    save_sprite("art/hero/idle.png", 1, 40, 30);
    save_sprite("art/hero/jump.png", 2, 30, 40);
    save_sprite("art/tiles/grass.png", 3, 16, 16);
    atlasd = daemon_start("art");
}

static const char *atlasctl(const char *arguments)
{
    return text_of("atlasctl --url %s %s", atlasd->url, arguments);
}

static void assert_has_line(const char *text, const char *pattern)
{
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, text_of("^%s$", pattern), REG_EXTENDED | REG_NEWLINE), 0);
    ck_assert_msg(regexec(&regex, text, 0, NULL, 0) == 0, "no line /%s/ in:\n%s", pattern, text);
    regfree(&regex);
}

START_TEST(sync_prints_the_revision_and_status_the_state)
{
    start();
    write_text("art/hero/bad.png", "not a picture");
    daemon_manifest(atlasd, "half");
    const char *revision = daemon_sync(atlasd);
    ck_assert_str_eq(must_run(atlasctl("sync")), text_of("%s\n", revision));
    const char *status = must_run(atlasctl("status"));
    assert_has_line(status, text_of("atlasd +[0-9.]+, [a-z]+ at revision %s", revision));
    assert_has_line(status, "root +.*art");
    assert_has_line(status, "watching +3 files by .*"); /* The broken one is not counted. */
    assert_has_line(status,
                    "profile +half at .*, 2 atlases, 3 frames, 2 pages, [0-9]+% full, .* GPU.*");
    assert_has_line(status, "error +hero/bad.png: .+");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(ls_lists_atlases_or_the_frames_of_a_profile)
{
    start();
    const char *atlases = must_run(atlasctl("ls"));
    assert_has_line(atlases, " +2 +1 +[0-9.]+ KiB +[0-9]+%  hero");
    assert_has_line(atlases, " +1 +1 +[0-9.]+ KiB +[0-9]+%  tiles");
    const char *frames = must_run(atlasctl("ls hero --profile half"));
    assert_has_line(frames, "20x15 +0: [0-9x+]+ +hero/idle.png");
    ck_assert_ptr_null(strstr(frames, "grass"));

    struct outcome outcome = run(atlasctl("ls villain"));
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(outcome.err, "atlasctl: there is no atlas named \"villain\"\n");
    assert_has_line(run(atlasctl("ls tils")).err, ".*the nearest is \"tiles\"");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(file_names_cannot_drive_the_terminal)
{
    start();
    save_sprite("art/hero/a\033[2J\302\233é.png", 4, 8, 8);
    write_text("art/hero/b\033[2J.png", "not a picture");
    const char *output = must_run(text_of("%s && %s", atlasctl("ls hero"), atlasctl("status")));
    ck_assert_msg(strstr(output, "hero/a\\x1b[2J\\u009bé.png"), "%s", output);
    ck_assert_msg(strstr(output, "hero/b\\x1b[2J.png"), "%s", output);
    ck_assert_ptr_null(strpbrk(output, "\033\233"));
    daemon_stop(atlasd);
}
END_TEST

static FILE *start_watch(pid_t *pid)
{
    const char *program = text_of("%s/client/atlasctl", getenv("ATLASD_BUILD_DIR"));
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    *pid = fork();
    if (*pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        execl(program, "atlasctl", "watch", "--url", atlasd->url, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(*pid, 0);
    close(ends[1]);
    return fdopen(ends[0], "r");
}

static void assert_next_line(FILE *output, const char *pattern)
{
    char line[512];
    ck_assert_ptr_nonnull(fgets(line, sizeof line, output));
    assert_has_line(line, pattern);
}

START_TEST(watch_prints_each_change_with_its_latency)
{
    start();
    pid_t pid;
    FILE *output = start_watch(&pid);
    assert_next_line(output, "watching  2 atlases at revision .+");
    save_sprite("art/hero/idle.png", 4, 40, 30);
    assert_next_line(output, "repainted +[0-9]+\\.[0-9] ms  hero/idle.png");
    save_sprite("art/hero/idle.png", 4, 44, 30);
    assert_next_line(output, "reshaped +[0-9]+\\.[0-9] ms  hero/idle.png");
    save_sprite("art/boss/roar.png", 5, 20, 20);
    assert_next_line(output, "added .* boss/roar.png");
    ck_assert_int_eq(unlink("art/hero/jump.png"), 0);
    assert_next_line(output, "removed .* hero/jump.png");
    write_text("art/hero/idle.png", "not a picture");
    assert_next_line(output, "error +hero/idle.png: .+");
    daemon_stop(atlasd);
    assert_next_line(output, "offline +.+");
    kill(pid, SIGTERM);
    waitpid(pid, NULL, 0);
    fclose(output);
}
END_TEST

START_TEST(profiles_lists_the_bases)
{
    start();
    const char *profiles = must_run(atlasctl("profiles"));
    assert_has_line(profiles, "half +960x540 +0.5");
    assert_has_line(profiles, "android +480x800 .*pot=yes.*");
    assert_has_line(profiles, "ipadhd +1536x2048 .* prefers ipadhd, ipad, iphonehd.*");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(frame_finds_the_atlas_or_is_told_it)
{
    start();
    write_text("art/resize.data", "glob=idle*:pivot=.5,1\nglob=grass*:grid=8x8");
    write_text("art/notes.txt", "text");
    const char *frame = must_run(atlasctl("frame hero/idle.png --profile half,trim=no"));
    assert_has_line(frame, "atlas +hero");
    assert_has_line(frame, "rect +[0-9]+ [0-9]+ 20 15");
    assert_has_line(frame, "pivot +0.5 1");
    assert_has_line(frame, "texture +[0-9]+x[0-9]+ rgba8 at /v1/objects/.*png");
    assert_has_line(must_run(atlasctl("frame tiles tiles/grass.png#3")), "size +8 8");
    assert_has_line(run(atlasctl("frame notes.txt")).err, "atlasctl: notes.txt is not a frame.*");
    assert_has_line(run(atlasctl("frame hero/idel.png")).err, ".*nearest is \"hero/idle.png\"");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(get_writes_any_file_byte_for_byte)
{
    start();
    struct picture noise = picture_draw(1, 1024, 1024, 2);
    write_file("art/a b/100%41 #é?&+.ogg", (struct blob){ (char *)noise.pixels, 4 << 20 });
    const char *name = "'a b/100%41 #é?&+.ogg'";
    must_run(atlasctl(text_of("get %s | cmp - art/%s", name, name)));
    must_run(atlasctl(text_of("get %s copy && cmp copy art/%s", name, name)));
    must_run(atlasctl("get hero/idle.png copy --profile half"));
    ck_assert_int_eq(picture_decode(read_file("copy")).width, 20);

    struct outcome full = run(atlasctl(text_of("get %s >/dev/full", name)));
    ck_assert_int_eq(full.status, 1);
    assert_has_line(full.err, "atlasctl: cannot write the output: No space.*");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_failed_get_leaves_the_old_file_and_no_other)
{
    start();
    write_text("out/kept.png", "precious");
    struct outcome outcome = run(atlasctl("get hero/idel.png out/kept.png"));
    ck_assert_int_eq(outcome.status, 1);
    assert_has_line(outcome.err, ".*nearest is \"hero/idle.png\"");
    ck_assert_str_eq(must_run("ls -A out; cat out/*"), "kept.png\nprecious");
    assert_has_line(run(atlasctl("get hero/idle.png no/such.png")).err,
                    "atlasctl: cannot write no/such.png: .+");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(explain_tells_the_winner_the_tries_the_rules_and_the_reason)
{
    start();
    save_sprite("art/hero/idle-hd.png", 4, 80, 60);
    write_text("art/resize.data", "glob=jump*:ignore=yes\nglob=idle*:scale=.25");
    const char *text = must_run(atlasctl("explain hero/idle.png --profile ipadhd"));
    assert_has_line(text, "source +.*art/hero/idle-hd.png, read as png");
    assert_has_line(text, "tried +absent +ipadhd +in .*art");
    assert_has_line(text, " +used +iphonehd +.*art/hero/idle-hd.png");
    assert_has_line(text, " +passed over +plain +.*art/hero/idle.png");
    assert_has_line(text, "rules +resize.data:2  glob=idle\\*:scale=.25");
    assert_has_line(text, "becomes +the frame hero/idle.png of the atlas hero.*");
    assert_has_line(text, "rebuilt +2[0-9-]{9} [0-9:]{8}, because the profile was first asked for");
    assert_has_line(must_run(atlasctl("explain hero/jump.png")), "left out +a rule says to .*");
    daemon_stop(atlasd);
}
END_TEST

static const char *const commands[] = { "status",   "ls",      "watch", "sync",
                                        "profiles", "frame a", "get a", "explain a" };

START_TEST(with_no_daemon_each_command_says_where_it_looked)
{
    start();
    const char *command = atlasctl(commands[_i]);
    const char *message =
        text_of("atlasctl: cannot connect to %s: is atlasd running?\n", atlasd->url);
    daemon_stop(atlasd);
    struct outcome outcome = run(command);
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(outcome.err, message);
}
END_TEST

static const struct {
    const char *arguments, *line;
    int status;
} usages[] = {
    { "--help", "Usage: atlasctl .*", 0 },
    { "--version", "atlasctl [0-9.]+", 0 },
    { "", "atlasctl: no command given", 2 },
    { "dance", "atlasctl: unknown command: dance", 2 },
    { "--fast ls", "atlasctl: unknown option: --fast", 2 },
    { "ls --url", "atlasctl: a value must follow --url", 2 },
    { "sync hero", "atlasctl: unexpected argument: hero", 2 },
    { "get", "atlasctl: a name must follow get", 2 },
    { "get a b c", "atlasctl: unexpected argument: c", 2 },
    { "--version >/dev/full", "atlasctl: cannot write the output: .+", 1 },
};

START_TEST(the_command_line_explains_itself)
{
    struct outcome outcome = run(text_of("atlasctl %s", usages[_i].arguments));
    ck_assert_int_eq(outcome.status, usages[_i].status);
    assert_has_line(outcome.status ? outcome.err : outcome.out, usages[_i].line);
}
END_TEST

enum { NOBODY = 65534 };
#define OWN_TOKEN "0123456789abcdef0123456789abcdef"

/* A socket is the user's who made it. Port 0 is any, and is replaced. */
static int listen_as(uid_t user, const char *host, int *port)
{
    uid_t self = geteuid();
    ck_assert_int_eq(seteuid(user), 0);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(seteuid(self), 0);
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(*port) };
    socklen_t size = sizeof address;
    ck_assert(inet_pton(AF_INET, host, &address.sin_addr) == 1 &&
              bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, 8) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return fd;
}

/* Answers every request with 401, once it has written it to the file `heard`. */
static pid_t refuse_all(int listener)
{
    static const char refusal[] =
        "HTTP/1.1 401 -\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid > 0)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    FILE *heard = fopen("heard", "w");
    for (int fd; heard && (fd = accept(listener, NULL, NULL)) >= 0; close(fd)) {
        char request[4096];
        ssize_t size = read(fd, request, sizeof request);
        fwrite(request, 1, size > 0 ? size : 0, heard);
        fflush(heard);
        send(fd, refusal, strlen(refusal), MSG_NOSIGNAL);
    }
    _exit(EXIT_FAILURE);
}

enum { OURS, THEIRS, OURS_ON_ANOTHER_ADDRESS, OWNER_CASES };

START_TEST(the_users_token_goes_only_to_a_listener_of_the_users)
{
    write_text(".state/atlasd/token", OWN_TOKEN "\n");
    int port = 0;
    pid_t server = refuse_all(listen_as(_i == OURS ? geteuid() : NOBODY, "127.0.0.1", &port));
    if (_i == OURS_ON_ANOTHER_ADDRESS)
        listen_as(geteuid(), "127.0.0.2", &port);
    static const char *const senders[] = { "status", "stop", "url" };
    for (size_t i = 0; i < sizeof senders / sizeof *senders; i++) {
        struct outcome outcome = run(text_of("atlasctl --url 127.0.0.1:%d %s", port, senders[i]));
        ck_assert_int_eq(outcome.status, 1);
        assert_has_line(outcome.err, ".* answered 401.*");
    }
    ck_assert_int_eq(strstr(read_file("heard").data, OWN_TOKEN) != NULL, _i == OURS);
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    /* Only root can make a socket as another user. */
    tcase_add_loop_test(tests, the_users_token_goes_only_to_a_listener_of_the_users, OURS,
                        geteuid() == 0 ? OWNER_CASES : THEIRS);
    tcase_add_test(tests, sync_prints_the_revision_and_status_the_state);
    tcase_add_test(tests, ls_lists_atlases_or_the_frames_of_a_profile);
    tcase_add_test(tests, file_names_cannot_drive_the_terminal);
    tcase_add_test(tests, watch_prints_each_change_with_its_latency);
    tcase_add_test(tests, profiles_lists_the_bases);
    tcase_add_test(tests, frame_finds_the_atlas_or_is_told_it);
    tcase_add_test(tests, get_writes_any_file_byte_for_byte);
    tcase_add_test(tests, a_failed_get_leaves_the_old_file_and_no_other);
    tcase_add_test(tests, explain_tells_the_winner_the_tries_the_rules_and_the_reason);
    tcase_add_loop_test(tests, with_no_daemon_each_command_says_where_it_looked, 0,
                        sizeof commands / sizeof *commands);
    tcase_add_loop_test(tests, the_command_line_explains_itself, 0, sizeof usages / sizeof *usages);
}
