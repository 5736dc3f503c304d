#include "attachments.h"

enum {
    MOUNT_TEXELS = sizeof(vat_gpu_mount) / VAT_TEXEL_BYTES,
    SLOTS_PER_ROW = VAT_ROW_BYTES / sizeof(vat_gpu_parent),
};

typedef struct planning {
    vat_context_plan *context;
    vat_commands *commands;
    vat_attachment_plan *plan;
    const vat_attachment_scene *scene;
    const vat_crowd *crowd;
    const vat_links *links;
} planning;

// ---- Jobs ---------------------------------------------------------------------------------------

static vat_gpu_mount encode_mount(const planning *p, const vat_mount *mount) {
    const vat_asset *asset = mount->model->asset;
    int model = vat_find_model(&p->crowd->models, mount->model);
    vat_gpu_mount encoded = {.tables = p->scene->groups->members.items[model].model->tables,
                             .stop_count = 1,
                             .flags = (mount->position_only ? VAT_MOUNT_POSITION_ONLY : 0) |
                                      (p->crowd->desc.y_down ? VAT_MOUNT_Y_DOWN : 0),
                             .offset = VAT_IDENTITY};
    if (mount->socket >= asset->info.socket_count) {
        encoded.joint = (uint32_t)(mount->socket - asset->info.socket_count) + 1;
    } else if (mount->socket >= 0) {
        encoded.channel = vat_socket_channel(asset, mount->socket);
        encoded.held_transform = encoded.channel - asset->part_count;
        if (asset->skeleton.joint_count > 0) {
            encoded.joint = (uint32_t)(asset->skeleton.sockets[mount->socket].joint + 1);
            encoded.offset = asset->skeleton.sockets[mount->socket].offset;
        }
    }
    return encoded;
}

// `texels` is the whole region, and the copies start at `next_copy`.
static void write_mounts(const planning *p, void *texels, uint32_t next_copy) {
    const vat_slot_stops *stops = &p->plan->stops;
    vat_gpu_mount *out = texels;
    for (uint32_t i = 0; i < p->crowd->mounts.count; i++, out++) {
        const vat_mount *mount = &p->crowd->mounts.items[i];
        *out = mount->model ? encode_mount(p, mount) : (vat_gpu_mount){0};
        if (!mount->model || mount->slot_part < 0)
            continue;
        out->stop_count = vat_stop_count(stops, i);
        out->first_copy = next_copy;
        for (uint32_t stop = 0; stop < out->stop_count; stop++) {
            const vat_slot_stop *run = vat_stop_of(stops, i, stop);
            for (uint32_t index = run->first_submesh; index < run->end_submesh; index++) {
                const vat_submesh *submesh = &mount->model->asset->submeshes[index];
                ((vat_gpu_slot_copy *)texels)[next_copy++] =
                    (vat_gpu_slot_copy){submesh->part, submesh->copy, stop};
            }
        }
        out->copy_count = next_copy - out->first_copy;
    }
}

static void write_jobs(const planning *p, vat_gpu_attachment_job *jobs) {
    for (uint32_t slot = 0; slot < p->crowd->instances.slot_count; slot++) {
        const vat_link *link = vat_link_at(p->links, slot);
        jobs[slot] = (vat_gpu_attachment_job){link->parent, link->mount};
    }
}

static uint32_t first_job_texel(const planning *p) {
    return (uint32_t)p->crowd->mounts.count * MOUNT_TEXELS;
}

static void upload_jobs(const planning *p) {
    vat_attachment_plan *plan = p->plan;
    p->commands->failed |= !vat_find_slot_stops(&plan->stops, p->crowd);
    if (p->commands->failed)
        return;
    uint32_t first_copy = first_job_texel(p) + p->crowd->instances.slot_count;
    size_t bytes = ((size_t)first_copy + plan->stops.submesh_count) * VAT_TEXEL_BYTES;
    size_t wanted[VAT_REGION_COUNT] = {[VAT_REGION_ATTACHMENTS] = bytes,
                                       [VAT_REGION_PARENTS] =
                                           p->crowd->instances.slot_count * sizeof(vat_gpu_parent)};
    vat_reserve_crowd_data(p->commands, p->scene->data, true, wanted);
    void *texels = vat_write_region(p->commands, p->scene->data, VAT_REGION_ATTACHMENTS, 0, bytes);
    if (!texels)
        return;
    write_mounts(p, texels, first_copy);
    write_jobs(p, (vat_gpu_attachment_job *)texels + first_job_texel(p));
    plan->has_jobs = true;
    plan->link_version = p->links->version;
}

// ---- Passes -------------------------------------------------------------------------------------

static void reserve_texture(const planning *p) {
    vat_attachment_plan *plan = p->plan;
    size_t bytes = vat_array_bytes(VAT_TEXEL_TEXTURE, p->scene->data->sizes[VAT_REGION_PARENTS]);
    if (bytes <= plan->texture_bytes)
        return;
    vat_retire_id(p->commands, &plan->texture);
    vat_create_array(p->commands, &plan->texture, VAT_TEXEL_TEXTURE, bytes);
    plan->texture_bytes = bytes;
}

static void draw_points(const planning *p, const vat_attachment_level *level, vat_draw_call draw) {
    for (int skinned = 1; skinned >= 0; skinned--) {
        draw.variant = vat_attaching_variant(p->context, p->crowd, skinned);
        draw.first = level->first_point[skinned];
        draw.count = level->point_count[skinned];
        if (!skinned)
            vat_bind_unit(&draw, VAT_UNIT_WORDS, p->context->words.texture);
        if (draw.count > 0)
            vat_add_draw(p->commands, &draw);
    }
}

static void draw_level(const planning *p, const vat_attachment_points *points, int depth,
                       vat_draw_call *draw) {
    const vat_crowd_data *data = p->scene->data;
    const vat_attachment_level *level = &points->plain.levels[depth];
    size_t first_row = level->first_slot / SLOTS_PER_ROW;
    size_t last_row = (level->end_slot - 1) / SLOTS_PER_ROW;
    size_t rows = p->plan->texture_bytes / VAT_ROW_BYTES;
    draw->uniforms.layer[1] = rows < VAT_LAYER_ROWS ? (uint32_t)rows : VAT_LAYER_ROWS;
    for (size_t layer = first_row / VAT_LAYER_ROWS; layer <= last_row / VAT_LAYER_ROWS; layer++) {
        draw->uniforms.layer[0] = (uint32_t)layer;
        vat_set_target(p->commands, p->plan->texture, (int)layer, VAT_TEXTURE_WIDTH,
                       (int)draw->uniforms.layer[1]);
        draw->vertex_array = vat_need_id(p->commands, &p->plan->plain_array);
        draw->bindings[0] = (vat_vertex_binding){VAT_FORMAT_CORNER_NUMBER, points->plain.buffer};
        draw_points(p, level, *draw);
        draw->vertex_array = vat_need_id(p->commands, &p->plan->held_array);
        draw->bindings[0] = (vat_vertex_binding){VAT_FORMAT_ATTACHMENT_POINT, points->held.buffer};
        draw_points(p, &points->held.levels[depth], *draw);
    }
    vat_copy_array(p->commands, data->array,
                   data->offsets[VAT_REGION_PARENTS] + first_row * VAT_ROW_BYTES, p->plan->texture,
                   first_row * VAT_ROW_BYTES, (last_row + 1 - first_row) * VAT_ROW_BYTES);
}

static void draw_levels(const planning *p, const vat_view_plan *view) {
    const vat_attachment_points *points = &view->attachment_points;
    reserve_texture(p);
    vat_draw_call draw = {.raster.writes_color = true,
                          .uniforms.items = {first_job_texel(p)},
                          .primitive = VAT_POINTS};
    vat_set_clock_uniforms(p->crowd, p->scene->epochs, &view->camera, &draw.uniforms);
    vat_bind_unit(&draw, VAT_UNIT_TABLES, p->context->tables.texture);
    vat_bind_crowd_data(p->scene->data, &draw);
    for (int depth = 0; depth < VAT_MAX_DEPTH && points->plain.levels[depth].end_slot > 0; depth++)
        draw_level(p, points, depth, &draw);
    vat_target_host(p->commands);
}

void vat_plan_attachments(vat_context_plan *context, vat_attachment_plan *plan,
                          const vat_attachment_scene *scene) {
    const vat_crowd *crowd = scene->crowd;
    planning p = {context, &context->commands, plan, scene, crowd, &crowd->instances.links};
    if (p.links->count == 0 || p.commands->failed)
        return;
    for (int change = 0; change < VAT_CHANGE_KINDS; change++)
        if (vat_any_dirty(&crowd->changes.slots[change]))
            plan->list_serial = 0;
    plan->play_version += vat_any_dirty(&crowd->changes.slots[VAT_CHANGE_PLAY]);
    if (!plan->has_jobs || plan->link_version != p.links->version)
        upload_jobs(&p);
}

static bool matrices_are_current(const planning *p, const vat_view_plan *view) {
    return p->plan->list_serial == view->list_serial && p->plan->now == p->crowd->now &&
           p->plan->interpolate == p->crowd->interpolate &&
           p->plan->goal_version == vat_goal_version(p->crowd) &&
           (!(p->crowd->desc.auto_step_pixels > 0) ||
            vat_same_camera(&p->plan->camera, &view->camera));
}

static void upload_mixes(const planning *p, vat_view_plan *view) {
    vat_mix_jobs *mixes = &view->attachment_points.mixes;
    const vat_epochs *epochs = p->scene->epochs;
    bool are_current = p->plan->list_serial == view->list_serial && mixes->solver_bytes == 0 &&
                       p->plan->mix_epoch == epochs->starts[epochs->current];
    if (mixes->list.count > 0 && !are_current)
        p->context->upload_mixes(mixes, &(vat_mix_upload){p->commands, p->crowd, epochs,
                                                          p->scene->data, VAT_REGION_PARENT_MIXES});
    p->plan->mix_epoch = epochs->starts[epochs->current];
}

void vat_plan_parent_matrices(vat_context_plan *context, vat_attachment_plan *plan,
                              vat_view_plan *view, const vat_attachment_scene *scene, bool draws) {
    const vat_crowd *crowd = scene->crowd;
    planning p = {context, &context->commands, plan, scene, crowd, &crowd->instances.links};
    if (p.links->count == 0 || p.commands->failed)
        return;
    vat_choose_attachment_points(p.commands, &view->attachment_points,
                                 &(vat_point_source){crowd, &view->list, view->details.items,
                                                     view->list_serial, plan->play_version,
                                                     scene->held, scene->data, scene->groups,
                                                     view->levels.items});
    if (p.commands->failed || !draws || view->attachment_points.plain.levels->end_slot == 0 ||
        matrices_are_current(&p, view))
        return;
    upload_mixes(&p, view);
    draw_levels(&p, view);
    plan->goal_version = vat_goal_version(crowd);
    plan->list_serial = view->list_serial;
    plan->now = crowd->now;
    plan->interpolate = crowd->interpolate;
    plan->camera = view->camera;
}
