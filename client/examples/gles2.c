/* The scene through OpenGL ES 2, where a save is one glTexSubImage2D. SDL only opens the window. */
#include <GLES2/gl2.h>
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

struct texture {
    GLuint name;
    bool premultiplied;
};

static void *create_texture(void *user, const struct atlasd_page *page, const void *pixels)
{
    (void)user;
    struct texture *texture = malloc(sizeof *texture);
    if (!texture)
        return NULL;
    texture->premultiplied = page->premultiplied;
    /* OpenGL ES 2 repeats only textures whose sides are powers of two. */
    bool can_repeat = !(page->width & (page->width - 1)) && !(page->height & (page->height - 1));
    GLint wrap = page->repeat && can_repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    GLint filter = page->nearest ? GL_NEAREST : GL_LINEAR;
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, page->width, page->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    return texture;
}

static void update_texture(void *user, void *handle, struct atlasd_rect rect, const void *pixels)
{
    (void)user;
    const struct texture *texture = handle;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
    printf("patched %dx%d\n", rect.width, rect.height);
}

static void destroy_texture(void *user, void *handle)
{
    (void)user;
    struct texture *texture = handle;
    glDeleteTextures(1, &texture->name);
    free(texture);
}

enum { POSITION, UV, COLOUR };

static const char vertex_shader[] =
    "uniform vec2 view; attribute vec2 position, uv; attribute vec4 colour;"
    "varying vec2 texel; varying vec4 tint;"
    "void main() {"
    "    gl_Position = vec4((position / view - 0.5) * vec2(2, -2), 0, 1);"
    "    texel = uv;"
    "    tint = colour;"
    "}";

/* Medium precision cannot tell the texels of a large page apart. */
static const char fragment_shader[] =
    "precision highp float; uniform sampler2D page; varying vec2 texel; varying vec4 tint;"
    "void main() { gl_FragColor = texture2D(page, texel) * tint; }";

static void attach(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool set_up_drawing(void)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, fragment_shader);
    glBindAttribLocation(program, POSITION, "position");
    glBindAttribLocation(program, UV, "uv");
    glBindAttribLocation(program, COLOUR, "colour");
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        SDL_SetError("The shaders do not build on %s", (const char *)glGetString(GL_RENDERER));
        return false;
    }
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "view"), SCENE_WIDTH, SCENE_HEIGHT);
    for (int attribute = POSITION; attribute <= COLOUR; attribute++)
        glEnableVertexAttribArray(attribute);
    glEnable(GL_BLEND);
    return true;
}

static void draw_run(const struct atlasd_run *run)
{
    const struct texture *texture = run->texture;
    const struct atlasd_vertex *first = run->vertices;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glBlendFunc(texture->premultiplied ? GL_ONE : GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, sizeof *first, &first->x);
    glVertexAttribPointer(UV, 2, GL_FLOAT, GL_FALSE, sizeof *first, &first->u);
    glVertexAttribPointer(COLOUR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *first, &first->r);
    glDrawElements(GL_TRIANGLES, run->index_count, GL_UNSIGNED_SHORT, run->indices);
}

static void play(SDL_Window *window, struct scene *scene)
{
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            if (event.type == SDL_QUIT)
                return;
        size_t count;
        const struct atlasd_run *runs = scene_frame(scene, SDL_GetTicks64() / 1000.0, &count);
        glClear(GL_COLOR_BUFFER_BIT);
        for (size_t i = 0; i < count; i++)
            draw_run(&runs[i]);
        SDL_GL_SwapWindow(window);
        scene_presented(scene);
    }
}

static SDL_Window *open_window(void)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    return SDL_CreateWindow("atlasd with OpenGL ES 2", SDL_WINDOWPOS_UNDEFINED,
                            SDL_WINDOWPOS_UNDEFINED, SCENE_WIDTH, SCENE_HEIGHT, SDL_WINDOW_OPENGL);
}

int main(int argc, char **argv)
{
    SDL_Window *window;
    SDL_GLContext context;
    if (SDL_Init(SDL_INIT_VIDEO) < 0 || !(window = open_window()) ||
        !(context = SDL_GL_CreateContext(window)) || !set_up_drawing()) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_GL_SetSwapInterval(1);

    struct atlasd_options options = { .create_texture = create_texture,
                                      .update_texture = update_texture,
                                      .destroy_texture = destroy_texture };
    struct scene *scene = scene_open(options, argc, argv);
    int status = scene ? 0 : 1;
    if (scene)
        play(window, scene);
    scene_close(scene);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return status;
}
