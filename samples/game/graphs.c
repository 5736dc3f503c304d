#include "graphs.h"

#define FADE 0.12f
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

vat_graph add_enemy_graph(vat_crowd *crowd, const vat_model *model) {
    const vat_parameter_desc parameters[] = {
        [ENEMY_PACE] = {"pace", 1},
        [ENEMY_HIT] = {"hit", .trigger = true},
        [ENEMY_AT_WALL] = {"at wall", .trigger = true},
        [ENEMY_DEAD] = {"dead"},
    };
    const vat_state_desc states[] = {
        [MARCHING] = {"march", "run", .speed_parameter = "pace"},
        [REELING] = {"reel", "hit", .once = true},
        [ATTACKING] = {"attack", "attack", .once = true},
        [DYING] = {"die", "die", .once = true},
    };
    const vat_transition_desc transitions[] = {
        {NULL, "die", {{"dead"}}, .fade = FADE},
        {NULL, "reel", {{"hit"}}, .fade = FADE, .restarts = true},
        {"reel", "march", .exit_time = 1, .fade = FADE},
        {"march", "attack", {{"at wall"}}, .fade = FADE},
        {"attack", "die", .exit_time = 1, .fade = FADE},
    };
    return vat_add_graph(crowd, &(vat_graph_desc){model, parameters, COUNT(parameters), states,
                                                  COUNT(states), transitions, COUNT(transitions)});
}

// The legs walk on the base, while a layer over it casts with all from the torso up.
vat_graph add_mage_graph(vat_crowd *crowd, const vat_model *fox) {
    const vat_blend_clip gaits[] = {{"idle", {0}}, {"run", {1}}};
    const vat_blend_space gait = vat_add_blend_space(crowd, &(vat_blend_space_desc){gaits, 2});
    const vat_parameter_desc parameters[] = {
        [MAGE_STRIDE] = {"stride"},
        [MAGE_WAY] = {"way", 1},
        [MAGE_CAST] = {"cast", .trigger = true},
    };
    const vat_state_desc states[] = {
        {"walk", .space = gait, .at = {"stride"}, .speed_parameter = "way"},
        {"ready", .layer = 1},
        {"cast", "attack", .layer = 1, .once = true, .mask = "torso"},
    };
    const vat_transition_desc transitions[] = {
        {"ready", "cast", {{"cast"}}, .fade = FADE},
        {"cast", "ready", .exit_time = 0.85f, .fade = 2 * FADE},
    };
    return vat_add_graph(crowd, &(vat_graph_desc){fox, parameters, COUNT(parameters), states,
                                                  COUNT(states), transitions, COUNT(transitions)});
}
