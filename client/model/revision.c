#include "client/model/revision.h"

#include <stdlib.h>
#include <string.h>

#define REVISION_DIGITS "0123456789"
#define REVISION_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

bool atlasd_revision_read(const json_t *object, const char *key, char revision[REVISION_SIZE])
{
    const char *text = atlasd_json_text(object, key);
    if (!text || strlen(text) >= REVISION_SIZE)
        return false;
    const char *dash = text + strspn(text, REVISION_DIGITS REVISION_LETTERS);
    bool is_hash = dash > text && !*dash;
    if (!is_hash && (*dash != '-' || !dash[1] || dash[1 + strspn(dash + 1, REVISION_DIGITS)]))
        return false;
    memcpy(revision, text, strlen(text) + 1);
    return true;
}

bool atlasd_revision_peek(const char *text, size_t size, char revision[REVISION_SIZE])
{
    char start[2 * REVISION_SIZE];
    const char *comma = memchr(text, ',', size < sizeof start ? size : sizeof start);
    if (!comma)
        return false;
    size_t length = (size_t)(comma - text);
    memcpy(start, text, length);
    start[length] = '}';
    json_t *json = atlasd_json_parse(start, length + 1, NULL);
    bool found = atlasd_revision_read(json, "revision", revision);
    json_decref(json);
    return found;
}

enum revision_order atlasd_revision_order(const char *current, const char *other)
{
    size_t run = strcspn(current, "-") + 1;
    if (strncmp(current, other, run) != 0)
        return REVISION_OF_ANOTHER_RUN;
    if (!current[run - 1])
        return REVISION_REACHED;
    return strtoull(other + run, NULL, 10) > strtoull(current + run, NULL, 10) ? REVISION_AHEAD
                                                                               : REVISION_REACHED;
}
