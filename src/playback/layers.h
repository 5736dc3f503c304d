// The layers above the base: their clips, their fades and what they wait for.
#ifndef VAT_LAYERS_H
#define VAT_LAYERS_H

#include "mix_states.h"

// How far a layer's fade has come; 1 if it has none.
static inline float vat_layer_fade(const vat_layer_state *layer, double now) {
    return layer->fade_milliseconds
               ? vat_fade_progress(layer->fade_start, layer->fade_milliseconds, now)
               : 1;
}

// Starts a fade from all that the layer shows at `start`, after which it plays nothing. The
// instance must count as a player of nothing meanwhile.
void vat_fade_layer_out(const vat_asset *asset, vat_layer_state *layer, double start,
                        uint32_t milliseconds);

// Call when something other than its graph stops an instance's layer. An exit time has nothing to
// wait for then, and would otherwise fall at the graph's latest evaluation, however long ago.
static inline void vat_note_layer_stop(vat_crowd *crowd, uint32_t slot, double time) {
    vat_graph_instance *instance = vat_graph_instance_of(crowd, slot);
    if (instance)
        instance->evaluated = fmax(instance->evaluated, time);
}

// As in vat_mixer_calls.
vat_result vat_run_layer_timer(vat_crowd *crowd, vat_timer timer);
void vat_set_layer_events(vat_crowd *crowd, uint32_t slot, unsigned kinds);

#endif
