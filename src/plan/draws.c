#include "draws.h"

#include "levels.h"
#include "passes_3d.h"

typedef struct drawing {
    vat_context_plan *context;
    const vat_crowd_plan *plan;
    const vat_view_plan *view;
    const vat_draw_request *request;
    vat_draw_call common;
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
                              .front_is_clockwise = is_3d && vat_camera_mirrors(&d->view->camera)};
}

static void fill_common(drawing *d) {
    const vat_crowd *crowd = d->request->crowd;
    vat_uniforms *uniforms = &d->common.uniforms;
    d->common.raster = raster_of(d);
    vat_set_clock_uniforms(crowd, &d->plan->streams.epochs, &d->view->camera, uniforms);
    memcpy(uniforms->light, d->request->light, sizeof uniforms->light);
    if (vat_is_3d(crowd))
        vat_find_eye(&d->view->camera, uniforms->vat_eye);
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
    if (draw->variant & VAT_SWITCH(SINGLY))
        draw->slots = d->view->list.slots.items + batch.first;
    else if (draw->variant & VAT_SWITCH(LISTED))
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
    draw->count = mesh->sections.index_count;
    draw->instances = batch.count;
    draw->uniforms.model_tables = model->tables;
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

static void add_draw(const drawing *d, const vat_group *group, vat_batch batch,
                     vat_draw_call *draw) {
    if (draw->count == 0 || draw->instances == 0)
        return;
    if (group && draw->variant & VAT_SWITCH(ONE_LAYER))
        draw->uniforms.atlas_layer =
            (float)d->plan->groups.members.items[group->first_model].model->pages->cell.layer;
    if (draw->variant & VAT_SWITCH(FLIPBOOKS))
        vat_bind_unit(draw, VAT_UNIT_SHEET, d->plan->sheet.texture);
    if (group)
        vat_bind_group(d->context, group, draw);
    if (draw->variant & VAT_SWITCH(PALETTES))
        vat_bind_palettes(d->context, &d->plan->palettes, d->view, &d->plan->groups, batch.first,
                          draw);
    vat_add_draw(&d->context->commands, draw);
}

static vat_draw_call start_draw(const drawing *d, const vat_group *group, vat_batch batch,
                                vat_frame_needs needs) {
    vat_draw_call draw = d->common;
    needs.fading = d->request->crowd->fades.count > 0 || vat_some_are_mixed(d->request->crowd);
    draw.variant = vat_choose_variant(d->context, d->request->crowd, d->plan->groups.listed, group,
                                      batch.geometry, needs);
    if (!group)
        set_quads(d, batch, &draw);
    else if (batch.geometry == VAT_GEOMETRY_CHUNKS)
        set_chunks(d, batch, &draw);
    else
        set_mesh(d, group, batch, &draw);
    return draw;
}

static void draw_batch_2d(const drawing *d, vat_batch batch) {
    const vat_group *group =
        batch.geometry == VAT_GEOMETRY_QUADS ? NULL : &d->plan->groups.groups.items[batch.group];
    unsigned effects = d->plan->meshes.effects;
    vat_frame_needs needs = {.colors = effects & (VAT_SHOWN_DARK | VAT_SHOWN_DUAL_BLEND),
                             .masks = effects & VAT_SHOWN_MASKED,
                             .dual_source = d->request->dual_source};
    vat_draw_call draw = start_draw(d, group, batch, needs);
    add_draw(d, group, batch, &draw);
}

static void draw_batch_3d(const drawing *d, vat_batch batch) {
    const vat_group *group = &d->plan->groups.groups.items[batch.group];
    const vat_asset *asset = d->plan->groups.members.items[group->first_model].model->asset;
    const vat_mesh *mesh = &d->plan->meshes.by_model.items[group->first_model];
    if (batch.translucent && d->request->desc->depth_only)
        return;
    vat_pass_3d passes[VAT_MAX_PASSES];
    int count = vat_find_passes(d->request->crowd, asset, &mesh->sections, &batch, passes);
    for (const vat_pass_3d *pass = passes; pass < passes + count; pass++) {
        vat_frame_needs needs = {.discards = pass->discards};
        for (int level = batch.level; level <= batch.coarsest_level; level++)
            needs.spares_palettes |= vat_level_spares_palette(d->request->crowd, asset, level);
        vat_draw_call draw = start_draw(d, group, batch, needs);
        draw.first = pass->indices.first;
        draw.count = pass->indices.count;
        draw.uniforms.level = batch.level;
        draw.uniforms.translucent = batch.translucent;
        draw.raster.culling = pass->culling;
        draw.raster.blends = pass->blends;
        draw.raster.writes_depth = !batch.translucent;
        add_draw(d, group, batch, &draw);
    }
}

static void draw_batch(const drawing *d, vat_batch batch) {
    (VAT_3D && vat_is_3d(d->request->crowd) ? draw_batch_3d : draw_batch_2d)(d, batch);
}

// A plain crowd's range is one stretch of its streams, with the gaps and the hidden inside it.
static vat_draw_counts draw_plain(const drawing *d, uint32_t first, uint32_t end) {
    const vat_crowd *crowd = d->request->crowd;
    vat_batch batch = {0, crowd->order.spawned_count, .traits = vat_traits_of_all(crowd)};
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
    if (counts.drawn == 0)
        return counts;
    draw_batch(d, batch);
    batch.translucent = true;
    if (vat_is_3d(crowd))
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
        counts.drawn += vat_batch_repeats(&batch) ? 0 : batch.count;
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
    return (plan->groups.listed ? draw_listed : draw_plain)(&d, first, end);
}
