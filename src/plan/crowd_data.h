// The one GPU array that holds a crowd's regions: its streams of instances, and its tables.
#ifndef VAT_CROWD_DATA_H
#define VAT_CROWD_DATA_H

#include "commands.h"

// A zeroed one is empty.
typedef struct vat_crowd_data {
    vat_gpu_id array;
    bool in_texture; // otherwise in a vertex buffer
    size_t offsets[VAT_REGION_COUNT], sizes[VAT_REGION_COUNT], bytes;
    uint64_t draw_list; // the serial of the one in its region, or 0
} vat_crowd_data;

// Gives each region at least so many bytes. When one has to grow, the GPU copies all of them into
// a larger array, so nothing is uploaded again.
void vat_reserve_crowd_data(vat_commands *commands, vat_crowd_data *data, bool in_texture,
                            const size_t wanted[VAT_REGION_COUNT]);
void vat_forget_crowd_data(vat_commands *commands, vat_crowd_data *data);

// Staging memory that will be copied into a region, or NULL. It is a whole number of texels.
static inline void *vat_write_region(vat_commands *commands, const vat_crowd_data *data,
                                     vat_region region, size_t offset, size_t bytes) {
    return vat_stage_into(commands, data->array, data->offsets[region] + offset, bytes);
}

enum {
    VAT_MAX_RUNS = 32,
};

// Elements of a region to upload, in few calls. A zeroed one has none.
typedef struct vat_runs {
    uint32_t firsts[VAT_MAX_RUNS], ends[VAT_MAX_RUNS], count;
} vat_runs;

// The elements must rise. When the runs are used up, the last takes in the gaps too.
static inline void vat_add_to_runs(vat_runs *runs, uint32_t element) {
    if (runs->count == 0 || (runs->count < VAT_MAX_RUNS && runs->ends[runs->count - 1] < element))
        runs->firsts[runs->count++] = element;
    runs->ends[runs->count - 1] = element + 1;
}

// Puts a view's draw list into its region, unless that list is there already. The GPU copies it
// from `buffer`, or without one it is written from `slots`.
void vat_load_draw_list(vat_commands *commands, vat_crowd_data *data, uint64_t serial,
                        vat_gpu_id buffer, const uint32_t *slots, size_t count);

// For a crowd whose data is in a texture.
void vat_bind_crowd_data(const vat_crowd_data *data, vat_draw_call *draw);

#endif
