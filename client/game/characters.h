/* What setting text needs to know of Unicode. */
#ifndef CLIENT_GAME_CHARACTERS_H
#define CLIENT_GAME_CHARACTERS_H
#include <stdbool.h>
#include <stdint.h>

enum { NO_BREAK_SPACE = 0xa0, REPLACEMENT_CHARACTER = 0xfffd };

/* Steps over one character, which is not the NUL. Each longest run of bytes that could have begun
 * a character and did not is one REPLACEMENT_CHARACTER, as Unicode recommends. */
uint32_t atlasd_character_take(const char **text);

bool atlasd_character_is_space(uint32_t code);     /* That a line may end at. */
bool atlasd_character_is_invisible(uint32_t code); /* A control, joiner or the like. */
bool atlasd_characters_may_part(uint32_t before, uint32_t after); /* At the end of a line. */

#endif
