// Takes an instance through the transitions of its graph.
#ifndef VAT_GRAPH_RUNNER_H
#define VAT_GRAPH_RUNNER_H

#include "crowd.h"

// The name of a state for which the asset lacks a clip, a bone or its skeleton; or NULL. An
// instance has a graph only while there is none.
const char *vat_find_misfit(const vat_crowd *crowd, vat_compiled_graph *graph,
                            const vat_asset *asset);

// Call when an instance has just got its graph, or the parameters in `changed` have new values. The
// only failure is that of memory.
vat_result vat_follow_parameters(vat_crowd *crowd, uint32_t slot, vat_parameter_set changed);

// For a restored instance that was up to date with the clock. Whatever its graph has gained since,
// such as a layer or a transition, counts from now. With the same graph, this changes nothing.
void vat_resume_graph(vat_crowd *crowd, uint32_t slot);

// As in vat_graph_calls.
double vat_graph_due(const vat_crowd *crowd, uint32_t slot);
vat_result vat_run_graph_timer(vat_crowd *crowd, vat_timer timer);

#endif
