/* Text as Windows tools save it under the name "Unicode". */
#ifndef SOURCE_UTF16_H
#define SOURCE_UTF16_H
#include "base/buffer.h"

/* The text in UTF-8, up to any fault in it, for the caller to free. NULL unless it starts with
 * UTF-16's byte order mark. */
char *utf16_decode(struct bytes text);

#endif
