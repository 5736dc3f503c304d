#include "stage.h"

#include "gl.h"

#include <stdio.h>

const float stage_flat[16] = {2.0f / CHECK_SIDE, [5] = 2.0f / CHECK_SIDE, [10] = -0.01f, [15] = 1};
const float stage_perspective[16] = {2.0f / CHECK_SIDE, [5] = 2.0f / CHECK_SIDE, [10] = -0.01f,
                                     -0.005f, [15] = 1};

vat_asset *stage_asset(stage *s, const char *specimen) {
    char folder[CHECK_PATH_BYTES];
    snprintf(folder, sizeof folder, "%s/specimens/%s", s->setup->data, specimen);
    return vat_load_asset(&(vat_asset_desc){.folder = folder}, s->error.code ? NULL : &s->error);
}

vat_model *stage_model(stage *s, const char *specimen) {
    return vat_create_model(s->vat, stage_asset(s, specimen), NULL);
}

vat_instance stage_spawn(vat_crowd *crowd, int cell, vat_spawn_desc desc) {
    desc.position[0] += (cell % 2 ? 0.25f : -0.25f) * CHECK_SIDE;
    desc.position[1] += (cell / 2 ? -0.25f : 0.25f) * CHECK_SIDE;
    return vat_spawn(crowd, &desc);
}

void stage_fill(vat_crowd *crowd, vat_model *model, vat_instance cast[STAGE_CELLS]) {
    for (int cell = 0; cell < STAGE_CELLS; cell++) {
        vat_instance instance =
            stage_spawn(crowd, cell, (vat_spawn_desc){model, .play.time = 0.07 + 0.23 * cell});
        if (cast)
            cast[cell] = instance;
    }
}

void stage_show(vat_crowd *crowd, double time, const float *view_projection) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    vat_set_time(crowd, time);
    vat_draw(crowd, view_projection);
}

void stage_expect(stage *s, bool holds, const char *what) {
    if (holds || s->error.code || !s->whole)
        return;
    s->error.code = VAT_ERROR_UNSUPPORTED;
    snprintf(s->error.message, sizeof s->error.message, "it was not drawn %s", what);
}

const vat_crowd_info *stage_info(vat_crowd *crowd) {
    static const vat_crowd_info none;
    return crowd ? vat_get_crowd_info(crowd) : &none;
}
