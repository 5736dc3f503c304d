// Making crowds and views, and letting models join and leave.
#ifndef VAT_CROWDS_H
#define VAT_CROWDS_H

#include "models.h"
#include "plan/crowd_plan.h"

struct vat_view {
    struct vat_drawn_crowd *crowd;
    vat_view *next;
    vat_view_plan plan;
};

// What the host's vat_crowd really points to.
typedef struct vat_drawn_crowd {
    vat_crowd crowd;
    vat_context *context;
    struct vat_drawn_crowd *next;
    vat_crowd_plan plan;
    vat_view default_view; // the first of the list of its views
    vat_light light;
    vat_crowd_info info;
    bool told_of_split, told_of_idle_lod;
} vat_drawn_crowd;

static inline vat_drawn_crowd *vat_drawn(vat_crowd *crowd) {
    return (vat_drawn_crowd *)crowd;
}

// Compiles what the crowd needs for a model at an index of its table. It reports its failure.
vat_result vat_compile_for(vat_drawn_crowd *crowd, uint32_t index, const vat_gpu_model *model,
                           vat_joining *joining);

// Does that for the model that is in the table, and has the plan take it in.
vat_result vat_join_plan(vat_drawn_crowd *crowd, uint32_t index);

// Gives up what the GPU holds for the crowd and its views. With `models` the plan forgets those
// too.
void vat_forget_crowd(vat_drawn_crowd *crowd, bool models);

#endif
