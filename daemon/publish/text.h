/* Text, such as JSON that is too long to build as a tree, appended to a buffer piece by piece.
 * Any thread. */
#ifndef PUBLISH_TEXT_H
#define PUBLISH_TEXT_H
#include "base/buffer.h"
#include "protocol/wire.h"

/* These add their text as it is. */
void text_add(struct buffer *text, const char *string);
void text_add_char(struct buffer *text, char c);
void text_add_bytes(struct buffer *text, const void *data, size_t size);
void text_add_each(struct buffer *text, const char *const *pieces); /* Ended by NULL. */
#define TEXT_ADD(text, ...) text_add_each(text, (const char *const[]){ __VA_ARGS__, NULL })

void text_add_format(struct buffer *text, const char *format, ...) PRINTF_LIKE(2);

/* `"key":`, escaped, and after a comma unless it is the first in its object. It must be UTF-8. */
void text_add_key(struct buffer *text, const char *key);

void text_add_json(struct buffer *text, json_t *json); /* Takes over the value. */
void text_add_member(struct buffer *text, const char *key, json_t *json); /* Likewise. */
void text_open_member(struct buffer *text, const char *key); /* Its value is an object. */
void text_add_frame(struct buffer *text, const struct wire_frame *frame);

#endif
