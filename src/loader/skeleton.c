// The skeleton: its joints and bindings in vat.json, its influences in vat.mesh.json, and the proof
// that no track of a joint leads outside its keys.
#include "loader.h"

#include <limits.h>

static void read_joints(vat_loader *loader, const cJSON *object) {
    vat_asset *asset = loader->asset;
    int count, index = 0;
    const cJSON *joints = vat_json_array(loader, object, "joints", &count), *joint;
    if (count < 1 || count > VAT_MAX_JOINTS)
        vat_refuse(loader, "has %d joints, and must have 1 to %d", count, VAT_MAX_JOINTS);
    const char **names = vat_keep(loader, count + 1, sizeof *names);
    int *parents = vat_keep(loader, count, sizeof *parents);
    int *depths = vat_keep(loader, count, sizeof *depths);
    float *angles = asset->skeleton.rest_angles = vat_keep(loader, count, sizeof *angles);
    if (!names || !parents || !depths || !angles)
        return;
    cJSON_ArrayForEach(joint, joints) {
        names[index] = vat_json_text_or(loader, joint, "name", "");
        if (vat_json_find(joint, "angle"))
            angles[index] =
                roundf(65536 * (float)vat_json_number(loader, joint, "angle", -1, 1)) / 65536;
        int parent = parents[index] = vat_json_int_or(loader, joint, "parent", 0, count - 1, -1);
        if (parent >= index)
            vat_refuse(
                loader,
                "joint \"%s\" comes no later than its parent, so the joints are out of order "
                "or form a cycle",
                names[index]);
        depths[index] = parent < 0 ? 1 : depths[parent] + 1;
        if (depths[index] > VAT_MAX_JOINT_DEPTH)
            vat_refuse(loader, "joint \"%s\" lies over %d joints deep", names[index],
                       VAT_MAX_JOINT_DEPTH);
        index++;
    }
    asset->skeleton.joint_count = (uint32_t)count;
    asset->info.bone_count = count;
    asset->info.bone_names = names;
    asset->info.bone_parents = asset->skeleton.parents = parents;
}

static vat_binding *read_bindings(vat_loader *loader, const cJSON *item, uint32_t count,
                                  bool needs_joint) {
    int last = (int)loader->asset->skeleton.joint_count - 1;
    vat_binding *bindings = vat_keep(loader, count, sizeof *bindings);
    for (vat_binding *binding = bindings; binding && item; binding++, item = item->next) {
        binding->joint = needs_joint ? vat_json_int(loader, item, "joint", 0, last)
                                     : vat_json_int_or(loader, item, "joint", 0, last, -1);
        binding->offset = VAT_IDENTITY;
        const cJSON *number =
            vat_json_find(item, "offset") ? vat_json_items(loader, item, "offset", 12) : NULL;
        if (number && needs_joint && !loader->asset->kind.is_3d)
            vat_refuse(loader, "a 2D bone has no \"offset\"");
        for (int i = 0; number; i++, number = number->next)
            binding->offset.m[i] =
                (float)vat_json_value(loader, number, "offset", -VAT_JSON_REACH, VAT_JSON_REACH);
    }
    return bindings;
}

bool vat_read_skeleton(vat_loader *loader, const cJSON *root) {
    if (!vat_json_find(root, "skeleton"))
        return true;
    vat_asset *asset = loader->asset;
    vat_skeleton *skeleton = &asset->skeleton;
    if (loader->layout.split)
        return vat_refuse(loader, "the encoding split-xy-rg cannot hold a skeleton");
    const cJSON *object = vat_json_object(loader, root, "skeleton");
    read_joints(loader, object);
    int count;
    const cJSON *bones = vat_json_array(loader, object, "bones", &count);
    if (!bones || !vat_loading(loader))
        return false;
    if (count < 1 || count > VAT_MAX_BONES)
        return vat_refuse(loader, "has %d bones, and must have 1 to %d", count, VAT_MAX_BONES);
    if (asset->kind.is_skinned && (uint32_t)count != asset->bone_count)
        return vat_refuse(loader, "its skeleton has %d bones, but \"boneCount\" is %u", count,
                          (unsigned)asset->bone_count);
    skeleton->bone_count = (uint32_t)count;
    skeleton->bones = read_bindings(loader, bones->child, skeleton->bone_count, true);
    size_t sockets = (size_t)asset->info.socket_count;
    skeleton->sockets = read_bindings(loader, vat_json_items(loader, object, "sockets", sockets),
                                      (uint32_t)sockets, false);
    return vat_loading(loader);
}

uint32_t vat_next_bone(vat_loader *loader, const cJSON **item, const vat_part *part) {
    const vat_asset *asset = loader->asset;
    uint32_t count = asset->kind.is_skinned ? asset->bone_count : asset->skeleton.bone_count;
    uint32_t bone = vat_next_whole(loader, item, "bones", 0, UINT32_MAX);
    if (bone < count)
        return bone;
    vat_refuse(loader, "a weight of part \"%s\" names no bone: it is for bone %u, and there are %u",
               part->name, (unsigned)bone, (unsigned)count);
    return 0;
}

// ---- The mesh -----------------------------------------------------------------------------------

static void read_influence(vat_loader *loader, const vat_part *part, const cJSON **item,
                           vat_influence *influence) {
    influence->bone = vat_next_bone(loader, item, part);
    influence->weight = (float)vat_next_value(loader, item, "influences", 1e6);
    for (int i = 0; i < 2; i++)
        influence->position[i] = (float)vat_next_value(loader, item, "influences", VAT_JSON_REACH);
}

bool vat_read_influences(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    vat_skeleton *skeleton = &asset->skeleton;
    const vat_part *end = asset->parts + asset->part_count;
    const cJSON *item = vat_json_items(loader, root, "influenceCounts", asset->id_count);
    uint32_t *first = vat_keep(loader, (double)asset->id_count + 1, sizeof *first);
    if (!first)
        return false;
    // At most 2^24 vertices have at most 255 influences each, so the sum cannot overflow.
    for (const vat_part *part = asset->parts; part < end; part++)
        for (uint32_t id = part->first_id; id < part->first_id + part->vertex_count; id++)
            first[id + 1] =
                first[id] + vat_next_whole(loader, &item, "influenceCounts", part->is_mask ? 0 : 1,
                                           part->is_mask ? 0 : VAT_MAX_INFLUENCES);
    skeleton->first_influence = first;
    skeleton->influences = vat_keep(loader, first[asset->id_count], sizeof(vat_influence));
    if (!skeleton->influences)
        return false;
    item = vat_json_items(loader, root, "influences", 4 * (size_t)first[asset->id_count]);
    for (const vat_part *part = asset->parts; part < end && vat_loading(loader); part++)
        for (uint32_t i = first[part->first_id]; i < first[part->first_id + part->vertex_count];
             i++)
            read_influence(loader, part, &item, &skeleton->influences[i]);
    return vat_loading(loader);
}

static void measure_bones(vat_loader *loader) {
    const vat_asset *asset = loader->asset;
    const vat_skeleton *skeleton = &asset->skeleton;
    vat_box *boxes = vat_keep(loader, skeleton->bone_count, sizeof *boxes);
    if (!(loader->asset->skeleton.bone_boxes = boxes))
        return;
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++)
        boxes[bone] = vat_empty_box();
    for (int i = 0; asset->kind.is_3d && i < 4 * asset->info.vertex_count; i++) {
        const vat_vertex_3d *vertex = &asset->vertices_3d[i / 4];
        if (vertex->weights[i % 4])
            vat_box_add_point(&boxes[vertex->bones[i % 4]], vertex->position);
    }
    for (uint32_t i = 0; !asset->kind.is_3d && i < skeleton->first_influence[asset->id_count];
         i++) {
        const vat_influence *influence = &skeleton->influences[i];
        if (influence->weight != 0)
            vat_box_add_point(&boxes[influence->bone],
                              (float[]){influence->position[0], influence->position[1], 0});
    }
}

// ---- Tracks -------------------------------------------------------------------------------------

static bool is_finite_float(uint32_t word) {
    return fabsf(vat_word_to_float(word)) <= VAT_JSON_REACH;
}

static bool are_finite_halves(uint32_t word) {
    return (word & 0x7C00) != 0x7C00 && (word >> 16 & 0x7C00) != 0x7C00;
}

static bool key_is_finite(const uint32_t *key, uint32_t flags, bool is_3d) {
    if (!(flags & VAT_JOINT_WIDE))
        return are_finite_halves(key[3]) &&
               (is_3d ? are_finite_halves(key[2])
                      : is_finite_float(key[0]) && is_finite_float(key[1]));
    for (int i = is_3d ? 2 : 0; i < 8; i++)
        if (!is_finite_float(key[i]))
            return false;
    return true;
}

// `work` counts the words that all proofs have read: tracks may share keys, so the file's size
// alone does not bound it.
static void prove_joint_track(vat_loader *loader, const vat_clip *clip, uint32_t joint,
                              const vat_joint_track *track, double *work) {
    const vat_asset *asset = loader->asset;
    uint64_t size = vat_joint_words(track->flags);
    uint64_t end = track->address + size * vat_joint_key_count(track, clip->joint_ticks);
    const char *fault = track->address % 4 != 0 ? "a key must start at a multiple of 4 texels"
                        : end > asset->skeleton.key_words ? "its keys lie outside the data"
                                                          : NULL;
    *work += (double)(end - track->address);
    if (!fault && !vat_within(loader, 4 * *work, (double)loader->limits.memory_bytes,
                              "bytes of unshared tracks", "memory_bytes"))
        return;
    for (uint64_t at = track->address; !fault && at < end; at += size)
        if (!key_is_finite(asset->skeleton.keys + at, track->flags, asset->kind.is_3d))
            fault = "it is not finite";
    if (fault)
        vat_refuse(loader, "the track of joint \"%s\" in clip \"%s\" is illegal: %s",
                   asset->info.bone_names[joint], clip->info.name, fault);
}

static void read_clip_joints(vat_loader *loader, const cJSON *object, int index, double *work) {
    vat_asset *asset = loader->asset;
    vat_clip *clip = &asset->clips[index];
    uint32_t joints = asset->skeleton.joint_count;
    clip->joint_fps = vat_json_number(loader, object, "jointFps", 1e-3, VAT_MAX_FPS);
    clip->joint_ticks = (uint32_t)vat_frame_count(clip->info.duration, clip->joint_fps) - 1;
    clip->reach = (float)vat_json_number(loader, object, "reach", 0, VAT_JSON_REACH);
    clip->residual = (float)vat_json_number(loader, object, "residual", 0, VAT_JSON_REACH);
    asset->skeleton.reach = vat_max(asset->skeleton.reach, clip->reach);
    asset->skeleton.residual = vat_max(asset->skeleton.residual, clip->residual);
    if (clip->joint_ticks >= VAT_MAX_KEYS)
        vat_refuse(loader, "clip \"%s\" has over %d frames at its \"jointFps\"", clip->info.name,
                   VAT_MAX_KEYS);
    vat_joint_track *track =
        asset->skeleton.tracks + (size_t)vat_clip_skin(asset, index, 0) * joints;
    for (const cJSON *skin =
             vat_json_items(loader, object, "jointTracks", (size_t)asset->info.skin_count);
         skin && vat_loading(loader); skin = skin->next) {
        if (!cJSON_IsArray(skin) || (uint32_t)cJSON_GetArraySize(skin) != 3 * joints)
            vat_refuse(loader, "\"jointTracks\" must hold three numbers a joint for each skin");
        const cJSON *item = skin->child;
        for (uint32_t joint = 0; joint < joints && vat_loading(loader); joint++, track++) {
            track->address = vat_next_whole(loader, &item, "jointTracks", 0, INT_MAX);
            track->stride = vat_next_whole(loader, &item, "jointTracks", 0, VAT_MAX_JOINT_STRIDE);
            track->flags = vat_next_whole(loader, &item, "jointTracks", 0, VAT_JOINT_FLAGS);
            prove_joint_track(loader, clip, joint, track, work);
        }
    }
}

bool vat_read_joint_tracks(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    vat_skeleton *skeleton = &asset->skeleton;
    if (skeleton->joint_count == 0)
        return true;
    // The keys end the data. The other tracks must then lie before them.
    uint32_t start =
        (uint32_t)vat_json_whole(loader, vat_json_find(vat_json_find(root, "skeleton"), "keyStart"),
                                 "keyStart", 1, asset->word_count);
    skeleton->keys = asset->words + start;
    skeleton->key_words = (asset->word_count - start) / 4 * 4;
    asset->word_count = start;
    skeleton->tracks = vat_keep(loader, (double)vat_clip_skin_count(asset) * skeleton->joint_count,
                                sizeof *skeleton->tracks);
    measure_bones(loader);
    double work = 0;
    const cJSON *object = vat_first_clip(root);
    for (int i = 0; i < asset->info.clip_count && vat_loading(loader); i++, object = object->next)
        read_clip_joints(loader, object, i, &work);
    return vat_loading(loader);
}
