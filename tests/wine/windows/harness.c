/* harness.h on Windows, and the calls that Check's macros make. `TEST.exe N` runs case N, and goes
 * on to the next for as long as the host says. */
#include "tests/support/harness.h"

#include <direct.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/wine/windows/host.h"

enum { MAX_CASES = 4096 };

struct TCase {
    struct {
        const TTest *test;
        int row;
        bool should_abort;
    } cases[MAX_CASES];
    int count;
    SFun set_up, tear_down;
};

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Check declares these. */
void _tcase_add_test(TCase *tests, const TTest *test, int signal, int status, int start, int end)
{
    ck_assert(status == 0 && (signal == 0 || signal == SIGABRT));
    ck_assert_int_le(tests->count + end - start, MAX_CASES);
    for (int row = start; row < end; row++, tests->count++) {
        tests->cases[tests->count].test = test;
        tests->cases[tests->count].row = row;
        tests->cases[tests->count].should_abort = signal == SIGABRT;
    }
}

void tcase_add_checked_fixture(TCase *tests, SFun set_up, SFun tear_down)
{
    ck_assert(!tests->set_up && !tests->tear_down);
    tests->set_up = set_up;
    tests->tear_down = tear_down;
}

void _mark_point(const char *file, int line)
{
    (void)file, (void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expression, const char *format, ...)
{
    char reason[4096];
    int length = snprintf(reason, sizeof reason, "%s:%d: %s", file, line, format ? "" : expression);
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason + length, sizeof reason - length, format, arguments);
        va_end(arguments);
    }
    host_ask_about(ASK_FAILED, reason);
    _exit(EXIT_FAILURE);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

const char *corpus_path(const char *name)
{
    static char *path;
    free(path);
    path = host_ask_about(ASK_CORPUS, name).data;
    return path[0] ? path : NULL;
}

static void run_case(const TCase *tests, int index)
{
    const TTest *test = tests->cases[index].test;
    int row = tests->cases[index].row;
    struct message folder = host_ask((struct message){
        { ASK_BEGIN, strlen(test->name), { row, tests->cases[index].should_abort } },
        (char *)test->name });
    ck_assert_int_eq(_chdir(folder.data), 0);
    free(folder.data);
    if (tests->set_up)
        tests->set_up();
    test->fn(row);
    if (tests->tear_down)
        tests->tear_down();
}

int main(int argc, char **argv)
{
    static TCase tests;
    _fmode = _O_BINARY;
    host_connect();
    ck_assert_int_eq(argc, 2);
    add_tests(&tests);
    for (int index = (int)strtol(argv[1], NULL, 10); index < tests.count; index++) {
        run_case(&tests, index);
        if (!host_ask_number((struct message){ .head.question = ASK_PASSED }) &&
            index + 1 < tests.count)
            return EXIT_SUCCESS;
    }
    return host_ask_number((struct message){ .head.question = ASK_FINISHED });
}
