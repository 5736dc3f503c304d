#include "crowd_plan.h"

#include "quad_lists.h"

#include <math.h>

enum {
    FIRST_SHARE =
        8, // with outfits, the sheet starts at no more than one part in this of its budget
    CELLS_PER_ROW = 16, // few outfits need less than this, so more rows would get no pictures
};

static bool measures(const vat_crowd *crowd) {
    return crowd->desc.cull || crowd->desc.lod;
}

void vat_forget_crowd_plan(vat_context_plan *context, vat_crowd_plan *plan) {
    const vat_allocator *allocator = &context->environment->allocator;
    vat_forget_crowd_data(&context->commands, &plan->data);
    vat_forget_streams(&context->commands, &plan->streams);
    vat_forget_meshes(&context->commands, &plan->meshes);
    vat_forget_palettes(&context->commands, &plan->palettes);
    vat_forget_attachments(&context->commands, &plan->attachments);
    vat_forget_sheet(&context->commands, &plan->sheet);
    vat_forget_flipbooks(allocator, &plan->flipbooks);
    vat_release_flipbook_rows(allocator, &plan->flipbooks.rows);
    vat_release_outfit_data(allocator, &plan->outfits);
    VAT_RELEASE_COLUMN(allocator, &plan->bounds.by_four_slots);
    VAT_RELEASE_COLUMN(allocator, &plan->attached_boxes);
    VAT_RELEASE_COLUMN(allocator, &plan->traits.by_slot);
    plan->knows_models = false;
}

void vat_remove_planned_model(vat_context_plan *context, vat_crowd_plan *plan, uint32_t index) {
    vat_leave_group(&plan->groups, index);
    vat_drop_flipbooks_of(&context->environment->allocator, &plan->flipbooks, index);
    plan->knows_models = false;
}

void vat_add_planned_model(vat_context_plan *context, vat_crowd_plan *plan,
                           const vat_joining *joining) {
    if (joining->listed != plan->groups.listed)
        vat_forget_crowd_plan(context, plan);
    vat_remove_planned_model(context, plan, joining->index);
    vat_join_group(&plan->groups, joining);
}

// Every clip in every outfit would be far too much. So with outfits the sheet starts small, and
// grows when what is in play does not fit.
static double count_wanted_pictures(const vat_crowd_plan *plan, const vat_crowd *crowd,
                                    uint32_t most_cells) {
    double all = vat_count_all_pictures(crowd);
    if (!crowd->desc.outfits)
        return all;
    double in_play = vat_count_pictures_in_play(&plan->flipbooks, crowd);
    double cells = vat_cells_of(&plan->sheet);
    return fmax(fmin(all, (double)most_cells / FIRST_SHARE),
                in_play > cells ? fmax(in_play, 2 * cells) : 0);
}

// Gives the outfits their rows, and makes the sheet anew if it needs to be larger.
static bool fit_sheet(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd,
                      bool models_changed) {
    const vat_allocator *allocator = &context->environment->allocator;
    vat_flipbooks *flipbooks = &plan->flipbooks;
    int side = context->capabilities.max_texture_size;
    vat_sheet largest = vat_size_sheet(crowd, INFINITY, side);
    if (!vat_update_flipbook_rows(&flipbooks->rows, crowd, vat_cells_of(&largest) / CELLS_PER_ROW,
                                  models_changed))
        return false;
    if (!models_changed && !flipbooks->rows.changed && !crowd->changes.clip_skins)
        return true;
    if (flipbooks->rows.changed)
        vat_drop_stale_rows(allocator, flipbooks);
    vat_sheet wanted =
        vat_size_sheet(crowd, count_wanted_pictures(plan, crowd, vat_cells_of(&largest)), side);
    if (vat_cells_of(&wanted) > vat_cells_of(&plan->sheet)) {
        vat_forget_sheet(&context->commands, &plan->sheet);
        vat_forget_flipbooks(allocator, flipbooks);
        plan->sheet = wanted;
        if (!vat_give_cells(allocator, flipbooks, vat_cells_of(&wanted)))
            return false;
    }
    return vat_index_flipbooks(flipbooks, crowd);
}

static void learn_models(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd) {
    vat_forget_meshes(&context->commands, &plan->meshes);
    vat_forget_palettes(&context->commands, &plan->palettes);
    vat_forget_attachments(&context->commands, &plan->attachments);
    vat_make_meshes(context, &plan->meshes, &plan->groups, crowd);
    plan->knows_models = true;
    plan->layout_version = context->layout_version;
}

static void reserve_data(vat_commands *commands, vat_crowd_plan *plan, const vat_crowd *crowd) {
    size_t wanted[VAT_REGION_COUNT] = {0};
    vat_size_streams(crowd, plan->groups.listed, wanted);
    if (plan->meshes.chunk_room > 0) {
        wanted[VAT_REGION_MODELS] = VAT_MAX_MODELS * sizeof(vat_gpu_model_entry);
        wanted[VAT_REGION_CHUNKS] =
            (size_t)plan->meshes.chunk_room * VAT_CHUNK_CORNERS * sizeof(vat_gpu_vertex);
        wanted[VAT_REGION_DRAW_LIST] = wanted[VAT_REGION_Z]; // a word for each slot
        wanted[VAT_REGION_FLIPBOOKS] = vat_flipbook_table_bytes(&plan->flipbooks);
    }
    vat_reserve_crowd_data(commands, &plan->data, plan->groups.listed, wanted);
}

static void upload_model_entries(vat_commands *commands, const vat_crowd_plan *plan) {
    size_t count = plan->groups.members.count;
    vat_gpu_model_entry *entries =
        vat_write_region(commands, &plan->data, VAT_REGION_MODELS, 0, count * sizeof *entries);
    for (size_t i = 0; entries && i < count; i++) {
        const vat_gpu_model *model = plan->groups.members.items[i].model;
        entries[i] =
            (vat_gpu_model_entry){model ? model->tables : 0, plan->flipbooks.first_of_model[i],
                                  plan->meshes.by_model.items[i].sprite_frames};
    }
}

// Says whether lists of chunks are out of date.
static bool plan_meshes(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd,
                        bool models_changed) {
    vat_commands *commands = &context->commands;
    vat_meshes *meshes = &plan->meshes;
    if (crowd->desc.outfits)
        commands->failed |= !vat_update_worn_parts(&meshes->worn, crowd, models_changed);
    if (commands->failed)
        return false;
    bool may_differ = models_changed || crowd->changes.clip_skins || meshes->worn.changed;
    bool changed =
        may_differ && vat_plan_meshes(context, meshes, &plan->groups, &plan->data, crowd);
    if (vat_has_quad_lists(context, crowd))
        changed |= vat_plan_quad_lists(commands, meshes, &plan->data, crowd, may_differ);
    else if (crowd->desc.outfits)
        vat_upload_worn_parts(commands, &meshes->worn, &plan->data, crowd, models_changed);
    if (crowd->desc.outfits)
        vat_plan_outfits(&plan->outfits,
                         &(vat_outfit_upload){commands, &plan->data, crowd, &meshes->worn,
                                              &plan->flipbooks, models_changed});
    return changed;
}

// Says whether instances that have not changed themselves have gained or lost their flipbooks.
static bool plan_flipbooks(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd,
                           bool models_changed) {
    vat_flipbooks *flipbooks = &plan->flipbooks;
    bool keys_changed = models_changed || flipbooks->rows.changed;
    if (flipbooks->cell_count == 0 || context->commands.failed ||
        !(keys_changed || crowd->changes.clip_skins || flipbooks->has_work))
        return false;
    bool is_first = flipbooks->updates == 0;
    context->commands.failed |= !vat_update_flipbooks(flipbooks, crowd);
    if (context->commands.failed)
        return false;
    if (keys_changed || flipbooks->changed)
        vat_upload_flipbook_table(&context->commands, &plan->data, flipbooks, crowd);
    vat_paint_pictures(&(vat_painter){context, crowd, &plan->groups, &plan->meshes, &plan->data},
                       &plan->sheet, flipbooks);
    return is_first || flipbooks->usability_changed || flipbooks->rows.changed;
}

static void tell_if_sheet_is_full(vat_crowd_plan *plan, const vat_crowd *crowd) {
    if (plan->told_of_full_sheet || !vat_flipbooks_lack_room(&plan->flipbooks, crowd))
        return;
    plan->told_of_full_sheet = true;
    vat_advise(crowd->environment,
               "a clip in play has no room for a flipbook, so its instances stay meshes at any "
               "size; raise `lod_bytes` (%zu), or lower `lod_pixels` (%g)",
               crowd->desc.lod_bytes, crowd->desc.lod_pixels);
}

static bool update_bounds(const vat_context_plan *context, vat_crowd_plan *plan,
                          const vat_crowd *crowd, bool all) {
    const vat_attachment_calls *calls = context->attachment_calls;
    return vat_update_bounds(&plan->bounds, crowd, &plan->flipbooks, all) &&
           (!calls || calls->update_attached_bounds(&plan->attached_boxes, &plan->bounds, crowd,
                                                    &plan->flipbooks, all));
}

void vat_plan_crowd(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd) {
    vat_commands *commands = &context->commands;
    const vat_changes *changes = &crowd->changes;
    bool is_first = !plan->streams.uploaded;
    bool models_changed = !plan->knows_models || plan->layout_version != context->layout_version;
    bool scene_changed = models_changed || changes->population;
    if (models_changed)
        learn_models(context, plan, crowd);
    if (vat_has_flipbooks(context, crowd) && (models_changed || crowd->desc.outfits))
        commands->failed |= !fit_sheet(context, plan, crowd, models_changed);
    if (commands->failed)
        return;
    reserve_data(commands, plan, crowd);
    if (models_changed && plan->meshes.chunk_room > 0)
        upload_model_entries(commands, plan);
    scene_changed |= plan_meshes(context, plan, crowd, models_changed);
    bool all_bounds = plan_flipbooks(context, plan, crowd, models_changed) || is_first;
    if (vat_has_flipbooks(context, crowd) && (models_changed || changes->clip_skins) &&
        !commands->failed)
        tell_if_sheet_is_full(plan, crowd);
    if (measures(crowd) && !commands->failed) {
        commands->failed = !update_bounds(context, plan, crowd, all_bounds);
        scene_changed |= all_bounds || changes->bounds ||
                         vat_any_dirty(&changes->slots[VAT_CHANGE_XY]) ||
                         vat_any_dirty(&changes->slots[VAT_CHANGE_Z]);
    }
    if (plan->groups.listed && vat_is_3d(crowd) && !commands->failed) {
        commands->failed = !vat_update_traits(&plan->traits, crowd, is_first || models_changed);
        scene_changed |= plan->traits.changed;
    }
    scene_changed |= vat_find_sprites_in_runs(commands, &plan->meshes, crowd, models_changed);
    vat_plan_streams(commands, &plan->streams, &plan->data, crowd);
    vat_palette_scene poses = vat_palette_scene_of(plan, crowd);
    vat_note_pose_changes(&plan->palettes, &poses);
    if (commands->offscreen)
        vat_target_host(commands);
    plan->scene_version += scene_changed;
}

vat_scene vat_scene_of(const vat_context_plan *context, const vat_crowd_plan *plan,
                       const vat_crowd *crowd) {
    const vat_attachment_calls *calls = context->attachment_calls;
    return (vat_scene){crowd,
                       &plan->groups,
                       &plan->meshes,
                       measures(crowd) ? &plan->bounds : NULL,
                       plan->scene_version,
                       &plan->attachments.stops,
                       calls ? calls->paint_at_slots : NULL,
                       &plan->traits};
}

vat_attachment_scene vat_attachment_scene_of(vat_crowd_plan *plan, const vat_crowd *crowd) {
    return (vat_attachment_scene){crowd, &plan->groups, &plan->streams.epochs, &plan->data,
                                  &plan->palettes.held};
}

vat_palette_scene vat_palette_scene_of(vat_crowd_plan *plan, const vat_crowd *crowd) {
    return (vat_palette_scene){crowd, &plan->groups, &plan->streams.epochs, &plan->data,
                               &plan->meshes};
}

size_t vat_crowd_plan_bytes(const vat_crowd_plan *plan) {
    return vat_held_cells_bytes(&plan->palettes.held) + vat_streams_bytes(&plan->streams) +
           VAT_COLUMN_BYTES(plan->bounds.by_four_slots) + VAT_LIST_BYTES(plan->outfits.uploaded) +
           vat_worn_parts_bytes(&plan->meshes.worn) + VAT_LIST_BYTES(plan->meshes.lists) +
           VAT_COLUMN_BYTES(plan->attached_boxes) + VAT_COLUMN_BYTES(plan->traits.by_slot);
}
