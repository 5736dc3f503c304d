// Stage 2: from the clock to a frame. src/format/moment.c does the same on the CPU.

uniform float u_interpolate;
uniform float u_auto_step_size;

struct Moment {
    uint tables;    // the address of the tables for this clip and skin
    uint clip_skin; // their number in the model
    uint frame;
    float mix;      // towards the next frame
    float progress; // through the clip, from 0 to 1
};

// A time that is meant to be on a frame may be rounded to just before it.
const float FRAME_BIAS = 1.0 / 1024.0;

uint auto_step(Instance it, uint tables) {
    uvec4 clip = table(tables + TEXEL_OF(CLIP_SKIN_SIZE));
    float size = FLOAT(clip, CLIP_SKIN_SIZE) * max(abs(it.scale.x), abs(it.scale.y));
    float threshold = u_auto_step_size * (u_view_projection * vec4(it.position, 1.0)).w;
    float poses = 4.0 * size < threshold ? 7.5 : 2.0 * size < threshold ? 15.0 : 30.0;
    return size < threshold ? uint(FLOAT(clip, CLIP_SKIN_FPS) / poses + 0.01) : 1u;
}

Moment find_moment(Instance it, vec4 play) {
    float time_base = play[PLAY_TIME_BASE], fps = play[PLAY_FPS], duration = play[PLAY_DURATION];
    uvec4 clip = table(it.tables + uint(play[PLAY_FRAME_START]));
    uint last = WORD(clip, CLIP_LAST_FRAME);
    Moment at = Moment(WORD(clip, CLIP_CLIP_SKIN_ADDRESS) + it.skin * WORD(clip, CLIP_CLIP_SKIN_STRIDE),
                       WORD(clip, CLIP_CLIP_SKIN) + it.skin, last, 0.0, 1.0);

    bool still = fps == 0.0;
    float total = abs(still ? duration : duration * fps);
    float frame = still ? time_base : (it.now - time_base) * fps;
    if (!still && duration > 0.0)
        frame -= floor((frame + FRAME_BIAS) / total) * total;
    frame = max(frame, 0.0);

    uint step = it.step;
    if (u_auto_step_size > 0.0 && !it.is_attached && !it.is_mixed)
        step = max(step, auto_step(it, at.tables));
    if (frame < total && frame + FRAME_BIAS < float(last)) {
        float whole = floor(frame + FRAME_BIAS);
        bool mixes = step == 1u && u_interpolate != 0.0;
        whole = floor((whole + 0.5) / float(step)) * float(step);
        at.frame = uint(whole);
        at.mix = mixes ? max(frame - whole, 0.0) / min(total - whole, 1.0) : 0.0;
        at.progress = (mixes ? frame : whole) / total;
    }
    return at;
}
