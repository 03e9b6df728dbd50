/* libatlasd's batches of meshes, as Mesa draws them. */
#include <GLES3/gl3.h>
#include <math.h>
#include <stdlib.h>

#include "client/atlasd.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/system/meshes_art.h"

enum { SIDE = 512, PATIENCE_MS = 30000 };

static void *create_texture(void *user, const struct atlasd_page *page,
                            const struct atlasd_texels *texels)
{
    (void)user, (void)page;
    GLuint *texture = malloc(sizeof *texture);
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    for (int i = 0; i < texels->level_count; i++) {
        struct atlasd_level level = texels->levels[i];
        if (texels->gl_type)
            glTexImage2D(GL_TEXTURE_2D, i, (GLint)texels->gl_format, level.rect.width,
                         level.rect.height, 0, texels->gl_format, texels->gl_type, level.data);
        else
            glCompressedTexImage2D(GL_TEXTURE_2D, i, texels->gl_format, level.rect.width,
                                   level.rect.height, 0, (GLsizei)level.size, level.data);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texels->level_count - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static void destroy_texture(void *user, void *texture)
{
    (void)user;
    glDeleteTextures(1, texture);
    free(texture);
}

/* Back faces are culled, and y runs down the picture that is read. */
static void start_drawing(void)
{
    gpu_use_shaders("#version 300 es\n"
                    "layout(location = 0) in vec4 vertex;\n"
                    "out vec2 place;\n"
                    "void main() { place = vertex.zw;\n"
                    "              gl_Position = vec4(vertex.xy / 256.0 - 1.0, 0, 1); }",
                    "#version 300 es\n"
                    "precision highp float;\n"
                    "uniform highp sampler2D page;\n"
                    "in vec2 place;\n"
                    "out vec4 colour;\n"
                    "void main() { colour = texture(page, place); }");
    glEnable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnableVertexAttribArray(0);
}

static void draw_batch(void *batch)
{
    glClear(GL_COLOR_BUFFER_BIT);
    size_t count;
    for (const struct atlasd_run *run = atlasd_batch_runs(batch, &count); count--; run++) {
        glBindTexture(GL_TEXTURE_2D, *(const GLuint *)run->texture);
        glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof *run->vertices, run->vertices);
        glDrawElements(GL_TRIANGLES, run->index_count, GL_UNSIGNED_SHORT, run->indices);
    }
}

static double area_of(struct atlasd_batch *batch)
{
    double area = 0;
    size_t count;
    for (const struct atlasd_run *run = atlasd_batch_runs(batch, &count); count--; run++) {
        for (int i = 0; i < run->index_count; i++) {
            struct atlasd_vertex a = run->vertices[run->indices[i]];
            struct atlasd_vertex b = run->vertices[run->indices[i % 3 == 2 ? i - 2 : i + 1]];
            area += ((double)a.x * b.y - (double)a.y * b.x) / 2;
        }
    }
    return area;
}

static void fill_batches(struct atlasd_atlas *atlas, struct atlasd_batch *meshes,
                         struct atlasd_batch *quads)
{
    const char *const names[] = { "wide.png", "tall.png", "box.png" };
    const float scales[] = { 1, 0.23F, 1.9F, 0.55F, -1, 0.37F, -0.8F };
    for (int i = 0; i < 25; i++) {
        int column = i % 5, row = i / 5;
        float scale = scales[i % COUNT_OF(scales)];
        struct atlasd_pose pose = { .x = 60 + 97.37F * (float)column,
                                    .y = 60 + 96.21F * (float)row,
                                    .scale_x = scale,
                                    .scale_y = i % 4 ? fabsf(scale) : -fabsf(scale),
                                    .angle = i < 5 ? 0 : 0.77F * (float)i };
        const struct atlasd_sprite *sprite = atlasd_lookup(atlas, names[i % COUNT_OF(names)]);
        struct atlasd_quad quad;
        ck_assert(atlasd_sprite_quad(sprite, &pose, &quad) && atlasd_batch_add_quad(quads, &quad));
        ck_assert(atlasd_batch_add(meshes, sprite, &pose));
    }
}

static const char *const profiles[] = { "full,mesh=14,rotate=yes,max=256", "half,mesh=8",
                                        "full,mesh=14,mipmaps=2", "full,mesh=14,texture=etc2",
                                        "full,mesh=14,texture=bc3,mipmaps=1" };

START_TEST(a_scene_of_meshes_equals_one_of_quads)
{
    save_arrow("art/wide.png", 200, 90, 60);
    save_arrow("art/tall.png", 110, 210, 50);
    save_sprite("art/box.png", 1, 20, 20);
    write_text("art/resize.data", "glob=*:pivot=0.5,0.4\n");
    struct daemon *atlasd = daemon_start("art");
    start_drawing();
    struct atlasd_client *client =
        atlasd_open(&(struct atlasd_options){ .url = atlasd->url,
                                              .profile = profiles[_i],
                                              .create_gpu_texture = create_texture,
                                              .destroy_texture = destroy_texture },
                    NULL);
    struct atlasd_error error;
    struct atlasd_atlas *atlas = atlasd_load_now(client, "main", PATIENCE_MS, &error);
    ck_assert_msg(atlas, "%s", error.message);
    if (_i == 0)
        assert_contains(json_text(daemon_manifest(atlasd, profiles[_i])), "\"rotated\":true");

    struct atlasd_batch *meshes = atlasd_batch_new(), *quads = atlasd_batch_new();
    fill_batches(atlas, meshes, quads);
    ck_assert_double_lt(area_of(meshes), 0.8 * area_of(quads));
    uint8_t *by_meshes = gpu_draw(SIDE, SIDE, draw_batch, meshes);
    uint8_t *by_quads = gpu_draw(SIDE, SIDE, draw_batch, quads);
    /* A GPU rounds vertices to a fraction of a pixel, which moves what is sampled a little, and may
     * take in or leave out a stray pixel where the art touches its rectangle. */
    int visible = 0, different = 0;
    for (size_t at = 0; at < (size_t)4 * SIDE * SIDE; at += 4) {
        int most = 0;
        for (int channel = 0; channel < 4; channel++)
            most = (int)fmax(most, abs(by_meshes[at + channel] - by_quads[at + channel]));
        different += most > 2;
        visible += by_quads[at + 3] > 0;
    }
    ck_assert_int_gt(visible, SIDE * SIDE / 10);
    ck_assert_int_le(different, 3);
    free(by_meshes);
    free(by_quads);
    atlasd_batch_free(meshes);
    atlasd_batch_free(quads);
    atlasd_close(client);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scene_of_meshes_equals_one_of_quads, 0, COUNT_OF(profiles));
}
