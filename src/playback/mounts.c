#include "mounts.h"

#include "format/fade_chain.h"
#include "format/names.h"

#include <stdio.h>

// A socket is measured on the frames. Between two it may swing out by this share of its model's
// size.
#define SWING_MARGIN 0.05f

// ---- Names --------------------------------------------------------------------------------------

static const char *socket_name(const vat_asset_info *info, int socket) {
    return socket < info->socket_count ? info->socket_names[socket]
                                       : info->bone_names[socket - info->socket_count];
}

vat_result vat_report_no_socket(const vat_model *model, const char *which, const char *near) {
    const vat_asset_info *info = &model->asset->info;
    char sockets[130] = "none, unless baked with --sockets", bones[230] = "none";
    if (info->socket_count > 0)
        vat_list_names(info->socket_names, info->socket_count, near, sockets, sizeof sockets);
    if (info->bone_count > 0)
        vat_list_names(info->bone_names, info->bone_count, near, bones, sizeof bones);
    return vat_report(model->environment, VAT_ERROR_NOT_FOUND,
                      "the model has no socket %s; it has %s; its bones will do too: %s", which,
                      sockets, bones);
}

static int find_slot(const vat_asset *asset, const char *name) {
    if (!name || !*name || asset->kind.is_3d)
        return -1;
    for (uint32_t part = asset->mask_count; part < asset->part_count; part++)
        if (strcmp(asset->parts[part].slot, name) == 0)
            return (int)part;
    return -1;
}

static vat_result report_no_slot(const vat_model *model, const char *name) {
    const vat_asset_info *info = &model->asset->info;
    char known[400] = "none: slots are for 2D, and older bakes lack them";
    if (info->slot_count > 0)
        vat_list_names(info->slot_names, info->slot_count, name, known, sizeof known);
    return vat_report(model->environment, VAT_ERROR_NOT_FOUND,
                      "the model has no slot \"%.60s\"; it has %s", name, known);
}

static vat_mount find_names(const vat_model *model, const vat_attach_desc *desc) {
    return (vat_mount){.model = model,
                       .socket = vat_find_socket(model, desc->socket),
                       .slot_part = find_slot(model->asset, desc->slot),
                       .behind = desc->behind,
                       .position_only = desc->position_only};
}

vat_result vat_resolve_mount(const vat_model *model, const vat_attach_desc *desc,
                             vat_mount *mount) {
    *mount = find_names(model, desc);
    if (desc->socket && mount->socket < 0) {
        char quoted[64];
        snprintf(quoted, sizeof quoted, "\"%.60s\"", desc->socket);
        return vat_report_no_socket(model, quoted, desc->socket);
    }
    return desc->slot && mount->slot_part < 0 ? report_no_slot(model, desc->slot) : VAT_OK;
}

vat_attach_desc vat_describe_mount(const vat_asset *asset, const vat_mount *mount) {
    return (vat_attach_desc){
        .socket = mount->socket < 0 ? NULL : socket_name(&asset->info, mount->socket),
        .slot = mount->slot_part < 0 ? NULL : asset->parts[mount->slot_part].slot,
        .behind = mount->behind,
        .position_only = mount->position_only};
}

// ---- Reach --------------------------------------------------------------------------------------

static vat_affine socket_at(vat_moment moment, int socket) {
    vat_affine affine;
    if (socket >= moment.asset->info.socket_count)
        return vat_chain_socket(&(vat_fade_chain){moment.asset, NULL, 1, {moment}}, socket);
    vat_affine_at(&moment, vat_socket_channel(moment.asset, socket), affine.m);
    return affine;
}

// No vector is stretched more than this, by Gershgorin's theorem. It is exact without a shear.
static float most_stretch(const float m[9], size_t axes) {
    float most = 0;
    for (size_t a = 0; a < axes; a++) {
        float sum = 0;
        for (size_t b = 0; b < axes; b++)
            sum += fabsf(vat_dot(m + 3 * a, m + 3 * b));
        most = vat_max(most, sum);
    }
    return sqrtf(most);
}

static vat_socket_reach measure_socket(const vat_asset *asset, int socket) {
    vat_socket_reach reach = {.box = vat_empty_box()};
    size_t axes = asset->kind.is_3d ? 3 : 2;
    double sum = 0, samples = 0;
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++) {
        int clip = (int)clip_skin / asset->info.skin_count;
        int skin = (int)clip_skin % asset->info.skin_count;
        const vat_clip_info *info = &asset->clips[clip].info;
        for (int frame = 0; frame < info->frame_count; frame++) {
            vat_affine at =
                socket_at(vat_find_moment(asset, clip, skin, frame / info->fps, 1), socket);
            float cofactors[9], scale = most_stretch(at.m, axes);
            vat_box_add_point(&reach.box, at.m + 9);
            reach.most_scale = vat_max(reach.most_scale, scale);
            reach.mirrors |= vat_cofactors(at.m, cofactors) < 0;
            sum += scale;
            samples++;
        }
    }
    reach.mean_scale = (float)(sum / samples);
    for (size_t i = 0; i < axes; i++) {
        reach.box.min[i] -= SWING_MARGIN * vat_longest_side(&asset->info.bounds);
        reach.box.max[i] += SWING_MARGIN * vat_longest_side(&asset->info.bounds);
    }
    return reach;
}

// A slot is low if most of the model's parts paint over it.
static vat_layer layer_of(const vat_mount *mount) {
    const vat_asset *asset = mount->model->asset;
    if (mount->slot_part < 0)
        return mount->behind ? VAT_LAYER_BEHIND : VAT_LAYER_IN_FRONT;
    uint32_t under = (uint32_t)mount->slot_part - asset->mask_count +
                     (mount->behind ? 0 : asset->parts[mount->slot_part].slot_size);
    return 2 * under < asset->part_count - asset->mask_count ? VAT_LAYER_LOW_SLOT
                                                             : VAT_LAYER_HIGH_SLOT;
}

static vat_mount measured(vat_mount mount) {
    mount.layer = layer_of(&mount);
    mount.reach = mount.socket < 0 ? (vat_socket_reach){.most_scale = 1, .mean_scale = 1}
                                   : measure_socket(mount.model->asset, mount.socket);
    return mount;
}

// ---- The crowd's list ---------------------------------------------------------------------------

static bool are_alike(const vat_mount *a, const vat_mount *b) {
    return a->model == b->model && a->socket == b->socket && a->slot_part == b->slot_part &&
           a->behind == b->behind && a->position_only == b->position_only;
}

uint32_t vat_intern_mount(vat_mounts *mounts, vat_mount mount) {
    size_t spare = mounts->count;
    for (size_t i = 0; i < mounts->count; i++) {
        if (!mounts->items[i].model)
            spare = i;
        else if (are_alike(&mounts->items[i], &mount))
            return (uint32_t)i;
    }
    mounts->count += spare == mounts->count;
    mounts->items[spare] = measured(mount);
    return (uint32_t)spare;
}

void vat_carry_mounts(vat_mounts *mounts, const vat_model *model, const vat_asset *old) {
    for (size_t i = 0; i < mounts->count; i++) {
        vat_mount *mount = &mounts->items[i];
        if (mount->model != model)
            continue;
        vat_attach_desc names = vat_describe_mount(old, mount);
        *mount = measured(find_names(model, &names));
        if (names.socket && mount->socket < 0)
            vat_advise(model->environment,
                       "what is attached to the socket \"%s\" now follows its parent's origin",
                       names.socket);
        if (names.slot && mount->slot_part < 0)
            vat_advise(model->environment,
                       "what is attached at the slot \"%s\" now paints beside its parent",
                       names.slot);
    }
}

void vat_drop_mounts(vat_mounts *mounts, const vat_model *model) {
    for (size_t i = 0; i < mounts->count; i++)
        if (mounts->items[i].model == model)
            mounts->items[i] = (vat_mount){.socket = -1, .slot_part = -1};
}
