/* Runs the cases of the unit test $UNIT_TEST, which was built for Windows. Check cannot fork there,
 * so this starts the processes. It also lends the test what only Linux has: a shell, and Mesa. */
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/wine/message.h"
#include "tests/wine/piped.h"

enum { STATUS_OF_ABORT = 3, SECONDS_FOR_ALL_CASES = 600 };

/* Wine is slow to start, so the cases of these, which keep no state, share a process. */
static const char *const stateless[] = { "/image_", "/map",     "/wire",
                                         "/xml",    "/profile", "/client_http" };

static const char *program, *top_folder;
static int begun, failed;
static struct running {
    const char *name;
    bool should_abort;
    bool is_open;
} current;
static bool has_finished;

static bool is_stateless(void)
{
    for (int i = 0; i < COUNT_OF(stateless); i++)
        if (strstr(strrchr(program, '/'), stateless[i]))
            return true;
    return false;
}

static struct message answer_text(const char *text)
{
    return (struct message){ .head.size = strlen(text), .data = (char *)text };
}

static struct message answer_number(int number)
{
    return (struct message){ .head.numbers = { number } };
}

static struct message begin_case(struct message asked)
{
    current = (struct running){ .name = text_of("%s:%d", asked.data, asked.head.numbers[0]),
                                .should_abort = asked.head.numbers[1],
                                .is_open = true };
    char *folder = text_of("%s/XXXXXX", top_folder);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    begun++;
    return answer_text(text_of("Z:%s", folder));
}

static void end_case(const char *failure)
{
    current.is_open = false;
    if (!failure)
        return;
    failed++;
    printf("FAIL: %s: %s\n", current.name, failure);
    fflush(stdout);
}

static struct message run_command(const char *command)
{
    struct outcome outcome = run(command);
    struct message answer = answer_text(text_of("%s%s", outcome.out, outcome.err));
    answer.head.numbers[0] = outcome.status;
    answer.head.numbers[1] = (int)strlen(outcome.out);
    return answer;
}

static struct message decode(struct message asked)
{
    int width = asked.head.numbers[1], height = asked.head.numbers[2];
    int level = asked.head.numbers[3];
    return (struct message){ .head.size = 4 * MAX(1, width >> level) * MAX(1, height >> level),
                             .data = keep(gpu_decode_level(asked.head.numbers[0], width, height,
                                                           asked.data, asked.head.size, level)) };
}

static struct message answer(struct message asked)
{
    switch ((enum question)asked.head.question) {
    case ASK_BEGIN:
        return begin_case(asked);
    case ASK_PASSED:
        end_case(current.should_abort ? "it did not abort" : NULL);
        return answer_number(is_stateless());
    case ASK_FAILED:
        ck_assert_msg(current.is_open, "outside any case: %s", asked.data);
        end_case(asked.data);
        return answer_number(0);
    case ASK_FINISHED:
        has_finished = true;
        return answer_number(0);
    case ASK_CORPUS: {
        const char *path = corpus_path(asked.data);
        return answer_text(path ? path : "");
    }
    case ASK_RUN:
        return run_command(asked.data);
    case ASK_GPU_DECODE:
        return decode(asked);
    case ASK_GPU_FORMAT:
        return answer_number((int)gpu_internal_format(asked.head.numbers[0]));
    }
    ck_abort_msg("there is no question %u", asked.head.question);
}

static void run_from_next_case(void)
{
    int first = begun;
    struct piped test = piped_start(text_of("wine '%s' %d", program, first));
    struct message asked;
    while (message_receive(test.output, &asked)) {
        keep(asked.data);
        ck_assert(message_send(test.input, answer(asked)));
    }
    free(asked.data);
    int status = piped_end(test);
    ck_assert_msg(begun > first || has_finished, "it ended with %d before any case", status);
    if (current.is_open) {
        bool is_expected = current.should_abort && status == STATUS_OF_ABORT;
        end_case(is_expected ? NULL : text_of("it ended with %d", status));
    }
}

START_TEST(each_case_passes_on_windows)
{
    top_folder = keep(getcwd(NULL, 0));
    while (!has_finished)
        run_from_next_case();
    printf("Cases on Windows: %d\n", begun);
    fflush(stdout);
    ck_assert_int_gt(begun, 0);
    ck_assert_msg(!failed, "%d of %d cases failed", failed, begun);
}
END_TEST

void add_tests(TCase *tests)
{
    program = getenv("UNIT_TEST");
    tcase_set_timeout(tests, SECONDS_FOR_ALL_CASES);
    tcase_add_test(tests, each_case_passes_on_windows);
}
