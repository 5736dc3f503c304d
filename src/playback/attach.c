#include "attach.h"

#include "appearance.h"

static vat_links *links_of(vat_crowd *crowd) {
    return &crowd->instances.links;
}

static const vat_model *model_of(const vat_crowd *crowd, uint32_t slot) {
    return crowd->models.entries.items[vat_state_of(crowd, slot)->model].model;
}

static void note_new_link(vat_crowd *crowd, uint32_t slot) {
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    crowd->changes.bounds = crowd->changes.population = crowd->order.stale = true;
}

static void set_mount(vat_crowd *crowd, uint32_t slot, uint32_t mount) {
    vat_set_mount(links_of(crowd), slot, mount, crowd->mounts.items[mount].layer);
    note_new_link(crowd, slot);
}

static vat_result check_nesting(vat_crowd *crowd, uint32_t slot, uint32_t parent) {
    const vat_links *links = links_of(crowd);
    for (uint32_t above = parent; above != VAT_NO_SLOT; above = vat_link_at(links, above)->parent)
        if (above == slot)
            return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                              "an instance cannot be attached to itself or to one of its own "
                              "attachments: that would be a cycle");
    if (vat_link_at(links, parent)->depth + 1 + vat_height_of(links, slot) > VAT_MAX_DEPTH)
        return vat_report(crowd->environment, VAT_ERROR_LIMIT, "attachments nest up to %d deep",
                          VAT_MAX_DEPTH);
    return VAT_OK;
}

static vat_result reserve_mounts(vat_crowd *crowd, size_t more) {
    return VAT_RESERVE(&crowd->environment->allocator, &crowd->mounts, crowd->mounts.count + more)
               ? VAT_OK
               : vat_report_memory(crowd->environment);
}

vat_result vat_attach_instance(vat_crowd *crowd, vat_instance instance,
                               const vat_attach_desc *desc) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result)
        return result;
    if (!crowd->desc.attachments)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "attaching needs `attachments` in the crowd's desc");
    if (!desc || !desc->parent.id)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "attaching needs a parent");
    uint32_t parent = vat_slot_of(&crowd->instances, desc->parent);
    if (parent == VAT_NO_SLOT)
        return vat_report(crowd->environment, VAT_ERROR_STALE,
                          "the parent was removed, or is not of this crowd");
    vat_mount mount;
    if (check_nesting(crowd, slot, parent) ||
        vat_resolve_mount(model_of(crowd, parent), desc, &mount) || reserve_mounts(crowd, 1))
        return crowd->environment->error.code;
    if (vat_is_attached(links_of(crowd), slot))
        vat_unlink(links_of(crowd), slot);
    vat_link_to(links_of(crowd), slot, parent);
    set_mount(crowd, slot, vat_intern_mount(&crowd->mounts, mount));
    vat_show_family(crowd, slot);
    return VAT_OK;
}

vat_result vat_detach_in_place(vat_crowd *crowd, const vat_auto_step *step, vat_instance instance) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result || !vat_is_attached(links_of(crowd), slot))
        return result;
    vat_affine world = vat_world_affine(crowd, step, slot);
    float matrix[16];
    vat_affine_to_matrix(&world, matrix);
    result = vat_set_matrix(crowd, instance, matrix);
    if (result)
        return result;
    vat_unlink(links_of(crowd), slot);
    note_new_link(crowd, slot);
    vat_show_family(crowd, slot);
    return VAT_OK;
}

static vat_result resolve_anew(const vat_crowd *crowd, uint32_t child, const vat_model *model,
                               vat_mount *mount) {
    const vat_mount *old = vat_mount_of(crowd, child);
    vat_attach_desc names = vat_describe_mount(old->model->asset, old);
    return vat_resolve_mount(model, &names, mount);
}

vat_result vat_prepare_remounting(vat_crowd *crowd, uint32_t slot, const vat_model *model) {
    size_t children = 0;
    if (!model || model->environment != crowd->environment)
        return VAT_OK; // it will not be let into the crowd
    VAT_FOR_CHILDREN(child, links_of(crowd), slot) {
        vat_mount mount;
        vat_result result = resolve_anew(crowd, child, model, &mount);
        if (result)
            return result;
        children++;
    }
    return children > 0 ? reserve_mounts(crowd, children) : VAT_OK;
}

void vat_remount_children(vat_crowd *crowd, uint32_t slot) {
    VAT_FOR_CHILDREN(child, links_of(crowd), slot) {
        vat_mount mount;
        resolve_anew(crowd, child, model_of(crowd, slot), &mount);
        set_mount(crowd, child, vat_intern_mount(&crowd->mounts, mount));
    }
}

void vat_carry_attachments(vat_crowd *crowd, const vat_model *model, const vat_asset *old) {
    const vat_links *links = links_of(crowd);
    vat_carry_mounts(&crowd->mounts, model, old);
    for (uint32_t slot = vat_next_attached(links, 0); slot != VAT_NO_SLOT;
         slot = vat_next_attached(links, slot + 1))
        if (vat_mount_of(crowd, slot)->model == model)
            set_mount(crowd, slot, vat_link_at(links, slot)->mount);
}

// ---- Bounds -------------------------------------------------------------------------------------

static float radius_of(const vat_box *box, int axes) {
    float square = 0;
    for (int i = 0; i < axes; i++)
        square += vat_max(box->min[i] * box->min[i], box->max[i] * box->max[i]);
    return sqrtf(square);
}

// Around every sum of a point of one and a point of the other.
static vat_box add_boxes(vat_box a, const vat_box *b) {
    for (int i = 0; i < 3; i++) {
        a.min[i] += b->min[i];
        a.max[i] += b->max[i];
    }
    return a;
}

// How far a fade or a mix may take an instance's bones; below 0 for one that plays its clip.
static float reach_off_clip(const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    if (vat_is_mixed(crowd, slot))
        return vat_mix_of(crowd, slot)->reach;
    return state->fade ? vat_asset_of(crowd, state)->skeleton.reach : -1;
}

// From a socket's space to its model's. A socket may turn any way, and in a fade it may swing out
// of the box that the clips alone keep it in.
static vat_box carry_by_socket(const vat_mount *mount, float reach, vat_box box) {
    bool fading = reach >= 0;
    const vat_asset *asset = mount->model->asset;
    int axes = asset->kind.is_3d ? 3 : 2;
    float radius = radius_of(&box, axes) * mount->reach.most_scale;
    if (fading)
        radius += vat_max(radius_of(&mount->reach.box, axes), reach);
    for (int i = 0; i < axes; i++) {
        box.min[i] = (fading ? 0 : mount->reach.box.min[i]) - radius;
        box.max[i] = (fading ? 0 : mount->reach.box.max[i]) + radius;
    }
    return box;
}

static float largest_scale(const vat_crowd *crowd, const vat_instance_state *state) {
    return vat_max(vat_max(fabsf(state->scale[0]), fabsf(state->scale[1])),
                   vat_is_3d(crowd) ? fabsf(state->scale[2]) : 0);
}

vat_world_scale vat_world_scale_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_links *links = &crowd->instances.links;
    float own = largest_scale(crowd, vat_state_of(crowd, slot)), inherited = 1;
    bool mirrored = vat_is_mirrored(vat_state_of(crowd, slot)), varies = false;
    while (vat_is_attached(links, slot) && !vat_mount_of(crowd, slot)->position_only) {
        const vat_socket_reach *reach = &vat_mount_of(crowd, slot)->reach;
        slot = vat_link_at(links, slot)->parent;
        inherited *= reach->mean_scale * largest_scale(crowd, vat_state_of(crowd, slot));
        mirrored ^= vat_is_mirrored(vat_state_of(crowd, slot)) != crowd->desc.y_down;
        varies |= reach->mirrors;
    }
    return (vat_world_scale){own * inherited, inherited, mirrored || varies, !mirrored || varies};
}

vat_box vat_carry_box(const vat_crowd *crowd, uint32_t slot, vat_box box) {
    const vat_links *links = &crowd->instances.links;
    vat_box unturned = {0}; // what lies below a mount that passes on only its position
    while (vat_is_attached(links, slot)) {
        const vat_mount *mount = vat_mount_of(crowd, slot);
        slot = vat_link_at(links, slot)->parent;
        const vat_instance_state *parent = vat_state_of(crowd, slot);
        if (mount->position_only) {
            unturned = add_boxes(unturned, &box);
            box = (vat_box){0};
        } else if (crowd->desc.y_down) {
            box = (vat_box){{box.min[0], -box.max[1], box.min[2]},
                            {box.max[0], -box.min[1], box.max[2]}};
        }
        if (mount->socket >= 0)
            box = carry_by_socket(mount, reach_off_clip(crowd, slot), box);
        float affine[12];
        vat_linear_affine(parent, affine);
        if (vat_is_attached(links, slot))
            vat_position_of(crowd, slot, affine + 9);
        box = vat_transform_box(affine, &box);
    }
    return add_boxes(box, &unturned);
}
