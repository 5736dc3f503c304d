#include "interruption.h"

void vat_drop_held_pose(vat_crowd *crowd, const vat_instance_state *state) {
    vat_fade *fade = vat_fade_of(crowd, state);
    if (!fade || !fade->held)
        return;
    vat_free_held_pose(&crowd->held_poses, fade->held - 1);
    fade->held = 0;
}

// Playback has no camera, so a step has the instance's own frame step and no automatic one.
static vat_held_step make_step(const vat_crowd *crowd, const vat_instance_state *state,
                               const vat_cursor *cursor, double time, float weight) {
    double duration = vat_asset_of(crowd, state)->clips[cursor->clip].info.duration;
    return (vat_held_step){vat_clip_time(cursor, duration, time), weight, cursor->clip,
                           vat_own_frame_step(crowd, state)};
}

// What the pose at `time` adds to the held pose that the fade has, if any.
static int list_steps(const vat_crowd *crowd, const vat_instance_state *state, double time,
                      vat_held_step *steps) {
    const vat_fade *fade = vat_fade_of(crowd, state);
    if (vat_is_mixed(crowd, fade->slot))
        return crowd->mixer->calls->list_steps(crowd, fade->slot, time, steps);
    steps[0] = make_step(crowd, state, &fade->cursor, time, 1);
    steps[!fade->held] = make_step(crowd, state, &state->cursor, time, vat_fade_weight(fade, time));
    return fade->held ? 1 : 2;
}

void vat_hold_pose(vat_crowd *crowd, const vat_instance_state *state, double time) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_fade *fade = vat_fade_of(crowd, state);
    float weight = vat_fade_weight(fade, time);
    if (weight == 1)
        vat_drop_held_pose(crowd, state);
    // At either end of a fade, one of its two poses is the pose on screen.
    if (weight == 0 || weight == 1)
        return;
    vat_held_step steps[VAT_MAX_BASE_SOURCES];
    int count = list_steps(crowd, state, time, steps);
    if (!fade->held)
        fade->held = vat_claim_held_pose(allocator, &crowd->held_poses);
    bool is_held = fade->held != 0;
    for (int i = 0; i < count && is_held; i++)
        is_held = vat_add_held_step(allocator, &crowd->held_poses, vat_held_pose_of(crowd, state),
                                    (vat_held_source){vat_asset_of(crowd, state), state->skin},
                                    steps[i], crowd->models.pose_memory.items);
    if (is_held)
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
