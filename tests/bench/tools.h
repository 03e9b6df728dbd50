/* How each tool is run on ART. All that a tool writes is in a folder named after it. */
#ifndef BENCH_TOOLS_H
#define BENCH_TOOLS_H
#include <jansson.h>

#include "tests/bench/bench.h"
#include "tests/bench/measure.h"

enum { PROFILE_COUNT = 3 };
extern const char *const profiles[PROFILE_COUNT]; /* Scale 1 comes first. */

/* The arguments end with NULL. */
struct process atlasd_start(const struct bench *bench, const char *const *arguments);

/* One build, in a new process, into NAME/out. It uses the cache of the one before. */
struct cost tool_build(const struct bench *bench, enum tool tool);

/* The same for atlasd, with PROFILE_COUNT profiles and one more option, which may be NULL. */
struct process atlasd_start_build(const struct bench *bench, const char *const *asked,
                                  const char *option);

/* `atlasd serve`, or a peer's driver in the watch mode that peers/driver.js describes. */
struct process tool_watch(const struct bench *bench, enum tool tool);

/* `atlasd serve` on ART, once it listens. */
struct daemon {
    struct process process;
    char *url;
};
struct daemon daemon_start(const struct bench *bench);
struct cost daemon_stop(struct daemon *daemon);
json_t *daemon_ask(const struct daemon *daemon, const char *route); /* For the caller to drop. */

int daemon_connect(const struct daemon *daemon); /* -1 if it does not listen. */

/* Sends a request on a new connection, and gives that without waiting for the answer. */
int daemon_send(const struct daemon *daemon, const char *route);

/* One cold build of ART for one profile, into atlasd/out. */
struct cost build_cold(const struct bench *bench, const char *profile);
json_t *read_json(const char *path);
json_t *built_manifest(const char *profile);
double area_of_pages(json_t *manifest); /* Drops the manifest. */

#endif
