#include <signal.h>

#include "os/fs.h"
#include "os/lock.h"
#include "os/thread.h"
#include "os/waker.h"
#include "tests/support/daemon.h"
#include "tests/support/harness.h"

static struct lock files = LOCK_INITIALIZER(RANK_STORE_FILES);
static struct lock store = LOCK_INITIALIZER(RANK_STORE);

/* So that no sanitizer reports it as a crash. */
static void expect_abort(void)
{
    signal(SIGABRT, SIG_DFL);
}

START_TEST(locks_may_be_taken_in_order_and_dropped_in_any)
{
    lock_take(&files);
    ck_assert(fs_exists(FS_CWD, "."));
    lock_take(&store);
    lock_drop(&files);
    ck_assert(lock_is_held(&store) && !lock_is_held(&files));
    lock_drop(&store);
    lock_take(&files);
}
END_TEST

START_TEST(a_lock_out_of_order_aborts)
{
    expect_abort();
    lock_take(&store);
    lock_take(_i ? &files : &store);
}
END_TEST

START_TEST(the_disk_under_a_lock_of_the_http_thread_aborts)
{
    expect_abort();
    lock_take(&store);
    fs_exists(FS_CWD, ".");
}
END_TEST

static void wake(void *waker)
{
    waker_wake(waker);
}

START_TEST(a_waker_is_ready_from_a_wake_until_a_reset)
{
    struct waker waker;
    ck_assert(waker_open(&waker));
    const int fds[] = { -1, waker.fd };
    ck_assert_uint_eq(wait_readable(fds, 2, MILLISECOND), 0);
    struct thread thread;
    ck_assert(thread_start(&thread, wake, &waker));
    ck_assert_uint_eq(wait_readable(fds, 2, NEVER), 2);
    thread_join(&thread);
    for (int i = 0; i < 20000; i++) /* More than a pipe holds. */
        waker_wake(&waker);
    waker_reset(&waker);
    ck_assert_uint_eq(wait_readable(fds, 2, -1), 0);
    waker_close(&waker);
}
END_TEST

START_TEST(a_symlink_is_refused_where_the_flags_say)
{
    must_run("mkdir d; echo 1 >d/a; ln -s d l; ln -s a d/b");
    ck_assert_int_ge(fs_open(FS_CWD, "d/a", FS_NO_SYMLINKS), 0);
    ck_assert_int_lt(fs_open(FS_CWD, "l/a", FS_NO_SYMLINKS), 0);
    ck_assert_int_lt(fs_open(FS_CWD, "d/b", FS_NO_SYMLINKS), 0);
    ck_assert_int_ge(fs_open(FS_CWD, "l/a", FS_READ), 0);
    ck_assert_int_lt(fs_open(FS_CWD, "l/b", FS_READ), 0);
    ck_assert_int_ge(fs_open(FS_CWD, "l/b", FS_FOLLOW), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, locks_may_be_taken_in_order_and_dropped_in_any);
    tcase_add_loop_test_raise_signal(tests, a_lock_out_of_order_aborts, SIGABRT, 0, 2);
    tcase_add_test_raise_signal(tests, the_disk_under_a_lock_of_the_http_thread_aborts, SIGABRT);
    tcase_add_test(tests, a_waker_is_ready_from_a_wake_until_a_reset);
    tcase_add_test(tests, a_symlink_is_refused_where_the_flags_say);
}
