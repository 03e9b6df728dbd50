/* Leaving behind a call that cannot be interrupted. */
#include "base/abandon.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/memory.h"
#include "os/waker.h"
#include "tests/support/harness.h"

static atomic_bool has_started, may_end, is_cleared;

static void await(const atomic_bool *flag)
{
    while (!*flag)
        wait_readable(NULL, 0, MILLISECOND);
}

static void answer(void *job)
{
    has_started = true;
    await(&may_end);
    *(int *)job = 42;
}

static void clear(void *job)
{
    (void)job;
    is_cleared = true;
}

static bool is_set(const void *flag)
{
    return *(const atomic_bool *)flag;
}

START_TEST(wanted_work_is_waited_for)
{
    int *job = shared_new(sizeof *job, NULL);
    may_end = true;
    ck_assert(work_aside(answer, job));
    ck_assert_int_eq(*job, 42);
    release(job);
}
END_TEST

START_TEST(abandoned_work_keeps_its_job_until_it_ends_by_itself)
{
    has_started = may_end = false;
    int *job = shared_new(sizeof *job, clear);
    work_abandon_when(is_set, &has_started);
    ck_assert(!work_aside(answer, job));
    work_abandon_when(NULL, NULL);
    release(job);
    ck_assert(!is_cleared);
    may_end = true;
    await(&is_cleared);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, wanted_work_is_waited_for);
    tcase_add_test(tests, abandoned_work_keeps_its_job_until_it_ends_by_itself);
}
