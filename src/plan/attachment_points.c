#include "attachment_points.h"

#include "attachment_layout.h"

enum {
    POINTS_EACH = sizeof(vat_gpu_parent) / VAT_TEXEL_BYTES,
};

static void choose_shown(vat_dirty_set *chosen, const vat_links *links, const vat_draw_list *list) {
    for (size_t item = 0; item < list->slots.count; item++)
        for (uint32_t slot = list->slots.items[item];
             vat_is_attached(links, slot) && !vat_has_bit(&chosen->bits, slot);
             slot = vat_link_at(links, slot)->parent)
            vat_mark_dirty(chosen, slot);
}

static vat_attachment_level *level_of(vat_attachment_points *points, const vat_crowd *crowd,
                                      uint32_t slot) {
    return &points->levels[vat_link_at(&crowd->instances.links, slot)->depth - 1];
}

static bool is_on_skinned(const vat_crowd *crowd, uint32_t slot) {
    return vat_is_3d(crowd) && vat_mount_of(crowd, slot)->model->asset->kind.is_skinned;
}

// Leaves each level's `point_count` at 0, for upload() to count again.
static void lay_out_levels(vat_attachment_points *points, const vat_crowd *crowd,
                           const vat_dirty_set *slots) {
    memset(points->levels, 0, sizeof points->levels);
    VAT_FOR_DIRTY(slot, slots, 0, crowd->instances.slot_count) {
        vat_attachment_level *level = level_of(points, crowd, slot);
        level->point_count[is_on_skinned(crowd, slot)] += POINTS_EACH;
        level->first_slot = level->end_slot == 0 ? slot : level->first_slot;
        level->end_slot = slot + 1;
    }
    uint32_t next = 0;
    for (int depth = 0; depth < VAT_MAX_DEPTH; depth++)
        for (int skinned = 0; skinned < 2; skinned++) {
            points->levels[depth].first_point[skinned] = next;
            next += points->levels[depth].point_count[skinned];
            points->levels[depth].point_count[skinned] = 0;
        }
}

static void upload(vat_commands *commands, vat_attachment_points *points, const vat_crowd *crowd,
                   const vat_dirty_set *slots) {
    lay_out_levels(points, crowd, slots);
    size_t count = (size_t)POINTS_EACH * slots->count;
    uint32_t *texels = count > 0 ? vat_command_data(commands, count, sizeof *texels) : NULL;
    if (!texels)
        return;
    VAT_FOR_DIRTY(slot, slots, 0, crowd->instances.slot_count) {
        vat_attachment_level *level = level_of(points, crowd, slot);
        bool skinned = is_on_skinned(crowd, slot);
        for (uint32_t i = 0; i < POINTS_EACH; i++)
            texels[level->first_point[skinned] + level->point_count[skinned]++] =
                POINTS_EACH * slot + i;
    }
    points->buffer_bytes = count * sizeof *texels;
    vat_refill_buffer(commands, &points->buffer, VAT_VERTEX_BUFFER, texels, points->buffer_bytes);
}

void vat_choose_attachment_points(vat_commands *commands, vat_attachment_points *points,
                                  const vat_crowd *crowd, const vat_draw_list *list,
                                  uint64_t list_serial) {
    const vat_links *links = &crowd->instances.links;
    // Choosing anew for every list is worth its upload only if that spares most of the work.
    bool all = list->slots.count > crowd->instances.live / 2;
    if (points->serial == list_serial ||
        (all && points->are_all && points->link_version == links->version))
        return;
    commands->failed |= !vat_reserve_bits(&crowd->environment->allocator, &points->chosen.bits,
                                          crowd->instances.capacity);
    if (commands->failed)
        return;
    if (!all)
        choose_shown(&points->chosen, links, list);
    upload(commands, points, crowd,
           all ? &(vat_dirty_set){links->attached, links->count} : &points->chosen);
    vat_clear_dirty(&points->chosen);
    points->serial = list_serial;
    points->are_all = all;
    points->link_version = links->version;
}

void vat_forget_attachment_points(vat_commands *commands, vat_attachment_points *points) {
    vat_retire_id(commands, &points->buffer);
    vat_release(&commands->arena.allocator, points->chosen.bits.words);
    *points = (vat_attachment_points){0};
}
