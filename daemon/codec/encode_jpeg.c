#include "codec/bands.h"
#include "codec/jpeg_trap.h"

enum { QUALITY = 92, OUTPUT_STEP = 64 * 1024 };

struct destination {
    struct jpeg_destination_mgr manager;
    struct buffer *out;
};

static struct buffer *buffer_of(j_compress_ptr writer)
{
    return ((struct destination *)writer->dest)->out;
}

static void give_room(j_compress_ptr writer)
{
    struct jpeg_trap *trap = (struct jpeg_trap *)writer->err;
    struct buffer *out = buffer_of(writer);
    if (!buffer_reserve(out, OUTPUT_STEP, trap->err))
        longjmp(trap->escape, 1);
    writer->dest->next_output_byte = out->data + out->size;
    writer->dest->free_in_buffer = OUTPUT_STEP;
}

static boolean take_full_step(j_compress_ptr writer)
{
    buffer_of(writer)->size += OUTPUT_STEP;
    give_room(writer);
    return TRUE;
}

static void take_last_step(j_compress_ptr writer)
{
    buffer_of(writer)->size += OUTPUT_STEP - writer->dest->free_in_buffer;
}

static void write_bands(j_compress_ptr writer, struct bands *bands)
{
    writer->image_width = bands->rows.size.width;
    writer->image_height = bands->rows.size.height;
    writer->input_components = 4;
    writer->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(writer);
    jpeg_set_quality(writer, QUALITY, TRUE);
    /* Colour at full resolution: drawn art has sharp edges between hues. */
    writer->comp_info[0].h_samp_factor = 1;
    writer->comp_info[0].v_samp_factor = 1;

    jpeg_start_compress(writer, TRUE);
    while (bands_next(bands)) {
        for (int y = 0; y < bands->band.height; y++) {
            uint8_t *row = image_at(&bands->band, 0, y);
            jpeg_write_scanlines(writer, &row, 1);
        }
    }
    jpeg_finish_compress(writer);
}

static bool write_trapped(j_compress_ptr writer, struct jpeg_trap *trap,
                          struct destination *destination, struct bands *bands)
{
    if (setjmp(trap->escape))
        return false;
    jpeg_create_compress(writer);
    writer->dest = &destination->manager;
    write_bands(writer, bands);
    return true;
}

bool encode_jpeg(struct rows rows, struct buffer *out, struct error *err)
{
    struct bands bands;
    if (!bands_open(&bands, rows, err))
        return false;
    struct jpeg_trap trap;
    struct jpeg_compress_struct writer = { .err = jpeg_trap_init(&trap, err) };
    struct destination destination = {
        .manager = { .init_destination = give_room,
                     .empty_output_buffer = take_full_step,
                     .term_destination = take_last_step },
        .out = out,
    };
    bool ok = write_trapped(&writer, &trap, &destination, &bands);
    jpeg_destroy_compress(&writer);
    bands_close(&bands);
    return ok;
}
