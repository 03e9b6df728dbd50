/* POSIX has no way to list addresses, but every Unix has this one from BSD. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include <ifaddrs.h>
#include <net/if.h>
#include <string.h>

#include "os/socket.h"

void interfaces_visit(int family, void (*visit)(void *context, struct sockaddr_storage address),
                      void *context)
{
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) < 0)
        return;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if (!each->ifa_addr || each->ifa_addr->sa_family != family ||
            (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
            continue;
        struct sockaddr_storage address = { .ss_family = (sa_family_t)family };
        memcpy(&address, each->ifa_addr, address_size(&address));
        visit(context, address);
    }
    freeifaddrs(interfaces);
}
