/* What harness.h has for choosing a test's cases. The tests that are built for Windows share it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"

bool skips_texture(const char *text)
{
#ifdef HAVE_ASTCENC
    const bool has_astc = true;
#else
    const bool has_astc = false;
#endif
    if (has_astc || !strstr(text, "astc"))
        return false;
    printf("SKIP: a test of %s, since atlasd was built without libastcenc\n", text);
    fflush(stdout);
    return true;
}

int random_below(uint64_t *seed, int bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)bound);
}

bool skips_without_linux(const char *need)
{
    const char *os = getenv("ATLASD_OS");
    if (!os || strcmp(os, "linux") == 0)
        return false;
    printf("SKIP: a case needs %s, which the %s back end lacks\n", need, os);
    fflush(stdout);
    return true;
}

bool is_on_windows(void)
{
    const char *os = getenv("ATLASD_OS");
    return os && strcmp(os, "windows") == 0;
}

bool skips_on_windows(const char *name, const char *reason)
{
    if (!is_on_windows())
        return false;
    printf("SKIP: %s, since %s\n", name, reason);
    fflush(stdout);
    return true;
}
