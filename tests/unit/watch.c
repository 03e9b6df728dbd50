#include "watch/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/support/watcher.h"
#include "watch/node.h"

/* The linker routes these two calls here, to stand in for a full table of watches and for NFS. */
int __real_inotify_add_watch(int fd, const char *path, uint32_t mask);
int __wrap_inotify_add_watch(int fd, const char *path, uint32_t mask);
int __wrap_fstatfs(int fd, struct statfs *status);

static const char *refused_folder;
static uint32_t file_system = EXT4_SUPER_MAGIC;

int __wrap_inotify_add_watch(int fd, const char *path, uint32_t mask)
{
    if (!refused_folder || !strstr(path, refused_folder))
        return __real_inotify_add_watch(fd, path, mask);
    errno = ENOSPC;
    return -1;
}

int __wrap_fstatfs(int fd, struct statfs *status)
{
    (void)fd;
    *status = (struct statfs){ .f_type = file_system };
    return 0;
}

/* One turn of a caller's loop, with no real wait. */
static void wait_and_read(void)
{
    int64_t deadline = watch_deadline(watch);
    ck_assert_int_lt(clock_until(deadline), 60 * SECOND);
    clock_set_steady(clock_steady() + clock_until(deadline));
    watch_read(watch);
}

static void read_for(int64_t time)
{
    for (int64_t end = clock_steady() + time; watch_deadline(watch) <= end;)
        wait_and_read();
}

/* Each starts from the files a=1 and d/b=2. */
static const struct {
    const char *before, *change, *after;
} changes[] = {
    { ":", "echo 3 >a", "a=3 d/b=2" },
    { ":", "echo 3 >.t; mv .t a", "a=3 d/b=2" },
    { ":", "mv a .a; echo 3 >a; rm .a", "a=3 d/b=2" },
    { ":", "rm a; echo 3 >a", "a=3 d/b=2" },
    { ":", "cp -p a .t; echo 3 >a; touch -r .t a", "a=3 d/b=2" },
    { ":", "mv a d/c", "d/b=2 d/c=1" },
    { ":", "ln a d/c; echo 3 >d/c", "a=3 d/b=2 d/c=3" },
    { "ln a d/c", "echo 3 >a", "a=3 d/b=2 d/c=3" },
    { ":", "ln a c", "a=1 c=1 d/b=2" },
    { ":", "echo 3 >../t; ln ../t c; rm ../t", "a=1 c=3 d/b=2" },
    { ":", "mkdir -p e/f/g; echo 3 >e/f/g/c", "a=1 d/b=2 e/f/g/c=3" },
    { ":", "mv d e; echo 3 >e/c", "a=1 e/b=2 e/c=3" },
    { ":", "mv d ..; echo 3 >../d/c", "a=1" },
    { ":", "rm -r d; mkdir d; echo 3 >d/c", "a=1 d/c=3" },
    { "mkdir e; echo 3 >e/b", "mv d t; mv e d; mv t e", "a=1 d/b=3 e/b=2" },
    { ":", "rm -r a d; mkdir a; echo 3 >a/c; echo 4 >d", "a/c=3 d=4" },
    { ":", "rm a; mkfifo a", "d/b=2" },
    { ":", "mkdir .git out node_modules; touch .x .git/x out/x node_modules/x", "a=1 d/b=2" },
    { ":", "echo 3 >node_modules; mkdir d/out; echo 4 >d/out/c",
      "a=1 d/b=2 d/out/c=4 node_modules=3" },
    { ":", "cd ..; rm -r art; mkdir art; echo 3 >art/c", "c=3" },
    { ":", "cd ..; mv art old; mkdir art; echo 3 >art/c; echo 4 >old/a", "c=3" },
    { ":", "ln -s d/b l; ln -s \"$PWD/d\" m", "a=1 d/b=2 l=2 m/b=2" },
    { "ln -s d/b l; ln -s d m; ln -s m/b n", "echo 3 >d/b", "a=1 d/b=3 l=3 m/b=3 n=3" },
    { "ln -s a l; ln -s l m", "ln -sf d/b l", "a=1 d/b=2 l=2 m=2" },
    { "mkdir e; echo 3 >e/c; ln -s d l", "ln -sfn e l", "a=1 d/b=2 e/c=3 l/c=3" },
    { "ln -s e/c l", "mkdir e; echo 3 >e/c", "a=1 d/b=2 e/c=3 l=3" },
    { "ln -s d l", "rm l; echo 3 >d/b", "a=1 d/b=3" },
    { "ln -s d l", "mv d .d; mkdir d; echo 3 >d/c", "a=1 d/c=3 l/c=3" },
    { "mkdir ../e; echo 3 >../e/b", "echo 4 >d/b; rm -r d; ln -s ../e d", "a=1 d!" },
    { "ln -s .. l", "rm l; mkdir l; echo 3 >l/c", "a=1 d/b=2 l/c=3" },
    { "mkdir e", "ln -s ../e d/l; ln -s ../d e/l", "a=1 d/b=2 d/l/l! e/l/b=2 e/l/l!" },
    { ":", "ln -s .. node_modules; ln -s .. .l", "a=1 d/b=2" },
};

static void make_change(int row, enum watch_mode mode)
{
    in_art(text_of("echo 1 >a; mkdir d; echo 2 >d/b; %s", changes[row].before));
    start(mode, NULL);
    in_art(changes[row].change);
}

START_TEST(one_read_reports_a_finished_change)
{
    make_change(_i, WATCH_AUTO);
    watch_read(watch);
    ck_assert_str_eq(beliefs(), changes[_i].after);
    ck_assert_int_eq(watch_deadline(watch), NEVER);
    ck_assert_ptr_null(watch_polling_reason(watch));

    /* Whatever folders there are now must be watched, under their present names. */
    in_art("find . -type f -exec sh -c 'echo 9 >\"$0\"' {} ';'");
    watch_read(watch);
    MAP_EACH (entry, known)
        ck_assert_msg(strchr("9!", *(char *)entry->value), "%s is stale", entry->key);
}
END_TEST

START_TEST(a_catch_up_finds_the_same_changes_in_polled_folders)
{
    make_change(_i, WATCH_POLL);
    watch_catch_up(watch);
    ck_assert_str_eq(beliefs(), changes[_i].after);
    ck_assert_int_eq(watch_fd(watch), -1);
}
END_TEST

START_TEST(polling_finds_the_same_changes)
{
    make_change(_i, WATCH_POLL);
    read_for(SECOND);
    ck_assert_str_eq(beliefs(), changes[_i].after);
}
END_TEST

START_TEST(a_rescan_finds_the_same_changes_if_their_events_are_lost)
{
    make_change(_i, WATCH_AUTO);
    watch->options.rescans = true;
    for (char events[4096]; read(watch_fd(watch), events, sizeof events) > 0;)
        continue;
    read_for(11 * SECOND);
    ck_assert_str_eq(beliefs(), changes[_i].after);
}
END_TEST

START_TEST(a_close_is_reported_once_even_if_nothing_was_written)
{
    in_art("echo 1 >a; echo 2 >b");
    start(WATCH_AUTO, NULL);
    ck_assert_int_eq(sightings, 2);
    in_art(": >>a; cat b");
    watch_read(watch);
    watch_catch_up(watch);
    ck_assert_int_eq(sightings, 3);
}
END_TEST

START_TEST(an_open_file_waits_for_its_close_or_quiet_or_a_catch_up)
{
    in_art("echo 1 >a");
    start(WATCH_AUTO, NULL);
    int old = open("art/a", O_WRONLY | O_TRUNC);
    int new = open("art/b", O_WRONLY | O_CREAT, 0666);
    watch_read(watch);
    ck_assert_int_eq(write(old, "2", 1) + write(new, "3", 1), 2);
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "a=1");
    if (_i == 0) {
        ck_assert_int_eq(close(old) + close(new), 0);
        watch_read(watch);
    } else if (_i == 1) {
        watch_catch_up(watch);
    } else {
        while (watch_deadline(watch) != NEVER)
            wait_and_read();
    }
    ck_assert_str_eq(beliefs(), "a=2 b=3");
    ck_assert_int_eq(watch_deadline(watch), NEVER);
}
END_TEST

START_TEST(a_catch_up_finds_a_write_through_another_hard_link)
{
    in_art("echo 1 >../original; ln ../original a");
    start(WATCH_AUTO, NULL);
    in_art("echo 2 >../original");
    watch_catch_up(watch);
    ck_assert_str_eq(beliefs(), "a=2");
}
END_TEST

START_TEST(a_catch_up_returns_while_a_writer_keeps_writing)
{
    in_art("echo 1 >a");
    start(WATCH_AUTO, NULL);
    pid_t writer = fork();
    if (writer == 0)
        for (prctl(PR_SET_PDEATHSIG, SIGKILL);; close(creat("art/.b", 0666)))
            close(creat("art/.c", 0666));
    ck_assert_int_eq(poll(&(struct pollfd){ watch_fd(watch), POLLIN, 0 }, 1, -1), 1);
    in_art("echo 2 >a");
    watch_catch_up(watch);
    kill(writer, SIGKILL);
    waitpid(writer, NULL, 0);
    ck_assert_str_eq(beliefs(), "a=2");
}
END_TEST

START_TEST(changes_lost_in_an_overflow_are_found)
{
    in_art("echo 1 >a; echo 2 >b");
    start(WATCH_AUTO, NULL);
    long limit = strtol(must_run("cat /proc/sys/fs/inotify/max_queued_events"), NULL, 10);
    for (long i = 0; i <= limit; i++)
        close(creat(i % 2 ? "art/.odd" : "art/.even", 0666));
    in_art("echo 3 >a; rm b; mkdir d; echo 4 >d/c");
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "a=3 d/c=4");
    in_art("echo 5 >d/c");
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "a=3 d/c=5");
}
END_TEST

START_TEST(a_missing_root_is_a_problem_until_it_appears)
{
    start(WATCH_AUTO, "later/art");
    assert_problem("", "No such file");
    must_run("mkdir -p art later/art; echo 1 >art/a; echo 2 >later/art/b");
    while (watch_deadline(watch) != NEVER)
        wait_and_read();
    ck_assert_str_eq(beliefs(), "2:b=2 a=1");

    must_run("rm -r art; mv later sooner");
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "2:b=2");
    watch_catch_up(watch);
    ck_assert_str_eq(beliefs(), "! 2:!");
}
END_TEST

START_TEST(nested_roots_each_get_their_sightings)
{
    in_art("mkdir d; echo 1 >d/a");
    start(WATCH_AUTO, "art/d");
    in_art("echo 2 >d/a; echo 3 >b; ln -s ../b d/l");
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "2:a=2 2:l=3 b=3 d/a=2 d/l=3");
}
END_TEST

START_TEST(folders_may_be_64_deep)
{
    const char *path = "";
    for (int depth = 0; depth < 64; depth++)
        path = text_of("%sd/", path);
    in_art(text_of("mkdir -p %sd; cd %s; echo 1 >a; echo 2 >d/b", path, path));
    start(WATCH_AUTO, NULL);
    ck_assert_str_eq(beliefs(), text_of("%sa=1 %sd!", path, path));
}
END_TEST

START_TEST(an_unreadable_folder_is_a_problem_until_it_can_be_read)
{
    in_art("mkdir d; echo 1 >d/a; echo 2 >b");
    /* Without its capabilities, root too is bound by a folder's mode. */
    struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct none[2] = { 0 };
    ck_assert_int_eq(syscall(SYS_capset, &header, none), 0);
    start(WATCH_AUTO, NULL);
    ck_assert_int_eq(chmod("art/d", 0), 0);
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "b=2 d!");
    assert_problem("d", "Permission denied");
    ck_assert_int_eq(chmod("art/d", 0700), 0);
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "b=2 d/a=1");
}
END_TEST

START_TEST(a_subtree_past_the_watch_limit_is_polled_until_there_is_room)
{
    in_art("mkdir -p big/d; echo 1 >big/d/a; ln -s big/d/a l");
    refused_folder = "/big";
    start(WATCH_AUTO, NULL);
    ck_assert_ptr_nonnull(strstr(watch_polling_reason(watch), "art/big,"));
    ck_assert_ptr_nonnull(strstr(watch_polling_reason(watch), "fs.inotify.max_user_watches"));
    in_art("echo 2 >big/d/a");
    read_for(SECOND);
    ck_assert_str_eq(beliefs(), "big/d/a=2 l=2");
    refused_folder = NULL;
    read_for(SECOND);
    ck_assert_ptr_null(watch_polling_reason(watch));
    clock_set_wall(clock_wall() + 3600 * SECOND);
    read_for(SECOND);
    ck_assert_int_eq(watch_deadline(watch), NEVER);
}
END_TEST

START_TEST(a_network_file_system_is_polled)
{
    in_art("echo 1 >a; ln a ../elsewhere");
    file_system = NFS_SUPER_MAGIC;
    start(WATCH_AUTO, NULL);
    ck_assert_ptr_nonnull(strstr(watch_polling_reason(watch), "NFS"));
    in_art("echo 2 >../elsewhere");
    read_for(SECOND);
    ck_assert_str_eq(beliefs(), "a=2");
}
END_TEST

START_TEST(polling_repeats_a_file_only_until_its_stamp_settles)
{
    in_art("echo 1 >a");
    clock_set_wall(clock_wall());
    start(WATCH_POLL, NULL);
    clock_set_wall(clock_wall() + 3 * SECOND);
    watch_catch_up(watch);
    ck_assert_int_gt(sightings, 1);
    sightings = 0;
    watch_catch_up(watch);
    ck_assert_int_eq(sightings, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, stop);
    tcase_add_loop_test(tests, one_read_reports_a_finished_change, 0, ARRAY_LEN(changes));
    tcase_add_loop_test(tests, a_catch_up_finds_the_same_changes_in_polled_folders, 0,
                        ARRAY_LEN(changes));
    tcase_add_loop_test(tests, a_rescan_finds_the_same_changes_if_their_events_are_lost, 0,
                        ARRAY_LEN(changes));
    tcase_add_loop_test(tests, polling_finds_the_same_changes, 0, ARRAY_LEN(changes));
    tcase_add_test(tests, a_close_is_reported_once_even_if_nothing_was_written);
    tcase_add_loop_test(tests, an_open_file_waits_for_its_close_or_quiet_or_a_catch_up, 0, 3);
    tcase_add_test(tests, a_catch_up_finds_a_write_through_another_hard_link);
    tcase_add_test(tests, a_catch_up_returns_while_a_writer_keeps_writing);
    tcase_add_test(tests, changes_lost_in_an_overflow_are_found);
    tcase_add_test(tests, a_missing_root_is_a_problem_until_it_appears);
    tcase_add_test(tests, nested_roots_each_get_their_sightings);
    tcase_add_test(tests, folders_may_be_64_deep);
    tcase_add_test(tests, an_unreadable_folder_is_a_problem_until_it_can_be_read);
    tcase_add_test(tests, a_subtree_past_the_watch_limit_is_polled_until_there_is_room);
    tcase_add_test(tests, a_network_file_system_is_polled);
    tcase_add_test(tests, polling_repeats_a_file_only_until_its_stamp_settles);
}
