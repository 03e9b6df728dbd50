#include "http/shipped.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "http/reply.h"

/* Down to a hundredth, so that it never claims more than there is. */
static double shown_psnr(double psnr)
{
    return floor(psnr * 100 + 1e-6) / 100;
}

static void add_psnr(struct MHD_Response *response, const char *header, double psnr)
{
    char text[32] = "lossless";
    if (isfinite(psnr))
        snprintf(text, sizeof text, "%.2f", shown_psnr(psnr));
    response_add(response, header, text);
}

static enum outcome reply_file(struct request *request, struct representation body,
                               const struct page_verdict *verdict)
{
    const struct container_format *format = &atlasd_containers[verdict->container];
    body.payload.size = verdict->bytes;
    body.type = content_type_of(format->extension);
    enum outcome outcome = reply(request, body);
    response_add(request->response, CONTAINER_HEADER, format->name);
    add_psnr(request->response, PSNR_HEADER, verdict->psnr);
    add_psnr(request->response, WORST_SPRITE_HEADER, verdict->worst_sprite_psnr);
    return outcome;
}

static json_t *describe_psnr(double psnr)
{
    return isfinite(psnr) ? json_real(shown_psnr(psnr)) : json_null();
}

static json_t *describe_verdict(const struct page_verdict *verdict)
{
    const struct container_format *format = &atlasd_containers[verdict->container];
    return json_pack("{ss sI so so ss+}", "container", format->name, "bytes",
                     (json_int_t)verdict->bytes, "psnr", describe_psnr(verdict->psnr),
                     "worst_sprite_psnr", describe_psnr(verdict->worst_sprite_psnr), "file",
                     digest_hex(verdict->id).text, format->extension);
}

enum outcome reply_named_object(struct request *request, struct object_name name)
{
    bool wants_file = strcmp(name.extension, SHIPPED_EXTENSION) == 0;
    if (!wants_file && strcmp(name.extension, VERDICT_EXTENSION) != 0)
        return reply_object(request, name, true);

    struct representation body = { .tag = name.id, .is_immutable = true };
    struct payload *payload = &body.payload;
    struct error err;
    enum fetch_result result = objects_fetch(engine_objects(request->server->engine),
                                             (struct object_name){ name.id, SHIPPED_EXTENSION },
                                             &request->waiter, payload, &err);
    if (result != FETCH_READY)
        return reply_fetched(request, result, body, &err);

    struct page_verdict verdict;
    bool ok = verdict_read(payload->bytes, payload->fd, payload->size, &verdict, &err);
    if (ok && wants_file)
        return reply_file(request, body, &verdict);
    payload_free(*payload);
    return ok ? reply_json(request, describe_verdict(&verdict))
              : reply_fetched(request, FETCH_FAILED, body, &err);
}
