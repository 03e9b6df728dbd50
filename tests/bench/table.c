#include "tests/bench/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum { COLUMNS = 10, CELL = 160 };

static struct line {
    char cells[COLUMNS][CELL];
} * lines;
static size_t line_count;

static const struct line heading = { { "", "Y", "atlasd", "AssetPack", "free-tex-packer",
                                       "atlasd / Y", "AssetPack / atlasd",
                                       "free-tex-packer / atlasd", "Target", "Met" } };

/* Three significant digits, but never an exponent. */
static void write_number(char *cell, const char *before, double number, const char *after)
{
    int decimals = number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
    size_t used = strlen(cell);
    snprintf(cell + used, CELL - used, "%s%.*f%s", before, decimals, number, after);
}

static void write_figure(char *cell, enum unit unit, double figure)
{
    if (unit == UNIT_SECONDS || (unit == UNIT_BRIEF && figure >= 1e-3))
        write_number(cell, "", figure < 1 ? figure * 1e3 : figure, figure < 1 ? " ms" : " s");
    else if (unit == UNIT_BRIEF)
        write_number(cell, "", figure * (figure < 1e-6 ? 1e9 : 1e6), figure < 1e-6 ? " ns" : " us");
    else if (unit == UNIT_DECIBELS)
        write_number(cell, "", figure, " dB");
    else if (unit == UNIT_CORES)
        write_number(cell, "", figure * 100, "% of a core");
    else if (unit == UNIT_MEMORY)
        write_number(cell, "", figure / MEBIBYTE, " MiB");
    else if (unit == UNIT_BYTES)
        write_number(cell, "", figure / (figure < 1e6 ? 1e3 : 1e6), figure < 1e6 ? " KB" : " MB");
    else
        write_number(cell, "", figure / 1e6, " Mpx");
}

void table_add(const struct bench *bench, struct row row, const char *title_format, ...)
{
    struct line line = { 0 };
    double ours = row.figures[ATLASD];
    va_list arguments;
    va_start(arguments, title_format);
    vsnprintf(line.cells[0], CELL, title_format, arguments);
    va_end(arguments);
    for (char *mark = line.cells[0]; (mark = strpbrk(mark, "|\n\033"));)
        *mark = '?'; /* From a file's name. */

    for (int tool = 0; tool < TOOL_COUNT; tool++) {
        if (row.figures[tool] > 0)
            write_figure(line.cells[2 + tool], row.unit, row.figures[tool]);
        if (row.figures[tool] > 0 && tool != ATLASD)
            write_number(line.cells[5 + tool], "", row.figures[tool] / ours, "x");
    }
    if (row.unit == UNIT_SECONDS) {
        double share = ours / bench->yardstick;
        write_figure(line.cells[1], UNIT_SECONDS, bench->yardstick);
        write_number(line.cells[5], share < 0.2 ? "1/" : "", share < 0.2 ? 1 / share : share, "");
    }
    if (row.limit > 0) {
        if (row.reason)
            snprintf(line.cells[8], CELL, "%s = ", row.reason);
        write_figure(line.cells[8], row.unit, row.limit);
        bool is_met = row.unit == UNIT_DECIBELS ? ours >= row.limit : ours <= row.limit;
        snprintf(line.cells[9], CELL, "%s", is_met ? "yes" : "no");
    }
    ARRAY_PUSH(lines, line_count, line);
}

void table_add_unwanted(long count, const char *title)
{
    struct line line = { .cells[8] = "none" };
    snprintf(line.cells[0], CELL, "%s", title);
    snprintf(line.cells[2], CELL, "%ld", count);
    snprintf(line.cells[9], CELL, "%s", count == 0 ? "yes" : "no");
    ARRAY_PUSH(lines, line_count, line);
}

static void print_machine(void)
{
    char line[256], model[128] = "unnamed processor";
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %127[^\n]", model) == 1)
            break;
    if (file)
        fclose(file);
    printf("%s, %ld cores. ", model, sysconf(_SC_NPROCESSORS_ONLN));
}

static void print_line(const struct line *line, const int *widths)
{
    for (int column = 0; column < COLUMNS; column++)
        if (widths[column])
            printf("| %*s ", column ? widths[column] : -widths[column], line->cells[column]);
    puts("|");
}

void table_print(const struct bench *bench)
{
    double pixels = 0;
    for (size_t i = 0; i < bench->file_count; i++)
        pixels += (double)bench->files[i].size.width * bench->files[i].size.height;
    print_machine();
    printf("%zu PNGs, %.1f Mpx; Y is %.3f s. Runs: %d; saves: %d.\n\n", bench->file_count,
           pixels / 1e6, bench->yardstick, bench->runs, bench->saves);

    /* A column with nothing in it keeps a width of 0, and is left out. */
    int widths[COLUMNS] = { 0 };
    struct line rule = { 0 };
    for (int column = 0; column < COLUMNS; column++) {
        for (size_t i = 0; i < line_count; i++)
            widths[column] = MAX(widths[column], (int)strlen(lines[i].cells[column]));
        if (widths[column] == 0)
            continue;
        widths[column] = MAX(widths[column], (int)strlen(heading.cells[column]));
        memset(rule.cells[column], '-', widths[column]);
        rule.cells[column][widths[column] - 1] = column ? ':' : '-';
    }
    print_line(&heading, widths);
    print_line(&rule, widths);
    for (size_t i = 0; i < line_count; i++)
        print_line(&lines[i], widths);
}
