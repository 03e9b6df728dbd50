#include "http/costs.h"

#include <stdlib.h>
#include <string.h>

#include "cost/budgeting.h"
#include "cost/costs.h"
#include "http/reply.h"
#include "http/trial.h"
#include "protocol/built.h"
#include "publish/describe.h"

/* Only from what the store has already, so that nothing is encoded or searched for. */
static int64_t measure(struct store *store, struct bill_item *item)
{
    struct content content = item->content;
    if (content.file)
        return content.file->byte_count;
    if (content_original(content))
        return content_original(content)->row.stamp.size;
    struct extension room;
    if (content.plane != PLANE_COLOUR || !page_is_searched(content.page))
        return store_size(store, content_stored_name(content, &room));

    content.form = PAGE_SHIPPED;
    int64_t size;
    struct error err;
    int fd = store_get(store, content_stored_name(content, &room), &size);
    bool is_known = fd >= 0 && verdict_read(NULL, fd, size, &item->verdict, &err);
    fs_close(fd);
    if (!is_known)
        item->verdict = (struct page_verdict){ 0 };
    return is_known ? item->verdict.bytes : BYTES_UNKNOWN;
}

static json_t *live_costs(const struct request *request)
{
    const struct snapshot *snapshot = request->snapshot;
    struct bill bill = { 0 };
    bill_add_objects(&bill, snapshot, live_urls.prefix);
    for (size_t i = 0; i < bill.count; i++)
        bill.items[i].bytes = measure(engine_store(request->server->engine), &bill.items[i]);
    json_t *costs = costs_describe(snapshot->profile.name, NATIVE_FORMAT, snapshot, &bill);
    bill_free(&bill);

    /* A change to the budgets alone need not make a new snapshot. */
    struct engine_state *state = engine_state(request->server->engine);
    budgeting_apply(&state->config->budgets, &snapshot->profile, costs, NULL);
    release(state);
    return costs;
}

/* NULL while the trial is under way. */
static json_t *built_costs(const struct request *request)
{
    /* As it was asked for, since budgets go by that and not by a format's overrides. */
    const char *asked = request->path + strlen("/v1/p/");
    char *profile = xformat("%.*s", (int)strcspn(asked, "/"), asked);
    json_t *costs = trials_ask(request->server->trials, request->snapshot, profile,
                               request->headers.format_argument);
    free(profile);
    return costs;
}

enum outcome route_costs(struct request *request, const char *rest)
{
    (void)rest;
    if (!request->is_aside)
        return OUTCOME_SLOW;
    const char *layout = request_argument(request, "layout");
    bool is_built = layout && strcmp(layout, "built") == 0;
    if (layout && !is_built && strcmp(layout, "live") != 0)
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_layout",
                           "layout must be live or built");
    const struct snapshot *snapshot = request->snapshot;
    json_t *costs = is_built ? built_costs(request) : live_costs(request);
    json_t *answer =
        json_pack("{ss ss so*}", "revision", revision_text(snapshot->run, snapshot->revision).text,
                  "layout", is_built ? "built" : "live", "pending", costs ? NULL : json_true());
    if (costs)
        json_object_update_new(answer, costs);
    return reply_json(request, answer);
}
