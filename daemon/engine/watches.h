/* The engine's watches on the art and on the config, which report to the intake. Owner thread. */
#ifndef ENGINE_WATCHES_H
#define ENGINE_WATCHES_H
#include "engine/options.h"
#include "intake/intake.h"

enum { ART_WATCH, CONFIG_WATCH, SEARCH_WATCH, WATCH_COUNT };

/* The caller sets the first two. */
struct watches {
    const struct engine_options *options;
    struct intake *intake;

    struct watch *each[WATCH_COUNT];
    const char **excluded;
    size_t excluded_count;
    char *config_folder;
    char *found_config; /* Where the last search moved the config to, or NULL. */
    bool must_search;
};

void watches_open(struct watches *watches); /* Reports every file. */
void watches_close(struct watches *watches);

void watches_set_unattended(struct watches *watches,
                            bool is_unattended); /* See watch_set_unattended. */

/* Sleeps until a file changes, a worker reports or the deadline comes, and delivers the news. */
void watches_wait(struct watches *watches, struct workers *workers, int64_t deadline);
void watches_catch_up(struct watches *watches); /* Reports all that was written before now. */

/* The path must last until the next call or the close. */
void watches_move_config(struct watches *watches, const char *path);

#endif
