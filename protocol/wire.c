#include "protocol/wire.h"

#include <limits.h>
#include <string.h>

/* Far beyond any canvas, and small enough that sums of a few cannot overflow an int. */
enum { MAX_MAGNITUDE = 1 << 28 };

/* Takes value. Once anything has failed, *object is NULL and later calls only free their value. */
static void put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(*object, key, value) == 0)
        return;
    json_decref(*object);
    *object = NULL;
}

static bool is_whole(double value)
{
    return value >= INT_MIN && value <= INT_MAX && value == (int)value;
}

json_t *atlasd_wire_numbers_write(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        bool whole = is_whole(value);
        if (json_array_append_new(array, whole ? json_integer((int)value) : json_real(value)) < 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *rect_write(struct wire_rect rect)
{
    return atlasd_wire_numbers_write((double[]){ rect.x, rect.y, rect.width, rect.height }, 4);
}

json_t *atlasd_wire_animation_new(void)
{
    return json_pack("{s[]s[]}", "frames", "durations");
}

bool atlasd_wire_animation_append(json_t *animation, const char *frame, int milliseconds)
{
    json_t *frames = json_object_get(animation, "frames");
    json_t *durations = json_object_get(animation, "durations");
    if (json_array_append_new(frames, json_string(frame)) < 0)
        return false;
    if (json_array_append_new(durations, json_integer(milliseconds)) == 0)
        return true;
    json_array_remove(frames, json_array_size(frames) - 1);
    return false;
}

int atlasd_map_suffixes_find(const struct map_suffixes *maps, const char *suffix)
{
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (strcmp(maps->at[i], suffix) == 0)
            return i;
    return -1;
}

bool atlasd_map_suffixes_parse(const char *text, struct map_suffixes *maps)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    memset(maps, 0, sizeof *maps);
    for (int i = 0; i < WIRE_MAX_MAPS; i++) {
        text += strspn(text, " ");
        size_t length = strspn(text, allowed);
        if (length == 0 || length >= MAP_SUFFIX_SIZE)
            return false;
        memcpy(maps->at[i], text, length);
        text += length + strspn(text + length, " ");
        if (atlasd_map_suffixes_find(maps, maps->at[i]) != i)
            return false;
        if (*text != ',')
            return !*text;
        text++;
    }
    return false;
}

/* Takes value. */
static void put_map(json_t **object, const char *suffix, json_t *value)
{
    if (!json_object_get(*object, "maps"))
        put(object, "maps", json_object());
    if (json_object_set_new(json_object_get(*object, "maps"), suffix, value) < 0)
        put(object, "maps", NULL);
}

static json_t *plane_write(struct wire_plane plane)
{
    return json_pack("{ssss*}", "url", plane.url, "raw", plane.raw);
}

json_t *atlasd_wire_page_write(const struct wire_page *page)
{
    json_t *json = json_pack("{sisisssbssss*}", "width", page->width, "height", page->height,
                             "texture", page->texture, "premultiplied", page->premultiplied, "url",
                             page->planes[0].url, "raw", page->planes[0].raw);
    if (page->planes[PLANE_ALPHA].url)
        put(&json, "alpha", plane_write(page->planes[PLANE_ALPHA]));
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (page->planes[PLANE_FIRST_MAP + i].url)
            put_map(&json, page->maps->at[i], plane_write(page->planes[PLANE_FIRST_MAP + i]));
    if (page->preview)
        put(&json, "preview", json_string(page->preview));
    if (page->shipped)
        put(&json, "shipped", json_string(page->shipped));
    if (page->mip_levels)
        put(&json, "mipmaps", json_integer(page->mip_levels));
    if (page->on_demand)
        put(&json, "on_demand", json_true());
    if (page->nearest)
        put(&json, "filter", json_string("nearest"));
    if (page->repeat)
        put(&json, "wrap", json_string("repeat"));
    return json;
}

/* Room for all of a frame but its lists: under 200 bytes of keys, and 23 numbers. */
enum { NUMBER_ROOM = 32, FRAME_ROOM = 200 + 27 * NUMBER_ROOM };

/* As stpcpy, which Windows lacks. */
static char *text_print(char *out, const char *text)
{
    size_t length = strlen(text);
    return (char *)memcpy(out, text, length + 1) + length;
}

static char *integer_print(char *out, int value)
{
    unsigned rest = value < 0 ? 0U - (unsigned)value : (unsigned)value;
    if (value < 0)
        *out++ = '-';
    char *end = out + 1;
    for (unsigned more = rest; more >= 10; more /= 10)
        end++;
    for (char *digit = end; digit > out; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return end;
}

static char *integers_print(char *out, const char *key, const int *values, size_t count)
{
    out = text_print(out, key);
    for (size_t i = 0; i < count; i++) {
        *out++ = i ? ',' : '[';
        out = integer_print(out, values[i]);
    }
    return text_print(out, "]");
}

/* Fractions are left to jansson, which minds the locale. What JSON cannot hold becomes null. */
static char *numbers_print(char *out, const char *key, const double *values, size_t count)
{
    out = text_print(out, key);
    for (size_t i = 0; i < count; i++) {
        *out++ = i ? ',' : '[';
        if (is_whole(values[i])) {
            out = integer_print(out, (int)values[i]);
            continue;
        }
        json_t *real = json_real(values[i]);
        out += json_dumpb(real ? real : json_null(), out, NUMBER_ROOM, WIRE_JSON_FLAGS);
        json_decref(real);
    }
    return text_print(out, "]");
}

bool atlasd_wire_frame_print(const struct wire_frame *frame, json_dump_callback_t emit,
                             void *context)
{
    char text[FRAME_ROOM];
    struct wire_rect rect = frame->rect;
    char *out = integer_print(text_print(text, "{\"page\":"), frame->page);
    out = integers_print(out, ",\"rect\":", (int[]){ rect.x, rect.y, rect.width, rect.height }, 4);
    out = integers_print(out, ",\"offset\":", frame->offset, 2);
    out = integers_print(out, ",\"size\":", frame->size, 2);
    out = numbers_print(out, ",\"units\":", frame->units, 2);
    if (frame->draw[0] > 0 && (frame->draw[0] != 1 || frame->draw[1] != 1)) /* 0 is unset. */
        out = numbers_print(out, ",\"draw\":", frame->draw, 2);
    if (frame->rotated)
        out = text_print(out, ",\"rotated\":true");
    if (frame->nearest)
        out = text_print(out, ",\"filter\":\"nearest\"");
    static const char *const keys[] = { ",\"aliases\":", ",\"boxes\":", ",\"mesh\":" };
    const json_t *lists[] = { frame->aliases, frame->boxes, frame->mesh };
    for (int i = 0; i < 3; i++) {
        if (json_array_size(lists[i]) == 0 && !json_is_object(lists[i]))
            continue;
        out = text_print(out, keys[i]);
        if (emit(text, out - text, context) < 0 ||
            json_dump_callback(lists[i], emit, context, WIRE_JSON_FLAGS) < 0)
            return false;
        out = text;
    }
    if (frame->has_pivot)
        out = numbers_print(out, ",\"pivot\":", frame->pivot, 2);
    if (frame->has_slice)
        out = integers_print(out, ",\"slice\":", frame->slice, 4);
    if (frame->has_content)
        out = integers_print(out, ",\"content\":", frame->content, 4);
    if (frame->has_realrect)
        out = numbers_print(out, ",\"realrect\":", frame->realrect, 4);
    out = text_print(out, "}");
    return emit(text, out - text, context) == 0;
}

json_t *atlasd_wire_patch_write(const struct wire_patch *patch)
{
    json_t *json = json_object();
    put(&json, "page", json_integer(patch->page));
    put(&json, "rect", rect_write(patch->rect));
    put(&json, "raw", json_string(patch->raws[0]));
    if (patch->raws[1])
        put(&json, "alpha", json_string(patch->raws[1]));
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (patch->raws[PLANE_FIRST_MAP + i])
            put_map(&json, patch->maps->at[i], json_string(patch->raws[PLANE_FIRST_MAP + i]));
    return json;
}

json_t *atlasd_wire_file_write(const struct wire_file *file)
{
    json_t *json = json_pack("{sssI}", "url", file->url, "bytes", (json_int_t)file->bytes);
    if (file->draw[0] != 1 || file->draw[1] != 1)
        put(&json, "draw", atlasd_wire_numbers_write(file->draw, 2));
    if (file->nearest)
        put(&json, "filter", json_string("nearest"));
    if (file->is_data)
        put(&json, "data", json_true());
    if (file->units[0] > 0)
        put(&json, "units", atlasd_wire_numbers_write(file->units, 2));
    const int *pixels = file->grid.pixels;
    if (pixels[0] > 0)
        put(&json, "grid",
            json_pack("{sos[iiii]}", "units", atlasd_wire_numbers_write(file->grid.units, 4),
                      "pixels", pixels[0], pixels[1], pixels[2], pixels[3]));
    if (file->font)
        put(&json, "font", json_incref(file->font));
    if (file->pages)
        put(&json, "pages", json_incref(file->pages));
    return json;
}

json_t *atlasd_wire_problem_write(const struct wire_problem *problem)
{
    json_t *json = json_object();
    put(&json, "path", json_string(problem->path));
    if (problem->line > 0)
        put(&json, "line", json_integer(problem->line));
    put(&json, "message", json_string(problem->message));
    return json;
}

static bool integer_read(const json_t *json, int low, int high, int *value)
{
    json_int_t number = json_integer_value(json);
    if (!json_is_integer(json) || number < low || number > high)
        return false;
    *value = (int)number;
    return true;
}

static bool integers_read(const json_t *json, int low, int high, int *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!integer_read(json_array_get(json, i), low, high, &values[i]))
            return false;
    return json_array_size(json) == count;
}

static bool numbers_read(const json_t *json, double low, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(json, i);
        values[i] = json_number_value(item);
        if (!json_is_number(item) || values[i] < low || values[i] > MAX_MAGNITUDE)
            return false;
    }
    return json_array_size(json) == count;
}

static bool rect_read(const json_t *json, struct wire_rect *rect)
{
    int values[4];
    if (!integers_read(json, 0, WIRE_MAX_PAGE_SIDE, values, 4))
        return false;
    *rect = (struct wire_rect){ values[0], values[1], values[2], values[3] };
    return true;
}

static bool text_read(const json_t *json, const char **text)
{
    *text = json_string_value(json);
    return *text && **text;
}

static bool flag_read(const json_t *object, const char *key, bool *flag)
{
    const json_t *json = json_object_get(object, key);
    *flag = json_is_true(json);
    return !json || json_is_boolean(json);
}

/* Hints that a later version adds are not errors. */
static bool has_hint(const json_t *object, const char *key, const char *hint)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, hint) == 0;
}

static bool is_text_array(const json_t *json)
{
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!json_is_string(json_array_get(json, i)))
            return false;
    return json_is_array(json);
}

const char *atlasd_wire_animation_read(const json_t *json, size_t *frame_count)
{
    const json_t *frames = json_object_get(json, "frames");
    const json_t *durations = json_object_get(json, "durations");
    if (!is_text_array(frames))
        return "an animation's frames are not a list of names";
    *frame_count = json_array_size(frames);
    if (!json_is_array(durations) || json_array_size(durations) != *frame_count)
        return "an animation does not have one duration for each frame";
    for (size_t i = 0; i < *frame_count; i++) {
        int milliseconds;
        if (!integer_read(json_array_get(durations, i), 0, INT_MAX, &milliseconds))
            return "an animation has a bad duration";
    }
    return NULL;
}

const char *atlasd_wire_animation_frame(const json_t *json, size_t index, int *milliseconds)
{
    *milliseconds =
        (int)json_integer_value(json_array_get(json_object_get(json, "durations"), index));
    return json_string_value(json_array_get(json_object_get(json, "frames"), index));
}

/* It may be absent. It has raw texels if the page's colour has. */
static bool further_plane_read(const json_t *json, struct wire_page *page, int plane)
{
    return !json || (text_read(json_object_get(json, "url"), &page->planes[plane].url) &&
                     (!page->planes[PLANE_COLOUR].raw ||
                      text_read(json_object_get(json, "raw"), &page->planes[plane].raw)));
}

static const json_t *map_in(const json_t *json, const char *suffix)
{
    return *suffix ? json_object_get(json_object_get(json, "maps"), suffix) : NULL;
}

const char *atlasd_wire_page_read_maps(const json_t *json, const struct map_suffixes *wanted,
                                       struct wire_page *page)
{
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (!further_plane_read(map_in(json, wanted->at[i]), page, PLANE_FIRST_MAP + i))
            return "a page's map has a bad URL";
    return NULL;
}

void atlasd_wire_patch_read_maps(const json_t *json, const struct map_suffixes *wanted,
                                 struct wire_patch *patch)
{
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        patch->raws[PLANE_FIRST_MAP + i] = json_string_value(map_in(json, wanted->at[i]));
}

const char *atlasd_wire_page_read(const json_t *json, struct wire_page *page)
{
    *page = (struct wire_page){ .nearest = has_hint(json, "filter", "nearest"),
                                .repeat = has_hint(json, "wrap", "repeat") };
    if (!integer_read(json_object_get(json, "width"), 1, WIRE_MAX_PAGE_SIDE, &page->width) ||
        !integer_read(json_object_get(json, "height"), 1, WIRE_MAX_PAGE_SIDE, &page->height))
        return "a page has a bad width or height";
    if (!text_read(json_object_get(json, "texture"), &page->texture))
        return "a page has no texture format";
    if (!flag_read(json, "premultiplied", &page->premultiplied) ||
        !flag_read(json, "on_demand", &page->on_demand))
        return "a page has a flag that is neither true nor false";
    const json_t *raw = json_object_get(json, "raw");
    if (!text_read(json_object_get(json, "url"), &page->planes[0].url) ||
        (raw && !text_read(raw, &page->planes[0].raw)))
        return "a page has a bad URL";
    if (!further_plane_read(json_object_get(json, "alpha"), page, PLANE_ALPHA))
        return "a page's alpha has a bad URL";
    const json_t *levels = json_object_get(json, "mipmaps");
    if (levels && !integer_read(levels, 0, TEXTURE_MAX_MIP_LEVELS, &page->mip_levels))
        return "a page has a bad number of mip levels";
    return NULL;
}

bool atlasd_wire_box_read(const json_t *json, struct wire_box *box)
{
    const json_t *pivot = json_object_get(json, "pivot");
    *box = (struct wire_box){ .name = json_string_value(json_object_get(json, "name")),
                              .data = json_string_value(json_object_get(json, "data")),
                              .color = json_string_value(json_object_get(json, "color")),
                              .has_pivot = pivot != NULL };
    return box->name && numbers_read(json_object_get(json, "rect"), -MAX_MAGNITUDE, box->rect, 4) &&
           (!pivot || numbers_read(pivot, -MAX_MAGNITUDE, box->pivot, 2));
}

static bool is_box_array(const json_t *json)
{
    struct wire_box box;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!atlasd_wire_box_read(json_array_get(json, i), &box))
            return false;
    return json_is_array(json);
}

struct wire_mesh atlasd_wire_mesh_of(const struct wire_frame *frame)
{
    const json_t *vertices = json_object_get(frame->mesh, "vertices");
    const json_t *triangles = json_object_get(frame->mesh, "triangles");
    return (struct wire_mesh){ vertices, triangles, json_array_size(vertices) / 2,
                               json_array_size(triangles) };
}

static bool has_sound_mesh(const struct wire_frame *frame)
{
    struct wire_mesh mesh = atlasd_wire_mesh_of(frame);
    const int sides[] = { frame->rect.width, frame->rect.height };
    if (!sides[0] || !sides[1] || mesh.vertex_count > WIRE_MAX_MESH_VERTICES || !mesh.index_count ||
        mesh.index_count % 3 || mesh.index_count / 3 > WIRE_MAX_MESH_TRIANGLES)
        return false;
    for (size_t i = 0; i < json_array_size(mesh.vertices); i++) {
        const json_t *number = json_array_get(mesh.vertices, i);
        double place = json_number_value(number) - frame->offset[i % 2];
        if (!json_is_number(number) || place < 0 || place > sides[i % 2])
            return false;
    }
    int index;
    for (size_t i = 0; i < mesh.index_count; i++)
        if (!integer_read(json_array_get(mesh.triangles, i), 0, (int)mesh.vertex_count - 1, &index))
            return false;
    return json_array_size(mesh.vertices) % 2 == 0;
}

static const char *frame_options_read(const json_t *json, struct wire_frame *frame)
{
    const json_t *draw = json_object_get(json, "draw");
    const json_t *pivot = json_object_get(json, "pivot");
    const json_t *slice = json_object_get(json, "slice");
    const json_t *content = json_object_get(json, "content");
    const json_t *realrect = json_object_get(json, "realrect");
    frame->aliases = json_object_get(json, "aliases");
    frame->boxes = json_object_get(json, "boxes");
    frame->mesh = json_object_get(json, "mesh");
    frame->nearest = has_hint(json, "filter", "nearest");
    frame->has_pivot = pivot != NULL;
    frame->has_slice = slice != NULL;
    frame->has_content = content != NULL;
    frame->has_realrect = realrect != NULL;
    if (draw && (!numbers_read(draw, 0, frame->draw, 2) || !frame->draw[0] || !frame->draw[1]))
        return "a frame has bad draw factors";
    if (!flag_read(json, "rotated", &frame->rotated))
        return "a frame's rotation is neither true nor false";
    if (frame->aliases && !is_text_array(frame->aliases))
        return "a frame's aliases are not a list of names";
    if (frame->boxes && !is_box_array(frame->boxes))
        return "a frame has a bad box";
    if (frame->mesh && !has_sound_mesh(frame))
        return "a frame has a bad mesh";
    if (pivot && !numbers_read(pivot, -MAX_MAGNITUDE, frame->pivot, 2))
        return "a frame has a bad pivot";
    if (slice && !integers_read(slice, 0, MAX_MAGNITUDE, frame->slice, 4))
        return "a frame has bad slice insets";
    if (content && !integers_read(content, 0, MAX_MAGNITUDE, frame->content, 4))
        return "a frame has bad content insets";
    if (realrect && !numbers_read(realrect, -MAX_MAGNITUDE, frame->realrect, 4))
        return "a frame has a bad realrect";
    return NULL;
}

const char *atlasd_wire_frame_read(const json_t *json, struct wire_frame *frame)
{
    *frame = (struct wire_frame){ .draw = { 1, 1 } };
    if (!rect_read(json_object_get(json, "rect"), &frame->rect))
        return "a frame has a bad rect";
    int lowest_page = frame->rect.width && frame->rect.height ? 0 : INT_MIN;
    if (!integer_read(json_object_get(json, "page"), lowest_page, INT_MAX, &frame->page))
        return "a frame has a bad page number";
    if (!integers_read(json_object_get(json, "offset"), -MAX_MAGNITUDE, MAX_MAGNITUDE,
                       frame->offset, 2))
        return "a frame has a bad offset";
    if (!integers_read(json_object_get(json, "size"), 0, MAX_MAGNITUDE, frame->size, 2) ||
        !numbers_read(json_object_get(json, "units"), 0, frame->units, 2))
        return "a frame has a bad size";
    return frame_options_read(json, frame);
}

const char *atlasd_wire_patch_read(const json_t *json, struct wire_patch *patch)
{
    *patch = (struct wire_patch){ 0 };
    if (!integer_read(json_object_get(json, "page"), 0, INT_MAX, &patch->page))
        return "a patch has a bad page number";
    if (!rect_read(json_object_get(json, "rect"), &patch->rect) || patch->rect.width == 0 ||
        patch->rect.height == 0)
        return "a patch has a bad rect";
    const json_t *alpha = json_object_get(json, "alpha");
    if (alpha && !text_read(alpha, &patch->raws[1]))
        return "a patch's alpha has a bad URL";
    return text_read(json_object_get(json, "raw"), &patch->raws[0]) ? NULL
                                                                    : "a patch has a bad URL";
}

static bool grid_read(const json_t *json, struct wire_grid *grid)
{
    return numbers_read(json_object_get(json, "units"), 0, grid->units, 4) &&
           integers_read(json_object_get(json, "pixels"), 0, WIRE_MAX_PAGE_SIDE, grid->pixels, 4) &&
           grid->units[0] > 0 && grid->units[1] > 0;
}

const char *atlasd_wire_file_read(const json_t *json, struct wire_file *file)
{
    const json_t *bytes = json_object_get(json, "bytes");
    *file = (struct wire_file){ .bytes = json_integer_value(bytes), .draw = { 1, 1 } };
    const json_t *draw = json_object_get(json, "draw");
    const json_t *units = json_object_get(json, "units"), *grid = json_object_get(json, "grid");
    file->nearest = has_hint(json, "filter", "nearest");
    file->is_data = json_is_true(json_object_get(json, "data"));
    file->font = json_object_get(json, "font");
    file->pages = json_object_get(json, "pages");
    if (draw && !numbers_read(draw, 0, file->draw, 2))
        return "a file has a bad draw";
    if ((units && !numbers_read(units, 0, file->units, 2)) ||
        (grid && !grid_read(grid, &file->grid)))
        return "a picture has bad units or a bad grid";
    if (file->pages && !is_text_array(file->pages))
        return "a font's pages are not a list of names";
    if (!json_is_integer(bytes) || file->bytes < 0)
        return "a file has a bad size";
    return text_read(json_object_get(json, "url"), &file->url) ? NULL : "a file has a bad URL";
}

const char *atlasd_wire_problem_read(const json_t *json, struct wire_problem *problem)
{
    const json_t *line = json_object_get(json, "line");
    *problem = (struct wire_problem){
        .path = json_string_value(json_object_get(json, "path")),
        .message = json_string_value(json_object_get(json, "message")),
    };
    if (!problem->path || !problem->message)
        return "an error lacks its path or its message";
    if (line && !integer_read(line, 0, INT_MAX, &problem->line))
        return "an error has a bad line number";
    return NULL;
}
