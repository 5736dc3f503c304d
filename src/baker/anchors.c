// In a crossfade, a part that only one clip shows has no second pose to move towards. It follows
// its anchor instead. That is a vertex of a part which nearly always shows, chosen for lying near
// the first part and keeping a steady offset from it.
#include "builder.h"

enum {
    PROBES = 8,           // frames at which the candidates are compared
    MOST_CANDIDATES = 64, // vertices of one part
};

// The weight of a change in the offset, relative to that of the offset's length.
#define STEADINESS 16.0f

// Where the centre of the part to be anchored lies in one frame.
typedef struct probe {
    int frame;
    float centre[3];
} probe;

static void position_at(const vat_asset_builder *builder, const vat_baked_clip *clip,
                        const vat_baked_track *track, int frame, size_t vertex, float out[3]) {
    vat_mesh_kind kind = builder->recorder->kind;
    size_t key = track->flags & VAT_TRACK_VALUES_VARY ? vat_baked_state(clip, track, frame).key : 0;
    vat_decode_position(track->values + key * track->value_words + vertex * vat_vertex_words(kind),
                        kind.is_3d, &clip->range, out);
}

static const vat_channel *channel_of(const vat_asset_builder *builder,
                                     const vat_baked_track *track) {
    return &builder->recorder->channels.items[track->channel];
}

static int shown_frames(const vat_baked_clip *clip, const vat_baked_track *track) {
    if (track->is_constant)
        return clip->report.frame_count;
    int shown = 0;
    for (int frame = 0; frame < clip->report.frame_count; frame++)
        shown += vat_baked_state(clip, track, frame).copy != 0;
    return shown;
}

static int choose_probes(const vat_asset_builder *builder, const vat_baked_clip *clip,
                         const vat_baked_track *track, probe probes[PROBES]) {
    int gap = (shown_frames(clip, track) + PROBES - 1) / PROBES, count = 0;
    size_t vertices = (size_t)channel_of(builder, track)->part.vertex_count;
    for (int frame = 0, seen = 0; frame < clip->report.frame_count && gap > 0; frame++) {
        if (!vat_baked_state(clip, track, frame).copy || seen++ % gap != 0)
            continue;
        probe *at = &probes[count++];
        *at = (probe){.frame = frame};
        for (size_t v = 0; v < vertices; v++) {
            float position[3];
            position_at(builder, clip, track, frame, v, position);
            for (int i = 0; i < 3; i++)
                at->centre[i] += position[i] / (float)vertices;
        }
    }
    return count;
}

static float anchor_cost(const vat_asset_builder *builder, const vat_baked_clip *clip,
                         const vat_baked_track *other, size_t vertex, const probe *probes,
                         int count) {
    float cost = 0, first[3] = {0};
    for (int p = 0; p < count; p++) {
        if (!vat_baked_state(clip, other, probes[p].frame).copy)
            return FLT_MAX;
        float position[3];
        position_at(builder, clip, other, probes[p].frame, vertex, position);
        for (int i = 0; i < 3; i++) {
            float offset = position[i] - probes[p].centre[i];
            first[i] = p == 0 ? offset : first[i];
            cost += offset * offset + STEADINESS * (offset - first[i]) * (offset - first[i]);
        }
    }
    return cost;
}

// `presence` has, by channel, the share of each clip that shows it, summed over the clips.
// `most` is the largest of those.
static void choose_anchor(const vat_asset_builder *builder, const vat_baked_clip *clip,
                          const vat_baked_clip_skin *clip_skin, const vat_baked_track *track,
                          const float *presence, float most, vat_track *out) {
    probe probes[PROBES];
    int count = choose_probes(builder, clip, track, probes);
    float best = FLT_MAX;
    for (const vat_baked_track *other = clip_skin->tracks;
         other < clip_skin->tracks + clip_skin->track_count; other++) {
        if (other == track || presence[other->channel] < 0.9f * most)
            continue;
        size_t vertices = (size_t)channel_of(builder, other)->part.vertex_count;
        for (size_t v = 0; v < vertices; v += vertices / MOST_CANDIDATES + 1) {
            float cost = anchor_cost(builder, clip, other, v, probes, count);
            if (cost < best) {
                best = cost;
                out->anchor_part = builder->output_of[other->channel] + 1;
                out->anchor_vertex = (uint32_t)v;
            }
        }
    }
}

static float measure_presence(const vat_asset_builder *builder, int skin, float *presence) {
    const vat_recorder *recorder = builder->recorder;
    float most = 0;
    for (size_t c = 0; c < recorder->clips.count; c++) {
        const vat_baked_clip *clip = &recorder->clips.items[c];
        for (size_t i = 0; i < clip->skins[skin].track_count; i++) {
            const vat_baked_track *track = &clip->skins[skin].tracks[i];
            if (channel_of(builder, track)->kind != VAT_CHANNEL_PART)
                continue;
            presence[track->channel] +=
                (float)shown_frames(clip, track) / (float)clip->report.frame_count;
            most = vat_max(most, presence[track->channel]);
        }
    }
    return most;
}

bool vat_choose_anchors(vat_asset_builder *builder) {
    const vat_recorder *recorder = builder->recorder;
    if (recorder->kind.is_skinned || recorder->desc.bones_2d ||
        recorder->desc.encoding == VAT_ENCODING_SPLIT)
        return true;
    size_t channels = recorder->channels.count, skins = (size_t)recorder->desc.skin_count;
    float *presences = vat_builder_allocate(builder, skins * channels, sizeof *presences);
    float *mosts = vat_builder_allocate(builder, skins, sizeof *mosts);
    if (!presences || !mosts)
        return false;
    for (size_t skin = 0; skin < skins; skin++)
        mosts[skin] = measure_presence(builder, (int)skin, presences + skin * channels);
    vat_track *out = builder->tracks;
    for (size_t index = 0; index < recorder->clips.count * skins; index++) {
        const vat_baked_clip *clip = &recorder->clips.items[index / skins];
        const vat_baked_clip_skin *clip_skin = &clip->skins[index % skins];
        const float *presence = presences + index % skins * channels;
        for (size_t i = 0; i < clip_skin->track_count; i++, out++)
            if (channel_of(builder, &clip_skin->tracks[i])->kind == VAT_CHANNEL_PART &&
                presence[clip_skin->tracks[i].channel] < (float)recorder->clips.count)
                choose_anchor(builder, clip, clip_skin, &clip_skin->tracks[i], presence,
                              mosts[index % skins], out);
    }
    return true;
}
