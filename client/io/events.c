#include "client/io/events.h"

#include <string.h>

/* The value of the line if it is that field, else NULL. */
static const char *value_of(const char *line, const char *field)
{
    size_t length = strlen(field);
    if (strncmp(line, field, length) != 0 || (line[length] && line[length] != ':'))
        return NULL;
    const char *value = line + length + (line[length] == ':');
    return value + (*value == ' ');
}

static bool end_line(struct event_parser *parser, event_handler *handle, void *context)
{
    const struct text *line = &parser->line;
    if (line->size == 0) {
        if (parser->data.size > 0)
            handle(context, parser->name.size ? parser->name.data : "message", parser->data.data,
                   parser->data.size - 1);
        atlasd_text_clear(&parser->name);
        atlasd_text_clear(&parser->data);
        return true;
    }
    const char *value = value_of(line->data, "event");
    if (value) {
        atlasd_text_clear(&parser->name);
        return atlasd_text_add(&parser->name, value);
    }
    value = value_of(line->data, "data");
    return !value || (atlasd_text_append(&parser->data, value, line->data + line->size - value) &&
                      atlasd_text_add(&parser->data, "\n"));
}

const char *atlasd_events_feed(struct event_parser *parser, const char *bytes, size_t size,
                               event_handler *handle, void *context)
{
    for (const char *end = bytes + size; bytes < end;) {
        bool second_half_of_crlf = parser->after_cr && *bytes == '\n';
        parser->after_cr = false;
        if (second_half_of_crlf) {
            bytes++;
            continue;
        }
        const char *stop = bytes;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        if (parser->data.size + parser->line.size + (stop - bytes) > MAX_TEXT_BYTES)
            return "an event is too long";
        if (!atlasd_text_append(&parser->line, bytes, stop - bytes))
            return OUT_OF_MEMORY;
        if (stop == end)
            break;
        if (!end_line(parser, handle, context))
            return OUT_OF_MEMORY;
        atlasd_text_clear(&parser->line);
        parser->after_cr = *stop == '\r';
        bytes = stop + 1;
    }
    return NULL;
}

void atlasd_events_reset(struct event_parser *parser)
{
    atlasd_text_free(&parser->line);
    atlasd_text_free(&parser->name);
    atlasd_text_free(&parser->data);
    parser->after_cr = false;
}
