/* The results, as a Markdown table. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H
#include "base/memory.h"
#include "tests/bench/bench.h"

/* UNIT_BRIEF is seconds too, but too few to set beside Y. */
enum unit {
    UNIT_SECONDS,
    UNIT_BRIEF,
    UNIT_MEMORY,
    UNIT_BYTES,
    UNIT_PIXELS,
    UNIT_DECIBELS,
    UNIT_CORES
};

/* Less is better in every unit but decibels. A figure of 0 is one that was not taken. */
struct row {
    enum unit unit;
    double figures[TOOL_COUNT];
    double limit;       /* The worst that atlasd's figure should be; 0 for no target. */
    const char *reason; /* How the limit comes about, such as "Y/20"; NULL if it is just given. */
};

void table_add(const struct bench *bench, struct row row, const char *title_format, ...)
    __attribute__((format(printf, 3, 4)));
void table_add_unwanted(long count, const char *title); /* Its target is none. */
void table_print(const struct bench *bench);

#endif
