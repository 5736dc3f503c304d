#include "keys.h"

#include "transforms.h"

// Keys under construction. Each is its values, then a colour and a dark colour.
typedef struct key_list {
    const vat_recorder *recorder;
    const vat_series *series;
    vat_key_request *request;
    vat_baked_track *track;
    uint32_t *words;
    size_t key_words, count;
    size_t still_frames;
    float narrow_error;
} key_list;

static uint32_t quantise(float value, float min, float max) {
    if (max <= min)
        return 0;
    return (uint32_t)vat_max(0, vat_min((value - min) / (max - min) * 65535 + 0.5f, 65535));
}

// Octahedral, 8 bits a coordinate, with the axes exact.
static uint32_t encode_normal(const float n[3]) {
    float sum = vat_max(fabsf(n[0]) + fabsf(n[1]) + fabsf(n[2]), FLT_MIN);
    float x = n[0] / sum, y = n[1] / sum;
    float u = n[2] < 0 ? copysignf(1 - fabsf(y), x) : x,
          v = n[2] < 0 ? copysignf(1 - fabsf(x), y) : y;
    return (uint32_t)(u * 127 + 127.5f) | (uint32_t)(v * 127 + 127.5f) << 8;
}

static void encode_vertices(const key_list *list, const float *pose, uint32_t *words) {
    const vat_channel *channel = list->series->channel;
    const vat_box *range = &list->request->clip->range;
    size_t axes = list->recorder->kind.is_3d ? 3 : 2;
    for (const float *p = pose; p < pose + channel->motion_floats; p += axes) {
        *words++ = quantise(p[0], range->min[0], range->max[0]) |
                   quantise(p[1], range->min[1], range->max[1]) << 16;
        if (axes == 3)
            *words++ = quantise(p[2], range->min[2], range->max[2]) |
                       encode_normal(p + channel->motion_floats) << 16;
    }
}

static void encode_narrow(key_list *list, const float *pose, uint32_t *words) {
    float decoded[VAT_MATRIX_WORDS];
    vat_encode_narrow_bone((const vat_bone *)(pose + VAT_MATRIX_WORDS), words);
    vat_bone bone = vat_decode_bone(words, 0);
    vat_bone_to_affine(&bone, decoded);
    list->narrow_error =
        vat_max(list->narrow_error, vat_distance(list->series->channel, pose, decoded));
}

// Writes a pose past the list's end, and says whether it differs from the last key.
static bool encode_next_key(key_list *list, const float *pose) {
    const vat_channel *channel = list->series->channel;
    size_t values = list->track->value_words;
    uint32_t *words = list->words + list->count * list->key_words;
    if (!vat_is_transform(channel))
        encode_vertices(list, pose, words);
    else if (values == VAT_NARROW_BONE_WORDS)
        encode_narrow(list, pose, words);
    else
        memcpy(words, channel->stored_as_bone ? pose + VAT_MATRIX_WORDS : pose,
               values * sizeof *words);
    const vat_appearance *appearance = vat_appearance_of(channel, pose);
    words[values] = vat_encode_color(appearance->color, 4);
    words[values + 1] = vat_encode_color(appearance->dark, 3);
    return list->count == 0 ||
           memcmp(words, words - list->key_words, list->key_words * sizeof *words) != 0;
}

static void collect_constant_key(key_list *list) {
    const vat_series *series = list->series;
    if (!vat_sample_shows(series, 0))
        return;
    list->count = encode_next_key(list, series->samples);
    list->track->states[0] = (vat_state){
        .copy = 1, .mask = (uint32_t)vat_appearance_of(series->channel, series->samples)->mask};
}

// With `skip_stills`, a frame in which nothing moves holds its key instead of adding one.
static void collect_keys(key_list *list, bool skip_stills) {
    const vat_open_clip *open = list->recorder->open;
    vat_baked_clip *clip = list->request->clip;
    const vat_channel *channel = list->series->channel;
    size_t vertex_words =
        (size_t)channel->part.vertex_count * vat_vertex_words(list->recorder->kind);
    list->track->value_words = !vat_is_transform(channel) ? vertex_words
                               : channel->stored_as_bone  ? vat_bone_words(list->track->flags)
                                                          : VAT_MATRIX_WORDS;
    list->key_words = list->track->value_words + 2;
    list->count = list->still_frames = 0;
    list->narrow_error = 0;
    if (list->track->is_constant) {
        collect_constant_key(list);
        return;
    }
    for (int frame = 0; frame < clip->report.frame_count; frame++) {
        vat_frame plan = vat_plan_frame(list->recorder, list->series, frame, list->request->stride);
        clip->held[frame] |= plan.exempt;
        if (!plan.shows)
            continue;
        const float *from = vat_start_pose(open, list->series, plan, open->scratch);
        list->count += encode_next_key(list, from);
        vat_state *state = &list->track->states[frame];
        *state = (vat_state){(uint32_t)list->count - 1, 1,
                             (uint32_t)vat_appearance_of(channel, from)->mask, plan.holds};
        if (plan.holds || plan.first == plan.end)
            continue;
        bool moves = encode_next_key(list, vat_end_pose(open, list->series, plan, open->scratch));
        list->still_frames += !moves;
        state->hold = !moves && skip_stills;
        list->count += !state->hold;
    }
}

// Copies `size` words from `offset` in each key, or in the first key alone if all have the same.
static uint32_t *store_column(vat_recorder *recorder, const key_list *list, size_t offset,
                              size_t size, size_t *count, bool *varies) {
    const uint32_t *first = list->words + offset;
    *varies = false;
    for (size_t key = 1; key < list->count && !*varies; key++)
        *varies = memcmp(first, first + key * list->key_words, size * sizeof *first) != 0;
    size_t keys = *varies ? list->count : 1;
    *count = keys * size;
    uint32_t *kept = vat_recorder_allocate(recorder, &recorder->arena, *count, sizeof *kept);
    for (size_t key = 0; kept && key < keys; key++)
        memcpy(kept + key * size, first + key * list->key_words, size * sizeof *kept);
    return kept;
}

static void store_keys(vat_recorder *recorder, const key_list *list) {
    vat_baked_track *track = list->track;
    for (size_t key = 0; key < list->count; key++)
        if (list->words[(key + 1) * list->key_words - 1])
            track->flags |= VAT_TRACK_DARK;
    bool varies;
    track->values =
        store_column(recorder, list, 0, track->value_words, &track->value_count, &varies);
    track->flags |= varies ? VAT_TRACK_VALUES_VARY : 0;
    track->colors = store_column(recorder, list, track->value_words, vat_color_words(track->flags),
                                 &track->color_count, &varies);
    track->flags |= varies ? VAT_TRACK_COLOR_VARIES : 0;
}

bool vat_bake_track(vat_recorder *recorder, const vat_series *series, vat_key_request *request,
                    vat_baked_track *track) {
    const vat_channel *channel = series->channel;
    size_t frames = vat_is_constant(series) ? 1 : (size_t)request->clip->report.frame_count;
    *track = (vat_baked_track){.channel = (uint32_t)(channel - recorder->channels.items),
                               .is_constant = vat_is_constant(series)};
    key_list list = {.recorder = recorder, .series = series, .request = request, .track = track};
    track->states =
        vat_recorder_allocate(recorder, &recorder->arena, frames, sizeof *track->states);
    // No key is larger than the sample that it comes from.
    list.words = vat_allocate(&recorder->arena.allocator, 2 * frames + 1,
                              vat_sample_floats(channel) * sizeof *list.words);
    if (!track->states || !list.words) {
        vat_release(&recorder->arena.allocator, list.words);
        return vat_out_of_memory(recorder);
    }
    collect_keys(&list, true);
    if (list.narrow_error > request->narrow_tolerance) {
        track->flags |= VAT_TRACK_WIDE;
        collect_keys(&list, true);
    }
    // Skipping still frames needs a state for every frame. With few of them, that costs more than
    // the keys that it saves.
    if (list.count > 1 && list.still_frames > 0 && list.still_frames * track->value_words < frames)
        collect_keys(&list, false);
    request->narrow_error = vat_max(request->narrow_error, list.narrow_error);
    if (list.count > VAT_MAX_KEYS)
        vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                          "clip \"%s\" needs over %d poses; lower the rate with "
                          "vat_recorder_desc.fps, or shorten it",
                          request->clip->report.name, VAT_MAX_KEYS);
    if (list.count > 0)
        store_keys(recorder, &list);
    vat_release(&recorder->arena.allocator, list.words);
    return list.count > 0 && vat_recorder_ok(recorder);
}

bool vat_states_vary(const vat_baked_track *track, const vat_state *states, int frame_count) {
    bool keys_matter = track->flags & (VAT_TRACK_VALUES_VARY | VAT_TRACK_COLOR_VARIES);
    for (int frame = 0; frame < frame_count; frame++) {
        const vat_state *state = &states[frame];
        if (state->copy != states[0].copy || state->mask != states[0].mask ||
            (keys_matter && (state->key != (uint32_t)frame || state->hold)))
            return true;
    }
    return false;
}
