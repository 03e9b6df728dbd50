#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"

void print_text(FILE *stream, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; c && *c; c++) {
        if (*c < 0x20 || *c == 0x7f)
            fprintf(stream, "\\x%02x", *c);
        else if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* Terminals obey the C1 set too. */
            fprintf(stream, "\\u%04x", *++c);
        else
            fputc(*c, stream);
    }
}

void print_after(const char *ours, const char *theirs)
{
    if (!theirs)
        return;
    fputs(ours, stdout);
    print_text(stdout, theirs);
}

void print_column(const char *text, int width)
{
    size_t length = text ? strlen(text) : 0;
    print_text(stdout, text);
    printf("%*s", length < (size_t)width ? width - (int)length : 1, "");
}

void print_label(const char *label, size_t index)
{
    printf("\n%-10s", index == 0 ? label : "");
}

void print_list(const char *label, const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++) {
        print_label(label, i);
        print_text(stdout, json_string_value(json_array_get(texts, i)));
    }
}

void print_problem(const char *kind, const struct atlasd_problem *problem)
{
    printf("%-10s", kind);
    print_text(stdout, problem->path);
    if (problem->line > 0)
        printf(":%d", problem->line);
    if (problem->path && *problem->path)
        fputs(": ", stdout);
    print_text(stdout, problem->message);
    putchar('\n');
}

const char *plural(long long count)
{
    return count == 1 ? "" : "s";
}

int complain(const char *message, const char *detail)
{
    fputs("atlasctl: ", stderr);
    print_text(stderr, message);
    print_text(stderr, detail);
    fputc('\n', stderr);
    fflush(stderr);
    return EXIT_FAILURE;
}
