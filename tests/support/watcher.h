/* A caller for the watch's tests. It watches ./art, leaving out art/out, dotfiles and folders named
 * node_modules, and remembers the first line of each file that it is told of. */
#ifndef SUPPORT_WATCHER_H
#define SUPPORT_WATCHER_H
#include "base/map.h"
#include "tests/support/daemon.h"
#include "tests/support/harness.h"
#include "watch/watch.h"

extern struct watch *watch;
extern const char *roots[2];
extern struct map
    *known; /* By path, after `2:` in the second root: a line, or `!` and a problem. */
extern int sightings;

/* It stops the steady clock. */
void start(enum watch_mode mode, const char *second_root); /* Which may be NULL. */
void stop(void);
void in_art(const char *script);

const char *beliefs(void); /* `path=line` for each file and `path!` for each problem. */
void assert_problem(const char *path, const char *words);

#endif
