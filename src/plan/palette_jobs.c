#include "palette_jobs.h"

#include "base/geometry.h"
#include "levels.h"
#include "playback/attach.h"

enum {
    MESHES_AT_ONCE = 256,
};

typedef struct finder {
    vat_commands *commands;
    vat_palette_jobs *jobs;
    vat_held_cells *held;
    const vat_job_source *source;
    vat_palette_pass *pass;
    uint32_t entries_in_row;
    uint64_t next_entry;
} finder;

static const vat_gpu_model *model_of(const finder *f, uint32_t index) {
    return f->source->groups->members.items[index].model;
}

static void begin_entries(finder *f, uint32_t entry_texels) {
    f->entries_in_row = vat_entries_in_row(entry_texels);
    f->next_entry = (uint64_t)f->jobs->rows * f->entries_in_row;
}

static void end_entries(finder *f) {
    uint64_t rows = (f->next_entry + f->entries_in_row - 1) / f->entries_in_row;
    f->commands->failed |= rows > vat_array_limit(VAT_TEXEL_TEXTURE) / VAT_ROW_BYTES;
    f->jobs->rows = f->commands->failed ? 0 : (uint32_t)rows;
}

// The furthest that a vertex lies from where its bones put it, in any pose that goes into a fade or
// a mix.
static float largest_residual(const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    const vat_clip *clips = vat_asset_of(crowd, state)->clips;
    const vat_held_pose *held = vat_held_pose_of(crowd, state);
    float largest = vat_max(clips[state->cursor.clip].residual, mix ? mix->residual : 0);
    if (state->fade)
        largest = vat_max(largest, clips[vat_fade_of(crowd, state)->cursor.clip].residual);
    for (uint32_t i = 0; held && i < held->step_count; i++)
        largest = vat_max(largest, clips[held->steps[i].clip].residual);
    return held && held->base ? INFINITY : largest;
}

// Residuals are half of what a fading vertex costs in 2D. In 3D they carry the normals too.
static bool fades_by_bones_alone(const vat_job_source *source, uint32_t slot) {
    const vat_crowd *crowd = source->crowd;
    if (!crowd->desc.lod || vat_is_3d(crowd))
        return false;
    float position[3];
    vat_position_of(crowd, vat_root_of(&crowd->instances.links, slot), position);
    float pixels = largest_residual(crowd, slot) * vat_world_scale_of(crowd, slot).largest *
                   source->camera->pixels_per_unit;
    return pixels * source->detail <= crowd->desc.lod_error * vat_clip_w(source->camera, position);
}

static void add_job(finder *f, uint32_t slot, uint32_t key, const vat_gpu_model *model) {
    const vat_crowd *crowd = f->source->crowd;
    vat_gpu_palette_job *job = VAT_APPEND(&crowd->environment->allocator, &f->jobs->list, 1);
    uint32_t bones = vat_palette_bones(model->asset);
    f->commands->failed |= !job;
    if (!job)
        return;
    bool is_fading = crowd->fades.count > 0 && vat_state_of(crowd, slot)->fade;
    bool bones_alone = is_fading && fades_by_bones_alone(f->source, slot);
    *job = (vat_gpu_palette_job){
        .key = key,
        .palette = (uint32_t)f->next_entry - vat_first_bone(model->asset),
        .held = is_fading ? vat_find_held_cell(f->commands, f->held, crowd, slot, !bones_alone) : 0,
        .tables = model->tables};
    job->held |= bones_alone ? VAT_JOB_BONES_ALONE : 0;
    f->next_entry += bones;
    f->pass->count++;
    f->pass->most_bones = bones > f->pass->most_bones ? bones : f->pass->most_bones;
}

static void find_for_mesh(finder *f, uint32_t slot, const vat_group *group) {
    const vat_crowd *crowd = f->source->crowd;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_gpu_model *model = model_of(f, group->mixes ? state->model : group->first_model);
    if (vat_joins_run(f->source->meshes, slot))
        return;
    if (vat_some_are_mixed(crowd) && vat_is_mixed(crowd, slot))
        vat_add_mix_job(f->commands, &f->jobs->mixes, f->held, crowd, slot, model);
    else if (vat_always_has_palette(model->asset) ||
             (state->fade && model->asset->skeleton.joint_count))
        add_job(f, slot, slot, model);
}

static void find_in_batch(finder *f, const vat_batch *batch, const vat_group *group) {
    const vat_crowd *crowd = f->source->crowd;
    const uint32_t *slots = f->source->list->slots.items + batch->first;
    bool always = vat_group_always_has_palettes(group);
    bool mixes = vat_some_are_mixed(crowd);
    if (!always && !(group->has_skeleton && (crowd->fades.count > 0 || mixes)))
        return;
    if (vat_batch_repeats(batch) ||
        (batch->level > 0 &&
         vat_level_spares_palette(crowd, model_of(f, group->first_model)->asset, batch->level)))
        return;
    // Room for every mesh, so that a frame in which more of them fade allocates nothing.
    f->commands->failed |= !VAT_RESERVE(&crowd->environment->allocator, &f->jobs->list,
                                        f->jobs->list.count + batch->count - batch->flipbook_count);
    // Meshes and flipbooks alternate at random, so the meshes are picked out without a branch.
    uint32_t meshes[MESHES_AT_ONCE] = {0};
    for (uint32_t next = 0; next < batch->count;) {
        uint32_t count = 0;
        for (; next < batch->count && count < MESHES_AT_ONCE; next++) {
            meshes[count] = slots[next];
            count += f->source->details[slots[next]] == VAT_DETAIL_MESH;
        }
        for (uint32_t i = 0; i < count; i++)
            if (always || mixes || vat_state_of(crowd, meshes[i])->fade)
                find_for_mesh(f, meshes[i], group);
    }
}

static void add_runs(finder *f, const vat_mix_job *mix) {
    const vat_asset *asset = mix->model->asset;
    bool bones_alone = fades_by_bones_alone(f->source, mix->slot);
    // The sources' own bones serve only to carry residuals and masks.
    bool has_masks = f->source->meshes->effects & VAT_SHOWN_MASKED;
    bool has_one_run = asset->kind.is_skinned || (bones_alone && !has_masks);
    uint32_t runs = has_one_run ? 1 : 1 + mix->source_count, bones = vat_palette_bones(asset);
    vat_gpu_palette_job *jobs =
        VAT_APPEND(&f->source->crowd->environment->allocator, &f->jobs->list, runs);
    f->commands->failed |= !jobs;
    for (uint32_t run = 0; jobs && run < runs; run++, f->next_entry += bones)
        jobs[run] =
            (vat_gpu_palette_job){mix->slot, (uint32_t)f->next_entry - vat_first_bone(asset),
                                  mix->address | (bones_alone ? VAT_JOB_BONES_ALONE : 0), run};
    f->pass->count += runs;
    f->pass->most_bones = bones > f->pass->most_bones ? bones : f->pass->most_bones;
}

static void find_mixed(finder *f) {
    f->pass = &f->jobs->passes[VAT_PASS_MIXED];
    f->pass->first = (uint32_t)f->jobs->list.count;
    begin_entries(f,
                  vat_is_3d(f->source->crowd) ? VAT_ENTRY_TEXELS_MIX_3D : VAT_ENTRY_TEXELS_MIX_2D);
    for (size_t i = 0; i < f->jobs->mixes.list.count; i++)
        add_runs(f, &f->jobs->mixes.list.items[i]);
    end_entries(f);
}

static void find_listed(finder *f) {
    const vat_draw_list *list = f->source->list;
    begin_entries(f, VAT_ENTRY_TEXELS_DIRECTORY);
    f->next_entry += f->source->crowd->instances.slot_count;
    end_entries(f);
    for (int skinned = 0; skinned < 2; skinned++) {
        f->pass = &f->jobs->passes[skinned];
        f->pass->first = (uint32_t)f->jobs->list.count;
        begin_entries(f, vat_entry_texels(vat_is_3d(f->source->crowd), skinned));
        for (size_t i = 0; i < list->batches.count; i++) {
            const vat_batch *batch = &list->batches.items[i];
            if (batch->geometry == VAT_GEOMETRY_QUADS)
                continue;
            const vat_group *group = &f->source->groups->groups.items[batch->group];
            if (((group->always & VAT_SWITCH(SKINNED)) != 0) == skinned)
                find_in_batch(f, batch, group);
        }
        end_entries(f);
    }
    find_mixed(f);
    if (f->jobs->list.count == 0)
        f->jobs->rows = 0;
}

static void find_plain(finder *f) {
    const vat_crowd *crowd = f->source->crowd;
    const vat_fades *fades = &crowd->fades;
    const vat_gpu_model *model = vat_plain_model(f->source->groups);
    const vat_asset *asset = model->asset;
    begin_entries(f, VAT_ENTRY_TEXELS_DIRECTORY);
    f->next_entry += fades->used;
    end_entries(f);
    f->pass = &f->jobs->passes[asset->kind.is_skinned];
    begin_entries(f, vat_entry_texels(asset->kind.is_3d, asset->kind.is_skinned));
    f->jobs->first_of_all = (uint32_t)f->next_entry;
    if (vat_always_has_palette(asset))
        f->next_entry += (uint64_t)crowd->order.spawned_count * vat_palette_bones(asset);
    uint64_t end_of_all = f->next_entry;
    for (uint32_t index = 0; index < fades->used; index++) {
        uint32_t slot = VAT_AT(fades->entries, index).slot;
        if (!vat_fade_is_live(fades, index) || !vat_has_bit(&crowd->instances.shown, slot))
            continue;
        if (vat_always_has_palette(asset))
            f->next_entry =
                f->jobs->first_of_all +
                (uint64_t)vat_state_of(crowd, slot)->spawn_index * vat_palette_bones(asset);
        add_job(f, slot, index, model);
    }
    f->next_entry = vat_always_has_palette(asset) ? end_of_all : f->next_entry;
    end_entries(f);
}

static void encode_plain_job(const vat_job_source *source, vat_gpu_palette_job job,
                             vat_gpu_plain_job *out) {
    uint32_t slot = VAT_AT(source->crowd->fades.entries, job.key).slot;
    void *const fields[VAT_STREAM_COUNT] = {[VAT_REGION_XY] = out->xy,
                                            [VAT_REGION_Z] = &out->z,
                                            [VAT_REGION_PLAY] = &out->play,
                                            [VAT_REGION_APPEARANCE] = &out->appearance,
                                            [VAT_REGION_FADE] = &out->fade};
    *out = (vat_gpu_plain_job){job};
    for (vat_region stream = 0; stream < VAT_STREAM_COUNT; stream++)
        if (fields[stream])
            vat_encode_elements(&(vat_encoder){source->crowd, source->epochs, stream}, slot,
                                slot + 1, fields[stream]);
}

static void upload(vat_commands *commands, vat_palette_jobs *jobs, const vat_job_source *source) {
    bool listed = source->groups->listed;
    size_t bytes =
        jobs->list.count * (listed ? sizeof(vat_gpu_palette_job) : sizeof(vat_gpu_plain_job));
    if (bytes > jobs->buffer_bytes) {
        jobs->buffer_bytes = vat_array_bytes(VAT_VERTEX_BUFFER, bytes + bytes / 2);
        vat_retire_id(commands, &jobs->buffer);
        vat_create_array(commands, &jobs->buffer, VAT_VERTEX_BUFFER, jobs->buffer_bytes);
    }
    void *out = vat_stage_into(commands, jobs->buffer, 0, bytes);
    if (out && listed)
        memcpy(out, jobs->list.items, bytes);
    for (size_t i = 0; out && !listed && i < jobs->list.count; i++)
        encode_plain_job(source, jobs->list.items[i], (vat_gpu_plain_job *)out + i);
}

void vat_find_palette_jobs(vat_context_plan *context, vat_palette_jobs *jobs, vat_held_cells *held,
                           const vat_job_source *source) {
    finder f = {&context->commands, jobs, held, source};
    jobs->list.count = jobs->rows = 0;
    vat_clear_mix_jobs(&jobs->mixes);
    memset(jobs->passes, 0, sizeof jobs->passes);
    vat_sweep_held_cells(f.commands, held, source->crowd);
    (source->groups->listed ? find_listed : find_plain)(&f);
    if (jobs->list.count > 0 && context->capabilities.instancing && !f.commands->failed)
        upload(f.commands, jobs, source);
}

void vat_forget_palette_jobs(vat_commands *commands, vat_palette_jobs *jobs) {
    vat_retire_id(commands, &jobs->buffer);
    VAT_RELEASE_LIST(&commands->arena.allocator, &jobs->list);
    vat_release_mix_jobs(&commands->arena.allocator, &jobs->mixes);
    *jobs = (vat_palette_jobs){0};
}
