#include "export/formats/escape.h"

#include <math.h>
#include <string.h>

#include "base/decimal.h"
#include "base/memory.h"

#define CONTROLS_BUT_SPACING                                                                       \
    "\1\2\3\4\5\6\7\10\13\14\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37"
#define CONTROLS CONTROLS_BUT_SPACING "\t\n\r"

/* Writes the text up to the first of those characters, and gives the rest. */
static const char *write_until(struct buffer *out, const char *text, const char *special)
{
    size_t length = strcspn(text, special);
    text_add_bytes(out, text, length);
    return text + length;
}

void write_json_string(struct buffer *out, const char *text)
{
    text_add_char(out, '"');
    for (; *(text = write_until(out, text, "\"\\" CONTROLS)); text++)
        text_add_format(out, *text < ' ' ? "\\u%04x" : "\\%c", *text);
    text_add_char(out, '"');
}

bool xml_can_hold(const char *text)
{
    return !strpbrk(text, CONTROLS_BUT_SPACING) && !strstr(text, "\xef\xbf\xbe") &&
           !strstr(text, "\xef\xbf\xbf");
}

void write_xml_text(struct buffer *out, const char *text)
{
    static const char named[] = "&<>\"";
    static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;" };
    /* A parser would turn a bare tab or line end in an attribute into a space. */
    for (; *(text = write_until(out, text, "&<>\"\t\n\r")); text++) {
        const char *found = strchr(named, *text);
        if (found)
            text_add(out, entities[found - named]);
        else
            text_add_format(out, "&#%d;", *text);
    }
}

void write_number(struct buffer *out, double number)
{
    text_add(out, decimal_of(number).text);
}

char *url_of_file_name(const char *name)
{
    char *url = xcalloc(strlen(name) + 1, sizeof "%00");
    for (char *end = url; *name; name++) {
        /* Spaces and other scripts stay: browsers encode those, and a file loader needs them. */
        if (strchr("#?%\\:" CONTROLS, *name) || (*name == ' ' && end == url))
            end += snprintf(end, sizeof "%00", "%%%02X", (unsigned char)*name);
        else
            *end++ = *name;
    }
    return url;
}
