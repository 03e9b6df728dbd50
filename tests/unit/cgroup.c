#include "os/linux/cgroup.h"

#include <limits.h>

#include "base/memory.h"
#include "tests/support/daemon.h"
#include "tests/support/harness.h"

#define V1(folder, quota)                                                                          \
    "echo " quota " >" folder "/cpu.cfs_quota_us; echo 100000 >" folder "/cpu.cfs_period_us"

static const struct {
    const char *membership, *script;
    int cpus;
} cases[] = {
    { "0::/", "echo 'max 100000' >cpu.max", INT_MAX },
    { "0::/", "echo '200000 100000' >cpu.max", 2 },
    { "0::/a/b", "echo '250000 100000' >a/b/cpu.max", 3 },
    { "0::/a/b", "echo '400000 100000' >a/b/cpu.max; echo '5000 50000' >a/cpu.max", 1 },
    { "0::/a", "echo '100000 100000' >a/b/cpu.max", INT_MAX },
    { "5:cpuset:/\n4:cpu,cpuacct:/a\n0::/", V1("cpu/a", "300000"), 3 },
    { "4:cpu,cpuacct:/a", V1("cpu/a", "-1"), INT_MAX },
    { "4:cpuacct,cpu:/docker/unseen", V1("cpu", "150000"), 2 },
    { "5:cpuset:/a\nnonsense", V1("cpu/a", "100000"), INT_MAX },
};

START_TEST(the_quota_is_the_least_of_the_group_and_those_above)
{
    must_run(
        text_of("mkdir -p a/b cpu/a; echo '%s' >own; %s", cases[_i].membership, cases[_i].script));
    ck_assert_int_eq(cgroup_cpu_quota("own", "."), cases[_i].cpus);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_quota_is_the_least_of_the_group_and_those_above, 0,
                        ARRAY_LEN(cases));
}
