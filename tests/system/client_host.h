/* A static web host for a built folder. */
#ifndef SYSTEM_CLIENT_HOST_H
#define SYSTEM_CLIENT_HOST_H
#include <sys/types.h>

/* BusyBox's httpd on the test's folder, started for each connection as inetd would. The URL is that
 * of assets/index.json. */
pid_t host_start(const char **url);
void host_stop(pid_t pid);

#endif
