/* The line from a unit test on Windows to tests/wine/unit.c, which runs it. One thread. */
#ifndef WINE_HOST_H
#define WINE_HOST_H
#include "tests/wine/message.h"

void host_connect(void); /* Takes standard input and output. What is printed goes to the errors. */

/* The caller frees the answer's data. */
struct message host_ask(struct message message);
struct message host_ask_about(enum question question, const char *text);
int host_ask_number(struct message message);

#endif
