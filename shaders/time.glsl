// Stage 2: from the clock to a frame. src/playback/moment.c does the same on the CPU.

// The tables' layout is in src/renderer/bank.c.
uniform highp usampler2D u_tables;
uniform uint u_frame_base; // the crowd's frames that come before these tables

uvec4 table(uint address) {
    return texelFetch(u_tables, texel_at(address), 0);
}

struct Moment {
    uint take;   // the address of the tables for this clip and skin
    uint number; // of that take
    uint frame;
    float mix;      // towards the next frame
    float progress; // through the clip, from 0 to 1
};

// A time that is meant to be on a frame may be rounded to just before it.
const float FRAME_BIAS = 1.0 / 1024.0;

uint auto_step(Instance it, uint take) {
    vec2 clip = uintBitsToFloat(table(take + 1u).zw); // its size and its rate
    float size = clip.x * max(abs(it.scale.x), abs(it.scale.y));
    float threshold = u_clock.w * (u_view_projection * vec4(it.position, 1.0)).w;
    float poses = 4.0 * size < threshold ? 7.5 : 2.0 * size < threshold ? 15.0 : 30.0;
    return size < threshold ? uint(clip.y / poses + 0.01) : 1u;
}

Moment find_moment(Instance it, vec4 play) {
    uvec4 clip = table(uint(play.y) - u_frame_base);
    uint last = clip.z;
    Moment at = Moment(clip.x + it.skin * clip.y, clip.w + it.skin, last, 0.0, 1.0);

    bool still = play.z == 0.0;
    float total = abs(still ? play.w : play.w * play.z);
    float frame = still ? play.x : (it.now - play.x) * play.z;
    if (!still && play.w > 0.0)
        frame -= floor((frame + FRAME_BIAS) / total) * total;
    frame = max(frame, 0.0);

    uint step = it.step;
    if (u_clock.w > 0.0)
        step = max(step, auto_step(it, at.take));
    if (frame < total && frame + FRAME_BIAS < float(last)) {
        float whole = floor(frame + FRAME_BIAS);
        bool mixes = step == 1u && u_clock.z != 0.0;
        whole = floor((whole + 0.5) / float(step)) * float(step);
        at.frame = uint(whole);
        at.mix = mixes ? max(frame - whole, 0.0) / min(total - whole, 1.0) : 0.0;
        at.progress = (mixes ? frame : whole) / total;
    }
    return at;
}
