/* A program that the test talks to, through its standard input and output. */
#ifndef WINE_PIPED_H
#define WINE_PIPED_H
#include <stdio.h>
#include <sys/types.h>

struct piped {
    pid_t pid;
    FILE *input, *output;
};

struct piped piped_start(const char *command); /* Shell words. */
int piped_end(struct piped program);           /* Closes its input, and gives its exit status. */

#endif
