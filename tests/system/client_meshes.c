/* Meshes as libatlasd gives them to a game. */
#include "tests/support/expect.h"
#include "tests/system/client_game.h"
#include "tests/system/meshes_art.h"

static void assert_has_served_mesh(struct daemon *atlasd, const struct atlasd_sprite *sprite)
{
    json_t *served = json_at(frame_of(daemon_manifest(atlasd, "half"), "a.png"), "mesh");
    struct atlasd_mesh mesh;
    ck_assert(atlasd_sprite_mesh(sprite, &mesh));
    ck_assert_uint_eq((size_t)2 * mesh.vertex_count, json_array_size(json_at(served, "vertices")));
    ck_assert_uint_eq(mesh.index_count, json_array_size(json_at(served, "triangles")));
    for (int i = 0; i < 2 * mesh.vertex_count; i++)
        ck_assert_int_eq((int)mesh.vertices[i], 2 * (intmax_t)number_in(served, "vertices", i));
    for (int i = 0; i < mesh.index_count; i++)
        ck_assert_int_eq(mesh.indices[i], number_in(served, "triangles", i));
}

START_TEST(a_game_reads_a_mesh_in_art_units_and_sees_it_change)
{
    save_arrow("art/a.png", 160, 120, 70);
    write_text("atlasd.json", "{\"atlases\": {\"*\": {\"mesh\": 12}}}");
    struct daemon *atlasd = daemon_start("art");
    struct game *game = game_open(atlasd->url, "half");
    struct atlasd_sprite *sprite = atlasd_image(game->client, "a.png");
    game_sync(game);
    assert_has_served_mesh(atlasd, sprite);
    struct atlasd_mesh mesh;
    ck_assert(!atlasd_sprite_mesh(atlasd_crop(sprite, 0, 0, 8, 8), &mesh) && !mesh.vertices);
    ck_assert(!atlasd_sprite_mesh(NULL, &mesh));

    save_arrow("art/a.png", 160, 120, 20);
    game_sync(game);
    assert_has_served_mesh(atlasd, sprite);

    /* The pixels stay as they are. */
    game->followed = sprite;
    write_text("atlasd.json", "{\"atlases\": {\"*\": {\"mesh\": 6}}}");
    game_sync(game);
    assert_has_served_mesh(atlasd, sprite);
    ck_assert_int_eq(game->effects[ATLASD_RESHAPED], 1);

    save_sprite("art/a.png", 1, 160, 120);
    game_sync(game);
    ck_assert(!atlasd_sprite_mesh(sprite, &mesh));
    game_close(game);
}
END_TEST

START_TEST(a_run_of_meshes_ends_before_its_indices_would_wrap)
{
    enum { COPIES = 22000 };
    save_arrow("art/a.png", 80, 60, 70);
    struct game *game = game_open(daemon_start("art")->url, "full,mesh=11");
    struct atlasd_sprite *sprite = atlasd_image(game->client, "a.png");
    game_sync(game);
    struct atlasd_batch *batch = atlasd_batch_new();
    for (int i = 0; i < COPIES; i++)
        atlasd_batch_add(batch, sprite, NULL);
    size_t count;
    const struct atlasd_run *runs = atlasd_batch_runs(batch, &count);
    ck_assert(count > 1 && runs[0].vertex_count <= 65536);
    ck_assert_ptr_eq(runs[1].vertices, runs[0].vertices + runs[0].vertex_count);
    struct atlasd_mesh mesh;
    ck_assert(atlasd_sprite_mesh(sprite, &mesh));
    int copies = 0, wrong = 0;
    for (const struct atlasd_run *run = runs; run < runs + count; run++) {
        copies += run->index_count / mesh.index_count;
        for (int i = 0; i < run->index_count; i++)
            wrong += run->indices[i] !=
                     i / mesh.index_count * mesh.vertex_count + mesh.indices[i % mesh.index_count];
    }
    ck_assert(copies == COPIES && wrong == 0);
    atlasd_batch_free(batch);
    game_close(game);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_game_reads_a_mesh_in_art_units_and_sees_it_change);
    tcase_add_test(tests, a_run_of_meshes_ends_before_its_indices_would_wrap);
}
