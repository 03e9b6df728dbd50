/* The kind of a file that is known only by its name, since nothing may read it. */
#include "source/source.h"

const struct source_kind source_working = { .name = "working", .extensions = "" };
