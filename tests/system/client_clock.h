/* A clock for libatlasd that moves only when the test says so. */
#ifndef SYSTEM_CLIENT_CLOCK_H
#define SYSTEM_CLIENT_CLOCK_H
#include "client/atlasd.h"

void client_clock_stop(void); /* Before a client is opened. */
void client_clock_advance(struct atlasd_client *client, int milliseconds); /* And wakes it. */

#endif
