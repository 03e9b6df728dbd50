/* Writes users' text and numbers into the engine formats. Text is UTF-8. Pure; any thread. */
#ifndef EXPORT_FORMATS_ESCAPE_H
#define EXPORT_FORMATS_ESCAPE_H
#include <stdbool.h>

#include "publish/text.h"

void write_json_string(struct buffer *out, const char *text); /* With its quotes. */

/* XML has no way to spell most control characters, U+FFFE or U+FFFF. */
bool xml_can_hold(const char *text);
#define XML_CANNOT_HOLD "XML has no way to write one of its characters"

/* For an element, or an attribute in double quotes. XML must be able to hold the text. */
void write_xml_text(struct buffer *out, const char *text);

void write_number(struct buffer *out, double number); /* As in base/decimal.h. */

/* A file's name as a relative URL, for a loader that joins it to a folder's URL as it is. The
 * caller frees it. */
char *url_of_file_name(const char *name);

#endif
