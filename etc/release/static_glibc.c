/* Linked into the static Linux programs, with --wrap=getaddrinfo, so that they look up names alike
 * on every distribution. */
#include <netdb.h>
#include <nss.h>
#include <strings.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
__typeof__(getaddrinfo) __real_getaddrinfo, __wrap_getaddrinfo;

/* These services are part of glibc. Any other that nsswitch.conf names would be loaded from the
 * machine, where it was built for another glibc, and could crash. */
__attribute__((constructor)) static void use_built_in_services(void)
{
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
}

/* Some machines leave localhost to one of those other services, and a container may have no /etc.
 */
int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *wanted,
                       struct addrinfo **found)
{
    int result = __real_getaddrinfo(name, service, wanted, found);
    if (result != 0 && name && strcasecmp(name, "localhost") == 0)
        return __real_getaddrinfo("127.0.0.1", service, wanted, found);
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
