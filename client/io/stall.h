/* When a connection that says nothing is taken for dead. */
#ifndef CLIENT_IO_STALL_H
#define CLIENT_IO_STALL_H
#include "client/io/transport.h"

int atlasd_stall_ms(void); /* The length of one stall. ATLASD_STALL_MS sets it. */

/* For how long the answer to a request may say nothing, or ATLASD_FOREVER. */
int atlasd_silence_allowed(const struct request *request, bool is_answering, int stall_ms);

#endif
