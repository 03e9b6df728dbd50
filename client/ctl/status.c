/* The commands that ask the daemon one question, and keep no profile built. */
#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"

enum { STATUS_TIMEOUT_MS = 10000 };

static void print_count(const json_t *object, const char *key, const char *one)
{
    long long count = number_at(object, key);
    printf(", %lld %s", count, count == 1 ? one : key);
}

static void print_size(const json_t *object, const char *key, const char *what)
{
    if (json_object_get(object, key))
        printf(", %.2f MiB %s", (double)number_at(object, key) / (1 << 20), what);
}

static void print_client(const json_t *client)
{
    const char *name = atlasd_json_text(client, "name");
    print_after("\nclient    ", atlasd_json_text(client, "address"));
    print_after(" on ", atlasd_json_text(client, "profile"));
    print_after(" at ", atlasd_json_text(client, "revision"));
    if (json_object_get(client, "apply_us"))
        printf(", applied in %.1f ms", (double)number_at(client, "apply_us") / 1000);
    if (name && *name)
        print_after(": ", name);
}

static void print_problems(const char *kind, const json_t *list)
{
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item)
        print_problem(kind, &(struct atlasd_problem){ atlasd_json_text(item, "path"),
                                                      (int)number_at(item, "line"),
                                                      atlasd_json_text(item, "message") });
}

int command_status(const struct invocation *invocation)
{
    json_t *status = ask(invocation, "/v1/status", STATUS_TIMEOUT_MS, "revision");
    if (!status)
        return EXIT_FAILURE;
    size_t i;
    const json_t *item;
    print_after("atlasd    ", atlasd_json_text(status, "version"));
    print_after(", ", atlasd_json_text(status, "state"));
    print_after(" at revision ", atlasd_json_text(status, "revision"));
    json_array_foreach (json_object_get(status, "roots"), i, item)
        print_after("\nroot      ", json_string_value(item));
    print_after("\nstore     ", atlasd_json_text(status, "store"));

    long long files = number_at(status, "files");
    const json_t *watching = json_object_get(status, "watching");
    printf("\nwatching  %lld file%s", files, plural(files));
    print_after(" by ", atlasd_json_text(watching, "mode"));
    print_after(": ", atlasd_json_text(watching, "reason"));

    json_array_foreach (json_object_get(status, "profiles"), i, item) {
        print_after("\nprofile   ", atlasd_json_text(item, "name"));
        print_after(" at ", atlasd_json_text(item, "revision"));
        print_count(item, "atlases", "atlas");
        print_count(item, "frames", "frame");
        print_count(item, "pages", "page");
        printf(", %.0f%% full", 100 * json_number_value(json_object_get(item, "fill")));
        print_size(item, "gpu_bytes", "on the GPU");
        print_size(item, "download_bytes", "to download");
    }
    json_array_foreach (json_object_get(status, "clients"), i, item)
        print_client(item);
    print_list("summary", json_object_get(status, "summary"));
    const json_t *work = json_object_get(status, "work");
    printf("\nwork      %lld read, %lld decoded, %lld packed, %lld encoded\n",
           number_at(work, "read"), number_at(work, "decoded"), number_at(work, "packed"),
           number_at(work, "encoded"));
    print_problems("warning", json_object_get(status, "warnings"));
    print_problems("error", json_object_get(status, "errors"));
    json_decref(status);
    return EXIT_SUCCESS;
}

int command_sync(const struct invocation *invocation)
{
    json_t *answer = ask(invocation, "/v1/sync", ATLASD_FOREVER, "revision");
    if (!answer)
        return EXIT_FAILURE;
    print_text(stdout, atlasd_json_text(answer, "revision"));
    putchar('\n');
    json_decref(answer);
    return EXIT_SUCCESS;
}

int command_url(const struct invocation *invocation)
{
    json_t *answer = ask(invocation, "/v1/status", STATUS_TIMEOUT_MS, "urls");
    if (!answer)
        return EXIT_FAILURE;
    const json_t *urls = json_object_get(answer, "urls");
    for (size_t i = 0; i < json_array_size(urls); i++) {
        print_text(stdout, json_string_value(json_array_get(urls, i)));
        print_after("/", strstr(invocation->url, QUERY_FOR_TOKEN));
        putchar('\n');
    }
    json_decref(answer);
    return EXIT_SUCCESS;
}

static void print_profile(const json_t *profile)
{
    const json_t *screen = json_object_get(profile, "screen");
    const json_t *variants = json_object_get(profile, "variants");
    const char *overrides = atlasd_json_text(profile, "overrides");
    print_column(atlasd_json_text(profile, "name"), 12);
    printf("%5lldx%-5lld  %6.4g", (long long)json_integer_value(json_array_get(screen, 0)),
           (long long)json_integer_value(json_array_get(screen, 1)),
           json_number_value(json_object_get(profile, "scale")));
    size_t i;
    const json_t *variant;
    json_array_foreach (variants, i, variant)
        print_after(i ? ", " : "  prefers ", json_string_value(variant));
    if (overrides && *overrides)
        print_after(json_array_size(variants) ? "; " : "  ", overrides);
    putchar('\n');
}

int command_profiles(const struct invocation *invocation)
{
    json_t *answer = ask(invocation, "/v1/profiles", STATUS_TIMEOUT_MS, "profiles");
    if (!answer)
        return EXIT_FAILURE;
    puts("PROFILE        SCREEN     SCALE  VARIANTS AND SETTINGS");
    size_t i;
    const json_t *profile;
    json_array_foreach (json_object_get(answer, "profiles"), i, profile)
        print_profile(profile);
    json_decref(answer);
    return EXIT_SUCCESS;
}
