#include "tests/wine/windows/posix.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/wine/windows/glob.h"
#include "tests/wine/windows/host.h"

int system(const char *command)
{
    struct message answer = host_ask_about(ASK_RUN, command);
    fputs(answer.data, stderr);
    free(answer.data);
    return answer.head.numbers[0];
}

int glob(const char *pattern, int flags, void *on_error, glob_t *found)
{
    (void)flags, (void)on_error;
    char command[4096];
    snprintf(command, sizeof command, "bash -O nullglob -c 'printf \"%%s\\n\" %s'", pattern);
    struct message answer = host_ask_about(ASK_RUN, command);
    *found = (glob_t){ 0, calloc(answer.head.size + 1, sizeof(char *)) };
    ck_assert_ptr_nonnull(found->gl_pathv);
    for (char *line = strtok(answer.data, "\n"); line; line = strtok(NULL, "\n"))
        found->gl_pathv[found->gl_pathc++] = strdup(line);
    free(answer.data);
    return found->gl_pathc == 0;
}

void globfree(glob_t *found)
{
    for (size_t i = 0; i < found->gl_pathc; i++)
        free(found->gl_pathv[i]);
    free(found->gl_pathv);
}
