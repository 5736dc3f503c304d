#include "attachment_points.h"

#include "attachment_layout.h"
#include "levels.h"

enum {
    POINTS_EACH = sizeof(vat_gpu_parent) / VAT_TEXEL_BYTES,
};

typedef struct choosing {
    vat_commands *commands;
    vat_attachment_points *points;
    const vat_point_source *source;
    const vat_crowd *crowd;
    const vat_links *links;
} choosing;

static bool is_on_skinned(const vat_crowd *crowd, uint32_t slot) {
    return vat_is_3d(crowd) && vat_mount_of(crowd, slot)->model->asset->kind.is_skinned;
}

// Leaves each level's `point_count` at 0, for upload() to count again.
static void lay_out_levels(const choosing *c, vat_point_list *list, const vat_dirty_set *slots) {
    memset(list->levels, 0, sizeof list->levels);
    VAT_FOR_DIRTY(slot, slots, 0, c->crowd->instances.slot_count) {
        vat_attachment_level *level = &list->levels[vat_link_at(c->links, slot)->depth - 1];
        level->point_count[is_on_skinned(c->crowd, slot)] += POINTS_EACH;
        level->first_slot = level->end_slot == 0 ? slot : level->first_slot;
        level->end_slot = slot + 1;
    }
    uint32_t next = 0;
    for (int depth = 0; depth < VAT_MAX_DEPTH; depth++)
        for (int skinned = 0; skinned < 2; skinned++) {
            list->levels[depth].first_point[skinned] = next;
            next += list->levels[depth].point_count[skinned];
            list->levels[depth].point_count[skinned] = 0;
        }
}

// For vat_gpu_attachment_point.held. Children that were spawned together share their parent's mix.
static uint32_t find_pose(const choosing *c, uint32_t parent) {
    vat_mix_jobs *mixes = &c->points->mixes;
    if (!vat_is_mixed(c->crowd, parent))
        return vat_find_held_cell(c->commands, c->source->held, c->crowd, parent, false);
    if (mixes->list.count > 0 && mixes->list.items[mixes->list.count - 1].slot == parent)
        return mixes->list.items[mixes->list.count - 1].address + 1;
    const vat_gpu_model *model =
        c->source->groups->members.items[vat_state_of(c->crowd, parent)->model].model;
    return vat_add_mix_job(c->commands, mixes, c->source->held, c->crowd, parent, model) + 1;
}

static void upload(const choosing *c, vat_point_list *list, const vat_dirty_set *slots) {
    bool is_held = list == &c->points->held;
    size_t size = is_held ? sizeof(vat_gpu_attachment_point) : sizeof(uint32_t);
    size_t count = (size_t)POINTS_EACH * slots->count;
    char *out = count > 0 ? vat_command_data(c->commands, count, size) : NULL;
    lay_out_levels(c, list, slots);
    list->list_serial = c->source->list_serial;
    if (!out)
        return;
    VAT_FOR_DIRTY(slot, slots, 0, c->crowd->instances.slot_count) {
        const vat_link *link = vat_link_at(c->links, slot);
        vat_attachment_level *level = &list->levels[link->depth - 1];
        bool skinned = is_on_skinned(c->crowd, slot);
        uint32_t first = level->first_point[skinned] + level->point_count[skinned];
        uint32_t held = is_held ? find_pose(c, link->parent) : 0;
        for (uint32_t i = 0; i < POINTS_EACH; i++)
            memcpy(out + (first + i) * size,
                   &(vat_gpu_attachment_point){POINTS_EACH * slot + i, held}, size);
        level->point_count[skinned] += POINTS_EACH;
    }
    list->bytes = count * size;
    vat_refill_buffer(c->commands, &list->buffer, VAT_VERTEX_BUFFER, out, list->bytes);
}

static void choose_plain(const choosing *c) {
    vat_attachment_points *points = c->points;
    const vat_draw_list *list = c->source->list;
    // Choosing anew for every list is worth its upload only if that spares most of the work.
    bool all = list->slots.count > c->crowd->instances.live / 2;
    if (points->plain.list_serial == c->source->list_serial ||
        (all && points->has_all && points->plain.version == c->links->version))
        return;
    for (size_t item = 0; !all && item < list->slots.count; item++)
        for (uint32_t slot = list->slots.items[item];
             vat_is_attached(c->links, slot) && !vat_has_bit(&points->chosen.bits, slot);
             slot = vat_link_at(c->links, slot)->parent)
            vat_mark_dirty(&points->chosen, slot);
    upload(c, &points->plain,
           all ? &(vat_dirty_set){c->links->attached, c->links->count} : &points->chosen);
    vat_clear_dirty(&points->chosen);
    points->has_all = all;
    points->plain.version = c->links->version;
}

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
static bool shows_any_of(const choosing *c, uint32_t slot) {
    bool shows = c->source->details[slot] != VAT_DETAIL_NONE;
    VAT_FOR_CHILDREN(child, c->links, slot) {
        shows = shows || shows_any_of(c, child);
    }
    return shows;
}

// A flipbook shows neither its held pose nor its mix, so what it holds does without too.
static void choose_children(const choosing *c, uint32_t parent) {
    if (c->source->details[parent] == VAT_DETAIL_FLIPBOOK)
        return;
    VAT_FOR_CHILDREN(child, c->links, parent) {
        const vat_mount *mount = vat_mount_of(c->crowd, child);
        if ((mount->socket >= 0 || mount->slot_part >= 0) && shows_any_of(c, child))
            vat_mark_dirty(&c->points->chosen, child);
    }
}

// Nor does a level of detail that has no palette show its mix.
static bool may_show_mix(const choosing *c, uint32_t slot) {
    const vat_asset *asset = vat_asset_of(c->crowd, vat_state_of(c->crowd, slot));
    return vat_is_mixed(c->crowd, slot) &&
           !(c->crowd->desc.lod && vat_is_3d(c->crowd) &&
             c->source->details[slot] == VAT_DETAIL_MESH &&
             vat_level_spares_palette(c->crowd, asset, c->source->levels[slot]));
}

static void choose_held(const choosing *c) {
    const vat_fades *fades = &c->crowd->fades;
    vat_attachment_points *points = c->points;
    if (points->held.list_serial == c->source->list_serial &&
        points->held.version == c->source->play_version)
        return;
    vat_clear_mix_jobs(&points->mixes);
    for (uint32_t i = 0; c->crowd->held_poses.entries.count > 0 && i < fades->used; i++) {
        const vat_fade *fade = &VAT_AT(fades->entries, i);
        if (vat_fade_is_live(fades, i) && fade->held && !vat_is_mixed(c->crowd, fade->slot))
            choose_children(c, fade->slot);
    }
    for (uint32_t slot = 0; vat_some_are_mixed(c->crowd) && slot < c->crowd->instances.slot_count;
         slot++)
        if (vat_first_child(c->links, slot) != VAT_NO_SLOT && may_show_mix(c, slot))
            choose_children(c, slot);
    if (points->chosen.count > 0)
        vat_sweep_held_cells(c->commands, c->source->held, c->crowd);
    upload(c, &points->held, &points->chosen);
    if (points->chosen.count > 0)
        vat_upload_held_cells(c->commands, c->source->held, c->crowd, c->source->data);
    vat_clear_dirty(&points->chosen);
    points->held.version = c->source->play_version;
}

void vat_choose_attachment_points(vat_commands *commands, vat_attachment_points *points,
                                  const vat_point_source *source) {
    const vat_crowd *crowd = source->crowd;
    choosing c = {commands, points, source, crowd, &crowd->instances.links};
    commands->failed |= !vat_reserve_bits(&crowd->environment->allocator, &points->chosen.bits,
                                          crowd->instances.capacity);
    if (commands->failed)
        return;
    choose_plain(&c);
    choose_held(&c);
}
