// A 3D mesh has the triangles of every piece that anyone wears, and the shader drops the unworn
// ones. Where too many would be dropped, a batch of solid instances is drawn piece by piece
// instead, each piece for its own wearers.
#ifndef VAT_PIECE_BATCHES_H
#define VAT_PIECE_BATCHES_H

#include "draw_list.h"

// Splits those batches of a finished 3D list. False when out of memory.
bool vat_split_batches_by_piece(vat_draw_list *list, const vat_list_source *source);

#endif
