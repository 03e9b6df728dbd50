/* atlasctl's commands, and what they share. It uses the library through its public header only. */
#ifndef CTL_ATLASCTL_H
#define CTL_ATLASCTL_H
#include <stdio.h>

#include "client/atlasd.h"

enum { EXIT_USAGE = 2 };

struct invocation {
    const char *url, *profile; /* NULL for the defaults. */
    char **atlases;            /* The operands. */
    int atlas_count;
};

/* Each returns the exit status. */
int command_status(const struct invocation *invocation);
int command_sync(const struct invocation *invocation);
int command_ls(const struct invocation *invocation);
int command_watch(const struct invocation *invocation);

/* Prints text that is not ours, with control characters escaped. Accepts NULL. */
void print_text(FILE *stream, const char *text);
void print_problem(const char *kind, const struct atlasd_problem *problem);
const char *plural(long long count); /* "s" or "" */

/* Prints "atlasctl: " and both texts on standard error, and returns EXIT_FAILURE. */
int complain(const char *message, const char *detail);

#endif
