// Measures how far each part lies from where its bones alone would put it. That bounds a fade's
// reach, and under `bones_2d` it says which parts can do without their vertices.
#include "motion.h"

enum {
    PROBES_3D = 32, // samples of a 3D clip at which its residual is measured
};

// A residual under this share of the tolerance is rounding, and no deform key.
#define ROUNDING_SHARE 0.1f

// The furthest that a part strays in one clip and skin.
typedef struct residual {
    float exact;  // with the joints as they were sampled
    float played; // with the joints as their keys play
} residual;

typedef struct skinner {
    vat_recorder *recorder;
    vat_baked_clip *clip;
    const vat_joint_series *locals;
    const vat_joint_track *tracks;
    vat_affine *worlds;
} skinner;

static void pose_joints(const skinner *skin, int sample, bool as_played) {
    const vat_recorded_skeleton *skeleton = &skin->recorder->skeleton;
    const vat_open_clip *open = skin->recorder->open;
    bool is_3d = skin->recorder->kind.is_3d;
    vat_joint_time time = {(float)(open->sample.times[sample] * open->rate),
                           (float)(open->sample.times[open->sample.count - 1] * open->rate),
                           (uint32_t)open->span_count};
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        vat_joint joint =
            as_played ? vat_play_joint(skeleton->keys.words.items, &skin->tracks[i], time, is_3d)
                      : skin->locals[i].samples[skin->locals[i].count > 1 ? sample : 0];
        vat_affine local = vat_joint_to_affine(&joint, is_3d);
        int parent = skeleton->joints[i].parent;
        skin->worlds[i] = parent < 0 ? local : vat_multiply_affines(&skin->worlds[parent], &local);
    }
    for (size_t i = 0; is_3d && i < skeleton->joint_count; i++)
        skin->worlds[i] = vat_multiply_affines(&skin->worlds[i], &skeleton->joints[i].inverse_bind);
}

static float measure_part(const skinner *skin, const vat_part_desc *part, const float *truth) {
    size_t axes = skin->recorder->kind.is_3d ? 3 : 2, influence = 0;
    float furthest = 0;
    for (size_t v = 0; v < (size_t)part->vertex_count; v++, truth += axes) {
        size_t count = axes == 3 ? 4 : part->influence_counts ? part->influence_counts[v] : 1;
        float sum[3] = {0}, total = 0, square = 0;
        for (size_t end = influence + count; influence < end; influence++) {
            const float *at = part->positions + (axes == 3 ? 3 * v : 2 * influence);
            float moved[3], weight = part->weights[influence];
            if (weight == 0)
                continue;
            vat_transform_point(skin->worlds[part->bones[influence]].m,
                                (float[]){at[0], at[1], axes == 3 ? at[2] : 0}, moved);
            for (int i = 0; i < 3; i++)
                sum[i] += moved[i] * weight;
            total += weight;
        }
        for (size_t i = 0; i < axes; i++) {
            float gap = (axes == 3 ? sum[i] / total : sum[i]) - truth[i];
            square += gap * gap;
        }
        furthest = vat_max(furthest, square);
    }
    return sqrtf(furthest);
}

static void measure_sample(const skinner *skin, const vat_capture *capture, int sample,
                           bool as_played, residual *residuals) {
    pose_joints(skin, sample, as_played);
    for (size_t i = 0; i < capture->series.count; i++) {
        const vat_series *series = &capture->series.items[i];
        if (!series->samples || series->channel->kind != VAT_CHANNEL_PART ||
            !vat_sample_shows(series, sample))
            continue;
        float *furthest = as_played ? &residuals[i].played : &residuals[i].exact;
        *furthest =
            vat_max(*furthest, measure_part(skin, &series->channel->part,
                                            vat_series_sample(series, series->channel, sample)));
    }
}

// Returns the furthest that a part strays among those that it marks as skinned.
static float measure_capture(const skinner *skin, vat_capture *capture, residual *residuals,
                             float tolerance) {
    vat_recorder *recorder = skin->recorder;
    const vat_open_clip *open = recorder->open;
    bool wants_bones = recorder->desc.bones_2d;
    memset(residuals, 0, capture->series.count * sizeof *residuals);
    int step = wants_bones            ? 1
               : recorder->kind.is_3d ? open->sample.count / PROBES_3D + 1
                                      : 2 * open->span_samples;
    for (int i = 0; i < open->sample.count; i += step) {
        measure_sample(skin, capture, i, false, residuals);
        if (wants_bones && !open->joints.held[i / open->span_samples])
            measure_sample(skin, capture, i, true, residuals);
    }
    float error = 0;
    for (size_t i = 0; i < capture->series.count; i++) {
        vat_series *series = &capture->series.items[i];
        residual found = residuals[i];
        skin->clip->residual = vat_max(skin->clip->residual, vat_max(found.exact, found.played));
        // Where the bones explain a part but move too fast for their keys, so would its vertices.
        series->is_skinned = wants_bones && series->channel->kind == VAT_CHANNEL_PART &&
                             (vat_max(found.played, found.exact) <= tolerance ||
                              found.exact <= ROUNDING_SHARE * tolerance);
        error = vat_max(error, series->is_skinned ? found.played : 0);
    }
    return error;
}

float vat_measure_residuals(vat_recorder *recorder, vat_baked_clip *clip, float tolerance) {
    vat_open_clip *open = recorder->open;
    size_t joints = recorder->skeleton.joint_count;
    vat_affine *worlds = vat_recorder_allocate(recorder, &open->arena, joints, sizeof *worlds);
    residual *residuals =
        vat_recorder_allocate(recorder, &open->arena, recorder->channels.count, sizeof *residuals);
    float error = 0;
    for (size_t i = 0;
         worlds && residuals && !recorder->kind.is_skinned && i < (size_t)recorder->desc.skin_count;
         i++) {
        skinner skin = {recorder, clip, open->joints.locals + i * joints,
                        clip->joint_tracks + i * joints, worlds};
        error = vat_max(error, measure_capture(&skin, &open->captures[i], residuals, tolerance));
    }
    // The joints' keys and the vertices' may each stray by the tolerance besides.
    clip->residual += 2 * tolerance;
    return error;
}
