// Reads the tracks, and proves that no frame of any leads outside the data: in native ES a fetch
// out of range is undefined.
#include "base/geometry.h"
#include "loader.h"

static void read_track(vat_loader *loader, const cJSON *array, vat_track *tracks) {
    const vat_asset *asset = loader->asset;
    enum {
        CHANNEL,
        FLAGS,
        STATE,
        VALUES,
        COLOR,
        ANCHOR_PART,
        ANCHOR_VERTEX,
        FIELDS
    };
    const int64_t last = (int64_t)asset->word_count - 1;
    const int64_t most[FIELDS] = {
        asset->channel_count - 1, VAT_TRACK_STORED_FLAGS, last, last, last,
        asset->part_count,        VAT_MAX_VERTICES};
    uint32_t field[FIELDS] = {0};
    const cJSON *item = cJSON_IsArray(array) ? array->child : NULL;
    for (int i = 0; i < FIELDS && (item || i <= VALUES); i++, item = item ? item->next : NULL)
        field[i] = (uint32_t)vat_json_whole(loader, item, "tracks", 0, most[i]);
    uint32_t anchor = field[ANCHOR_PART];
    if (anchor && field[ANCHOR_VERTEX] >= asset->parts[anchor - 1].vertex_count)
        vat_refuse(loader, "an anchor lies outside part \"%s\"", asset->parts[anchor - 1].name);
    // For any other part, that flag has no meaning.
    if (field[CHANNEL] < asset->part_count &&
        (asset->skeleton.joint_count == 0 || asset->kind.is_3d ||
         field[CHANNEL] < asset->mask_count))
        field[FLAGS] &= ~(uint32_t)VAT_TRACK_SKINNED;
    tracks[field[CHANNEL]] = (vat_track){field[FLAGS] | VAT_TRACK_SHOWN,
                                         field[STATE],
                                         field[VALUES],
                                         field[COLOR],
                                         anchor,
                                         field[ANCHOR_VERTEX]};
}

bool vat_read_tracks(vat_loader *loader, const cJSON *root) {
    const vat_asset *asset = loader->asset;
    const cJSON *object = vat_first_clip(root), *track;
    for (int clip = 0; clip < asset->info.clip_count; clip++, object = object->next) {
        const cJSON *clip_skin =
            vat_json_items(loader, object, "tracks", (size_t)asset->info.skin_count);
        for (int skin = 0; clip_skin; skin++, clip_skin = clip_skin->next) {
            if (!cJSON_IsArray(clip_skin))
                return vat_refuse(loader, "\"tracks\" must hold an array for each skin");
            cJSON_ArrayForEach(track, clip_skin) {
                read_track(loader, track, vat_tracks_of(asset, vat_clip_skin(asset, clip, skin)));
            }
        }
    }
    return vat_loading(loader);
}

// What the frames of one track reach.
typedef struct reach {
    uint32_t keys;
    bool copies[VAT_MAX_COPIES_OF_PART + 1];
    bool ever_absent, ever_masked;
} reach;

static bool spans(const vat_asset *asset, uint32_t address, uint32_t count, uint32_t size) {
    return (uint64_t)address + (uint64_t)count * size <= asset->word_count;
}

// The cause of a fault, or NULL.
static const char *walk_states(const vat_asset *asset, const vat_track *track, uint32_t frames,
                               reach *found) {
    bool varies = track->flags & VAT_TRACK_STATE_VARIES;
    if (!spans(asset, track->state, varies ? frames : 1, 1))
        return "its states lie outside the data";
    for (uint32_t frame = varies ? 0 : frames - 1; frame < frames; frame++) {
        vat_state state = vat_track_state(asset, track, frame);
        found->ever_absent |= state.copy == 0;
        if (state.copy == 0)
            continue;
        if (state.mask > asset->mask_count)
            return "it names a mask that the mesh lacks";
        found->ever_masked |= state.mask > 0;
        found->copies[state.copy] = true;
        uint32_t keys = state.key + (state.hold || frame + 1 == frames ? 1 : 2);
        found->keys = keys > found->keys ? keys : found->keys;
    }
    return NULL;
}

static bool transforms_are_finite(const vat_asset *asset, uint32_t channel, const vat_track *track,
                                  uint32_t keys) {
    uint32_t size = vat_value_words(asset, channel, track->flags);
    const uint32_t *words = asset->words + track->values;
    for (uint32_t i = 0; i < keys * size; i++) {
        if (size != VAT_NARROW_BONE_WORDS &&
            !(fabsf(vat_word_to_float(words[i])) <= VAT_JSON_REACH))
            return false;
        bool has_halves = size == VAT_NARROW_BONE_WORDS && i % size >= 2;
        if (has_halves && ((words[i] & 0x7C00) == 0x7C00 || (words[i] >> 16 & 0x7C00) == 0x7C00))
            return false;
    }
    return true;
}

static bool has_faded_color(const vat_asset *asset, const vat_track *track, uint32_t keys) {
    for (uint32_t key = 0; key < keys; key++)
        if (asset->words[track->color + key * vat_color_words(track->flags)] >> 24 != 0xFF)
            return true;
    return false;
}

static const char *prove_track(vat_loader *loader, uint32_t channel, const vat_track *track,
                               uint32_t frames, reach *found) {
    vat_asset *asset = loader->asset;
    bool is_part = channel < asset->part_count;
    if (!(track->flags & VAT_TRACK_SHOWN))
        return is_part ? NULL : "it is missing";
    const char *fault = walk_states(asset, track, frames, found);
    if (fault)
        return fault;
    // An absent part's vertices are still fetched, at key 0.
    uint32_t keys = found->keys ? found->keys : 1;
    uint32_t value_keys = track->flags & VAT_TRACK_VALUES_VARY ? keys : 1;
    uint32_t color_keys = track->flags & VAT_TRACK_COLOR_VARIES ? keys : 1;
    if (!spans(asset, track->values, value_keys, vat_value_words(asset, channel, track->flags)))
        return "its values lie outside the data";
    if (!spans(asset, track->color, color_keys, vat_color_words(track->flags)))
        return "its colours lie outside the data";
    asset->has_dark |= (track->flags & VAT_TRACK_DARK) != 0;
    asset->has_skinned_tracks |= is_part && track->flags & VAT_TRACK_SKINNED;
    if (is_part && asset->kind.is_3d && !asset->has_faded_parts)
        asset->has_faded_parts = has_faded_color(asset, track, color_keys);
    if (is_part)
        return NULL;
    if (found->ever_absent)
        return "a bone or socket cannot be absent";
    if (vat_channel_is_bone(asset, channel) && track->values % 4 != 0)
        return "a bone must start at a multiple of 4 texels";
    return transforms_are_finite(asset, channel, track, value_keys) ? NULL : "it is not finite";
}

// Tracks may share data, so the file's size alone does not bound the work of proving them.
static bool afford_proof(vat_loader *loader) {
    const vat_asset *asset = loader->asset;
    double frames = 0;
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++) {
        const vat_clip *clip = &asset->clips[clip_skin / (uint32_t)asset->info.skin_count];
        for (uint32_t channel = 0; channel < asset->channel_count; channel++) {
            uint32_t flags = vat_tracks_of(asset, clip_skin)[channel].flags;
            if (flags & VAT_TRACK_STATE_VARIES)
                frames += clip->info.frame_count;
            if (asset->kind.is_3d && flags & VAT_TRACK_COLOR_VARIES)
                frames += clip->info.frame_count;
            if (channel >= asset->part_count && flags & VAT_TRACK_VALUES_VARY)
                frames += (double)clip->info.frame_count * vat_value_words(asset, channel, flags);
        }
    }
    return vat_within(loader, 4 * frames, (double)loader->limits.memory_bytes,
                      "bytes of unshared tracks", "memory_bytes");
}

static bool prove_clip_skin(vat_loader *loader, uint32_t clip_skin, const uint32_t *next_copy) {
    vat_asset *asset = loader->asset;
    const vat_clip_info *clip = &asset->clips[clip_skin / (uint32_t)asset->info.skin_count].info;
    uint8_t *shown = asset->shown + (size_t)clip_skin * asset->submesh_count;
    for (uint32_t channel = 0; channel < asset->channel_count; channel++) {
        const vat_track *track = &vat_tracks_of(asset, clip_skin)[channel];
        reach found = {0};
        const char *fault =
            prove_track(loader, channel, track, (uint32_t)clip->frame_count, &found);
        if (fault)
            return vat_refuse(loader, "track %u of clip \"%s\" is illegal: %s", (unsigned)channel,
                              clip->name, fault);
        if (channel >= asset->part_count)
            continue;
        asset->has_clipping |= found.ever_masked;
        asset->has_absent_parts |= found.ever_absent || !(track->flags & VAT_TRACK_SHOWN);
        int how = VAT_SHOWN | (track->flags & VAT_TRACK_DARK ? VAT_SHOWN_DARK : 0) |
                  (asset->parts[channel].blend >= VAT_BLEND_MULTIPLY ? VAT_SHOWN_DUAL_BLEND : 0) |
                  (found.ever_masked ? VAT_SHOWN_MASKED : 0);
        uint32_t submesh = asset->parts[channel].first_submesh;
        for (uint32_t copy = 1; copy <= asset->parts[channel].copy_count; copy++) {
            if (found.copies[copy])
                shown[submesh] = (uint8_t)how;
            submesh = next_copy[submesh];
        }
    }
    return true;
}

bool vat_prove_tracks(vat_loader *loader) {
    vat_asset *asset = loader->asset;
    asset->shown = vat_keep(loader, (double)vat_clip_skin_count(asset) * asset->submesh_count, 1);
    uint32_t *next_copy =
        vat_keep(loader, asset->submesh_count + asset->part_count, sizeof *next_copy);
    if (!next_copy || !afford_proof(loader))
        return false;
    uint32_t *later_copy = next_copy + asset->submesh_count;
    for (uint32_t submesh = asset->submesh_count; submesh-- > 0;) {
        next_copy[submesh] = later_copy[asset->submeshes[submesh].part];
        later_copy[asset->submeshes[submesh].part] = submesh;
    }
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++)
        if (!prove_clip_skin(loader, clip_skin, next_copy))
            return false;
    return true;
}
