#include "http/costs.h"

#include "cost/budgeting.h"
#include "cost/costs.h"
#include "http/reply.h"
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

enum outcome route_costs(struct request *request, const char *rest)
{
    (void)rest;
    if (!request->is_aside)
        return OUTCOME_SLOW;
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
    json_t *answer =
        json_pack("{ss ss}", "revision", revision_text(snapshot->run, snapshot->revision).text,
                  "layout", "live");
    json_object_update_new(answer, costs);
    return reply_json(request, answer);
}
