#include "http/invitation.h"

#include "base/memory.h"
#include "http/listener.h"

bool invitation_is_needed(const struct sockaddr_storage *listener, const struct config *config)
{
    return !address_is_loopback(listener) || config->require_token;
}

char *invitation_url(const struct sockaddr_storage *listener, const struct token *token)
{
    size_t count;
    struct sockaddr_storage *addresses = addresses_reaching(listener, &count);
    char *base = address_url(&addresses[0]);
    char *url = xformat("%s/?token=%s", base, token->text);
    free(base);
    free(addresses);
    return url;
}

char *invitation_alternatives(const struct sockaddr_storage *listener)
{
    size_t count;
    struct sockaddr_storage *addresses = addresses_reaching(listener, &count);
    char *line = xstrdup(count > 1 ? "the same token works at" : "");
    for (size_t i = 1; i < count; i++) {
        char *url = address_url(&addresses[i]);
        char *longer = xformat("%s %s%s", line, url, i + 1 == count ? "\n" : "");
        free(url);
        free(line);
        line = longer;
    }
    free(addresses);
    return line;
}
