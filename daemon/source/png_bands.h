/* A large PNG, of which a save must inflate every row, but decodes only those that it changed. */
#ifndef SOURCE_PNG_BANDS_H
#define SOURCE_PNG_BANDS_H
#include "source/source.h"

/* Renders the input as its kind would, or clears *is_added if the file is of a rarer sort. */
bool png_bands_render(const struct source_input *input, const struct order *orders, size_t count,
                      struct product *products, bool *is_added, struct error *err);

#endif
