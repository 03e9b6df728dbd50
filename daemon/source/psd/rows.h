/* The stored rows of one channel of a layer, or of all those of the flattened picture in turn. */
#ifndef SOURCE_PSD_ROWS_H
#define SOURCE_PSD_ROWS_H
#include "base/digest.h"
#include "source/psd/file.h"

enum psd_compression { PSD_RAW, PSD_RLE, PSD_ZIP, PSD_ZIP_PREDICTED };

/* All zero has no rows. */
struct psd_rows {
    enum psd_compression compression;
    int depth;
    struct size size;
    size_t row_size; /* In bytes, once unpacked. */
    struct bytes data;
    struct digest digest; /* For zip: of that, once it has been asked for. */
    size_t *starts;       /* For RLE: of each row in `data`, and of the end. */
    uint8_t *unpacked;    /* For RLE, the last row that was read; for zip, all once one has been. */
};

/* Checks that the bytes can hold such rows, and decodes none. Close it after a failure too. */
bool psd_rows_open(struct psd_rows *rows, const struct psd *file, struct bytes stored,
                   struct size size, struct error *err);
void psd_rows_close(struct psd_rows *rows);

/* Gives `count` samples of row y from column x on, from 0 to 65535 at every depth. */
bool psd_rows_read(struct psd_rows *rows, int x, int y, int count, uint16_t *samples,
                   struct error *err);

/* Of the bytes that those rows are decoded from, which for zipped rows is all. */
struct digest psd_rows_digest(struct psd_rows *rows, int first, int count);

#endif
