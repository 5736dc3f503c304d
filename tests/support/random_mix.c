#include "random_mix.h"

#include <math.h>

static int below(test_mixing *m, int limit) {
    return test_random_below(&m->random, limit);
}

// Never a simple fraction, so that the CPU and the GPU do not meet a threshold exactly.
static float share(test_mixing *m) {
    return ((float)below(m, 97) + 0.31831f) / 97.13f;
}

test_mixing test_start_mixing(vat_crowd *crowd, const vat_model *model, uint64_t seed) {
    static const float points[2][4][2] = {{{0}, {1}, {0.4f}, {0.8f}},
                                          {{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    const vat_asset *asset = vat_get_asset(model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    test_mixing m = {crowd, .random = {seed}, .size = info->bounds.max[1] - info->bounds.min[1]};
    assert_int_equal(vat_enable_mixing(crowd), VAT_OK);
    for (int space = 0; space < 2; space++) {
        vat_blend_clip clips[4];
        for (int i = 0; i < 4; i++)
            clips[i] =
                (vat_blend_clip){vat_get_clip_info(asset, (i + space) % info->clip_count)->name,
                                 {points[space][i][0], points[space][i][1]}};
        m.spaces[space] = vat_add_blend_space(crowd, &(vat_blend_space_desc){clips, 4});
        assert_true(m.spaces[space].id != 0);
    }
    return m;
}

static vat_layer_desc choose_layer(test_mixing *m, const vat_asset *asset, int layer) {
    const vat_asset_info *info = vat_get_asset_info(asset);
    vat_layer_desc desc = {.play.clip = below(m, info->clip_count)};
    desc.play.once = below(m, 4) == 0;
    desc.play.speed = below(m, 6) == 0 ? -1.3f : 0.5f + share(m);
    desc.play.time = 0.3 * share(m);
    desc.play.fade = below(m, 5) == 0 ? 0 : 0.9f;
    desc.space = below(m, 2) ? m->spaces[below(m, 2)] : (vat_blend_space){0};
    desc.at[0] = share(m);
    desc.at[1] = share(m);
    if (layer == 0)
        return desc;
    desc.mask = below(m, 2) ? info->bone_names[below(m, info->bone_count)] : NULL;
    desc.only_keyed = below(m, 2);
    desc.additive = below(m, 3) == 0;
    if (desc.additive && below(m, 2))
        desc.reference = vat_get_clip_info(asset, 0)->name;
    desc.stops = desc.play.once && below(m, 2);
    desc.stop_fade = 0.4f;
    return desc;
}

static vat_result set_goal(test_mixing *m, vat_instance instance, const vat_asset_info *info) {
    int number = below(m, 2);
    vat_goal_desc desc = {.bone = below(m, info->bone_count), .offset = {0.02f * m->size}};
    int parent = info->bone_parents[desc.bone];
    desc.kind = parent >= 0 && info->bone_parents[parent] >= 0 && below(m, 2) ? VAT_GOAL_REACH
                                                                              : VAT_GOAL_AIM;
    for (int i = 0; i < 3; i++)
        desc.target[i] = m->size * (share(m) - 0.3f);
    desc.limit = share(m);
    desc.bend[1] = 1;
    float weight = share(m);
    if (below(m, 3) == 0)
        return vat_set_goal(m->crowd, instance, number, NULL);
    assert_int_equal(vat_set_goal(m->crowd, instance, number, &desc), VAT_OK);
    return vat_update_goals(m->crowd,
                            &(vat_goal_update_desc){number, 1, {&instance}, .weights = {&weight}});
}

static vat_result set_bones(test_mixing *m, vat_instance instance, const vat_asset_info *info) {
    if (below(m, 2))
        return vat_set_bones(m->crowd, instance, NULL);
    int bone = below(m, info->bone_count);
    float angle = 2 * share(m), x = m->size * share(m), c = cosf(angle), s = sinf(angle);
    const float matrix[16] = {c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, x, 0, 0, 1};
    assert_int_equal(
        vat_set_bones(m->crowd, instance,
                      &(vat_bones_desc){1, &bone, matrix, (vat_bone_space)below(m, 3)}),
        VAT_OK);
    return vat_set_bones_weight(m->crowd, instance, below(m, 2) ? 1 : share(m));
}

static vat_result steer(test_mixing *m, vat_instance instance, int layer) {
    const vat_layer_info *info = vat_get_layer_info(m->crowd, instance, layer);
    float x = 1.2f * share(m), y = share(m);
    if (info->space.id && below(m, 4) > 0)
        return vat_set_blend_point(m->crowd, instance, layer, x, y);
    if (info->clip >= 0 && (layer == 0 || below(m, 2)))
        return vat_set_layer_speed(m->crowd, instance, layer, 2 * x - 0.5f);
    return vat_set_layer_weight(m->crowd, instance, layer, y < 0.15f ? 0 : y > 0.6f ? 1 : y);
}

int test_mix_at_random(test_mixing *m, vat_instance instance) {
    const vat_asset *asset = vat_get_asset(vat_get_instance_info(m->crowd, instance)->model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    int choice = below(m, 16), layer = 1 + below(m, VAT_MAX_LAYERS - 1);
    layer = below(m, 2) && choice != 7 && choice != 8 ? 0 : layer;
    vat_layer_desc desc = choose_layer(m, asset, layer);
    vat_result result = choice < 7    ? vat_play_layer(m->crowd, instance, layer, &desc)
                        : choice < 9  ? vat_stop_layer(m->crowd, instance, layer, desc.play.fade)
                        : choice < 13 ? steer(m, instance, layer)
                        : choice < 15 ? set_goal(m, instance, info)
                                      : set_bones(m, instance, info);
    assert_int_equal(result, VAT_OK);
    return choice < 9 && desc.play.fade > 0 ? layer : -1;
}
