// Which instance is attached to which. A family is an instance that is attached to none, its root,
// with all that hangs from it.
#ifndef VAT_LINKS_H
#define VAT_LINKS_H

#include "base/bitset.h"
#include "base/column.h"

#define VAT_NO_SLOT UINT32_MAX

enum {
    VAT_MAX_DEPTH = 16, // of attachments on attachments; each level is a pass on the GPU
};

// Where an attachment comes in the painter's order, beside its parent. One at a slot comes on the
// nearer side, and the plan then moves it in among the parent's parts if it can.
typedef enum vat_layer {
    VAT_LAYER_BEHIND,
    VAT_LAYER_LOW_SLOT,
    VAT_LAYER_HIGH_SLOT, // the first after the parent
    VAT_LAYER_IN_FRONT,
} vat_layer;

// The fields that name instances are slots, or VAT_NO_SLOT.
typedef struct vat_link {
    uint32_t parent, root;
    uint32_t first_child;
    uint32_t next, previous; // among its siblings; the first one's `previous` is the last
    uint32_t mount;          // its index among the crowd's
    uint8_t depth;           // 0 for a root
    uint8_t layer;
    bool hidden;       // by the host, whatever its parent is
    uint8_t unused[5]; // so that no link lies across two cache lines
} vat_link;

// Only a crowd that declares `attachments` has any room in these.
typedef struct vat_links {
    VAT_COLUMN(vat_link) by_slot;
    vat_bitset attached;
    uint32_t count, at_slots; // of the attached instances, and of those that paint at a slot
    uint32_t version;         // changes whenever a link or a mount does
} vat_links;

bool vat_reserve_links(const vat_allocator *allocator, vat_links *links, uint32_t capacity);
void vat_release_links(const vat_allocator *allocator, vat_links *links);
size_t vat_links_bytes(const vat_links *links);

// For a new instance.
void vat_init_link(vat_links *links, uint32_t slot, bool hidden);

// Makes a root the last child of `parent`. Give it a mount next.
void vat_link_to(vat_links *links, uint32_t slot, uint32_t parent);
// Makes an attached instance a root.
void vat_unlink(vat_links *links, uint32_t slot);
void vat_set_mount(vat_links *links, uint32_t slot, uint32_t mount, vat_layer layer);

// The most levels of attachments below an instance.
uint32_t vat_height_of(const vat_links *links, uint32_t slot);

// The first attached instance from `slot` up, or VAT_NO_SLOT.
uint32_t vat_next_attached(const vat_links *links, uint32_t slot);

// Turns `count` sorted slots, among which are all the roots, into the `total` places of all the
// instances, with each family together.
void vat_order_families(const vat_links *links, uint32_t *places, uint32_t count, uint32_t total);

static inline vat_link *vat_link_at(const vat_links *links, uint32_t slot) {
    return &VAT_AT(links->by_slot, slot);
}

// These three hold for any crowd.

static inline bool vat_is_attached(const vat_links *links, uint32_t slot) {
    return links->count > 0 && vat_has_bit(&links->attached, slot);
}

static inline uint32_t vat_root_of(const vat_links *links, uint32_t slot) {
    return vat_is_attached(links, slot) ? vat_link_at(links, slot)->root : slot;
}

static inline uint32_t vat_first_child(const vat_links *links, uint32_t slot) {
    return links->count > 0 ? vat_link_at(links, slot)->first_child : VAT_NO_SLOT;
}

#define VAT_FOR_CHILDREN(child, links, slot)                                    \
    for (uint32_t child = vat_first_child(links, slot); (child) != VAT_NO_SLOT; \
         (child) = vat_link_at(links, child)->next)

#endif
