#include "encoding.h"

#include "base/simd.h"

#include <math.h>

// Under twice this, a float still tells times apart by 0.06 ms.
#define EPOCH_SECONDS 512.0
// Slower than this, a clip is written as standing still: it moves under 1 ms in an epoch.
#define LEAST_RATE 1e-6

vat_slot_range vat_advance_epochs(vat_epochs *epochs, double now, uint32_t slot_count) {
    bool at_once = false;
    if (fabs(now - epochs->starts[epochs->current]) > EPOCH_SECONDS) {
        at_once = epochs->old_slots > 0; // their epoch is about to be reused
        epochs->current ^= 1;
        epochs->starts[epochs->current] = now;
        epochs->old_slots = slot_count;
    }
    at_once |= fabs(now - epochs->starts[epochs->current ^ 1]) > 2 * EPOCH_SECONDS;
    uint32_t end = epochs->old_slots, share = slot_count / 256 + 64;
    epochs->old_slots = at_once || end < share ? 0 : end - share;
    return (vat_slot_range){epochs->old_slots, end};
}

void vat_set_clock_uniforms(const vat_crowd *crowd, const vat_epochs *epochs,
                            const vat_camera *camera, vat_uniforms *uniforms) {
    memcpy(uniforms->view_projection, camera->view_projection, sizeof uniforms->view_projection);
    for (int i = 0; i < 2; i++)
        uniforms->epoch_times[i] = (float)(crowd->now - epochs->starts[i]);
    uniforms->interpolate = crowd->interpolate;
    uniforms->auto_step_size = vat_auto_step_size(camera, crowd);
}

static uint32_t epoch_of(const vat_epochs *epochs, uint32_t slot) {
    return epochs->current ^ (slot < epochs->old_slots);
}

// The result does not depend on when it is worked out, so a crowd looks the same however often it
// has been drawn.
vat_gpu_play vat_encode_play(const vat_clip *clip, const vat_cursor *cursor, double span,
                             double epoch) {
    double now = fabs(cursor->since - epoch) <= 2 * EPOCH_SECONDS ? cursor->since : epoch;
    double duration = clip->info.duration, rate = vat_cursor_rate(cursor);
    double fps = span == duration ? clip->info.fps : clip->info.fps * duration / span;
    double sign = cursor->once ? -1 : 1, time = vat_cursor_time(cursor, now);
    if (fabs(rate) < LEAST_RATE || duration == 0)
        return (vat_gpu_play){(float)(vat_clip_time(cursor, span, now) * fps),
                              (float)clip->frame_start, 0, (float)(sign * span * fps)};
    if (!cursor->once)
        time -= floor(time / span) * span;
    return (vat_gpu_play){(float)(now - epoch - time / rate), (float)clip->frame_start,
                          (float)(fps * rate), (float)(sign * span / fabs(rate))};
}

static vat_gpu_play encode_play(const vat_asset *asset, const vat_cursor *cursor, double epoch) {
    const vat_clip *clip = &asset->clips[cursor->clip];
    return vat_encode_play(clip, cursor, clip->info.duration, epoch);
}

static vat_gpu_appearance encode_appearance(const vat_encoder *encoder, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(encoder->crowd, slot);
    bool shown = vat_has_bit(&encoder->crowd->instances.shown, slot);
    return (vat_gpu_appearance){
        .scale = {state->scale[0], state->scale[1], state->scale[2]},
        .tint = state->tint,
        .rotation = {state->rotation[0], state->rotation[1]},
        .flash = state->flash,
        .bits = vat_to_bits(VAT_APPEARANCE_SKIN, state->skin) |
                vat_to_bits(VAT_APPEARANCE_MODEL, state->model) |
                vat_to_bits(VAT_APPEARANCE_ATTACHED,
                            vat_is_attached(&encoder->crowd->instances.links, slot)) |
                vat_to_bits(VAT_APPEARANCE_STEP, shown ? state->frame_step : 0) |
                vat_to_bits(VAT_APPEARANCE_EPOCH, epoch_of(encoder->epochs, slot))};
}

static vat_gpu_fade encode_fade(const vat_crowd *crowd, uint32_t slot, double epoch) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    if (!fade)
        return (vat_gpu_fade){.is_mixed = vat_is_mixed(crowd, slot)};
    return (vat_gpu_fade){.from = encode_play(vat_asset_of(crowd, state), &fade->cursor, epoch),
                          .start = (float)(fade->start - epoch),
                          .milliseconds = (float)fade->milliseconds,
                          .index = state->fade - 1,
                          .is_mixed = vat_is_mixed(crowd, slot)};
}

static void encode_instance(const vat_encoder *encoder, uint32_t slot, void *out) {
    const vat_crowd *crowd = encoder->crowd;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    double epoch = encoder->epochs->starts[epoch_of(encoder->epochs, slot)];
    if (encoder->stream == VAT_REGION_PLAY)
        *(vat_gpu_play *)out = encode_play(vat_asset_of(crowd, state), &state->cursor, epoch);
    else if (encoder->stream == VAT_REGION_FADE)
        *(vat_gpu_fade *)out = encode_fade(crowd, slot, epoch);
    else
        *(vat_gpu_appearance *)out = encode_appearance(encoder, slot);
}

static inline uint32_t slot_of(const vat_encoder *encoder, uint32_t element) {
    const vat_crowd *crowd = encoder->crowd;
    if (encoder->by_spawn_index)
        return element < crowd->order.spawned_count ? VAT_AT(crowd->order.spawned, element)
                                                    : VAT_NO_SLOT;
    return element < crowd->instances.slot_count ? element : VAT_NO_SLOT;
}

// In the order of slots, these streams are playback's columns as they stand.
static void copy_column(const vat_encoder *encoder, uint32_t first, uint32_t end, char *out) {
    const vat_instances *instances = &encoder->crowd->instances;
    size_t size = vat_stream_bytes(encoder->stream);
    while (first < end) {
        uint32_t rest = VAT_BLOCK_SIZE - first % VAT_BLOCK_SIZE;
        uint32_t count = end - first < rest ? end - first : rest;
        memcpy(out,
               encoder->stream == VAT_REGION_XY ? (const void *)&VAT_AT(instances->xy, first)
               : encoder->stream == VAT_REGION_Z
                   ? (const void *)&VAT_AT(instances->z, first)
                   : (const void *)&VAT_AT(encoder->crowd->outfits.by_slot, first),
               count * size);
        out += count * size;
        first += count;
    }
}

static void gather_positions(const vat_encoder *encoder, uint32_t first, uint32_t end, void *out) {
    const vat_instances *instances = &encoder->crowd->instances;
    for (uint32_t i = 0; i < end - first; i++) {
        uint32_t slot = slot_of(encoder, first + i);
        slot = slot == VAT_NO_SLOT ? 0 : slot;
        if (encoder->stream == VAT_REGION_XY)
            ((vat_xy *)out)[i] = VAT_AT(instances->xy, slot);
        else
            ((float *)out)[i] = VAT_AT(instances->z, slot);
    }
}

void vat_encode_elements(const vat_encoder *encoder, uint32_t first, uint32_t end, void *out) {
    if (encoder->stream < VAT_REGION_PLAY) {
        if (encoder->by_spawn_index)
            gather_positions(encoder, first, end, out);
        else
            copy_column(encoder, first, end, out);
        return;
    }
    size_t size = vat_stream_bytes(encoder->stream);
    for (char *to = out; first < end; first++, to += size) {
        uint32_t slot = slot_of(encoder, first);
        if (vat_slot_is_live(&encoder->crowd->instances, slot))
            encode_instance(encoder, slot, to);
        else
            memset(to, 0, size);
    }
}

void vat_prefetch_element(const vat_encoder *encoder, uint32_t element) {
    uint32_t slot = slot_of(encoder, element);
    if (slot == VAT_NO_SLOT || encoder->stream < VAT_REGION_PLAY)
        return;
    VAT_PREFETCH(&VAT_AT(encoder->crowd->instances.generations, slot));
    VAT_PREFETCH(vat_state_of(encoder->crowd, slot));
}
