#include "mix_jobs.h"

#include "playback/mix_sources.h"

uint32_t vat_add_mix_job(vat_commands *commands, vat_mix_jobs *jobs, vat_held_cells *held,
                         const vat_crowd *crowd, uint32_t slot, const vat_gpu_model *model) {
    vat_mix_job *job = VAT_APPEND(&crowd->environment->allocator, &jobs->list, 1);
    commands->failed |= !job || jobs->texels > INT32_MAX / VAT_TEXEL_BYTES;
    if (!job)
        return 0;
    uint32_t changed = vat_mix_of(crowd, slot)->changed_joints;
    *job = (vat_mix_job){
        model, slot, jobs->texels,
        vat_state_of(crowd, slot)->fade ? vat_find_held_cell(commands, held, crowd, slot, true) : 0,
        (uint32_t)vat_count_sources(crowd, slot)};
    size_t bytes = sizeof(vat_gpu_mix) + job->source_count * sizeof(vat_gpu_source) +
                   changed * sizeof(vat_joint);
    jobs->texels += (uint32_t)(bytes / VAT_TEXEL_BYTES);
    if (changed > 0) {
        jobs->texels += vat_changed_table_texels(model->asset);
        bytes = vat_solver_bytes(model->asset);
        jobs->solver_bytes = bytes > jobs->solver_bytes ? bytes : jobs->solver_bytes;
    }
    return job->address;
}

void vat_release_mix_jobs(const vat_allocator *allocator, vat_mix_jobs *jobs) {
    VAT_RELEASE_LIST(allocator, &jobs->list);
    VAT_RELEASE_LIST(allocator, &jobs->scratch);
    vat_clear_mix_jobs(jobs);
}
