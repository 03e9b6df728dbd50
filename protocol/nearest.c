#include "protocol/nearest.h"

#include <string.h>

enum { COMPARED = 96 }; /* Of a longer name only the end counts, which bounds the work. */

static const char *tail_of(const char *text, size_t *length)
{
    size_t whole = strlen(text);
    *length = whole < COMPARED ? whole : COMPARED;
    return text + whole - *length;
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, ignoring case. Gives up, with `bound`, once it cannot be less than that. */
static size_t edit_distance(const char *a, const char *b, size_t bound)
{
    size_t a_length, b_length;
    a = tail_of(a, &a_length);
    b = tail_of(b, &b_length);
    size_t row[COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;

    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        size_t lowest = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (folded(a[i - 1]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
            lowest = least(lowest, row[j]);
        }
        if (lowest >= bound)
            return bound;
    }
    return row[b_length];
}

void atlasd_nearest_consider(struct nearest *nearest, const char *candidate)
{
    size_t bound = nearest->best ? nearest->distance : COMPARED + 1;
    size_t distance = edit_distance(nearest->wanted, candidate, bound);
    if (distance < bound) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
