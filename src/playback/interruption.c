#include "interruption.h"

void vat_drop_held_pose(vat_crowd *crowd, const vat_instance_state *state) {
    vat_fade *fade = vat_fade_of(crowd, state);
    if (!fade || !fade->held)
        return;
    vat_free_held_pose(&crowd->held_poses, fade->held - 1);
    fade->held = 0;
}

// Playback has no camera, so a step has the instance's own frame step and no automatic one.
static bool add_step(vat_crowd *crowd, const vat_instance_state *state, const vat_cursor *cursor,
                     double time, float weight) {
    const vat_asset *asset = vat_asset_of(crowd, state);
    vat_held_step step = {vat_clip_time(cursor, asset->clips[cursor->clip].info.duration, time),
                          weight, cursor->clip,
                          state->frame_step == 1 && crowd->interpolate ? 0 : state->frame_step};
    return vat_add_held_step(&crowd->environment->allocator, &crowd->held_poses,
                             vat_held_pose_of(crowd, state), (vat_held_source){asset, state->skin},
                             step, crowd->models.pose_memory.items);
}

void vat_hold_pose(vat_crowd *crowd, const vat_instance_state *state, double time) {
    vat_fade *fade = vat_fade_of(crowd, state);
    float weight = vat_fade_weight(fade, time);
    if (weight == 1)
        vat_drop_held_pose(crowd, state);
    // At either end of a fade, one of its two poses is the pose on screen.
    if (weight == 0 || weight == 1)
        return;
    bool is_held = fade->held != 0;
    if (!is_held) {
        fade->held = vat_claim_held_pose(&crowd->environment->allocator, &crowd->held_poses);
        is_held = fade->held && add_step(crowd, state, &fade->cursor, time, 1);
    }
    if (is_held && add_step(crowd, state, &state->cursor, time, weight))
        return;
    vat_drop_held_pose(crowd, state);
    vat_advise(crowd->environment,
               "out of memory, so a fade that interrupts another starts from the stronger clip");
}

// Steps are played in whichever skin the instance has, but a base pose has the old skin's parts.
void vat_reskin_held_pose(vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_held_pose *pose = vat_held_pose_of(crowd, state);
    if (!pose)
        return;
    if (pose->base)
        vat_drop_held_pose(crowd, state);
    else
        vat_touch_held_pose(&crowd->held_poses, pose);
    vat_note_change(&crowd->changes, VAT_CHANGE_PLAY, slot);
}
