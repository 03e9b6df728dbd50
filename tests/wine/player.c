#include "tests/wine/player.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"

static pid_t pid;
static FILE *input, *output;

void player_start(const char *name, const char *arguments)
{
    int in[2], out[2];
    ck_assert(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);
    const char *script = text_of("exec $RUNNER \"$GAMES/%s$SUFFIX\" %s", name, arguments);
    pid = fork();
    if (pid == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    close(in[0]);
    close(out[1]);
    input = fdopen(in[1], "w");
    output = fdopen(out[0], "r");
}

const char *player_line(void)
{
    char line[1024];
    ck_assert_msg(fgets(line, sizeof line, output), "the game ended early");
    return text_of("%.*s", (int)strcspn(line, "\r\n"), line);
}

static int await_end(void)
{
    fclose(input);
    int status = exit_status_of(pid);
    fclose(output);
    return status;
}

void player_stop(void)
{
    ck_assert_int_eq(await_end(), 0);
}

void player_kill(void)
{
    ck_assert_int_eq(kill(pid, SIGKILL), 0);
    await_end();
}

const char *puppet_ask(const char *order)
{
    ck_assert(fprintf(input, "%s\n", order) > 0 && fflush(input) == 0);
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
    ck_assert_uint_eq(fread(texture->picture.pixels, (size_t)4 * width, height, output), height);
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
