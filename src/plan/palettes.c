#include "palettes.h"

#define LAYER_BYTES ((size_t)VAT_LAYER_ROWS * VAT_ROW_BYTES)

typedef struct filling {
    vat_context_plan *context;
    vat_palettes *palettes;
    const vat_palette_jobs *jobs;
    const vat_palette_scene *scene;
    vat_draw_call common;
} filling;

static bool uses_palettes(const vat_palette_scene *scene) {
    for (size_t i = 0; i < scene->groups->groups.count; i++)
        if (vat_group_may_have_palettes(&scene->groups->groups.items[i], scene->crowd->desc.fades))
            return true;
    return false;
}

void vat_note_pose_changes(vat_palettes *palettes, const vat_palette_scene *scene) {
    const vat_crowd *crowd = scene->crowd;
    const vat_dirty_set *slots = crowd->changes.slots;
    bool plays = vat_any_dirty(&slots[VAT_CHANGE_PLAY]);
    bool regroups = crowd->changes.population || vat_any_dirty(&crowd->changes.spawn_indices);
    bool moves = vat_any_dirty(&slots[VAT_CHANGE_XY]) || vat_any_dirty(&slots[VAT_CHANGE_Z]);
    bool poses = plays || regroups || vat_any_dirty(&slots[VAT_CHANGE_APPEARANCE]) ||
                 (moves && (crowd->desc.auto_step_pixels > 0 || vat_some_are_live(crowd))) ||
                 palettes->epochs.starts[0] != scene->epochs->starts[0] ||
                 palettes->epochs.starts[1] != scene->epochs->starts[1];
    regroups |= palettes->effects != scene->meshes->effects;
    palettes->effects = scene->meshes->effects;
    palettes->epochs = *scene->epochs;
    palettes->pose_version += poses;
    palettes->job_version +=
        scene->groups->listed ? regroups || (plays && crowd->desc.fades) : poses;
}

static void count_line_ends(vat_commands *commands, vat_palettes *palettes, uint32_t count) {
    uint32_t *numbers =
        count > palettes->number_count ? vat_command_data(commands, count, sizeof *numbers) : NULL;
    if (!numbers)
        return;
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = i;
    vat_refill_buffer(commands, &palettes->numbers, VAT_VERTEX_BUFFER, numbers,
                      count * sizeof *numbers);
    palettes->number_count = count;
}

// A line for each bone, and one more for the directory.
static vat_draw_call draw_of_lines(const filling *f, bool skinned, bool fades, uint32_t bones) {
    vat_draw_call draw = f->common;
    draw.variant =
        vat_posing_variant(f->context, f->scene->crowd, f->scene->groups->listed, skinned, fades);
    draw.count = 2 * (bones + 1);
    draw.bindings[0] = (vat_vertex_binding){VAT_FORMAT_CORNER_NUMBER, f->palettes->numbers};
    return draw;
}

static void draw_jobs(const filling *f, vat_pass_kind kind) {
    vat_commands *commands = &f->context->commands;
    const vat_palette_pass *pass = &f->jobs->passes[kind];
    if (pass->count == 0)
        return;
    vat_draw_call draw =
        draw_of_lines(f, kind == VAT_PASS_SKINNED, f->scene->crowd->desc.fades, pass->most_bones);
    if (kind == VAT_PASS_MIXED)
        draw.variant = vat_mixing_variant(f->context, f->scene->crowd);
    draw.vertex_array = f->palettes->job_array;
    if (f->context->capabilities.instancing) {
        vat_vertex_format format =
            f->scene->groups->listed ? VAT_FORMAT_PALETTE_JOB : VAT_FORMAT_PLAIN_JOB;
        draw.bindings[1] = (vat_vertex_binding){
            format, f->jobs->buffer, (size_t)pass->first * vat_vertex_layouts[format].stride};
        draw.instances = pass->count;
        vat_add_draw(commands, &draw);
        return;
    }
    for (uint32_t i = pass->first; i < pass->first + pass->count; i++) {
        memcpy(draw.uniforms.job, &f->jobs->list.items[i], sizeof draw.uniforms.job);
        vat_add_draw(commands, &draw);
    }
}

static void point_to_all(const vat_palette_jobs *jobs, const vat_asset *asset, uint32_t first,
                         vat_uniforms *uniforms) {
    uniforms->all_palettes[0] =
        jobs->first_of_all + first * vat_palette_bones(asset) - vat_first_bone(asset);
    uniforms->all_palettes[1] = vat_palette_bones(asset);
}

// Every instance of a plain crowd, each as if it were not fading.
static void draw_all(const filling *f, const vat_gpu_model *model) {
    const vat_asset *asset = model->asset;
    vat_draw_call draw = draw_of_lines(f, asset->kind.is_skinned, false, vat_palette_bones(asset));
    draw.vertex_array = f->palettes->stream_array;
    for (int stream = 0; stream < VAT_REGION_FADE; stream++)
        draw.bindings[1 + stream] =
            (vat_vertex_binding){(vat_vertex_format)(VAT_FORMAT_FIRST_STREAM + stream),
                                 f->scene->data->array, f->scene->data->offsets[stream]};
    draw.uniforms.model_tables = model->tables;
    point_to_all(f->jobs, asset, 0, &draw.uniforms);
    draw.instances = f->scene->crowd->order.spawned_count;
    if (draw.instances > 0)
        vat_add_draw(&f->context->commands, &draw);
}

static void reserve_texture(vat_commands *commands, vat_palettes *palettes, size_t bytes) {
    if (bytes <= palettes->texture_bytes)
        return;
    // A first one is exact, since many crowds never grow.
    size_t spare = palettes->texture && bytes < LAYER_BYTES ? bytes / 2 : 0;
    palettes->texture_bytes = vat_array_bytes(VAT_TEXEL_TEXTURE, bytes + spare);
    vat_retire_id(commands, &palettes->texture);
    vat_create_array(commands, &palettes->texture, VAT_TEXEL_TEXTURE, palettes->texture_bytes);
}

static void bind_held_poses(const vat_context_plan *context, const vat_crowd_data *data,
                            vat_draw_call *draw) {
    if (data->array)
        vat_bind_crowd_data(data, draw);
    else // WebGL refuses a draw whose sampler does not suit what the unit holds.
        vat_bind_unit(draw, VAT_UNIT_CROWD, context->tables.texture);
}

static void fill(filling *f, const vat_view_plan *view) {
    vat_commands *commands = &f->context->commands;
    const vat_groups *groups = f->scene->groups;
    const vat_gpu_model *plain = groups->listed ? NULL : vat_plain_model(groups);
    size_t bytes = f->palettes->texture_bytes;
    uint32_t rows = (uint32_t)((bytes < LAYER_BYTES ? bytes : LAYER_BYTES) / VAT_ROW_BYTES);
    f->common = (vat_draw_call){.raster.writes_color = true, .primitive = VAT_LINES};
    vat_set_clock_uniforms(f->scene->crowd, f->scene->epochs, &view->camera, &f->common.uniforms);
    vat_bind_unit(&f->common, VAT_UNIT_TABLES, f->context->tables.texture);
    bind_held_poses(f->context, plain ? &f->palettes->plain_data : f->scene->data, &f->common);
    for (uint32_t layer = 0; layer * VAT_LAYER_ROWS < f->jobs->rows; layer++) {
        vat_set_target(commands, f->palettes->texture, (int)layer, VAT_TEXTURE_WIDTH, (int)rows);
        f->common.uniforms.layer[0] = layer;
        f->common.uniforms.layer[1] = rows;
        if (plain && vat_always_has_palette(plain->asset))
            draw_all(f, plain);
        for (vat_pass_kind kind = 0; kind < VAT_PASS_KINDS; kind++)
            draw_jobs(f, kind);
    }
    vat_target_host(commands);
}

// Makes the objects that filling the palettes for some jobs needs.
static void prepare(vat_commands *commands, vat_palettes *palettes, const vat_palette_jobs *jobs,
                    const vat_groups *groups) {
    uint32_t bones = 0;
    for (size_t i = 0; palettes->number_count == 0 && i < groups->members.count; i++) {
        const vat_gpu_model *model = groups->members.items[i].model;
        uint32_t own = model ? vat_palette_bones(model->asset) : 0;
        bones = own > bones ? own : bones;
    }
    count_line_ends(commands, palettes, 2 * (bones + 1));
    vat_need_id(commands, &palettes->job_array);
    vat_need_id(commands, &palettes->stream_array);
    reserve_texture(commands, palettes, (size_t)jobs->rows * VAT_ROW_BYTES);
}

static void update_jobs(vat_context_plan *context, vat_palettes *palettes, vat_view_plan *view,
                        const vat_palette_scene *scene) {
    vat_palette_jobs *jobs = &view->palette_jobs;
    if (jobs->serial && jobs->crowd_version == palettes->job_version &&
        jobs->list_serial == view->list_serial)
        return;
    vat_job_source source = {scene->crowd,        scene->groups, scene->epochs, &view->list,
                             view->details.items, &view->camera, view->detail,  scene->meshes};
    vat_find_palette_jobs(context, jobs, &palettes->held, &source);
    vat_upload_held_cells(&context->commands, &palettes->held, scene->crowd,
                          scene->groups->listed ? scene->data : &palettes->plain_data);
    prepare(&context->commands, palettes, jobs, scene->groups);
    palettes->latest_serial += palettes->latest_serial == UINT32_MAX ? 2 : 1;
    jobs->serial = palettes->latest_serial;
    jobs->crowd_version = palettes->job_version;
    jobs->list_serial = view->list_serial;
}

static bool same_inputs(const vat_palette_inputs *a, const vat_palette_inputs *b) {
    return a->now == b->now && a->jobs_serial == b->jobs_serial &&
           a->pose_version == b->pose_version && a->interpolate == b->interpolate &&
           a->goal_version == b->goal_version && vat_same_camera(&a->camera, &b->camera);
}

void vat_plan_palettes(vat_context_plan *context, vat_palettes *palettes, vat_view_plan *view,
                       const vat_palette_scene *scene, bool draws) {
    const vat_crowd *crowd = scene->crowd;
    if (context->commands.failed || !uses_palettes(scene))
        return;
    update_jobs(context, palettes, view, scene);
    vat_palette_inputs inputs = {crowd->now, view->palette_jobs.serial, palettes->pose_version,
                                 vat_goal_version(crowd), crowd->interpolate};
    if (crowd->desc.auto_step_pixels > 0)
        inputs.camera = view->camera;
    if (context->commands.failed || !draws || view->palette_jobs.rows == 0 ||
        same_inputs(&inputs, &palettes->filled))
        return;
    vat_mix_jobs *mixes = &view->palette_jobs.mixes;
    if (mixes->list.count > 0 &&
        (mixes->solver_bytes > 0 || inputs.jobs_serial != palettes->filled.jobs_serial ||
         inputs.pose_version != palettes->filled.pose_version))
        context->upload_mixes(mixes, &(vat_mix_upload){&context->commands, crowd, scene->epochs,
                                                       scene->data, VAT_REGION_MIXES});
    palettes->filled = inputs;
    fill(&(filling){context, palettes, &view->palette_jobs, scene}, view);
}

void vat_bind_palettes(const vat_context_plan *context, const vat_palettes *palettes,
                       const vat_view_plan *view, const vat_groups *groups, uint32_t first,
                       vat_draw_call *draw) {
    vat_bind_unit(draw, VAT_UNIT_PALETTES,
                  palettes->texture ? palettes->texture : context->tables.texture);
    if (groups->listed)
        return;
    bind_held_poses(context, &palettes->plain_data, draw);
    point_to_all(&view->palette_jobs, vat_plain_model(groups)->asset, first, &draw->uniforms);
}

void vat_forget_palettes(vat_commands *commands, vat_palettes *palettes) {
    vat_gpu_id *ids[] = {&palettes->texture, &palettes->numbers, &palettes->job_array,
                         &palettes->stream_array};
    for (size_t i = 0; i < sizeof ids / sizeof(void *); i++)
        vat_retire_id(commands, ids[i]);
    vat_forget_crowd_data(commands, &palettes->plain_data);
    vat_forget_held_cells(&commands->arena.allocator, &palettes->held);
    *palettes = (vat_palettes){.latest_serial = palettes->latest_serial,
                               .job_version = palettes->job_version + 1};
}
