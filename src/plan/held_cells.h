// The GPU's copies of the poses that interrupted fades start from. A pose is worked out and
// uploaded when a view first draws its instance as a mesh, and keeps its cell until it changes or
// ends.
#ifndef VAT_HELD_CELLS_H
#define VAT_HELD_CELLS_H

#include "crowd_data.h"
#include "playback/crowd.h"

typedef struct vat_held_cell {
    uint32_t pose, serial; // the held pose that it has; a serial of 0 for none
    uint32_t slot;         // of that pose's instance, until it is uploaded; then VAT_NO_SLOT
    bool has_vertices;
} vat_held_cell;

// A zeroed one is empty.
typedef struct vat_held_cells {
    VAT_LIST(vat_held_cell) cells;
    VAT_LIST(uint32_t) cell_of; // by held pose: the cell that it last had
    VAT_LIST(char) scratch;
    uint32_t cell_texels; // enough for a pose of any of the crowd's models
    uint32_t next_free;   // no cell before this is free
} vat_held_cells;

// Frees the cells of the poses that have changed. Call it before a round of vat_find_held_cell().
void vat_sweep_held_cells(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd);

// For vat_gpu_palette_job.held. The instance must be in a fade. Vertices are most of the work, and
// are left out until someone asks for them.
uint32_t vat_find_held_cell(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd,
                            uint32_t slot, bool with_vertices);

// Uploads the poses that have been given a cell since the last call.
void vat_upload_held_cells(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd,
                           vat_crowd_data *data);

void vat_forget_held_cells(const vat_allocator *allocator, vat_held_cells *held);
size_t vat_held_cells_bytes(const vat_held_cells *held);

#endif
