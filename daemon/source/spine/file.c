#include "source/spine/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "project/fields.h"
#include "project/lines.h"
#include "project/names.h"
#include "protocol/profile.h"
#include "source/utf16.h"

enum { MOST_PAGES = 256, MOST_REGIONS = 65536, LARGEST_NUMBER = 1 << 20, MOST_VALUES = 4 };

static const struct key {
    const char *name;
    enum region_number first;
    int count;
} keys[] = {
    { "bounds", REGION_X, 4 },     { "xy", REGION_X, 2 },        { "size", REGION_WIDTH, 2 },
    { "offsets", REGION_LEFT, 4 }, { "offset", REGION_LEFT, 2 }, { "orig", REGION_WHOLE_WIDTH, 2 },
    { "split", REGION_SPLIT, 4 },  { "pad", REGION_PAD, 4 },
};

static const struct key *key_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (strcmp(keys[i].name, name) == 0)
            return &keys[i];
    return NULL;
}

/* Where a reading of the lines has got to. */
struct cursor {
    enum line_role { LINE_OTHER, LINE_PAGE, LINE_PAGE_KEY, LINE_REGION, LINE_REGION_KEY } role;
    int number;
    char *name;   /* Of the page, the region or the key. */
    char *values; /* Of a key. */
};

/* As the runtimes do it: a blank line ends a page, and keys before the first page are skipped. */
static void advance(struct cursor *cursor, char *line)
{
    cursor->number++;
    cursor->values = line;
    cursor->name = fields_trim(strsep(&cursor->values, ":"));
    bool is_in_region = cursor->role == LINE_REGION || cursor->role == LINE_REGION_KEY;
    if (cursor->values && cursor->role != LINE_OTHER)
        cursor->role = is_in_region ? LINE_REGION_KEY : LINE_PAGE_KEY;
    else if (cursor->values || !*cursor->name)
        cursor->role = LINE_OTHER;
    else
        cursor->role = cursor->role == LINE_OTHER ? LINE_PAGE : LINE_REGION;
}

static bool read_numbers(const struct cursor *cursor, int *numbers, int count, struct error *err)
{
    double values[MOST_VALUES] = { 0 };
    bool ok = fields_read_numbers(cursor->values, ",", values, count) == count;
    for (int i = 0; ok && i < count; i++) {
        numbers[i] = (int)values[i];
        ok = numbers[i] == values[i] && abs(numbers[i]) <= LARGEST_NUMBER;
    }
    return ok || error_at(err, cursor->number, "\"%s\" must be %d whole number%s, up to %d",
                          cursor->name, count, count > 1 ? "s" : "", LARGEST_NUMBER);
}

static bool read_page_key(struct region_page *page, const struct cursor *cursor, struct error *err)
{
    const char *value = fields_trim(cursor->values);
    if (strcmp(cursor->name, "size") == 0) {
        int sides[2];
        if (!read_numbers(cursor, sides, 2, err))
            return false;
        page->size = (struct size){ sides[0], sides[1] };
    } else if (strcmp(cursor->name, "scale") == 0) {
        double scale = atlasd_parse_number(value);
        page->scale = scale > 0 && scale <= LARGEST_NUMBER ? scale : 0;
    } else if (strcmp(cursor->name, "pma") == 0) {
        page->is_premultiplied = strcmp(value, "true") == 0;
    } else if (strcmp(cursor->name, "filter") == 0) {
        page->is_mipmapped = strstr(value, "MipMap");
    } else if (strcmp(cursor->name, "repeat") == 0) {
        page->repeats = strpbrk(value, "xy");
    }
    return true;
}

static bool read_region_key(struct region *region, const struct cursor *cursor, struct error *err)
{
    const struct key *key = key_named(cursor->name);
    if (key)
        return read_numbers(cursor, &region->numbers[key->first], key->count, err);
    if (strcmp(cursor->name, "rotate") != 0)
        return true;
    const char *value = fields_trim(cursor->values);
    region->numbers[REGION_DEGREES] = strcmp(value, "true") == 0 ? 90 : 0;
    return strcmp(value, "true") == 0 || strcmp(value, "false") == 0 ||
           read_numbers(cursor, &region->numbers[REGION_DEGREES], 1, err);
}

static bool read_line(struct region_file *file, const struct cursor *cursor, int *region_count,
                      struct error *err)
{
    struct region_page *page = file->count ? &file->pages[file->count - 1] : NULL;
    if (cursor->role == LINE_PAGE) {
        if (file->count == MOST_PAGES)
            return error_at(err, cursor->number, "has more pages than the limit of %d", MOST_PAGES);
        ARRAY_PUSH(file->pages, file->count,
                   (struct region_page){ .written = cursor->name, .line = cursor->number });
        return name_is_utf8(cursor->name) ||
               error_at(err, cursor->number, "the name of this page is not UTF-8");
    }
    if (!page || cursor->role == LINE_OTHER)
        return true;
    if (cursor->role == LINE_REGION) {
        if (++*region_count > MOST_REGIONS)
            return error_at(err, cursor->number, "has more regions than the limit of %d",
                            MOST_REGIONS);
        ARRAY_PUSH(page->regions, page->count,
                   (struct region){ .name = cursor->name, .line = cursor->number });
        return true;
    }
    if (cursor->role == LINE_PAGE_KEY || !page->count)
        return read_page_key(page, cursor, err);
    file->is_new_syntax |= strcmp(cursor->name, "bounds") == 0;
    file->is_placed |= file->is_new_syntax || strcmp(cursor->name, "xy") == 0;
    return read_region_key(&page->regions[page->count - 1], cursor, err);
}

static bool finish_region(struct region *region, struct error *err)
{
    int *numbers = region->numbers;
    if (!numbers[REGION_WHOLE_WIDTH] && !numbers[REGION_WHOLE_HEIGHT])
        memcpy(&numbers[REGION_WHOLE_WIDTH], &numbers[REGION_WIDTH], 2 * sizeof *numbers);
    return MIN(numbers[REGION_WIDTH], numbers[REGION_HEIGHT]) >= 0 ||
           error_at(err, region->line, "this region has a negative size");
}

bool region_file_read(struct region_file *file, struct bytes bytes, struct error *err)
{
    *file = (struct region_file){ .text = utf16_decode(bytes) };
    file->is_utf16 = file->text;
    if (!file->text && !(file->text = lines_copy(bytes, err)))
        return false;
    file->names = xstrdup(file->text);

    struct cursor cursor = { .role = LINE_OTHER };
    int region_count = 0;
    for (char *rest = file->names, *line; (line = lines_take(&rest));) {
        advance(&cursor, line);
        if (!read_line(file, &cursor, &region_count, err))
            return false;
    }
    for (size_t i = 0; i < file->count; i++)
        for (size_t k = 0; k < file->pages[i].count; k++)
            if (!finish_region(&file->pages[i].regions[k], err))
                return false;
    return true;
}

void region_file_free(struct region_file *file)
{
    for (size_t i = 0; i < file->count; i++)
        free(file->pages[i].regions);
    free(file->pages);
    free(file->text);
    free(file->names);
}

/* For the caller to free: `key: 1, 2` with other numbers, and spaced as it was. */
static char *with_numbers(const char *line, const int *numbers, int count)
{
    const char *values = strchr(line, ':') + 1;
    const char *comma = strstr(values, ", ") ? ", " : ",";
    char text[MOST_VALUES * 16] = "";
    int used = 0;
    for (int i = 0; i < count; i++)
        used += snprintf(text + used, sizeof text - used, "%s%d", i ? comma : "", numbers[i]);
    return xformat("%.*s%s", (int)(values - line + strspn(values, " \t")), line, text);
}

/* For the caller to free. NULL for a line that stays as it is. */
static char *rewrite_page_key(const struct region_page *page, const char *key, const char *line)
{
    if (strcmp(key, "size") == 0)
        return with_numbers(line, (const int[]){ page->size.width, page->size.height }, 2);
    if (strcmp(key, "scale") != 0 || !page->scale)
        return NULL;
    char *start = with_numbers(line, NULL, 0);
    char *whole = xformat("%s%.6g", start, page->scale);
    free(start);
    return whole;
}

struct writing {
    struct cursor cursor;
    size_t pages_begun, regions_begun;
};

/* Likewise. */
static char *rewrite(const struct region_file *file, struct writing *writing, const char *line)
{
    enum line_role role = writing->cursor.role;
    if (role == LINE_PAGE) {
        writing->regions_begun = 0;
        return xstrdup(file->pages[writing->pages_begun++].written);
    }
    writing->regions_begun += role == LINE_REGION;
    if (role == LINE_OTHER || role == LINE_REGION)
        return NULL;
    const struct region_page *page = &file->pages[writing->pages_begun - 1];
    if (role == LINE_PAGE_KEY)
        return rewrite_page_key(page, writing->cursor.name, line);
    const struct key *key = key_named(writing->cursor.name);
    const int *numbers = page->regions[writing->regions_begun - 1].numbers;
    return key ? with_numbers(line, &numbers[key->first], key->count) : NULL;
}

bool region_file_write(const struct region_file *file, struct buffer *out, struct error *err)
{
    char *copy = xstrdup(file->text);
    struct writing writing = { .cursor.role = LINE_OTHER };
    bool ok = true;
    for (char *rest = copy, *start; ok && (start = lines_take(&rest));) {
        char *line = xstrdup(start);
        const char *ending = file->text + (start - copy) + strlen(line);
        advance(&writing.cursor, start);
        char *changed = rewrite(file, &writing, line);
        const char *text = changed ? changed : line;
        ok = buffer_append(out, text, strlen(text), err) &&
             buffer_append(out, ending, file->text + (rest - copy) - ending, err);
        free(changed);
        free(line);
    }
    free(copy);
    return ok;
}
