#include "project/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "project/lines.h"
#include "protocol/nearest.h"
#include "protocol/profile.h"

char *fields_trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && strchr(" \t", text[length - 1]))
        text[--length] = 0;
    return text;
}

/* A `#` within a word is part of it, as in a file's name. */
static void cut_comment(char *line)
{
    for (char *mark = line; (mark = strchr(mark, '#')); mark++) {
        if (mark == line || strchr(" \t", mark[-1])) {
            *mark = 0;
            return;
        }
    }
}

static char *unquote(char *value)
{
    static const char *const pairs[][2] = {
        { "\"", "\"" }, { "'", "'" }, { "“", "”" }, { "‘", "’" }
    };
    size_t length = strlen(value);
    for (size_t i = 0; i < ARRAY_LEN(pairs); i++) {
        size_t size = strlen(pairs[i][0]);
        if (length >= 2 * size && strncmp(value, pairs[i][0], size) == 0 &&
            strcmp(value + length - size, pairs[i][1]) == 0) {
            value[length - size] = 0;
            return value + size;
        }
    }
    return value;
}

static bool split_line(char *text, struct field_line *line, struct error *err)
{
    cut_comment(text);
    for (char *field; (field = strsep(&text, ":"));) {
        field = fields_trim(field);
        if (!*field)
            continue;
        char *key = fields_trim(strsep(&field, "="));
        if (!field)
            return error_set(err, 0, "\"%s\" is not key=value", key);
        if (line->count == ARRAY_LEN(line->fields))
            return error_set(err, 0, "a line has at most %zu fields", line->count);
        for (char *c = key; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        line->fields[line->count].key = key;
        line->fields[line->count++].value = unquote(fields_trim(field));
    }
    return true;
}

bool fields_read(struct bytes text, field_line_fn *take, void *context, struct error *err)
{
    char *copy = lines_copy(text, err);
    bool ok = copy;
    int number = 0;
    for (char *rest = copy, *start; ok && (start = lines_take(&rest));) {
        struct field_line line = { .number = ++number };
        ok = split_line(start, &line, err) && (!line.count || take(context, &line, err));
    }
    if (!ok)
        err->line = number;
    free(copy);
    return ok;
}

int fields_find_key(const char *key, const char *const *known, struct error *err)
{
    for (int i = 0; known[i]; i++)
        if (strcasecmp(key, known[i]) == 0)
            return i;
    struct nearest nearest = { .wanted = key };
    for (int i = 0; known[i]; i++)
        atlasd_nearest_consider(&nearest, known[i]);
    error_set(err, 0, "unknown key \"%s\"%s", key, atlasd_nearest_hint(&nearest).text);
    for (int i = 0; !nearest.best && known[i]; i++)
        error_set(err, 0, "%s%s%s", err->message, i ? ", " : "; the keys are ", known[i]);
    return -1;
}

int fields_read_numbers(const char *text, const char *separators, double *numbers, int most)
{
    char *copy = xstrdup(text);
    int count = 0;
    for (char *rest = copy, *word; count >= 0 && (word = strsep(&rest, separators));) {
        word = fields_trim(word);
        if (!*word && strchr(separators, ' '))
            continue;
        bool is_negative = *word == '-';
        double number = atlasd_parse_number(word + is_negative);
        if (count == most || !(number >= 0 && number < 1e9))
            count = -1;
        else
            numbers[count++] = is_negative ? -number : number;
    }
    free(copy);
    return count;
}
