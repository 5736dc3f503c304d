#include "view.h"

static void upload_list(vat_commands *commands, vat_view_plan *view) {
    const vat_draw_list *list = &view->list;
    size_t bytes = list->slots.count * sizeof *list->slots.items;
    if (bytes > 0)
        vat_refill_buffer(commands, &view->slot_buffer, VAT_VERTEX_BUFFER, list->slots.items,
                          bytes);
    if (list->chunks.count > 0)
        vat_refill_buffer(commands, &view->chunk_buffer, VAT_VERTEX_BUFFER, list->chunks.items,
                          list->chunks.count * sizeof *list->chunks.items);
}

static bool build_list(vat_view_plan *view, const vat_scene *scene) {
    const vat_crowd *crowd = scene->crowd;
    const vat_allocator *allocator = &crowd->environment->allocator;
    size_t with_levels = crowd->desc.lod && vat_is_3d(crowd) ? crowd->instances.capacity : 0;
    if (!VAT_RESERVE(allocator, &view->details, crowd->instances.capacity) ||
        !VAT_RESERVE(allocator, &view->levels, with_levels) ||
        !VAT_RESERVE_SCRATCH(allocator, &view->depths, with_levels))
        return false;
    vat_detail_rules rules = {scene->bounds, view->camera, view->detail, view->finest_level,
                              with_levels > 0 ? view->depths.items : NULL};
    vat_choose_details(crowd, &rules, view->details.items);
    return vat_build_draw_list(&view->list,
                               &(vat_list_source){crowd, scene->groups, scene->meshes,
                                                  scene->traits, &rules, view->details.items,
                                                  view->levels.items, view->for_ranges}) &&
           (crowd->instances.links.at_slots == 0 ||
            scene->paint_at_slots(&view->list, crowd, scene->meshes, scene->stops));
}

void vat_keep_view_in_order(vat_view_plan *view, const vat_crowd *crowd) {
    view->has_list &= view->for_ranges || !vat_is_3d(crowd);
    view->for_ranges = true;
}

void vat_plan_view(vat_context_plan *context, vat_view_plan *view, const vat_scene *scene,
                   vat_crowd_data *data, const vat_camera *camera) {
    bool is_current = view->has_list && view->scene_version == scene->version &&
                      view->order_version == scene->crowd->order.version &&
                      (!scene->bounds || vat_same_camera(camera, &view->camera));
    view->camera = *camera;
    if (!is_current && scene->groups->listed) {
        view->scene_version = scene->version;
        view->order_version = scene->crowd->order.version;
        view->list_serial = ++context->lists_built;
        view->has_list = build_list(view, scene);
        context->commands.failed |= !view->has_list;
        if (view->has_list && context->capabilities.instancing)
            upload_list(&context->commands, view);
    }
    if (view->has_list && view->list.chunks.count > 0)
        vat_load_draw_list(&context->commands, data, view->list_serial,
                           context->capabilities.textures_from_memory ? 0 : view->slot_buffer,
                           view->list.slots.items, view->list.slots.count);
}

void vat_forget_view(vat_commands *commands, vat_view_plan *view) {
    vat_retire_id(commands, &view->slot_buffer);
    vat_retire_id(commands, &view->chunk_buffer);
    vat_forget_palette_jobs(commands, &view->palette_jobs);
    vat_forget_attachment_points(commands, &view->attachment_points);
    vat_release_draw_list(&commands->arena.allocator, &view->list);
    view->has_list = false;
}

void vat_release_view(vat_commands *commands, vat_view_plan *view) {
    vat_forget_view(commands, view);
    VAT_RELEASE_LIST(&commands->arena.allocator, &view->details);
    VAT_RELEASE_LIST(&commands->arena.allocator, &view->levels);
    VAT_RELEASE_LIST(&commands->arena.allocator, &view->depths);
}

size_t vat_view_cpu_bytes(const vat_view_plan *view) {
    return VAT_LIST_BYTES(view->details) + VAT_LIST_BYTES(view->levels) +
           VAT_LIST_BYTES(view->depths) + VAT_LIST_BYTES(view->palette_jobs.list) +
           VAT_LIST_BYTES(view->palette_jobs.mixes.list) + vat_draw_list_bytes(&view->list);
}

size_t vat_view_gpu_bytes(const vat_view_plan *view) {
    return view->palette_jobs.buffer_bytes + view->attachment_points.plain.bytes +
           view->attachment_points.held.bytes +
           (view->slot_buffer ? view->list.slots.count * sizeof(uint32_t) : 0) +
           view->list.chunks.count * sizeof(vat_gpu_chunk);
}
