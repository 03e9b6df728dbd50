/* What musl's iconv.c takes from the rest of musl: UTF-8, and a wchar_t that holds any character.
 */
#include <stdbool.h>
#include <stdint.h>
#include <utf8proc.h>

#define locale_t int
#define CURRENT_LOCALE (*(int[]){ 0 })
#define UTF8_LOCALE 0
#define wchar_t int32_t
#define mbrtowc decode_utf8
#define wctomb(out, character) utf8proc_encode_char(character, (uint8_t *)(out))

static size_t decode_utf8(int32_t *character, const char *text, size_t size, void *state)
{
    (void)state;
    ptrdiff_t used = utf8proc_iterate((const uint8_t *)text, (ptrdiff_t)size, character);
    if (used >= 0)
        return (size_t)used;
    bool is_cut_short = size < (size_t)utf8proc_utf8class[(uint8_t)*text];
    return is_cut_short ? (size_t)-2 : (size_t)-1;
}
