/* Runs a game that `etc/run wine` has built: $RUNNER $GAMES/NAME$SUFFIX. One at a time. */
#ifndef WINE_PLAYER_H
#define WINE_PLAYER_H
#include "tests/system/client_game.h"

void player_start(const char *name, const char *arguments);
const char *player_line(void); /* The next that it prints. */
void player_stop(void);        /* Ends its input, and asserts exit status 0. */
void player_kill(void);

/* For puppet.c. The first gives the answer, and the second asserts that it is "ok". */
const char *puppet_ask(const char *order);
void puppet_do(const char *order);
const struct game *puppet_textures(void); /* A game with no client. Kept (keep.h). */

#endif
