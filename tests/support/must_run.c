#include "tests/support/daemon.h"
#include "tests/support/harness.h"

const char *must_run(const char *command)
{
    struct outcome outcome = run(command);
    ck_assert_msg(outcome.status == 0, "`%s` gave %d: %.1500s%.500s", command, outcome.status,
                  outcome.err, outcome.out);
    return outcome.out;
}
