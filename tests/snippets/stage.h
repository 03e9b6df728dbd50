/* One scene that every engine draws, and what the screen must then show.
 *
 * A game draws `stage_poses` on grey. It takes shell commands as its arguments, and before each it
 * syncs and shows a frame. ATLASD_URL and ATLASD_PROFILE say where its art is. */
#ifndef SNIPPETS_STAGE_H
#define SNIPPETS_STAGE_H
#include "tests/snippets/poses.h"
#include "tests/support/expect.h"

enum { STAGE_PROFILE_COUNT = 3 };
extern const char *const stage_profiles[STAGE_PROFILE_COUNT];

/* Writes the folder art/, and next/ with another version of each picture. */
void stage_write_art(void);

/* Runs a command on a virtual screen of its own, and gives its output. */
const char *stage_run(const char *command);

#define STAGE_SHOT(file) "import -silent -window root PNG32:" file

/* That a screenshot shows the pictures in `folder`. */
void stage_assert_shows(const char *screenshot, const char *folder, const char *profile);

/* Runs a game against a daemon, and checks the screen before and after a save. Gives its output. */
const char *stage_assert_reloads(const char *game, const char *profile);

/* The first block of code in a language after a heading of a page in docs/. */
const char *stage_snippet(const char *page, const char *heading, const char *language);

#endif
