/* Runs the real atlasd and other programs, and talks to it over HTTP with libcurl.
 * Anything unexpected fails the test. Texts, bodies and JSON in results are kept (keep.h). */
#ifndef SUPPORT_DAEMON_H
#define SUPPORT_DAEMON_H
#include <stdbool.h>
#include <sys/types.h>

#include "tests/support/files.h"

/* In a command. Under Wine, plain `atlasd` and `atlasctl` are the programs for Windows. */
#define LINUX_ATLASD "\"$ATLASD_BUILD_DIR/daemon/atlasd\""

/* A command that waits half a minute for another to succeed. */
#define AWAIT(condition) "for i in $(seq 600); do " condition " && exit; sleep 0.05; done; false"

struct outcome {
    int status; /* 128 and the signal's number, if one ended it. */
    const char *out, *err;
};

/* Run a shell command, with this build's atlasd and atlasctl first in PATH and XDG_CACHE_HOME
 * and XDG_STATE_HOME (.state) in the test's folder.
 * must_run asserts exit status 0, and gives the standard output. */
struct outcome run(const char *command);
const char *must_run(const char *command);
pid_t run_in_background(const char *command); /* Its output is the test's. */
int exit_status_of(pid_t pid);                /* Waits for it. */
int process_fd(pid_t pid);                    /* A pidfd, which is readable once it has ended. */

struct daemon {
    pid_t pid;
    int port;
    int input;    /* Writes to its standard input. */
    char url[64]; /* http://127.0.0.1:PORT */
    char log[32];
    void *curl;
    struct daemon *next;
};

int listen_on_loopback(int socket_flags, int *port); /* Gives a TCP socket on a free port. */

/* Runs `atlasd serve ARGUMENTS` (shell words) and waits until it listens. Unless they say otherwise
 * it has the store ./store and a free port, which on Linux stays reserved once it has stopped. It
 * gets daemon_stop when the test ends. */
struct daemon *daemon_start(const char *arguments);
struct daemon *daemon_start_by(const char *command); /* The same, given the whole command. */

/* With SIGTERM. On Windows it ends the input, which stops only a daemon that is --attached, as
 * daemon_start's are. */
void daemon_ask_to_stop(struct daemon *atlasd);
void daemon_stop(struct daemon *atlasd); /* Asks, and asserts exit status 0. */
void daemon_kill(struct daemon *atlasd); /* With SIGKILL, as in a crash. */
int daemon_wait(struct daemon *atlasd);  /* For one that is ending: gives its exit status. */
const char *daemon_log(const struct daemon *atlasd); /* Its standard error so far. */

/* Waits until every earlier write is published, and gives the revision. */
const char *daemon_sync(struct daemon *atlasd);
json_t *daemon_manifest(struct daemon *atlasd, const char *profile); /* Syncs first. */

struct response {
    long status;
    const char *headers;
    struct blob body;
    bool reused_connection;
};

/* The path is sent as it is. `header` is one whole line, or NULL. */
struct response http_request(struct daemon *atlasd, const char *method, const char *path,
                             const char *header);
/* The same with a list of lines that NULL ends, and a body or NULL. */
struct response http_send(struct daemon *atlasd, const char *method, const char *path,
                          const char *const *headers, const char *body);
struct response http_get(struct daemon *atlasd, const char *path);
struct blob http_body(struct daemon *atlasd, const char *path); /* Asserts status 200. */
json_t *http_json(struct daemon *atlasd, const char *path);     /* Likewise. */
const char *response_header(const struct response *response, const char *name); /* Or NULL. */

struct event {
    const char *name, *id; /* "" where the field is absent. */
    json_t *data;          /* NULL if it is not JSON. */
};

/* A stream of server-sent events, on a connection of its own. Returns once status 200 has come. */
struct events *events_open(const struct daemon *atlasd, const char *path, const char *header);
struct event events_next(struct events *events); /* Waits for the next that has data. */
void events_close(struct events *events);

#endif
