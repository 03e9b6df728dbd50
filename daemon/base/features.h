/* What a build of atlasd may lack, for want of a library. */
#ifndef BASE_FEATURES_H
#define BASE_FEATURES_H
#include <stdio.h>

/* A number that differs between builds that lack different things. 0 if nothing is lacking. */
int features_lacking(void);

/* A line for each that is lacking. */
void features_print_lacking(FILE *out);

#endif
