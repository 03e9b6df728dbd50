/* Single requests, for where the status of the answer decides what comes next. */
#include "client/ctl/atlasctl.h"
#include "client/io/http.h"
#include "client/io/url.h"

enum { MAX_ANSWER_BYTES = 64 << 10 };

int url_loopback_port(const char *url)
{
    struct url parts;
    int port = atlasd_url_parse(&parts, url) == URL_GOOD && atlasd_url_is_loopback(&parts)
                   ? parts.port
                   : 0;
    atlasd_url_free(&parts);
    return port;
}

static void answered(void *context, const struct reply *reply)
{
    struct probe *probe = context;
    probe->is_over = true;
    probe->status = reply->status;
    if (reply->trouble)
        atlasd_error_set(&probe->trouble, "%s", reply->trouble);
    else
        probe->answer = json_loadb(reply->body, reply->size, 0, NULL);
}

struct probe probe(const char *url, const char *route, bool is_post)
{
    struct probe probe = { .trouble = { "that server is not atlasd" } };
    struct transport *transport = atlasd_http_open(url, &probe.trouble);
    if (!transport)
        return probe;
    struct request request = { .path = route,
                               .is_post = is_post,
                               .limit = MAX_ANSWER_BYTES,
                               .patience = 1,
                               .context = &probe,
                               .finished = answered };
    transport->start(transport, &request);
    while (!probe.is_over)
        transport->run(transport, ATLASD_FOREVER);
    transport->close(transport);
    return probe;
}

long probe_status(const char *url)
{
    struct probe result = probe(url, "/v1/access", false);
    json_decref(result.answer);
    return result.status;
}
