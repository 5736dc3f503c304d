// A snapshot is a mark, its size, a version, the sections, and the CRC-32 of all that. Only the
// sections may change with the version.
#include "snapshot.h"

#include "playback/graph_api.h"
#include "playback/mix_states.h"
#include "sections.h"
#include "shared.h"

#define MARK 0x50414E5354415689u // "\x89VATSNAP"

enum {
    VERSION = 1,
    HEADER_BYTES = 20,
    CHECKSUM_BYTES = 4,
};

size_t vat_save_crowd(vat_crowd *crowd, void *buffer, size_t capacity) {
    if (!crowd)
        return 0;
    if (!buffer && capacity > 0) {
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a NULL buffer has a capacity of 0");
        return 0;
    }
    vat_archive header = {crowd->environment, NULL, buffer, 0, capacity};
    vat_transfer t = {header, crowd, VAT_PASS_SAVE};
    t.archive.at = HEADER_BYTES;
    vat_clear_definitions(&t);
    vat_transfer_sections(&t);
    size_t size = t.archive.at + CHECKSUM_BYTES;
    if (t.archive.result || size > capacity)
        return t.archive.result ? 0 : size;
    vat_transfer_long(&header, MARK);
    vat_transfer_long(&header, size);
    vat_transfer_word(&header, VERSION);
    vat_transfer_word(&t.archive, vat_crc32(buffer, t.archive.at));
    return size;
}

// Leaves the archive at the sections, and makes it end with them.
static void open_snapshot(vat_archive *a) {
    if (a->size < HEADER_BYTES + CHECKSUM_BYTES || vat_transfer_long(a, 0) != MARK) {
        vat_refuse(a, VAT_ERROR_FORMAT, "these bytes are not a snapshot of a crowd");
        return;
    }
    uint64_t size = vat_transfer_long(a, 0);
    uint32_t version = vat_transfer_word(a, 0);
    vat_archive end = *a;
    end.at = a->size -= CHECKSUM_BYTES;
    if (size != end.size)
        vat_refuse(a, VAT_ERROR_FORMAT, "the snapshot should have %llu bytes, but has %llu",
                   (unsigned long long)size, (unsigned long long)end.size);
    else if (vat_transfer_word(&end, 0) != vat_crc32(a->in, a->size))
        vat_refuse(a, VAT_ERROR_FORMAT, "the snapshot is damaged: its checksum is wrong");
    else if (version != VERSION)
        vat_refuse(a, VAT_ERROR_UNSUPPORTED,
                   "the snapshot is of version %u, and this release reads version %d",
                   (unsigned)version, VERSION);
}

static vat_result make_room(vat_crowd *crowd, const vat_needs *needs) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_result result = vat_make_room_for_slots(crowd, needs->slots);
    result = result || !needs->schedules ? result : vat_make_schedules(crowd);
    if (result)
        return result;
    bool has_room =
        (!needs->held_poses ||
         VAT_RESERVE(allocator, &crowd->held_poses.entries, needs->held_poses)) &&
        (!needs->events || VAT_RESERVE(allocator, &crowd->schedules.events, needs->events)) &&
        (!needs->mixes ||
         vat_reserve_mix_states(crowd, needs->mixes, needs->layers, needs->live_poses)) &&
        (!needs->graphs || vat_reserve_graph_instances(crowd, needs->parameters));
    return has_room ? VAT_OK : vat_report_memory(crowd->environment);
}

static void release_blocks(vat_crowd *crowd) {
    const vat_snapshot_scratch *scratch = &crowd->snapshot_scratch;
    for (size_t i = 0; i < scratch->blocks.count; i++) {
        vat_free_base_pose(&crowd->held_poses, scratch->blocks.items[i].base);
        vat_release(&crowd->environment->allocator, scratch->blocks.items[i].bones);
    }
}

// Afterwards no slot has ever been used, and the next draw takes everything for changed.
static void empty_crowd(vat_crowd *crowd) {
    vat_instances *instances = &crowd->instances;
    vat_cancel_all_timers(&crowd->schedules.timers); // far quicker than one by one
    for (uint32_t slot = 0; slot < instances->slot_count; slot++)
        if (vat_slot_is_live(instances, slot))
            vat_remove(crowd, vat_handle_of(instances, slot));
    instances->slot_count = 0;
    instances->free_slot = VAT_NO_SLOT;
    vat_clear_order(&crowd->order);
    crowd->schedules.events.count = 0;
    for (int change = 0; change < VAT_CHANGE_KINDS; change++)
        crowd->changes.slots[change].all = true;
    crowd->changes.bounds = crowd->changes.population = true;
}

vat_result vat_restore_snapshot(vat_crowd *crowd, const void *snapshot, size_t size) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!snapshot)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the snapshot is NULL");
    vat_archive sections = {crowd->environment, snapshot, NULL, 0, size};
    open_snapshot(&sections);
    if (sections.result)
        return sections.result;
    vat_transfer check = {sections, crowd, VAT_PASS_CHECK};
    vat_clear_definitions(&check);
    crowd->snapshot_scratch.blocks.count = 0;
    vat_transfer_sections(&check);
    vat_expect(&check.archive, check.archive.at == sections.size, "its length");
    vat_result result =
        check.archive.result ? check.archive.result : make_room(crowd, &check.needs);
    if (result) {
        release_blocks(crowd);
    } else {
        empty_crowd(crowd);
        vat_transfer_sections(&(vat_transfer){sections, crowd, VAT_PASS_RESTORE});
    }
    vat_drop_checked_outfits(crowd);
    return result;
}
