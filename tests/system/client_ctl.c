/* atlasctl against the real daemon. */
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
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
    assert_has_line(status, "profile +half at .*, 2 atlases, 3 frames, 2 pages");
    assert_has_line(status, "error +hero/bad.png: .+");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(ls_lists_atlases_or_the_frames_of_a_profile)
{
    start();
    const char *atlases = must_run(atlasctl("ls"));
    assert_has_line(atlases, " +2 +1  hero");
    assert_has_line(atlases, " +1 +1  tiles");
    const char *frames = must_run(atlasctl("ls hero --profile half"));
    assert_has_line(frames, "20x15 +0: [0-9x+]+ +hero/idle.png");
    ck_assert_ptr_null(strstr(frames, "grass"));

    struct outcome outcome = run(atlasctl("ls villain"));
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(outcome.err, "atlasctl: there is no atlas named villain\n");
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

static const char *const commands[] = { "status", "ls", "watch", "sync" };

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
    { "--version >/dev/full", "atlasctl: cannot write the output: .+", 1 },
};

START_TEST(the_command_line_explains_itself)
{
    struct outcome outcome = run(text_of("atlasctl %s", usages[_i].arguments));
    ck_assert_int_eq(outcome.status, usages[_i].status);
    assert_has_line(outcome.status ? outcome.err : outcome.out, usages[_i].line);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sync_prints_the_revision_and_status_the_state);
    tcase_add_test(tests, ls_lists_atlases_or_the_frames_of_a_profile);
    tcase_add_test(tests, file_names_cannot_drive_the_terminal);
    tcase_add_test(tests, watch_prints_each_change_with_its_latency);
    tcase_add_loop_test(tests, with_no_daemon_each_command_says_where_it_looked, 0,
                        sizeof commands / sizeof *commands);
    tcase_add_loop_test(tests, the_command_line_explains_itself, 0, sizeof usages / sizeof *usages);
}
