#include "tests/system/sheets_cutter.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

json_t *plist_as_json(const char *path)
{
    return parse_json(
        must_run(text_of("python3 -IS -c 'import json, plistlib, sys; "
                         "print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))' < '%s'",
                         path)));
}

static struct picture pvr_read(const uint8_t *pvr)
{
    uint32_t header[13];
    memcpy(header, pvr, sizeof header);
    bool is_v3 = memcmp(pvr, "PVR\3", 4) == 0;
    bool is_4444 = is_v3 ? pvr[12] == 4 : pvr[16] == 0x10;
    ck_assert(is_4444 || (is_v3 ? memcmp(pvr + 8, "rgba\10", 5) == 0 : pvr[16] == 0x12));
    struct picture picture = picture_blank((int)header[is_v3 ? 7 : 2], (int)header[is_v3 ? 6 : 1]);
    const uint8_t *data = pvr + sizeof header + (is_v3 ? header[12] : 0);
    for (int i = 0; i < picture.width * picture.height * 4; i++)
        picture.pixels[i] = is_4444 ? 17 * (data[i / 2 ^ 1] >> (i % 2 ? 0 : 4) & 15) : data[i];
    return picture;
}

struct picture texture_read(const char *path)
{
    if (strstr(path, ".pvr.gz")) {
        must_run(text_of("gzip -dc '%s' > inflated.pvr", path));
        return pvr_read((uint8_t *)read_file("inflated.pvr").data);
    }
    struct blob file = read_file(path);
    if (!strstr(path, ".pvr.ccz"))
        return picture_decode(file);
    uLongf size = 32 << 20;
    uint8_t *pvr = keep(malloc(size));
    ck_assert_int_eq(uncompress(pvr, &size, (uint8_t *)file.data + 16, file.size - 16), Z_OK);
    return pvr_read(pvr);
}

/* The numbers in the first of two members that is there. Gives their count. */
static int scan(json_t *entry, const char *key, const char *other_key, double *numbers, int most)
{
    json_t *value = json_at(entry, json_at(entry, key) ? key : other_key);
    char *text = text_of("%s", value ? json_string_value(value) : "");
    int count = 0;
    for (char *word = strtok(text, "{}, "); word && count < most; word = strtok(NULL, "{}, "))
        numbers[count++] = strtod(word, NULL);
    return count;
}

enum { MOST_NUMBERS = 1024 };

struct mesh {
    double points[MOST_NUMBERS], indices[MOST_NUMBERS];
    int index_count;
};

static bool covers(const struct mesh *mesh, double x, double y)
{
    for (int first = 0; first < mesh->index_count; first += 3) {
        int left = 0, right = 0;
        for (int i = 0; i < 3; i++) {
            const double *a = mesh->points + 2 * (size_t)mesh->indices[first + i];
            const double *b = mesh->points + 2 * (size_t)mesh->indices[first + (i + 1) % 3];
            double side = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
            left += side < 0;
            right += side > 0;
        }
        if (!left != !right)
            return true;
    }
    return mesh->index_count == 0;
}

struct picture cut_entry(struct picture texture, json_t *entry)
{
    static const char *const format_0[] = {
        "x", "y", "width", "height", "offsetX", "offsetY", "originalWidth", "originalHeight"
    };
    double numbers[8], *rect = numbers, *offset = numbers + 4, *full = numbers + 6, cut[2];
    for (int i = 0; i < COUNT_OF(format_0); i++)
        numbers[i] = json_number_value(json_at(entry, format_0[i]));
    scan(entry, "textureRect", "frame", rect, 4);
    scan(entry, "spriteOffset", "offset", offset, 2);
    if (!scan(entry, "spriteSourceSize", "sourceSize", full, 2) && !full[0])
        memcpy(full, rect + 2, 2 * sizeof *full);
    bool is_rotated =
        json_is_true(json_at(entry, "rotated")) || json_is_true(json_at(entry, "textureRotated"));
    double corner[] = { (full[0] - rect[2]) / 2 + offset[0], (full[1] - rect[3]) / 2 - offset[1] };
    bool knows_cut = scan(entry, "sourceColorRect", "sourceColorRect", cut, 2);
    for (int axis = 0; axis < 2; axis++)
        if (corner[axis] != floor(corner[axis]))
            corner[axis] = knows_cut ? cut[axis] : ceil(corner[axis]);

    /* The mesh is taken in the texture, where the daemon takes it in the sprite. */
    struct mesh mesh = { 0 };
    scan(entry, "verticesUV", "verticesUV", mesh.points, MOST_NUMBERS);
    mesh.index_count = scan(entry, "triangles", "triangles", mesh.indices, MOST_NUMBERS);

    struct picture picture = picture_blank((int)full[0], (int)full[1]);
    ck_assert_msg(corner[0] >= 0 && corner[1] >= 0 && corner[0] + rect[2] <= full[0] &&
                      corner[1] + rect[3] <= full[1],
                  "sticks out: %s", json_text(entry));
    for (int v = 0; v < (int)rect[3]; v++) {
        for (int u = 0; u < (int)rect[2]; u++) {
            int x = (int)rect[0] + (is_rotated ? (int)rect[3] - 1 - v : u);
            int y = (int)rect[1] + (is_rotated ? u : v);
            if (covers(&mesh, x + 0.5, y + 0.5))
                memcpy(pixel_at(picture, (int)corner[0] + u, (int)corner[1] + v),
                       pixel_at(texture, x, y), 4);
        }
    }
    return picture;
}
