// The flipbook sheet: its size, the table that leads the shader to its cells, and the offscreen
// draws that paint new pictures into it.
#ifndef VAT_PAINTING_H
#define VAT_PAINTING_H

#include "flipbooks.h"
#include "meshes.h"

// A zeroed one has no cells.
typedef struct vat_sheet {
    vat_gpu_id texture, vertex_array;
    int cell_pixels, columns, rows;
} vat_sheet;

// The sheet that holds so many pictures, or as many as the crowd's budget allows.
vat_sheet vat_size_sheet(const vat_crowd *crowd, double pictures, int max_texture_size);
void vat_forget_sheet(vat_commands *commands, vat_sheet *sheet);

static inline uint32_t vat_cells_of(const vat_sheet *sheet) {
    return (uint32_t)(sheet->columns * sheet->rows);
}

// With its mipmaps.
size_t vat_sheet_bytes(const vat_sheet *sheet);

// The most that the table can take.
size_t vat_flipbook_table_bytes(const vat_flipbooks *flipbooks);
void vat_upload_flipbook_table(vat_commands *commands, const vat_crowd_data *data,
                               const vat_flipbooks *flipbooks, const vat_crowd *crowd);

typedef struct vat_painter {
    vat_context_plan *context;
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_meshes *meshes;
    const vat_crowd_data *data;
} vat_painter;

// Paints the flipbooks' new pictures, in a draw for each group.
void vat_paint_pictures(const vat_painter *painter, vat_sheet *sheet,
                        const vat_flipbooks *flipbooks);

#endif
