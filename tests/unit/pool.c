#include "base/pool.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/support/harness.h"

enum { STEPS = 10000 }; /* More than any pool has threads. */

static sem_t gate, finished;
static atomic_int steps_begun;

static void wait_at_gate(struct job *job, size_t index)
{
    (void)job, (void)index;
    steps_begun++;
    sem_wait(&gate);
    sem_post(&gate);
}

static void finish(struct job *job)
{
    (void)job;
    sem_post(&finished);
}

static void start(void)
{
    sem_init(&gate, 0, 0);
    sem_init(&finished, 0, 0);
}

START_TEST(a_pause_holds_back_waiting_steps_until_a_job_cuts_in)
{
    struct pool *pool = pool_new(0, 0);
    struct job slow = { .steps = STEPS, .step = wait_at_gate, .finish = finish };
    pool_submit(pool, &slow);
    pool_pause(pool, 3600 * SECOND);
    sem_post(&gate);
    usleep(50 * 1000);
    ck_assert_int_lt(steps_begun, STEPS);

    struct job pressing = { .finish = finish };
    pool_cut_in(pool, &pressing);
    sem_wait(&finished);
    sem_wait(&finished);
    ck_assert_int_eq(steps_begun, STEPS);
    pool_free(pool);
}
END_TEST

START_TEST(a_pool_with_nothing_to_do_is_not_paused)
{
    struct pool *pool = pool_new(0, 0);
    pool_pause(pool, 3600 * SECOND);
    struct job job = { .steps = STEPS, .step = wait_at_gate, .finish = finish };
    sem_post(&gate);
    pool_submit(pool, &job);
    sem_wait(&finished);
    ck_assert_int_eq(steps_begun, STEPS);
    pool_free(pool);
}
END_TEST

START_TEST(a_step_that_has_become_slow_holds_up_no_other_job)
{
    clock_set_steady(SECOND);
    struct pool *pool = pool_new(1, 0);
    pool_allow_spares(pool, 1, MILLISECOND);
    struct job slow = { .steps = 3, .step = wait_at_gate, .finish = finish };
    struct job quick = { .finish = finish };
    pool_submit(pool, &slow);
    while (!steps_begun)
        usleep(100);
    pool_submit(pool, &quick);
    usleep(10 * 1000);
    ck_assert_int_lt(sem_trywait(&finished), 0);

    clock_set_steady(2 * SECOND);
    sem_wait(&finished);
    ck_assert_int_eq(steps_begun, 1);
    sem_post(&gate);
    pool_free(pool);
    ck_assert_int_eq(steps_begun, 3);
}
END_TEST

static void note_pool(void *pools, size_t index)
{
    ((const struct pool **)pools)[index] = pool_of_this_thread();
}

START_TEST(whoever_shares_a_loop_takes_its_first_step)
{
    struct pool *pool = pool_new(0, 0);
    for (int i = 0; i < 2000; i++) {
        const struct pool *pools[2] = { pool, pool };
        pool_share(pool, 2, note_pool, pools);
        ck_assert_ptr_null(pools[0]);
    }
    pool_free(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, NULL);
    tcase_add_test(tests, a_pause_holds_back_waiting_steps_until_a_job_cuts_in);
    tcase_add_test(tests, a_step_that_has_become_slow_holds_up_no_other_job);
    tcase_add_test(tests, whoever_shares_a_loop_takes_its_first_step);
    tcase_add_test(tests, a_pool_with_nothing_to_do_is_not_paused);
}
