#include "protocol/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPARED = 96,        /* Of a longer name only the end counts. */
    MOST_STEPS = 1 << 24, /* Cells of the distance table, over all candidates. */
};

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
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t bound, size_t *steps)
{
    /* Names share folders and extensions, which add nothing to the distance. */
    for (; a_length && b_length && *a == *b; a++, b++)
        a_length--, b_length--;
    while (a_length && b_length && a[a_length - 1] == b[b_length - 1])
        a_length--, b_length--;
    if (a_length >= b_length + bound || b_length >= a_length + bound)
        return bound;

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
        *steps += b_length;
        if (lowest >= bound)
            return bound;
    }
    return row[b_length];
}

/* How many slips of the finger may be in a name: about one in four characters. */
static size_t most_slips(size_t length)
{
    return length - (length > 1 ? 3 * length / 4 : length);
}

static bool is_misspelling(const char *wanted, const char *name, size_t *steps)
{
    size_t bound = most_slips(strlen(wanted)) + 1;
    return edit_distance(wanted, strlen(wanted), name, strlen(name), bound, steps) < bound;
}

static const char *without_folders(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

/* A long name has most short ones scattered through it, which makes it no likely meaning. A name
 * is near if it is misspelled, in another folder, or cut short. */
static bool is_near(const char *wanted, const char *name, size_t *steps)
{
    const char *part = strstr(name, wanted);
    return (part && (part == name || !isalnum((unsigned char)part[-1]))) ||
           is_misspelling(wanted, name, steps) ||
           is_misspelling(without_folders(wanted), without_folders(name), steps);
}

void atlasd_nearest_consider(struct nearest *nearest, const char *candidate)
{
    if (nearest->steps > MOST_STEPS)
        return;
    size_t wanted_length, length;
    const char *wanted = tail_of(nearest->wanted, &wanted_length);
    const char *tail = tail_of(candidate, &length);
    nearest->steps += wanted_length + length;

    size_t longer = length > wanted_length ? length : wanted_length;
    size_t bound = longer + 1 - (wanted_length > 1 ? 3 * wanted_length / 4 : 1);
    if (nearest->best)
        bound = least(bound, nearest->distance);
    size_t distance = edit_distance(wanted, wanted_length, tail, length, bound, &nearest->steps);
    if (distance < bound && is_near(wanted, tail, &nearest->steps)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

struct hint atlasd_nearest_hint(const struct nearest *nearest)
{
    struct hint hint = { "" };
    /* Cut short, it could end inside a character. */
    if (nearest->best && snprintf(hint.text, sizeof hint.text, "; the nearest is \"%s\"",
                                  nearest->best) >= (int)sizeof hint.text)
        hint.text[0] = 0;
    return hint;
}
