#include "protocol/wire.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/harness.h"

enum kind { PAGE, FRAME, PATCH, FILE_RECORD, PROBLEM, ANIMATION };

static const char *copy_animation(const json_t *json, json_t **copy)
{
    size_t count;
    const char *wrong = atlasd_wire_animation_read(json, &count);
    if (wrong)
        return wrong;
    *copy = atlasd_wire_animation_new();
    for (size_t i = 0; i < count; i++) {
        int milliseconds;
        const char *frame = atlasd_wire_animation_frame(json, i, &milliseconds);
        ck_assert(atlasd_wire_animation_append(*copy, frame, milliseconds));
    }
    return NULL;
}

static int emit(const char *data, size_t size, void *text)
{
    strncat(text, data, size);
    return 0;
}

static json_t *print_and_parse(const struct wire_frame *frame)
{
    char text[1024] = "";
    ck_assert(atlasd_wire_frame_print(frame, emit, text));
    return json_loads(text, 0, NULL);
}

/* Reads a record and, if it is accepted, writes it anew. */
static const char *copy_record(enum kind kind, const json_t *json, json_t **copy)
{
    struct wire_page page;
    struct wire_frame frame;
    struct wire_patch patch;
    struct wire_file file;
    struct wire_problem problem;
    const char *wrong;
    switch (kind) {
    case PAGE:
        wrong = atlasd_wire_page_read(json, &page);
        *copy = wrong ? NULL : atlasd_wire_page_write(&page);
        return wrong;
    case FRAME:
        wrong = atlasd_wire_frame_read(json, &frame);
        *copy = wrong ? NULL : print_and_parse(&frame);
        return wrong;
    case PATCH:
        wrong = atlasd_wire_patch_read(json, &patch);
        *copy = wrong ? NULL : atlasd_wire_patch_write(&patch);
        return wrong;
    case FILE_RECORD:
        wrong = atlasd_wire_file_read(json, &file);
        *copy = wrong ? NULL : atlasd_wire_file_write(&file);
        return wrong;
    case PROBLEM:
        wrong = atlasd_wire_problem_read(json, &problem);
        *copy = wrong ? NULL : atlasd_wire_problem_write(&problem);
        return wrong;
    default:
        return copy_animation(json, copy);
    }
}

/* The tables write JSON with ' for ". */
static json_t *parse(const char *script)
{
    char text[512] = "";
    for (size_t i = 0; script[i]; i++)
        text[i] = script[i] == '\'' ? '"' : script[i];
    json_t *json = json_loads(text, JSON_DECODE_ANY, NULL);
    ck_assert_ptr_nonnull(json);
    return json;
}

#define A_PAGE "'width':4,'height':2,'texture':'rgba8','premultiplied':false,'url':'a.png'"
#define A_FRAME "'page':1,'rect':[1,2,3,4],'offset':[5,6],'size':[7,8],'units':[14,16.5]"
#define MESH(vertices, triangles) ",'mesh':{'vertices':[" vertices "],'triangles':[" triangles "]}"

static const struct {
    enum kind kind;
    const char *json;
} records[] = {
    { PAGE, "{" A_PAGE "}" },
    { PAGE, "{" A_PAGE ",'raw':'a.raw','on_demand':true,'filter':'nearest','wrap':'repeat'}" },
    { FRAME, "{" A_FRAME "}" },
    { FRAME, "{" A_FRAME MESH("5,6,8,6,5,10", "0,1,2") "}" },
    { FRAME, "{" A_FRAME ",'draw':[1,1.5],'rotated':true,'filter':'nearest','aliases':['b'],"
             "'pivot':[0.5,-1],'slice':[1,2,3,4],'realrect':[-1,2.25,3,4]}" },
    { PATCH, "{'page':0,'rect':[1,2,3,4],'raw':'p.raw'}" },
    { FILE_RECORD, "{'url':'a.ogg','bytes':5000000000}" },
    { PROBLEM, "{'path':'a.png','message':'bad'}" },
    { PROBLEM, "{'path':'atlasd.json','line':3,'message':'bad'}" },
    { ANIMATION, "{'frames':['a','b'],'durations':[100,50]}" },
};

/* json_equal tells 1 from 1.0, and a default that is written from one that is left out. */
START_TEST(a_record_is_written_as_it_was_read)
{
    json_t *json = parse(records[_i].json), *copy = NULL;
    ck_assert_pstr_eq(copy_record(records[_i].kind, json, &copy), NULL);
    ck_assert_msg(json_equal(json, copy), "%s", json_dumps(copy, 0));
    json_decref(json);
    json_decref(copy);
}
END_TEST

/* Of two equal keys the later counts, so a row can spoil one field of a good record. */
static const struct {
    enum kind kind;
    const char *json, *reason;
} bad_records[] = {
    { PAGE, "null", "width" },
    { PAGE, "{" A_PAGE ",'width':0}", "width" },
    { PAGE, "{" A_PAGE ",'height':4294967298}", "height" },
    { PAGE, "{" A_PAGE ",'texture':8}", "texture" },
    { PAGE, "{" A_PAGE ",'on_demand':1}", "flag" },
    { PAGE, "{" A_PAGE ",'raw':''}", "URL" },
    { FRAME, "{" A_FRAME ",'page':-1}", "page" },
    { FRAME, "{" A_FRAME ",'rect':[1,2,3]}", "rect" },
    { FRAME, "{" A_FRAME ",'rect':[1,2,3,4,5]}", "rect" },
    { FRAME, "{" A_FRAME ",'rect':[2147483647,2,3,4]}", "rect" },
    { FRAME, "{" A_FRAME ",'offset':[0.5,0]}", "offset" },
    { FRAME, "{" A_FRAME ",'units':[1e300,1]}", "size" },
    { FRAME, "{" A_FRAME ",'draw':[1,0]}", "draw" },
    { FRAME, "{" A_FRAME ",'rotated':'yes'}", "rotation" },
    { FRAME, "{" A_FRAME ",'aliases':[1]}", "aliases" },
    { FRAME, "{" A_FRAME ",'pivot':'centre'}", "pivot" },
    { FRAME, "{" A_FRAME ",'slice':[1,1,1,-1]}", "slice" },
    { FRAME, "{" A_FRAME ",'realrect':[]}", "realrect" },
    { FRAME, "{" A_FRAME ",'mesh':[]}", "mesh" },
    { FRAME, "{" A_FRAME MESH("5,6,8,6,5,10", "0,1,3") "}", "mesh" },
    { FRAME, "{" A_FRAME MESH("5,6,8,6,5,10", "0,1,-1") "}", "mesh" },
    { FRAME, "{" A_FRAME MESH("5,6,8,6,5,10", "0,1,2,0") "}", "mesh" },
    { FRAME, "{" A_FRAME MESH("5,6,8,6,5,10,5", "0,1,2") "}", "mesh" },
    { FRAME, "{" A_FRAME MESH("5,6,9,6,5,10", "0,1,2") "}", "mesh" },
    { FRAME, "{" A_FRAME MESH("", "0,0,0") "}", "mesh" },
    { FRAME, "{" A_FRAME ",'rect':[0,0,0,0]" MESH("5,6", "0,0,0") "}", "mesh" },
    { PATCH, "{'page':0,'rect':[1,2,0,4],'raw':'p.raw'}", "rect" },
    { PATCH, "{'page':0,'rect':[1,2,3,4]}", "URL" },
    { FILE_RECORD, "{'url':'a.ogg','bytes':-1}", "size" },
    { PROBLEM, "{'path':'a.png'}", "message" },
    { PROBLEM, "{'path':'a.png','line':'3','message':'bad'}", "line" },
    { ANIMATION, "{'frames':['a','b'],'durations':[100]}", "one duration" },
    { ANIMATION, "{'frames':['a'],'durations':[-1]}", "bad duration" },
};

START_TEST(a_bad_record_is_refused_with_its_reason)
{
    json_t *json = parse(bad_records[_i].json), *copy = NULL;
    const char *wrong = copy_record(bad_records[_i].kind, json, &copy);
    ck_assert_msg(wrong && strstr(wrong, bad_records[_i].reason), "%s", wrong ? wrong : "accepted");
    json_decref(json);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_record_is_written_as_it_was_read, 0, ARRAY_LEN(records));
    tcase_add_loop_test(tests, a_bad_record_is_refused_with_its_reason, 0, ARRAY_LEN(bad_records));
}
