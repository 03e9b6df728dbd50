#include "http/metrics.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "http/reply.h"
#include "http/streams.h"
#include "os/process.h"
#include "publish/text.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* The samples of one metric follow its heading. */
struct family {
    struct buffer *out;
    const char *name;
};

static struct family begin(struct buffer *out, const char *type, const char *name, const char *help)
{
    text_add_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return (struct family){ out, name };
}

static void put_single(struct buffer *out, const char *type, const char *name, const char *help,
                       double value)
{
    begin(out, type, name, help);
    text_add_format(out, "%s %.15g\n", name, value);
}

static void put_labelled(struct family family, const char *label, const char *text, size_t value)
{
    text_add_format(family.out, "%s{%s=\"", family.name, label);
    for (; *text; text++) {
        if (*text == '\\' || *text == '"' || *text == '\n')
            text_add_char(family.out, '\\');
        text_add_char(family.out, (char)(*text == '\n' ? 'n' : *text));
    }
    text_add_format(family.out, "\"} %zu\n", value);
}

static double seconds_of(int64_t nanoseconds)
{
    return (double)nanoseconds / SECOND;
}

static void put_histogram(struct family family, const struct histogram *histogram)
{
    size_t count = 0;
    for (int i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->buckets[i];
        text_add_format(family.out, "%s_bucket{le=\"%g\"} %zu\n", family.name,
                        seconds_of(histogram_bound(i)), count);
    }
    count += histogram->buckets[HISTOGRAM_BOUNDS];
    text_add_format(family.out, "%s_bucket{le=\"+Inf\"} %zu\n", family.name, count);
    text_add_format(family.out, "%s_sum %.15g\n", family.name, seconds_of(histogram->sum));
    text_add_format(family.out, "%s_count %zu\n", family.name, count);
}

static void put_work(struct buffer *out, const struct work_counts *counts)
{
    struct family work = begin(out, "counter", "atlasd_work_total", "Jobs done, by step.");
    put_labelled(work, "step", "read", counts->read);
    put_labelled(work, "step", "decoded", counts->decoded);
    put_labelled(work, "step", "packed", counts->packed);
    put_labelled(work, "step", "encoded", counts->encoded);
    put_histogram(begin(out, "histogram", "atlasd_reload_seconds",
                        "Time from a save to its event, once for each profile that it changes."),
                  &counts->reloads);
}

static size_t count_frames(const struct snapshot *snapshot)
{
    size_t count = 0;
    MAP_EACH (entry, snapshot->atlases)
        count += map_count(((struct atlas *)entry->value)->frames);
    return count;
}

static void put_summary(struct buffer *out, const struct engine_state *state)
{
    put_single(out, "gauge", "atlasd_building", "1 while a change is not yet published.",
               !state->is_idle);
    put_single(out, "gauge", "atlasd_polling", "1 if any folder is polled rather than watched.",
               state->polling_reason != NULL);
    put_single(out, "gauge", "atlasd_files", "Files followed.", (double)state->file_count);
    put_single(out, "gauge", "atlasd_live_profiles", "Profiles that are kept built.",
               (double)map_count(state->snapshots));
    struct family frames = begin(out, "gauge", "atlasd_frames", "Frames in each live profile.");
    MAP_EACH (entry, state->snapshots)
        put_labelled(frames, "profile", entry->key, count_frames(entry->value));
    struct family problems =
        begin(out, "gauge", "atlasd_problems", "What is wrong with the art or the config now.");
    put_labelled(problems, "severity", "error", problems_count(state->problems, SEVERITY_ERROR));
    put_labelled(problems, "severity", "warning",
                 problems_count(state->problems, SEVERITY_WARNING));
}

static void put_store(struct buffer *out, struct store *store, const struct engine_state *state)
{
    struct store_health health = store_health(store);
    put_single(out, "gauge", "atlasd_store_bytes", "Objects and index.", (double)health.bytes);
    put_single(out, "gauge", "atlasd_store_budget_bytes", "What the store may take.",
               (double)state->config->store_budget);
    put_single(out, "gauge", "atlasd_store_writable", "0 while writes fail, as on a full disk.",
               !health.trouble.message[0]);
    put_single(out, "counter", "atlasd_store_damage_total", "Objects and indexes found damaged.",
               (double)health.damaged);
    put_single(out, "counter", "atlasd_profile_evictions_total", "Idle profiles evicted.",
               (double)state->evictions);
}

static void put_traffic(struct buffer *out, struct server *server)
{
    struct family requests =
        begin(out, "counter", "atlasd_http_requests_total", "Requests answered, by status.");
    for (unsigned status = 0; status < STATUS_LIMIT; status++) {
        if (!server->answers[status])
            continue;
        char code[16];
        snprintf(code, sizeof code, "%u", status);
        put_labelled(requests, "code", code, server->answers[status]);
    }
    put_single(out, "gauge", "atlasd_event_streams", "Open event streams.",
               (double)streams_count(server->streams));
}

/* Nothing where the system will not say. */
static void put_if_known(struct buffer *out, const char *name, const char *help, int64_t value)
{
    if (value >= 0)
        put_single(out, "gauge", name, help, (double)value);
}

/* Under the names that Prometheus's own libraries use, so that stock dashboards work. */
static void put_process(struct buffer *out, const struct server *server)
{
    put_single(out, "counter", "process_cpu_seconds_total", "CPU time used.",
               seconds_of(process_cpu_time()));
    put_single(out, "gauge", "process_start_time_seconds", "When it began to listen, since 1970.",
               seconds_of(server->started_at));
    put_if_known(out, "process_virtual_memory_bytes", "Address space in use.",
                 process_virtual_bytes());
    put_if_known(out, "process_resident_memory_bytes", "Memory in use.", process_resident_bytes());
    put_if_known(out, "process_open_fds", "Open descriptors.", process_open_descriptors());
    put_if_known(out, "process_max_fds", "The limit on open descriptors.",
                 process_descriptor_limit());
}

enum outcome route_metrics(struct request *request, const char *rest)
{
    (void)rest;
    struct buffer text = { 0 }, *out = &text;
    struct server *server = request->server;
    put_labelled(begin(out, "gauge", "atlasd_build_info", "The version, as a label."), "version",
                 PACKAGE_VERSION, 1);
    struct engine_state *state = engine_state(server->engine);
    put_summary(out, state);
    put_store(out, engine_store(server->engine), state);
    release(state);
    put_work(out, &engine_workers(server->engine)->counts);
    put_traffic(out, server);
    put_process(out, server);

    struct MHD_Response *response =
        MHD_create_response_from_buffer(text.size, text.data, MHD_RESPMEM_MUST_COPY);
    buffer_free(&text);
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return reply_with(request, MHD_HTTP_OK, METRICS_TYPE, response);
}
