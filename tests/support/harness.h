/* What every test program shares: its main(), scratch folders, the corpus and seeded numbers. */
#ifndef SUPPORT_HARNESS_H
#define SUPPORT_HARNESS_H
#include <check.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#include "tests/wine/windows/posix.h"
#endif

/* Each test program defines this, and adds its tests to the case. Every test runs in a process of
 * its own, whose working directory is a new, empty folder that is removed afterwards. */
void add_tests(TCase *tests);

/* The absolute path of a file or folder in the corpus of real art, in a buffer that the next call
 * reuses. Where there is no corpus it says that the tests are skipped and returns NULL, so call it
 * in add_tests to decide whether to add them. */
const char *corpus_path(const char *name);

/* Whether to leave out a case, because that texture or profile names ASTC and this build cannot
 * make it. If so, it says that the case is skipped. */
bool skips_texture(const char *text);

/* Whether to leave out a case that needs something of the Linux back end, such as "inotify",
 * because this build has another. If so, it says that the case is skipped. */
bool skips_without_linux(const char *need);

/* Whether what is tested was built for Windows, and runs under Wine. */
bool is_on_windows(void);
/* The same, but it then says that the test of that name is skipped, and why. */
bool skips_on_windows(const char *name, const char *reason);

/* Runs once the current test has passed so far. One function at a time. */
void at_test_end(void (*finish)(void));

/* A number from 0 to below `bound`, the same for a seed on every machine. */
int random_below(uint64_t *seed, int bound);

#endif
