#include "tests/wine/player.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/expect.h"
#include "tests/wine/piped.h"

static struct piped player;

void player_start(const char *name, const char *arguments)
{
    player = piped_start(text_of("$RUNNER \"$GAMES/%s$SUFFIX\" %s", name, arguments));
}

const char *player_line(void)
{
    char line[1024];
    ck_assert_msg(fgets(line, sizeof line, player.output), "the game ended early");
    return text_of("%.*s", (int)strcspn(line, "\r\n"), line);
}

void player_stop(void)
{
    ck_assert_int_eq(piped_end(player), 0);
}

void player_kill(void)
{
    ck_assert_int_eq(kill(player.pid, SIGKILL), 0);
    piped_end(player);
}

const char *puppet_ask(const char *order)
{
    ck_assert(fprintf(player.input, "%s\n", order) > 0 && fflush(player.input) == 0);
    return player_line();
}

void puppet_do(const char *order)
{
    const char *answer = puppet_ask(order);
    ck_assert_msg(strcmp(answer, "ok") == 0, "%s: %s", order, answer);
}

static struct texture *read_texture(void)
{
    struct texture *texture = keep(calloc(1, sizeof *texture));
    int width, height;
    ck_assert_int_eq(
        sscanf(player_line(), "%d %d %d %63s", &texture->index, &width, &height, texture->atlas),
        4);
    texture->picture = picture_blank(width, height);
    ck_assert_uint_eq(fread(texture->picture.pixels, (size_t)4 * width, height, player.output),
                      height);
    return texture;
}

const struct game *puppet_textures(void)
{
    struct game *game = keep(calloc(1, sizeof *game));
    ck_assert_int_eq(sscanf(puppet_ask("textures"), "%d %d %d", &game->texture_count,
                            &game->created, &game->patched),
                     3);
    for (int i = 0; i < game->texture_count; i++) {
        struct texture *texture = read_texture();
        texture->next = game->textures;
        game->textures = texture;
    }
    ck_assert_str_eq(player_line(), "ok");
    return game;
}
