/* Telling a service manager how things stand. */
#ifndef OS_SERVICE_H
#define OS_SERVICE_H
#include <stdbool.h>

/* These do nothing unless systemd, or the like, started the process. */
void service_ready(const char *url);
void service_reloading(void);
void service_stopping(void);

bool service_keeps_output(void); /* Whether standard output goes to the system's journal. */

#endif
