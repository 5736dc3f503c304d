// A mount is a way of being attached to one model. All the attachments that name the same socket
// and slot share one, so what is known of the socket's travel is worked out once.
#ifndef VAT_MOUNTS_H
#define VAT_MOUNTS_H

#include "links.h"
#include "model.h"

// What a socket does in all the clips and skins of its model.
typedef struct vat_socket_reach {
    vat_box box; // around its origin
    float most_scale, mean_scale;
    bool mirrors;
} vat_socket_reach;

typedef struct vat_mount {
    const vat_model *model; // NULL in an entry that is free
    int socket;             // as from vat_find_socket(); -1 for the model's origin
    int slot_part;          // the first part in the slot that it paints at, or -1
    bool behind, position_only;
    vat_layer layer;
    vat_socket_reach reach;
} vat_mount;

typedef VAT_LIST(vat_mount) vat_mounts;

// Fills in all but `layer` and `reach` from the desc's names. It reports a name that the model
// lacks.
vat_result vat_resolve_mount(const vat_model *model, const vat_attach_desc *desc, vat_mount *mount);

// The desc that gives a mount of a model with this asset. Its names last as long as the asset.
vat_attach_desc vat_describe_mount(const vat_asset *asset, const vat_mount *mount);

// The index of such a mount, which is added if it is new. There must be room for one more.
uint32_t vat_intern_mount(vat_mounts *mounts, vat_mount mount);

// For a model that has a new asset in place of `old`. It warns of the names that are gone.
void vat_carry_mounts(vat_mounts *mounts, const vat_model *model, const vat_asset *old);
void vat_drop_mounts(vat_mounts *mounts, const vat_model *model);

// Reports that the model has no such socket, and lists those that it has, from the one that is most
// like `near`. `which` is a number, or a name in quotes.
vat_result vat_report_no_socket(const vat_model *model, const char *which, const char *near);

#endif
