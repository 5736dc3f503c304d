// Which of a view's instances need a palette, and where in the palette texture each one goes.
//
// An instance needs one if the view draws it as a mesh, and it is mixed, fades by a skeleton or has
// no vertex data of its own. A plain crowd of the last kind needs no jobs for those that do not
// fade: all its instances have a palette, in the order of its streams, and the job of one that
// fades writes over that.
#ifndef VAT_PALETTE_JOBS_H
#define VAT_PALETTE_JOBS_H

#include "draw_list.h"
#include "encoding.h"
#include "held_cells.h"
#include "mix_jobs.h"
#include "skeleton_tables.h"

typedef enum vat_pass_kind {
    VAT_PASS_VERTICES, // of the models that have them
    VAT_PASS_SKINNED,
    VAT_PASS_MIXED, // of any model
    VAT_PASS_KINDS,
} vat_pass_kind;

// The jobs of one draw into the palette texture.
typedef struct vat_palette_pass {
    uint32_t first, count;
    uint32_t most_bones;
} vat_palette_pass;

// A zeroed one has none.
typedef struct vat_palette_jobs {
    VAT_LIST(vat_gpu_palette_job) list;
    vat_palette_pass passes[VAT_PASS_KINDS];
    vat_mix_jobs mixes;
    uint32_t first_of_all; // the entry at which a plain crowd's palettes for all start
    uint32_t rows;         // of the palette texture, that all of this takes
    vat_gpu_id buffer;
    size_t buffer_bytes;
    uint32_t serial; // differs among all the lists that a crowd's views have had; 0 for none yet
    uint32_t crowd_version; // these two are what it was built from
    uint64_t list_serial;
} vat_palette_jobs;

// What the jobs are found from.
typedef struct vat_job_source {
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_epochs *epochs;
    const vat_draw_list *list; // in a listed crowd
    const uint8_t *details;    // likewise, by slot
    const vat_camera *camera;
    float detail; // the view's
    const vat_meshes *meshes;
} vat_job_source;

// The one model of a crowd that is not listed.
static inline const vat_gpu_model *vat_plain_model(const vat_groups *groups) {
    return groups->members.items[groups->groups.items->first_model].model;
}

static inline bool vat_always_has_palette(const vat_asset *asset) {
    return asset->kind.is_skinned || asset->has_skinned_tracks;
}

static inline uint32_t vat_entry_texels(bool is_3d, bool is_skinned) {
    return is_skinned ? VAT_ENTRY_TEXELS_SKINNED
           : is_3d    ? VAT_ENTRY_TEXELS_3D
                      : VAT_ENTRY_TEXELS_2D;
}

// Lists the jobs, gives their held poses cells, and uploads the list if the GL can instance.
void vat_find_palette_jobs(vat_context_plan *context, vat_palette_jobs *jobs, vat_held_cells *held,
                           const vat_job_source *source);

void vat_forget_palette_jobs(vat_commands *commands, vat_palette_jobs *jobs);

#endif
