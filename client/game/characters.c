#include "client/game/characters.h"

uint32_t atlasd_character_take(const char **text)
{
    uint32_t lead = (unsigned char)*(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc2 || lead > 0xf4)
        return REPLACEMENT_CHARACTER;
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x3fU >> more);
    /* These limits rule out long forms, surrogates and what is past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (; more > 0; more--, low = 0x80, high = 0xbf) {
        unsigned next = (unsigned char)**text;
        if (next < low || next > high)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (next & 0x3f);
        ++*text;
    }
    return code;
}

static bool code_is_within(uint32_t code, uint32_t first, uint32_t last)
{
    return code >= first && code <= last;
}

static bool code_is_among(uint32_t code, const uint16_t *list)
{
    while (*list && *list != code)
        list++;
    return *list != 0;
}

bool atlasd_character_is_space(uint32_t code)
{
    return code == ' ' || code == '\t' || code == 0x3000 ||
           (code_is_within(code, 0x2000, 0x200b) && code != 0x2007);
}

bool atlasd_character_is_invisible(uint32_t code)
{
    return (code < ' ' && code != '\t') || code_is_within(code, 0x7f, 0x9f) || code == 0xad ||
           code_is_within(code, 0x200b, 0x200f) || code_is_within(code, 0x202a, 0x202e) ||
           code == 0x2060 || code_is_within(code, 0xfe00, 0xfe0f) || code == 0xfeff;
}

/* Chinese and Japanese have no spaces between their words. */
static bool is_ideographic(uint32_t code)
{
    return code_is_within(code, 0x2e80, 0x9fff) || code_is_within(code, 0xf900, 0xfaff) ||
           code_is_within(code, 0xff00, 0xff9f) || code_is_within(code, 0x20000, 0x3ffff);
}

bool atlasd_characters_may_part(uint32_t before, uint32_t after)
{
    /* Brackets, quotes, stops and marks that lengthen or repeat a sound. */
    static const uint16_t opening[] = { '(',    '[',    0x2018, 0x201c, 0x3008, 0x300a, 0x300c,
                                        0x300e, 0x3010, 0x3014, 0xff08, 0xff3b, 0 };
    static const uint16_t closing[] = { ')',    ']',    ',',    '.',    '!',    '?',    ':',
                                        ';',    0x2019, 0x201d, 0x2026, 0x3001, 0x3002, 0x3005,
                                        0x3009, 0x300b, 0x300d, 0x300f, 0x3011, 0x3015, 0x30fb,
                                        0x30fc, 0xff01, 0xff09, 0xff0c, 0xff0e, 0xff1a, 0xff1b,
                                        0xff1f, 0xff3d, 0 };
    if (atlasd_character_is_space(before))
        return true;
    if (before == '-' || code_is_within(before, 0x2013, 0x2014))
        return after != before && !code_is_within(after, '0', '9');
    return (is_ideographic(before) || is_ideographic(after)) && !code_is_among(before, opening) &&
           !code_is_among(after, closing);
}
