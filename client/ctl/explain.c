/* The commands about one name. */
#include <stdlib.h>
#include <time.h>

#include "client/ctl/atlasctl.h"

static void print_tries(const json_t *tries)
{
    size_t i;
    const json_t *item;
    json_array_foreach (tries, i, item) {
        const char *result = atlasd_json_text(item, "result"),
                   *path = atlasd_json_text(item, "path");
        print_label("tried", i);
        print_column(result, 13);
        print_column(atlasd_json_text(item, "variant"), 11);
        print_after(path ? "" : "in ", atlasd_json_text(item, "root"));
        print_after("/", path);
    }
}

static void print_rules(const json_t *rules)
{
    size_t i;
    const json_t *item;
    if (json_array_size(rules) == 0)
        fputs("\nrules     none", stdout);
    json_array_foreach (rules, i, item) {
        print_label("rules", i);
        print_text(stdout, atlasd_json_text(item, "path"));
        printf(":%lld", number_at(item, "line"));
        print_after("  ", atlasd_json_text(item, "text"));
    }
}

static void print_outcome(const json_t *answer)
{
    print_after("\nleft out  ", atlasd_json_text(answer, "left_out"));
    print_after("\nbecomes   the file ", atlasd_json_text(answer, "file"));
    print_after("\nbecomes   the frame ", atlasd_json_text(answer, "frame"));
    print_after(" of the atlas ", atlasd_json_text(answer, "atlas"));
    const json_t *factors = json_object_get(answer, "resized_by");
    double across = json_number_value(json_array_get(factors, 0));
    double down = json_number_value(json_array_get(factors, 1));
    if (across != down)
        printf(", resized by %.4g across and %.4g down", across, down);
    else if (factors && across != 1)
        printf(", resized by %.4g", across);

    const json_t *rebuilt = json_object_get(answer, "rebuilt");
    time_t seconds = (time_t)(number_at(rebuilt, "at") / 1000000);
    struct tm local;
    char when[32];
    if (rebuilt && localtime_r(&seconds, &local) &&
        strftime(when, sizeof when, "%Y-%m-%d %H:%M:%S", &local))
        print_after("\nrebuilt   ", when);
    print_after(", because ", atlasd_json_text(rebuilt, "reason"));
    print_after("\nerror     ", atlasd_json_text(answer, "error"));
}

static json_t *explanation(const struct invocation *invocation, const char *name)
{
    return ask_profile(invocation, PARTS("explain", name), "source");
}

int command_explain(const struct invocation *invocation)
{
    json_t *answer = catch_up(invocation) ? explanation(invocation, invocation->operands[0]) : NULL;
    if (!answer)
        return EXIT_FAILURE;
    const json_t *source = json_object_get(answer, "source");
    print_after("name      ", atlasd_json_text(answer, "name"));
    print_after("\nprofile   ", atlasd_json_text(answer, "profile"));
    print_after("\nsource    ", atlasd_json_text(source, "root"));
    print_after("/", atlasd_json_text(source, "path"));
    print_after(", read as ", atlasd_json_text(source, "kind"));
    print_tries(json_object_get(answer, "tried"));
    print_rules(json_object_get(answer, "rules"));
    print_list("used by", json_object_get(answer, "used_by"));
    print_list("named by", json_object_get(answer, "named_by"));
    print_after("\nas        ", atlasd_json_text(answer, "as"));
    print_outcome(answer);
    putchar('\n');
    json_decref(answer);
    return EXIT_SUCCESS;
}

/* The members keep the names that they have in a manifest. */
static void print_members(json_t *frame)
{
    const char *key;
    json_t *value;
    json_object_foreach (frame, key, value) {
        putchar('\n');
        print_column(key, 10);
        size_t count = json_is_array(value) ? json_array_size(value) : 1;
        for (size_t i = 0; i < count; i++) {
            const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
            fputs(i ? " " : "", stdout);
            if (json_is_number(item))
                printf("%g", json_number_value(item));
            else if (json_is_boolean(item))
                fputs(json_is_true(item) ? "yes" : "no", stdout);
            else
                print_text(stdout, json_string_value(item));
        }
    }
}

static int print_frame(const struct invocation *invocation, const char *atlas, const char *name)
{
    json_t *answer = ask_profile(invocation, PARTS("frames", atlas, name), "frame");
    if (!answer)
        return EXIT_FAILURE;
    const json_t *page = json_object_get(answer, "page");
    print_after("frame     ", atlasd_json_text(answer, "name"));
    print_after("\natlas     ", atlasd_json_text(answer, "atlas"));
    print_members(json_object_get(answer, "frame"));
    printf("\ntexture   %lldx%lld", number_at(page, "width"), number_at(page, "height"));
    print_after(" ", atlasd_json_text(page, "texture"));
    print_after(" at ", atlasd_json_text(page, "url"));
    putchar('\n');
    json_decref(answer);
    return EXIT_SUCCESS;
}

int command_frame(const struct invocation *invocation)
{
    char *const *operands = invocation->operands;
    if (!catch_up(invocation))
        return EXIT_FAILURE;
    if (invocation->operand_count == 2)
        return print_frame(invocation, operands[0], operands[1]);

    json_t *found = explanation(invocation, operands[0]);
    const char *atlas = atlasd_json_text(found, "atlas"), *frame = atlasd_json_text(found, "frame");
    int status = EXIT_FAILURE;
    if (atlas && frame)
        status = print_frame(invocation, atlas, frame);
    else if (found)
        complain(operands[0], " is not a frame; 'atlasctl explain' says what became of it");
    json_decref(found);
    return status;
}
