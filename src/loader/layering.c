// What each clip keys, and the order of the joints that a layer's mask is a range of.
#include "loader.h"

static void order_joints(const vat_skeleton *skeleton, uint32_t *next_order) {
    uint32_t *subtrees = skeleton->subtrees, next_root = 0;
    for (uint32_t joint = skeleton->joint_count; joint-- > 0;) {
        subtrees[joint]++; // its size, for now
        if (skeleton->parents[joint] >= 0)
            subtrees[skeleton->parents[joint]] += subtrees[joint];
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        uint32_t *next = parent < 0 ? &next_root : &next_order[parent], order = *next;
        *next += subtrees[joint];
        next_order[joint] = order + 1;
        subtrees[joint] = order | *next << 16;
    }
}

// Counts through a part's influences: returns false past the last.
static bool find_influence(const vat_asset *asset, const vat_part *part, uint32_t index,
                           vat_influence *out) {
    const vat_skeleton *skeleton = &asset->skeleton;
    if (!asset->kind.is_3d) {
        index += skeleton->first_influence[part->first_id];
        if (index >= skeleton->first_influence[part->first_id + part->vertex_count])
            return false;
        *out = skeleton->influences[index];
        return true;
    }
    if (part->copy_count == 0 || index / 4 >= part->vertex_count)
        return false;
    const vat_vertex_3d *vertex =
        &asset->vertices_3d[asset->submeshes[part->first_submesh].first_vertex + index / 4];
    uint16_t weight = vertex->weights[index % 4];
    *out = (vat_influence){.weight = weight, .bone = weight ? vertex->bones[index % 4] : 0};
    return true;
}

// `totals` has a zero for each bone, and is left so.
static int heaviest_joint(const vat_asset *asset, const vat_part *part, float *totals) {
    uint32_t heaviest = part->is_mask && part->bone >= 0 ? (uint32_t)part->bone : 0;
    vat_influence influence;
    for (uint32_t i = 0; find_influence(asset, part, i, &influence); i++) {
        totals[influence.bone] += influence.weight;
        heaviest = totals[influence.bone] > totals[heaviest] ? influence.bone : heaviest;
    }
    for (uint32_t i = 0; find_influence(asset, part, i, &influence); i++)
        totals[influence.bone] = 0;
    return asset->skeleton.bones[heaviest].joint;
}

static bool part_changes(const vat_asset *asset, const vat_track *track, int frames) {
    bool changes = track->flags & VAT_TRACK_COLOR_VARIES;
    for (int frame = 0; track->flags & VAT_TRACK_STATE_VARIES && frame < frames; frame++)
        changes |= vat_track_state(asset, track, (uint32_t)frame).copy == 0;
    return changes;
}

static void mark_what_changes(const vat_asset *asset, int clip, uint32_t *words) {
    uint32_t joints = asset->skeleton.joint_count;
    for (int skin = 0; skin < asset->info.skin_count; skin++) {
        uint32_t clip_skin = vat_clip_skin(asset, clip, skin);
        for (uint32_t joint = 0; joint < joints; joint++)
            if (asset->skeleton.tracks[(size_t)clip_skin * joints + joint].stride > 0)
                words[joint] |= VAT_LAYERING_KEYED;
        for (uint32_t part = 0; part < asset->part_count; part++)
            if (part_changes(asset, vat_tracks_of(asset, clip_skin) + part,
                             asset->clips[clip].info.frame_count))
                words[joints + part] |= VAT_LAYERING_KEYED;
    }
}

static void read_keyed(vat_loader *loader, const cJSON *object, uint32_t *words) {
    const vat_asset *asset = loader->asset;
    uint32_t joints = asset->skeleton.joint_count;
    const cJSON *item = vat_json_items(loader, object, "keyedJoints", joints);
    for (uint32_t joint = 0; joint < joints && vat_loading(loader); joint++)
        words[joint] |= vat_next_whole(loader, &item, "keyedJoints", 0, VAT_LAYERING_KEYED);
    int count;
    const cJSON *parts = vat_json_array(loader, object, "keyedParts", &count);
    for (item = parts ? parts->child : NULL; item && vat_loading(loader);) {
        uint32_t part = vat_next_whole(loader, &item, "keyedParts", 0, UINT32_MAX);
        if (part < asset->part_count)
            words[joints + part] |= VAT_LAYERING_KEYED;
        else
            vat_refuse(loader, "\"keyedParts\" has %u, and there are %u parts", (unsigned)part,
                       (unsigned)asset->part_count);
    }
}

bool vat_read_layering(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    vat_skeleton *skeleton = &asset->skeleton;
    size_t count = vat_layering_words(asset), joints = skeleton->joint_count;
    if (joints == 0)
        return true;
    skeleton->subtrees = vat_keep(loader, (double)joints, sizeof(uint32_t));
    skeleton->layering = vat_keep(loader, (double)count * asset->info.clip_count, sizeof(uint32_t));
    uint32_t *orders = vat_keep(loader, (double)count, sizeof *orders);
    float *totals = vat_keep(loader, skeleton->bone_count, sizeof *totals);
    if (!skeleton->subtrees || !skeleton->layering || !orders || !totals)
        return false;
    order_joints(skeleton, orders);
    for (size_t i = 0; i < count; i++) {
        int joint = i < joints ? (int)i : heaviest_joint(asset, &asset->parts[i - joints], totals);
        orders[i] = skeleton->subtrees[joint] << 16;
    }
    const cJSON *object = vat_first_clip(root);
    for (int i = 0; i < asset->info.clip_count && vat_loading(loader); i++, object = object->next) {
        uint32_t *words =
            memcpy(skeleton->layering + (size_t)i * count, orders, count * sizeof *words);
        if (vat_json_find(object, "keyedJoints"))
            read_keyed(loader, object, words);
        else
            mark_what_changes(asset, i, words);
        for (size_t word = joints; word < count; word++)
            asset->clips[i].keys_parts |= (words[word] & VAT_LAYERING_KEYED) != 0;
    }
    return vat_loading(loader);
}
