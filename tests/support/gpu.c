#include "tests/support/gpu.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <check.h>
#include <stdlib.h>
#include <sys/param.h>

/* It needs the types of gl3.h. */
#include <GLES2/gl2ext.h>

static const struct {
    GLenum internal, format, type;
} formats[TEXTURE_COUNT] = {
    [TEXTURE_RGBA8] = { GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE },
    [TEXTURE_RGBA4444] = { GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4 },
    [TEXTURE_RGB565] = { GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5 },
    [TEXTURE_ETC1] = { .internal = GL_ETC1_RGB8_OES },
    [TEXTURE_ETC2] = { .internal = GL_COMPRESSED_RGBA8_ETC2_EAC },
    [TEXTURE_PVRTC4] = { .internal = GL_COMPRESSED_RGBA_PVRTC_4BPPV1_IMG },
    [TEXTURE_ASTC4X4] = { .internal = GL_COMPRESSED_RGBA_ASTC_4x4_KHR },
    [TEXTURE_ASTC6X6] = { .internal = GL_COMPRESSED_RGBA_ASTC_6x6_KHR },
    [TEXTURE_ASTC8X8] = { .internal = GL_COMPRESSED_RGBA_ASTC_8x8_KHR },
    [TEXTURE_BC1] = { .internal = GL_COMPRESSED_RGB_S3TC_DXT1_EXT },
    [TEXTURE_BC3] = { .internal = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT },
};

static const char vertex_shader[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";

static const char fragment_shader[] =
    "#version 300 es\n"
    "uniform highp sampler2D page;\n"
    "uniform int level;\n"
    "out highp vec4 colour;\n"
    "void main() { colour = texelFetch(page, ivec2(gl_FragCoord.xy), level); }";

static EGLDisplay display;
static EGLContext context;
static GLuint program;

static void attach_shader(GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void open_context(void)
{
    static const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE };
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NUM_THREADS", "0", 1);
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    ck_assert_msg(eglInitialize(display, NULL, NULL),
                  "Mesa is missing (Debian: libegl-mesa0, libgl1-mesa-dri)");
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    ck_assert(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
}

void gpu_use_shaders(const char *vertex, const char *fragment)
{
    if (!context)
        open_context();
    program = glCreateProgram();
    attach_shader(GL_VERTEX_SHADER, vertex);
    attach_shader(GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
}

static void upload(enum texture texture, int width, int height, const uint8_t *texels, size_t size,
                   int last_level)
{
    for (int level = 0; level <= last_level; level++) {
        size_t bytes = atlasd_texture_size(texture, width, height, level);
        ck_assert_uint_le(bytes, size);
        int across = MAX(1, width >> level);
        int down = MAX(1, height >> level);
        if (formats[texture].type)
            glTexImage2D(GL_TEXTURE_2D, level, (GLint)formats[texture].internal, across, down, 0,
                         formats[texture].format, formats[texture].type, texels);
        else
            glCompressedTexImage2D(GL_TEXTURE_2D, level, formats[texture].internal, across, down, 0,
                                   (GLsizei)bytes, texels);
        texels += bytes;
        size -= bytes;
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, last_level);
}

static void draw_level(void *level)
{
    glUniform1i(glGetUniformLocation(program, "level"), *(const int *)level);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

uint8_t *gpu_draw(int width, int height, void (*draw)(void *user), void *user)
{
    GLuint target, frame;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, width, height);
    draw(user);
    uint8_t *pixels = malloc((size_t)width * height * 4);
    ck_assert_ptr_nonnull(pixels);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glDeleteFramebuffers(1, &frame);
    glDeleteRenderbuffers(1, &target);
    return pixels;
}

uint8_t *gpu_decode_level(enum texture texture, int width, int height, const void *texels,
                          size_t size, int level)
{
    if (!context)
        gpu_use_shaders(vertex_shader, fragment_shader);
    GLuint page;
    glGenTextures(1, &page);
    glBindTexture(GL_TEXTURE_2D, page);
    upload(texture, width, height, texels, size, level);
    uint8_t *pixels = gpu_draw(MAX(1, width >> level), MAX(1, height >> level), draw_level, &level);
    glDeleteTextures(1, &page);
    GLenum error = glGetError();
    ck_assert_msg(error == GL_NO_ERROR, "GL error %#x for %s", error,
                  atlasd_textures[texture].name);
    return pixels;
}

unsigned gpu_internal_format(enum texture texture)
{
    return formats[texture].internal;
}
