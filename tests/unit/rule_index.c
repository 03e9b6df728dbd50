/* The index of a long rule file leaves out no rule that matters, and most of those that do not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/rule.h"
#include "tests/support/harness.h"

enum { RULES = 400 };

static void add_some(char *text, size_t room, const char *const *pieces, int count, uint64_t *seed)
{
    for (int left = 1 + random_below(seed, 4); left > 0; left--)
        strncat(text, pieces[random_below(seed, count)], room - strlen(text) - 1);
}

static void add_rule(struct ruleset *ruleset, const char *key, const char *value)
{
    struct error err;
    ck_assert_msg(rule_set(ruleset_add(ruleset, 1, &err), key, value, &err), "%s", err.message);
}

START_TEST(every_rule_that_matches_is_found_once_and_in_order)
{
    static const char *const items[] = { "*",        "**/", "?",     "a",    "B",
                                         "/",        "\\[", "[a-b]", "[]a]", "\xc3\x89",
                                         "\xc3\x9f", "]",   "[",     ".png", "e" };
    static const char *const letters[] = { "a",        "A",        "b",  "/",        "[",
                                           "]",        ".png",     "e",  "\xcc\x81", "\xc3\xa9",
                                           "\xc3\x89", "\xc3\x9f", "SS", "[a-b]" };
    uint64_t seed = 1;
    struct ruleset *ruleset = ruleset_new("resize.data");
    for (int i = 0; i < RULES; i++) {
        char text[40] = "", box[60];
        add_some(text, sizeof text, items, ARRAY_LEN(items), &seed);
        snprintf(box, sizeof box, "%s,1,2,3,4", text);
        add_rule(ruleset, i % 8 > 1 ? "glob" : i % 8 ? "file" : "realrect", i % 8 ? text : box);
    }
    ruleset_index(ruleset);

    int matched = 0;
    for (int i = 0; i < 2000; i++) {
        char path[40] = "";
        add_some(path, sizeof path, letters, ARRAY_LEN(letters), &seed);
        struct rule_numbers found = rule_index_find(&ruleset->index, path);
        size_t next = 0;
        for (size_t number = 0; number < RULES; number++) {
            const struct rule *rule = &ruleset->rules[number];
            bool is_found = next < found.count && found.items[next] == number;
            bool matters = rule->realrect_name ? rule_names_for_realrect(rule, path)
                                               : rule_matches(rule, path);
            if (matters && !is_found)
                ck_abort_msg("%s is not found for %s", rule->text, path);
            matched += matters;
            next += is_found;
        }
        ck_assert_int_eq(next, found.count);
        free(found.items);
    }
    ck_assert_int_gt(matched, 10000);
    release(ruleset);
}
END_TEST

static const struct {
    const char *key, *before, *after;
} styles[] = {
    { "glob", "characters/hero_", ".png" }, { "glob", "hero_", ".png" },
    { "glob", "characters/*_", ".*" },      { "glob", "**/HERO_", "*.png" },
    { "file", "characters/hero_", ".png" }, { "realrect", "hero_", ",1,2,3,4" },
};

START_TEST(a_rule_for_each_sprite_leaves_few_to_try)
{
    struct ruleset *ruleset = ruleset_new("resize.data");
    for (int i = 0; i < RULES; i++) {
        char *value = xformat("%s%03d%s", styles[_i].before, i, styles[_i].after);
        add_rule(ruleset, styles[_i].key, value);
        free(value);
    }
    ruleset_index(ruleset);
    struct rule_numbers found = rule_index_find(&ruleset->index, "characters/hero_123.png");
    ck_assert_int_le(found.count, 2);
    ck_assert(found.count && found.items[found.count - 1] == 123);
    free(found.items);
    release(ruleset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_rule_that_matches_is_found_once_and_in_order);
    tcase_add_loop_test(tests, a_rule_for_each_sprite_leaves_few_to_try, 0, ARRAY_LEN(styles));
}
