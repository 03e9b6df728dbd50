#include "tests/support/harness.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEST_TIMEOUT_SECONDS = 120 };

static char scratch[PATH_MAX];

const char *corpus_path(const char *name)
{
    static char path[PATH_MAX];
    const char *corpus = getenv("ATLASD_CORPUS");
    const char *source = getenv("ATLASD_SOURCE_DIR");
    char guess[PATH_MAX];
    if (corpus)
        snprintf(guess, sizeof guess, "%s/%s", corpus, name);
    else
        snprintf(guess, sizeof guess, "%s/../shared/corpus/%s", source ? source : ".", name);
    if (realpath(guess, path))
        return path;
    printf("SKIP: the tests on %s, since there is no corpus (set ATLASD_CORPUS)\n", name);
    fflush(stdout);
    return NULL;
}

static void (*finisher)(void);

void at_test_end(void (*finish)(void))
{
    finisher = finish;
}

static void finish_test(void)
{
    if (finisher)
        finisher();
}

static void enter_new_folder(void)
{
    char folder[PATH_MAX + 16];
    snprintf(folder, sizeof folder, "%s/XXXXXX", scratch);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

/* So that no program that a test starts, however it starts it, finds the user's own files. */
static void leave_home(void)
{
    setenv("HOME", scratch, 1);
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("XDG_DATA_HOME");
    unsetenv("XDG_STATE_HOME");
    setenv("XDG_CACHE_HOME", scratch, 1); /* Without it, Mesa asks the user database. */
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/atlasd-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return EXIT_FAILURE;
    }

    leave_home();

    TCase *tests = tcase_create(program_invocation_short_name);
    tcase_set_timeout(tests, TEST_TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_new_folder, finish_test);
    add_tests(tests);

    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
