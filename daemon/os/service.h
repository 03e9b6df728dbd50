/* Telling a service manager how things stand. */
#ifndef OS_SERVICE_H
#define OS_SERVICE_H

/* These do nothing unless systemd, or the like, started the process. */
void service_ready(const char *url);
void service_reloading(void);
void service_stopping(void);

#endif
