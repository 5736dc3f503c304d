// Carrying instances over to another bake of their model, or to another model, by the names of
// clips and skins.
#ifndef VAT_REPLACE_H
#define VAT_REPLACE_H

#include "crowd.h"

typedef struct vat_renumbering {
    const vat_asset *old_asset, *new_asset;
    int *clips, *skins; // the new number of each old one; the first, where its name is gone
} vat_renumbering;

// The arrays come from the arena. False when that is out of memory.
bool vat_match_names(vat_arena *arena, vat_renumbering *renumbering);

// Warns of each name that is gone, and counts them.
int vat_warn_of_gone_names(const vat_environment *environment, const vat_renumbering *renumbering);

// For a model that has its new asset already. It takes over `players`, from vat_allocate_players().
void vat_carry_instances(vat_crowd *crowd, int model, const vat_renumbering *renumbering,
                         uint32_t *players);

// vat_set_model(), for the model at an index of the crowd's table, after vat_prepare_remounting().
void vat_change_model(vat_crowd *crowd, uint32_t slot, int model);

#endif
