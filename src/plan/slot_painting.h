// Painting attachments in among their parents' parts.
//
// A slot that changes its place in the draw order has copies of its parts at several points of the
// static mesh. Each run of those is a stop. The parent's chunks are cut at every stop, and the
// attachment's chunks go in at each, behind a gate. The GPU finds which gate is open in a frame, so
// a change of draw order costs the CPU nothing.
#ifndef VAT_SLOT_PAINTING_H
#define VAT_SLOT_PAINTING_H

#include "draw_list.h"

typedef struct vat_slot_stop {
    uint32_t first_submesh, end_submesh;
} vat_slot_stop;

// A zeroed one has none.
typedef struct vat_slot_stops {
    VAT_LIST(vat_slot_stop) list;
    VAT_LIST(uint32_t) first_of_mount; // and then the end of the list
    uint32_t submesh_count;            // in all the stops
} vat_slot_stops;

// Lists the stops of all the crowd's mounts. False when out of memory.
bool vat_find_slot_stops(vat_slot_stops *stops, const vat_crowd *crowd);

static inline void vat_release_slot_stops(const vat_allocator *allocator, vat_slot_stops *stops) {
    VAT_RELEASE_LIST(allocator, &stops->list);
    VAT_RELEASE_LIST(allocator, &stops->first_of_mount);
}

static inline uint32_t vat_stop_count(const vat_slot_stops *stops, uint32_t mount) {
    return stops->first_of_mount.items[mount + 1] - stops->first_of_mount.items[mount];
}

static inline const vat_slot_stop *vat_stop_of(const vat_slot_stops *stops, uint32_t mount,
                                               uint32_t stop) {
    return &stops->list.items[stops->first_of_mount.items[mount] + stop];
}

// Makes a list's chunks, with the attachments at their slots. False when out of memory.
typedef bool vat_slot_painter(vat_draw_list *list, const vat_crowd *crowd, const vat_meshes *meshes,
                              const vat_slot_stops *stops);
vat_slot_painter vat_paint_at_slots;

// A family whose chunks may be interleaved cannot be split between two draws. This moves a place
// that is inside a family back to its first.
static inline uint32_t vat_round_to_family(const vat_crowd *crowd, uint32_t place) {
    const vat_links *links = &crowd->instances.links;
    const uint32_t *slots = crowd->order.places.items;
    while (links->at_slots > 0 && place > 0 && place < crowd->instances.live &&
           vat_root_of(links, slots[place - 1]) == vat_root_of(links, slots[place]))
        place--;
    return place;
}

#endif
