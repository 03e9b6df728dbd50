/* A Photoshop file's layers, as a tree for the compositor. */
#ifndef SOURCE_PSD_TREE_H
#define SOURCE_PSD_TREE_H
#include "source/layers/layers.h"
#include "source/psd/file.h"

/* The tree borrows the file. Free it after a failure too. */
bool psd_tree_read(const struct psd *file, bool converts, struct layer_tree *tree,
                   struct error *err);
void psd_tree_free(struct layer_tree *tree);

#endif
