#include "tests/support/gpu.h"

#include "tests/wine/windows/host.h"

uint8_t *gpu_decode_level(enum texture texture, int width, int height, const void *texels,
                          size_t size, int level)
{
    struct message question = { { ASK_GPU_DECODE, size, { texture, width, height, level } },
                                (char *)texels };
    return (uint8_t *)host_ask(question).data;
}

unsigned gpu_internal_format(enum texture texture)
{
    return host_ask_number((struct message){ .head = { ASK_GPU_FORMAT, 0, { texture } } });
}
