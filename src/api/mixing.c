// The one place that names all the code behind vat_mix.h, and so links it.
#include "crowds.h"

#include "playback/layers.h"
#include "playback/mix_carry.h"
#include "playback/mix_poses.h"

static const vat_mixer_calls calls = {
    .settle = vat_settle_mix,
    .count_layer_players = vat_count_layer_players,
    .run_timer = vat_run_layer_timer,
    .set_events = vat_set_layer_events,
    .list_steps = vat_list_mix_steps,
    .carry = vat_carry_mix,
    .forget = vat_forget_mix,
    .pose = vat_pose_mix,
    .box = vat_box_of_mix,
    .joint = vat_joint_in_mix,
    .bytes = vat_mixer_bytes,
    .release = vat_release_mixer,
};

// Each model joins again. A crowd that this leaves listed draws as well without a mixer.
static vat_result compile_again(vat_crowd *crowd) {
    vat_result result = VAT_OK;
    for (uint32_t i = 0; !result && i < crowd->models.entries.count; i++)
        if (crowd->models.entries.items[i].model)
            result = vat_join_plan(vat_drawn(crowd), i);
    return result;
}

vat_result vat_enable_mixing(vat_crowd *crowd) {
    if (!crowd || crowd->mixer)
        return crowd ? VAT_OK : VAT_ERROR_ARGUMENT;
    const vat_allocator *allocator = &crowd->environment->allocator;
    if (!crowd->desc.fades)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "mixing needs `fades` in the crowd's desc");
    vat_result result = vat_make_schedules(crowd);
    if (result)
        return result;
    crowd->mixer = vat_allocate(allocator, 1, sizeof *crowd->mixer);
    if (!crowd->mixer)
        return vat_report_memory(crowd->environment);
    *crowd->mixer = (vat_mixer){&calls, .names.allocator = *allocator};
    vat_context_plan *plan = &vat_drawn(crowd)->context->plan;
    plan->upload_mixes = vat_upload_mixes;
    plan->commands.mixing_shaders = vat_get_mixing_shaders();
    result = compile_again(crowd);
    if (result)
        vat_release_mixer(crowd);
    return result;
}
