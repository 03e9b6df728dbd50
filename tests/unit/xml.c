#include "source/xml.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/harness.h"

static xmlDoc *parse_repeated(const char *head, const char *piece, int count, const char *tail,
                              struct error *err)
{
    struct buffer text = { 0 };
    buffer_append(&text, head, strlen(head), err);
    for (int i = 0; i < count; i++)
        buffer_append(&text, piece, strlen(piece), err);
    buffer_append(&text, tail, strlen(tail), err);
    xmlDoc *document = xml_parse(buffer_bytes(&text), err);
    buffer_free(&text);
    return document;
}

START_TEST(a_layer_of_many_megabytes_is_read)
{
    struct error err;
    xmlDoc *document = parse_repeated("<data>", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,\r\n",
                                      400000, "</data>", &err);
    ck_assert_msg(document, "%s", err.message);
    xmlFreeDoc(document);
}
END_TEST

static const struct {
    const char *head, *piece, *cause;
} refusals[] = {
    { "<!DOCTYPE a [<!ENTITY e \"text\">]><a>", "&e;", "entities" },
    { "<!DOCTYPE a [<!ENTITY e SYSTEM \"other.txt\">]><a>", "&e;", "entities" },
    { "<a>", "<b>", "256 deep" },
};

START_TEST(entities_and_deep_nesting_are_refused_by_name)
{
    struct error err;
    ck_assert_ptr_null(parse_repeated(refusals[_i].head, refusals[_i].piece, 1000, "</a>", &err));
    ck_assert_msg(strstr(err.message, refusals[_i].cause), "%s", err.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_layer_of_many_megabytes_is_read);
    tcase_add_loop_test(tests, entities_and_deep_nesting_are_refused_by_name, 0,
                        ARRAY_LEN(refusals));
}
