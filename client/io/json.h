/* JSON, as jansson's values. No other file of the library includes jansson or parses with it. */
#ifndef CLIENT_IO_JSON_H
#define CLIENT_IO_JSON_H
#include <jansson.h>

#include "client/io/text.h"

/* The caller's; or NULL, with the reason. Accepts NULL for `error`. */
static inline json_t *atlasd_json_parse(const char *text, size_t size, struct atlasd_error *error)
{
    json_error_t why;
    json_t *json = json_loadb(text, size, 0, &why);
    if (!json)
        atlasd_error_set(error, "%s", why.text[0] ? why.text : OUT_OF_MEMORY);
    return json;
}

/* The same for the value that the text starts with, whatever follows it. */
static inline json_t *atlasd_json_parse_start(const char *text, size_t size)
{
    return json_loadb(text, size, JSON_DISABLE_EOF_CHECK, NULL);
}

/* The text of a member, or NULL. */
static inline const char *atlasd_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
