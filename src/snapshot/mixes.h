// An instance's layers, live pose and graph. As with the rest of it, they are gathered from a crowd
// into a record, and transferred; or transferred into a zeroed record, and installed from that.
#ifndef VAT_MIXES_H
#define VAT_MIXES_H

#include "players.h"

typedef struct vat_mix_record {
    vat_mix_state state; // its numbers say only which layers there are, and whether a live pose
    vat_layer_state layers[VAT_LAYERS_ABOVE_BASE];
    vat_live_pose live;
} vat_mix_record;

void vat_gather_mix(const vat_crowd *crowd, uint32_t slot, vat_mix_record *record);
// All but the base's blends, which go with their cursors. False after a failure.
bool vat_transfer_mix(vat_transfer *t, vat_mix_record *record);
// Call vat_settle_mix() once the rest of the instance is there.
void vat_install_mix(vat_crowd *crowd, uint32_t slot, const vat_mix_record *record);

typedef struct vat_graph_record {
    vat_graph_instance instance;
    bool is_behind; // vat_set_time() left timers of the crowd for its next call
    float values[VAT_MAX_PARAMETERS];
} vat_graph_record;

void vat_gather_graph(const vat_crowd *crowd, uint32_t slot, vat_graph_record *record);
void vat_transfer_graph_record(vat_transfer *t, vat_graph_record *record);
// Comes after its cursors and its mix.
void vat_install_graph(vat_crowd *crowd, uint32_t slot, const vat_graph_record *record);

#endif
