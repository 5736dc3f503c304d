#include "field.h"

field_state field;

vat_crowd *field_start(int count, float pixels, bool lod) {
    field.models.model_count = 0;
    scene_add_model(&field.models, rig_load("fox"), NULL, 0);
    scene_add_model(&field.models, rig_load("wisp"), NULL, 0);
    battle_close(&field.battle);
    assert_true(
        battle_open(&field.battle, &field.models, count, RIG_SIDE / pixels, RIG_SIDE / pixels));
    battle_view_projection(&field.battle, 1, field.view_projection);
    vat_crowd *crowd = battle_create_crowd(&field.battle, rig.vat, (vat_crowd_desc){.lod = lod});
    assert_non_null(crowd);
    return crowd;
}

void field_play_frame(vat_crowd *crowd) {
    battle_march(&field.battle);
    spy_reset();
    assert_ok(battle_update_crowd(&field.battle, crowd, field.battle.frame / 60.0));
    assert_ok(vat_draw_with(crowd, field.view_projection, &(vat_draw_desc){.ranged = true}));
}
