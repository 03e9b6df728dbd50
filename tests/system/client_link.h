/* A poor link between a game and the daemon: a proxy on loopback that harms replies. */
#ifndef SYSTEM_CLIENT_LINK_H
#define SYSTEM_CLIENT_LINK_H
#include <stdint.h>

#include "tests/support/daemon.h"

enum harm {
    HARM_NONE,
    HARM_CUT,    /* Half of the reply, and then the connection closes. */
    HARM_STALL,  /* Half of the reply, and then nothing. */
    HARM_REFUSE, /* Status 500. */
    HARM_SLOW,
    HARM_RANDOM, /* Now and then any of those, on each piece of a reply or stream. */
};

const char *link_open(const struct daemon *atlasd, uint64_t seed); /* Gives its URL. */
void link_close(void);                                             /* After the game has. */

/* From now on, for requests that have this text in them. It must outlast the link. */
void link_harm(enum harm harm, const char *text);
int link_harm_count(void);
/* Connections that are open now stay so, and carry nothing more. */
void link_go_silent(void);
bool link_is_stalled(void); /* The game has a connection open that will carry nothing more. */

#endif
