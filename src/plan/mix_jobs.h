// The mixed instances that a pass needs, and where in a region of the crowd's data each one's mix
// goes.
#ifndef VAT_MIX_JOBS_H
#define VAT_MIX_JOBS_H

#include "encoding.h"
#include "gpu_model.h"
#include "held_cells.h"
#include "mix_layout.h"

typedef struct vat_mix_job {
    const vat_gpu_model *model;
    uint32_t slot;
    uint32_t address; // in texels
    uint32_t held;
    uint32_t source_count;
} vat_mix_job;

// A zeroed one has none.
typedef struct vat_mix_jobs {
    VAT_LIST(vat_mix_job) list;
    uint32_t texels;
    size_t solver_bytes;    // that the largest live pose needs; 0 if none is live
    VAT_LIST(char) scratch; // that much for each task
} vat_mix_jobs;

// What writing the mixes needs besides.
typedef struct vat_mix_upload {
    vat_commands *commands;
    const vat_crowd *crowd;
    const vat_epochs *epochs;
    vat_crowd_data *data;
    vat_region region;
} vat_mix_upload;

static inline uint32_t vat_changed_table_texels(const vat_asset *asset) {
    return (asset->skeleton.joint_count + 7) / 8;
}

static inline void vat_clear_mix_jobs(vat_mix_jobs *jobs) {
    jobs->list.count = jobs->solver_bytes = jobs->texels = 0;
}

// Returns the address of the instance's mix. It gives a held pose its cell.
uint32_t vat_add_mix_job(vat_commands *commands, vat_mix_jobs *jobs, vat_held_cells *held,
                         const vat_crowd *crowd, uint32_t slot, const vat_gpu_model *model);

void vat_release_mix_jobs(const vat_allocator *allocator, vat_mix_jobs *jobs);

// Solves the live poses, on the host's threads, and uploads the mixes. It is in mix_upload.c, and
// is called only through the context's plan, so that a program which never mixes does not link it.
void vat_upload_mixes(vat_mix_jobs *jobs, const vat_mix_upload *upload);

#endif
