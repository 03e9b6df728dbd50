/* atlasctl's commands, and what they share. */
#ifndef CTL_ATLASCTL_H
#define CTL_ATLASCTL_H
#include <stdio.h>

#include "client/atlasd.h"
#include "client/ctl/system.h"
#include "client/io/json.h"
#include "protocol/wire.h"

enum { EXIT_USAGE = 2 };
#define QUERY_FOR_TOKEN "?token="

struct invocation {
    const char *url;     /* It may hold the token, so it is not for printing. */
    const char *profile; /* NULL for the default. */
    char **operands;
    int operand_count;
};

/* Each returns the exit status. */
int command_status(const struct invocation *invocation);
int command_sync(const struct invocation *invocation);
int command_ls(const struct invocation *invocation);
int command_watch(const struct invocation *invocation);
int command_profiles(const struct invocation *invocation);
int command_frame(const struct invocation *invocation);
int command_get(const struct invocation *invocation);
int command_pull(const struct invocation *invocation);
int command_explain(const struct invocation *invocation);
int command_url(const struct invocation *invocation);
int command_stop(const struct invocation *invocation);

int list_atlases(const struct invocation *invocation); /* `ls` with no operands. */

/* The URL with the token, if there is one to send, for the caller to free. Complains on failure.
 * `url` and `token_file` are as given, or NULL. */
char *url_with_token(const char *url, const char *token_file, bool always_needs_token);
int url_loopback_port(const char *url); /* 0 if its host is not this machine. */

/* One request whose status matters, which the library does not tell. It never complains. */
struct probe {
    bool is_over;
    long status;                 /* 0 if there was no answer. */
    json_t *answer;              /* The caller's; NULL unless it is JSON, with the status 200. */
    struct atlasd_error trouble; /* What to say if that is not the answer hoped for. */
};
struct probe probe(const char *url, const char *route, bool is_post);
long probe_status(const char *url); /* Of a request that asks nothing of the daemon. */

/* These four complain when they fail. An answer must have the member `key`, and is the caller's. */
json_t *ask(const struct invocation *invocation, const char *route, int timeout_ms,
            const char *key);
json_t *ask_profile(const struct invocation *invocation, const char *const *parts, const char *key);
bool catch_up(const struct invocation *invocation); /* Waits for every save so far to be served. */
/* The route below the profile, with each part percent-encoded. The caller frees it. */
char *profile_route(const struct invocation *invocation, const char *const *parts);
#define PARTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

long long number_at(const json_t *object, const char *key); /* Or 0. */
/* Gives what is wrong with a manifest's page, or NULL. */
const char *read_page(const json_t *json, struct wire_page *page, enum texture *texture);

/* Prints text that is not ours, with control characters escaped. Accepts NULL. */
void print_text(FILE *stream, const char *text);
void print_after(const char *ours, const char *theirs); /* Neither, if theirs is NULL. */
void print_column(const char *text, int width);         /* With at least one space after it. */
/* Starts a line, in a list whose first line alone has the label. */
void print_label(const char *label, size_t index);
void print_list(const char *label, const json_t *texts); /* Starts a line for each. */
void print_problem(const char *kind, const struct atlasd_problem *problem);
const char *plural(long long count); /* "s" or "" */

/* Prints "atlasctl: " and both texts on standard error, and returns EXIT_FAILURE. */
int complain(const char *message, const char *detail);

#endif
