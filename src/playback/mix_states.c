#include "mix_states.h"

#include "play.h"

#define RESERVE_ONE(allocator, pool)                                      \
    ((pool).free.count > 0 || (pool).used < (pool).entries.capacity ||    \
     (VAT_RESERVE(allocator, &(pool).free, next_capacity((pool).used)) && \
      VAT_RESERVE_COLUMN(allocator, &(pool).entries, next_capacity((pool).used))))

// An index plus 1.
#define CLAIM(pool) ((pool).free.count > 0 ? (pool).free.items[--(pool).free.count] : ++(pool).used)
#define FREE(pool, number) ((pool).free.items[(pool).free.count++] = (number), (number) = 0)
#define POOL_BYTES(pool) (VAT_COLUMN_BYTES((pool).entries) + VAT_LIST_BYTES((pool).free))
#define RELEASE_POOL(allocator, pool) \
    (VAT_RELEASE_COLUMN(allocator, &(pool).entries), VAT_RELEASE_LIST(allocator, &(pool).free))

static uint32_t next_capacity(uint32_t used) {
    return used ? vat_next_capacity(used) : 64;
}

vat_result vat_check_mixing(vat_crowd *crowd) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (crowd->mixer)
        return VAT_OK;
    vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the crowd needs vat_enable_mixing() first");
    return VAT_ERROR_ARGUMENT;
}

vat_result vat_look_up_mixable(vat_crowd *crowd, vat_instance instance, uint32_t *slot) {
    vat_result result = vat_check_mixing(crowd);
    result = result ? result : vat_look_up(crowd, instance, slot);
    if (result || vat_asset_of(crowd, vat_state_of(crowd, *slot))->skeleton.joint_count > 0)
        return result;
    return vat_report(crowd->environment, VAT_ERROR_UNSUPPORTED,
                      "the model has no skeleton to mix by; bake it again, without --no-skeleton");
}

bool vat_reserve_mix_scratch(vat_crowd *crowd, const vat_asset *asset) {
    return VAT_RESERVE_SCRATCH(&crowd->environment->allocator, &crowd->mixer->scratch,
                               vat_solver_bytes(asset) + vat_layered_scratch_bytes(asset));
}

vat_result vat_make_room_to_mix(vat_crowd *crowd, uint32_t slot) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_mixer *mixer = crowd->mixer;
    bool has_room = VAT_RESERVE_COLUMN(allocator, &mixer->by_slot, crowd->instances.capacity) &&
                    RESERVE_ONE(allocator, mixer->states) &&
                    RESERVE_ONE(allocator, mixer->layers) &&
                    RESERVE_ONE(allocator, mixer->live_poses) &&
                    vat_reserve_mix_scratch(crowd, vat_asset_of(crowd, vat_state_of(crowd, slot)));
    return has_room ? VAT_OK : vat_report_memory(crowd->environment);
}

static size_t whole_blocks(uint32_t count) {
    return count > VAT_BLOCK_SIZE ? (size_t)vat_block_count(count) * VAT_BLOCK_SIZE : count;
}

#define RESERVE_ALL(allocator, pool, count)                       \
    (VAT_RESERVE(allocator, &(pool).free, whole_blocks(count)) && \
     VAT_RESERVE_COLUMN(allocator, &(pool).entries, count))

bool vat_reserve_mix_states(vat_crowd *crowd, uint32_t states, uint32_t layers,
                            uint32_t live_poses) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_mixer *mixer = crowd->mixer;
    return VAT_RESERVE_COLUMN(allocator, &mixer->by_slot, crowd->instances.capacity) &&
           RESERVE_ALL(allocator, mixer->states, states) &&
           RESERVE_ALL(allocator, mixer->layers, layers) &&
           RESERVE_ALL(allocator, mixer->live_poses, live_poses);
}

vat_mix_state *vat_need_mix(vat_crowd *crowd, uint32_t slot) {
    vat_mixer *mixer = crowd->mixer;
    uint32_t *number = &VAT_AT(mixer->by_slot, slot);
    if (!*number) {
        *number = CLAIM(mixer->states);
        vat_mix_state *mix = &VAT_AT(mixer->states.entries, *number - 1);
        *mix = (vat_mix_state){.due = INFINITY};
        for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++)
            mix->weights[i] = 1;
    }
    return &VAT_AT(mixer->states.entries, *number - 1);
}

vat_layer_state *vat_need_layer(vat_crowd *crowd, uint32_t slot, int layer) {
    vat_mixer *mixer = crowd->mixer;
    uint32_t *number = &vat_need_mix(crowd, slot)->layers[layer - 1];
    if (!*number) {
        *number = CLAIM(mixer->layers);
        VAT_AT(mixer->layers.entries, *number - 1) = (vat_layer_state){0};
    }
    return &VAT_AT(mixer->layers.entries, *number - 1);
}

vat_live_pose *vat_need_live_pose(vat_crowd *crowd, uint32_t slot) {
    vat_mixer *mixer = crowd->mixer;
    uint32_t *number = &vat_need_mix(crowd, slot)->live;
    if (!*number) {
        *number = CLAIM(mixer->live_poses);
        VAT_AT(mixer->live_poses.entries, *number - 1) = (vat_live_pose){0};
    }
    return &VAT_AT(mixer->live_poses.entries, *number - 1);
}

void vat_free_set_bones(vat_crowd *crowd, vat_live_pose *live) {
    crowd->mixer->set_bone_bytes -= live->bone_count * sizeof *live->bones;
    vat_release(&crowd->environment->allocator, live->bones);
    live->bones = NULL;
    live->bone_count = live->set_count = 0;
    live->bones_weight = live->bones_reach = 0;
}

// ---- What follows from a state ------------------------------------------------------------------

vat_layer_dues vat_find_layer_dues(const vat_asset *asset, const vat_layer_state *layer) {
    const vat_cursor *cursor = &layer->cursor;
    vat_layer_dues dues = {INFINITY, INFINITY, INFINITY};
    if (layer->fade_milliseconds > 0)
        dues.fade_end = layer->fade_start + layer->fade_milliseconds / 1000.0;
    if (layer->plays)
        dues.event = vat_schedule_due(&layer->schedule, cursor, &asset->clips[cursor->clip]);
    if (layer->plays && layer->stops)
        dues.stop = vat_cursor_arrival(
            cursor, vat_cursor_end(cursor, vat_span_of(asset, cursor, &layer->blend)));
    return dues;
}

// Returns whether it is additive.
static bool count_source(const vat_asset *asset, vat_mix_state *mix, int clip,
                         vat_layer_style style) {
    float own = asset->clips[clip].residual;
    bool has_reference = vat_adds_residuals(asset, clip, style);
    mix->layer_sources = (uint8_t)(mix->layer_sources + 1 + has_reference);
    mix->residual = has_reference
                        ? mix->residual + own + asset->clips[vat_reference_of(style, clip)].residual
                        : vat_max(mix->residual, own);
    return style.additive;
}

// A layer that adds can take a joint as far again as any clip does.
static void settle_layer(vat_crowd *crowd, uint32_t slot, int index) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    const vat_layer_state *layer = vat_layer_of(crowd, slot, index);
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (!layer)
        return;
    if (!layer->plays && layer->fading_count == 0) {
        FREE(crowd->mixer->layers, mix->layers[index - 1]);
        return;
    }
    vat_layer_dues dues = vat_find_layer_dues(asset, layer);
    mix->due = fmin(fmin(mix->due, dues.event), fmin(dues.stop, dues.fade_end));
    if (mix->weights[index - 1] == 0)
        return;
    bool adds = false;
    for (int i = 0; i < layer->fading_count; i++)
        adds |= count_source(asset, mix, layer->fading[i].cursor.clip, layer->fading[i].style);
    for (int i = 0; layer->plays && i < vat_clips_in(&layer->blend); i++)
        adds |= count_source(asset, mix,
                             layer->blend.space ? layer->blend.clips[i] : layer->cursor.clip,
                             layer->style);
    mix->reach *= adds ? 2.0f : 1.0f;
}

static void settle_live_pose(vat_crowd *crowd, vat_mix_state *mix, const vat_live_pose *live) {
    mix->changed_joints = (uint16_t)live->set_count;
    for (int i = 0; i < VAT_MAX_GOALS; i++)
        mix->changed_joints += live->goals[i].chain_count;
    mix->reach += live->bones_reach;
    if (mix->changed_joints == 0)
        FREE(crowd->mixer->live_poses, mix->live);
}

static float residual_of(const vat_asset *asset, const vat_blend_state *blend) {
    float largest = 0;
    for (int i = 0; i < blend->mix.count; i++)
        largest = vat_max(largest, asset->clips[blend->clips[i]].residual);
    return largest;
}

static bool is_empty(const vat_mix_state *mix) {
    bool is_used = mix->blend.space || mix->fading_blend.space || mix->live;
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++)
        is_used |= mix->layers[i] || mix->weights[i] != 1;
    return !is_used;
}

void vat_settle_mix(vat_crowd *crowd, uint32_t slot) {
    vat_mixer *mixer = crowd->mixer;
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (!mix)
        return;
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    bool was_mixed = mix->is_mixed;
    mix->due = INFINITY;
    mix->layer_sources = 0;
    mix->changed_joints = 0;
    mix->reach = asset->skeleton.reach;
    mix->residual =
        vat_max(residual_of(asset, &mix->blend), residual_of(asset, &mix->fading_blend));
    for (int layer = 1; layer < VAT_MAX_LAYERS; layer++)
        settle_layer(crowd, slot, layer);
    if (mix->live)
        settle_live_pose(crowd, mix, vat_live_pose_of(crowd, slot));
    mix->is_mixed = mix->blend.mix.count > 1 || mix->fading_blend.mix.count > 1 ||
                    mix->layer_sources > 0 || mix->live;
    mixer->mixed_count += (uint32_t)(mix->is_mixed - was_mixed);
    if (is_empty(mix))
        FREE(mixer->states, VAT_AT(mixer->by_slot, slot));
    vat_note_change(&crowd->changes, VAT_CHANGE_PLAY, slot);
    crowd->changes.bounds = true;
    vat_update_timer(crowd, slot);
}

void vat_count_layer_players(vat_crowd *crowd, uint32_t slot, int change) {
    for (int index = 1; index < VAT_MAX_LAYERS; index++) {
        const vat_layer_state *layer = vat_layer_of(crowd, slot, index);
        for (int i = 0; layer && i < layer->fading_count; i++)
            vat_count_clip(crowd, slot, layer->fading[i].cursor.clip, change);
        if (layer && layer->plays) {
            vat_count_clip(crowd, slot, layer->cursor.clip, change);
            vat_count_blend(crowd, slot, &layer->blend, change);
        }
    }
}

// ---- The end ------------------------------------------------------------------------------------

void vat_forget_mix(vat_crowd *crowd, uint32_t slot) {
    vat_mixer *mixer = crowd->mixer;
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++)
        if (mix->layers[i])
            FREE(mixer->layers, mix->layers[i]);
    if (mix->live) {
        vat_free_set_bones(crowd, vat_live_pose_of(crowd, slot));
        FREE(mixer->live_poses, mix->live);
    }
    mixer->mixed_count -= mix->is_mixed;
    FREE(mixer->states, VAT_AT(mixer->by_slot, slot));
}

size_t vat_mixer_bytes(const vat_crowd *crowd) {
    const vat_mixer *mixer = crowd->mixer;
    return VAT_COLUMN_BYTES(mixer->by_slot) + POOL_BYTES(mixer->states) +
           POOL_BYTES(mixer->layers) + POOL_BYTES(mixer->live_poses) + mixer->set_bone_bytes;
}

void vat_release_mixer(vat_crowd *crowd) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_mixer *mixer = crowd->mixer;
    for (uint32_t i = 0; i < mixer->live_poses.used; i++)
        vat_release(allocator, VAT_AT(mixer->live_poses.entries, i).bones);
    VAT_RELEASE_COLUMN(allocator, &mixer->by_slot);
    RELEASE_POOL(allocator, mixer->states);
    RELEASE_POOL(allocator, mixer->layers);
    RELEASE_POOL(allocator, mixer->live_poses);
    VAT_RELEASE_LIST(allocator, &mixer->spaces);
    VAT_RELEASE_LIST(allocator, &mixer->scratch);
    vat_release_arena(&mixer->names);
    vat_release(allocator, mixer);
    crowd->mixer = NULL;
}
