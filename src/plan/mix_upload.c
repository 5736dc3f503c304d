// Writes mixes straight into the staging data, which has fresh storage in each frame, so the CPU
// never waits for the GPU.
#include "mix_jobs.h"

#include "playback/mix_poses.h"
#include "skeleton_tables.h"
#include "tables.h"

enum {
    MOST_TASKS = 64,
    LEAST_TASK_JOBS = 128,
};

typedef uint32_t texel[4];

typedef struct writing {
    const vat_mix_jobs *jobs;
    const vat_crowd *crowd;
    const vat_epochs *epochs;
    uint32_t task_jobs;
    texel *out;
} writing;

static vat_gpu_source encode_source(const writing *w, const vat_mix_job *job,
                                    const vat_skeleton_addresses *at,
                                    const vat_mix_source *source) {
    const vat_asset *asset = job->model->asset;
    double epoch = w->epochs->starts[w->epochs->current];
    vat_gpu_source encoded = {.share = {source->share[0], source->share[1]},
                              .total = {source->total[0], source->total[1]},
                              .flags = source->is_even ? 0 : VAT_SOURCE_IS_UNEVEN};
    if (source->cursor)
        encoded.play =
            vat_encode_play(&asset->clips[source->clip], source->cursor, source->span, epoch);
    if (source->fade_milliseconds) {
        encoded.fade_start = (float)(source->fade_start - epoch);
        encoded.fade_rate = 1000.0f / (float)source->fade_milliseconds;
    }
    if (!source->is_layer)
        return encoded;
    int reference = vat_reference_of(source->style, source->clip);
    uint32_t clip_skin = vat_clip_skin(asset, reference, vat_state_of(w->crowd, job->slot)->skin);
    encoded.subtree = vat_subtree_of(asset, source->style);
    encoded.flags |= VAT_SOURCE_IS_LAYER | (source->starts_layer ? VAT_SOURCE_STARTS_LAYER : 0) |
                     (source->is_reference ? VAT_SOURCE_IS_REFERENCE : 0) |
                     (source->style.only_keyed ? VAT_SOURCE_ONLY_KEYED : 0);
    encoded.layering =
        4 * at->layering + (uint32_t)((size_t)source->clip * vat_layering_words(asset));
    encoded.part_layering = encoded.layering + asset->skeleton.joint_count;
    encoded.reference =
        source->style.additive ? at->tracks + clip_skin * asset->skeleton.joint_count : 0;
    return encoded;
}

// Staging memory is not zeroed, and the room that goals of no weight leave stays as it was.
static void write_changed_joints(const vat_solver *solver, texel *out) {
    uint16_t *places = memset(out, 0, vat_changed_table_texels(solver->asset) * sizeof *out);
    vat_joint *joints = (vat_joint *)out;
    uint16_t count = 0;
    for (uint32_t joint = 0; joint < solver->asset->skeleton.joint_count; joint++)
        if (solver->statuses[joint] == VAT_JOINT_CHANGED) {
            *--joints = solver->joints[joint];
            places[joint] = ++count;
        }
}

static void write_mix(const writing *w, const vat_mix_job *job, const vat_skeleton_addresses *at,
                      void *scratch) {
    const vat_live_pose *live = vat_live_pose_of(w->crowd, job->slot);
    vat_mix_source sources[VAT_MAX_SOURCES];
    int count = vat_list_sources(w->crowd, job->slot, sources);
    vat_gpu_mix *mix = (vat_gpu_mix *)(w->out + job->address);
    vat_gpu_source *encoded = (vat_gpu_source *)(mix + 1);
    texel *changed =
        (texel *)((vat_joint *)(encoded + count) + vat_mix_of(w->crowd, job->slot)->changed_joints);
    *mix = (vat_gpu_mix){(uint32_t)count | vat_to_bits(VAT_MIX_EPOCH, w->epochs->current),
                         job->held, job->model->tables, live ? (uint32_t)(changed - w->out) : 0};
    for (int i = 0; i < count; i++)
        encoded[i] = encode_source(w, job, at, &sources[i]);
    if (!live)
        return;
    vat_layered_pose pose;
    vat_affine to_model;
    bool has_goals = vat_find_world_to_model(w->crowd, job->slot, &to_model);
    vat_layer_sources(w->crowd, job->slot, sources, count, &pose);
    vat_solver solver = vat_start_solver(&pose, scratch);
    vat_solve_live_pose(&solver, live, has_goals ? &to_model : NULL);
    write_changed_joints(&solver, changed);
}

// An attached instance's goals need its parent's pose, and there is one scratch memory for that.
static bool needs_own_turn(const writing *w, const vat_mix_job *job) {
    return vat_is_attached(&w->crowd->instances.links, job->slot) &&
           vat_live_pose_of(w->crowd, job->slot);
}

static void write_range(const writing *w, uint32_t first, uint32_t end, bool own_turns) {
    const vat_mix_job *jobs = w->jobs->list.items;
    char *scratch = w->jobs->solver_bytes
                        ? w->jobs->scratch.items + first / w->task_jobs * w->jobs->solver_bytes
                        : NULL;
    const vat_gpu_model *model = NULL;
    vat_skeleton_addresses at = {0};
    for (const vat_mix_job *job = jobs + first; job < jobs + end; job++) {
        if (needs_own_turn(w, job) != own_turns)
            continue;
        if (!model || job->model != model)
            at = vat_find_skeleton_addresses(job->model->asset, vat_skeleton_address(job->model));
        model = job->model;
        write_mix(w, job, &at, scratch);
    }
}

static void write_task(void *argument, uint32_t first, uint32_t end) {
    write_range(argument, first, end, false);
}

void vat_upload_mixes(vat_mix_jobs *jobs, const vat_mix_upload *upload) {
    const vat_crowd *crowd = upload->crowd;
    uint32_t count = (uint32_t)jobs->list.count, share = count / MOST_TASKS + 1;
    size_t wanted[VAT_REGION_COUNT] = {0};
    wanted[upload->region] = (size_t)jobs->texels * VAT_TEXEL_BYTES;
    upload->commands->failed |= !VAT_RESERVE_SCRATCH(
        &crowd->environment->allocator, &jobs->scratch,
        (count / LEAST_TASK_JOBS < MOST_TASKS ? count / LEAST_TASK_JOBS + 1 : MOST_TASKS) *
            jobs->solver_bytes);
    if (upload->commands->failed)
        return;
    vat_reserve_crowd_data(upload->commands, upload->data, true, wanted);
    writing w = {jobs, crowd, upload->epochs, share > LEAST_TASK_JOBS ? share : LEAST_TASK_JOBS,
                 vat_write_region(upload->commands, upload->data, upload->region, 0,
                                  wanted[upload->region])};
    if (!w.out)
        return;
    vat_for_ranges(crowd->environment, write_task, count, w.task_jobs, &w);
    if (crowd->instances.links.count > 0 && jobs->solver_bytes > 0)
        write_range(&w, 0, count, true);
}
