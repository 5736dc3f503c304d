// The draws that show a view in the host's target.
#ifndef VAT_DRAWS_H
#define VAT_DRAWS_H

#include "crowd_plan.h"

typedef struct vat_draw_request {
    const vat_crowd *crowd; // whose order is settled, if it is listed or the draw is ranged
    const vat_draw_desc *desc;
    const vat_light *light;
    bool dual_source; // the GL and the target both allow it
} vat_draw_request;

typedef struct vat_draw_counts {
    uint32_t drawn, flipbooks;
    bool split; // a 2D crowd needed several draws, for lack of texture units
} vat_draw_counts;

// The crowd and the view have been planned.
vat_draw_counts vat_plan_draws(vat_context_plan *context, const vat_crowd_plan *plan,
                               const vat_view_plan *view, const vat_draw_request *request);

#endif
