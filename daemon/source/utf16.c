#include "source/utf16.h"

#include <iconv.h>

#include "base/memory.h"

char *utf16_decode(struct bytes text)
{
    uint64_t mark = text.size >= 2 ? little_endian(text.data, 2) : 0;
    if (mark != 0xfeff && mark != 0xfffe)
        return NULL;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = text.size / 2 * 3;
    char *decoded = xcalloc(room + 1, 1), *in = (char *)text.data, *out = decoded;
    iconv(converter, &in, &text.size, &out, &room);
    iconv_close(converter);
    return decoded;
}
