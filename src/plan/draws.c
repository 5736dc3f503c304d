#include "draws.h"

typedef struct drawing {
    vat_context_plan *context;
    const vat_crowd_plan *plan;
    const vat_view_plan *view;
    const vat_draw_request *request;
    vat_draw_call common;
    bool translucent; // the second round of a 3D crowd
} drawing;

static vat_raster_state raster_of(const drawing *d) {
    const vat_draw_desc *desc = d->request->desc;
    bool is_3d = vat_is_3d(d->request->crowd);
    return (vat_raster_state){.writes_color = !desc->depth_only,
                              .blends = true,
                              .tests_depth = is_3d || desc->depth_only || desc->depth_test,
                              .writes_depth = is_3d || desc->depth_only,
                              .reversed_z = desc->reversed_z,
                              .has_faces = is_3d,
                              .front_is_clockwise =
                                  is_3d && vat_camera_mirrors(&d->view->camera, desc->reversed_z)};
}

static void fill_common(drawing *d) {
    const vat_crowd *crowd = d->request->crowd;
    vat_uniforms *uniforms = &d->common.uniforms;
    d->common.raster = raster_of(d);
    vat_set_clock_uniforms(crowd, &d->plan->streams.epochs, &d->view->camera, uniforms);
    memcpy(uniforms->light, d->request->light, sizeof uniforms->light);
    vat_find_eye(&d->view->camera, d->request->desc->reversed_z, uniforms->vat_eye);
    uniforms->least_alpha = d->request->desc->depth_only ? 0.5f : 0.5f / 255;
    uniforms->sheet[0] = (float)d->plan->sheet.columns;
    uniforms->sheet[1] = (float)d->plan->sheet.rows;
    vat_bind_unit(&d->common, VAT_UNIT_TABLES, d->context->tables.texture);
    if (d->plan->groups.listed)
        vat_bind_crowd_data(&d->plan->data, &d->common);
}

static vat_vertex_binding slots_from(const drawing *d, uint32_t item) {
    return (vat_vertex_binding){VAT_FORMAT_SLOT, d->view->slot_buffer, item * sizeof(uint32_t)};
}

// ES 3.0 has no base instance, so the attributes themselves start at the first.
static void bind_instances(const drawing *d, vat_batch batch, vat_draw_call *draw,
                           vat_vertex_binding *binding) {
    const vat_crowd_data *data = &d->plan->data;
    if (draw->variant & VAT_SWITCH_SINGLY)
        draw->slots = d->view->list.slots.items + batch.first;
    else if (draw->variant & VAT_SWITCH_LISTED)
        *binding = slots_from(d, batch.first);
    for (vat_region stream = 0; !data->in_texture && stream < VAT_STREAM_COUNT; stream++)
        if (data->sizes[stream] > 0)
            *binding++ = (vat_vertex_binding){
                (vat_vertex_format)(VAT_FORMAT_FIRST_STREAM + stream), data->array,
                data->offsets[stream] + (size_t)batch.first * vat_stream_bytes(stream)};
}

static void set_mesh(const drawing *d, const vat_group *group, vat_batch batch,
                     vat_draw_call *draw) {
    const vat_gpu_model *model = d->plan->groups.members.items[group->first_model].model;
    const vat_mesh *mesh = &d->plan->meshes.by_model.items[group->first_model];
    vat_vertex_binding *binding = draw->bindings;
    *binding++ = (vat_vertex_binding){VAT_FORMAT_VERTEX, model->vertices};
    if (model->asset->kind.is_3d)
        *binding++ = (vat_vertex_binding){VAT_FORMAT_SURFACE_3D, model->vertices_3d};
    if (model->asset->kind.is_3d && vat_palette_bones(model->asset) > 0 &&
        (model->asset->kind.is_skinned || d->request->crowd->desc.fades))
        *binding++ = (vat_vertex_binding){VAT_FORMAT_SKINNED_3D, model->vertices_3d};
    bind_instances(d, batch, draw, binding);
    draw->vertex_array = mesh->vertex_array;
    draw->indices = mesh->indices;
    draw->primitive = vat_index_bytes(model->asset) == 2 ? VAT_TRIANGLES_16 : VAT_TRIANGLES_32;
    draw->first = d->translucent ? mesh->opaque_count : 0;
    draw->count = (d->translucent ? mesh->index_count : mesh->opaque_count) - draw->first;
    draw->instances = batch.count;
    draw->uniforms.model_tables = model->tables;
    draw->uniforms.atlas_layer = (float)model->pages->cell.layer;
    draw->raster.culls_back_faces =
        draw->raster.has_faces && !(draw->variant & VAT_SWITCH_TWO_SIDED);
    draw->raster.writes_depth &= !d->translucent;
}

static void set_chunks(const drawing *d, vat_batch batch, vat_draw_call *draw) {
    draw->vertex_array = d->context->chunk_array;
    draw->indices = d->context->chunk_indices;
    draw->bindings[0] = (vat_vertex_binding){VAT_FORMAT_CORNER_NUMBER, d->context->corner_numbers};
    draw->bindings[1] = (vat_vertex_binding){VAT_FORMAT_CHUNK, d->view->chunk_buffer,
                                             batch.first_chunk * sizeof(vat_gpu_chunk)};
    draw->uniforms.items[0] = batch.first;
    draw->uniforms.items[1] = batch.first + batch.count;
    draw->primitive = VAT_TRIANGLES_16;
    draw->count = VAT_CHUNK_INDICES;
    draw->instances = batch.chunk_count;
}

static void set_quads(const drawing *d, vat_batch batch, vat_draw_call *draw) {
    draw->vertex_array = d->context->quad_array;
    draw->bindings[0] = (vat_vertex_binding){VAT_FORMAT_CORNER_NUMBER, d->context->corner_numbers};
    draw->bindings[1] = slots_from(d, batch.first);
    draw->primitive = VAT_STRIP;
    draw->count = 4;
    draw->instances = batch.count;
}

static void draw_batch(const drawing *d, vat_batch batch) {
    const vat_crowd *crowd = d->request->crowd;
    const vat_groups *groups = &d->plan->groups;
    const vat_group *group =
        batch.geometry == VAT_GEOMETRY_QUADS ? NULL : &groups->groups.items[batch.group];
    unsigned effects = d->plan->meshes.effects;
    vat_frame_needs needs = {.colors = effects & (VAT_SHOWN_DARK | VAT_SHOWN_DUAL_BLEND),
                             .masks = effects & VAT_SHOWN_MASKED,
                             .mirrored = crowd->instances.mirrored_count > 0 ||
                                         vat_some_mount_mirrors(&crowd->mounts),
                             .fading = crowd->fades.count > 0,
                             .dual_source = d->request->dual_source};
    vat_draw_call draw = d->common;
    draw.variant =
        vat_choose_variant(d->context, crowd, groups->listed, group, batch.geometry, needs);
    if (!group)
        set_quads(d, batch, &draw);
    else if (batch.geometry == VAT_GEOMETRY_CHUNKS)
        set_chunks(d, batch, &draw);
    else
        set_mesh(d, group, batch, &draw);
    if (draw.count == 0 || draw.instances == 0)
        return;
    if (draw.variant & VAT_SWITCH_FLIPBOOKS)
        vat_bind_unit(&draw, VAT_UNIT_SHEET, d->plan->sheet.texture);
    if (group)
        vat_bind_group(d->context, group, &draw);
    if (draw.variant & VAT_SWITCH_PALETTES)
        vat_bind_palettes(d->context, &d->plan->palettes, d->view, groups, batch.first, &draw);
    vat_add_draw(&d->context->commands, &draw);
}

// A plain crowd's range is one stretch of its streams, with the gaps and the hidden inside it.
static vat_draw_counts draw_plain(const drawing *d, uint32_t first, uint32_t end) {
    const vat_crowd *crowd = d->request->crowd;
    vat_batch batch = {0, crowd->order.spawned_count};
    vat_draw_counts counts = {.drawn = crowd->instances.shown_count};
    if (end - first < crowd->instances.live) {
        const uint32_t *slots = crowd->order.places.items;
        batch.first = vat_state_of(crowd, slots[first])->spawn_index;
        batch.count = vat_state_of(crowd, slots[end - 1])->spawn_index + 1 - batch.first;
        counts.drawn = end - first;
        for (uint32_t place = first;
             crowd->instances.shown_count < crowd->instances.live && place < end; place++)
            counts.drawn -= !vat_has_bit(&crowd->instances.shown, slots[place]);
    }
    if (counts.drawn > 0)
        draw_batch(d, batch);
    return counts;
}

static vat_draw_counts draw_listed(const drawing *d, uint32_t first, uint32_t end) {
    const vat_draw_list *list = &d->view->list;
    bool in_order = !vat_is_3d(d->request->crowd);
    vat_draw_counts counts = {0};
    for (size_t i = in_order ? vat_first_batch_from(list, first) : 0; i < list->batches.count;
         i++) {
        if (in_order && list->places.items[list->batches.items[i].first] >= end)
            break;
        vat_batch batch = vat_clip_batch(list, list->batches.items[i], first, end);
        if (batch.count == 0)
            continue;
        counts.split |= in_order && counts.drawn > 0 && d->context->capabilities.instancing;
        counts.drawn += batch.count;
        counts.flipbooks += batch.flipbook_count;
        draw_batch(d, batch);
    }
    return counts;
}

static uint32_t clamp_place(int64_t place, uint32_t places) {
    return place < 0 ? 0 : place < places ? (uint32_t)place : places;
}

vat_draw_counts vat_plan_draws(vat_context_plan *context, const vat_crowd_plan *plan,
                               const vat_view_plan *view, const vat_draw_request *request) {
    const vat_draw_desc *desc = request->desc;
    uint32_t places = request->crowd->instances.live;
    uint32_t first = desc->ranged ? clamp_place(desc->first, places) : 0;
    uint32_t end = desc->ranged ? clamp_place((int64_t)desc->first + desc->count, places) : places;
    first = vat_round_to_family(request->crowd, first);
    end = vat_round_to_family(request->crowd, end);
    if (first >= end)
        return (vat_draw_counts){0};
    drawing d = {context, plan, view, request};
    fill_common(&d);
    vat_draw_counts counts = (plan->groups.listed ? draw_listed : draw_plain)(&d, first, end);
    d.translucent = true;
    if (vat_is_3d(request->crowd) && !desc->depth_only)
        (plan->groups.listed ? draw_listed : draw_plain)(&d, first, end);
    return counts;
}
