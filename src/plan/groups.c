#include "groups.h"

#include "materials.h"

#define S(name) VAT_SWITCH(name)

static void remove_member(vat_group *group, const vat_group_member *member) {
    for (uint32_t i = 0; i < member->model->texture_count; i++)
        group->textures[member->texture_slots[i]] = NULL;
    if (--group->model_count == 0)
        *group = (vat_group){0};
}

static void add_needs_of_page(vat_group *group, const vat_gpu_page_state *page) {
    group->always |= page->straight_alpha ? S(STRAIGHT_ALPHA) : 0;
    if (!page->in_atlas)
        return;
    if (!(group->always & S(ATLAS)))
        group->sampling = page->sampling;
    bool differs = page->sampling.nearest != group->sampling.nearest ||
                   page->sampling.mip_levels != group->sampling.mip_levels;
    group->always |= S(ATLAS) | (differs || page->needs_rules ? S(PAGE_RULES) : 0);
}

static void add_needs_of_2d(vat_group *group, const vat_asset *asset) {
    group->always |= group->always & S(STRAIGHT_ALPHA) ? S(BLEND_MODES) : 0;
    group->always |= asset->has_skinned_tracks ? S(BONES_2D) : 0;
    group->at_times |= asset->has_dark ? S(DARK) | S(BLEND_MODES) : 0;
    group->at_times |= asset->has_dual_blend ? S(DUAL_SOURCE) | S(BLEND_MODES) : 0;
    group->at_times |= asset->has_clipping ? S(MASKS) : 0;
}

static bool has_fixed_parts(const vat_asset *asset) {
    const uint32_t changing = VAT_TRACK_STATE_VARIES | VAT_TRACK_COLOR_VARIES;
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++)
        for (uint32_t part = 0; part < asset->part_count; part++) {
            const vat_track *track = &vat_tracks_of(asset, clip_skin)[part];
            if (track->flags & changing || vat_track_state(asset, track, 0).copy != 1 ||
                asset->parts[part].copy_count != 1 || asset->words[track->color] != UINT32_MAX)
                return false;
        }
    return true;
}

static void add_needs_of_3d(vat_group *group, const vat_asset *asset) {
    group->always |= asset->kind.is_skinned && has_fixed_parts(asset) ? S(FIXED_PARTS) : 0;
    group->always |= S(3D) | (asset->kind.is_skinned ? S(SKINNED) : 0);
    for (uint32_t i = 0; i < asset->part_count; i++) {
        group->at_times |= asset->parts[i].cutoff > 0 ? S(ALPHA_TEST) : 0;
        group->always |= asset->parts[i].double_sided ? S(TWO_SIDED) : 0;
    }
    group->at_times |= S(TWO_SIDED) | S(FACE_TEST);
    group->has_levels = asset->info.level_count > 1;
}

// False if the group's draws have too few texture units for the model.
static bool add_member(vat_group *group, vat_group_member *member, uint32_t index) {
    const vat_gpu_model *model = member->model;
    uint32_t slot = 0;
    for (int i = 0; i < model->asset->info.page_count; i++) {
        const vat_gpu_page_state *page = &model->pages[i];
        add_needs_of_page(group, page);
        if (page->in_atlas)
            continue;
        while (slot < VAT_MAX_PAGE_TEXTURES && group->textures[slot])
            slot++;
        if (slot == VAT_MAX_PAGE_TEXTURES)
            return false;
        group->textures[slot] = page;
        member->texture_slots[page->texture_index] = (uint8_t)slot;
        group->texture_count = slot < group->texture_count ? group->texture_count : slot + 1;
    }
    (model->asset->kind.is_3d ? add_needs_of_3d : add_needs_of_2d)(group, model->asset);
    group->has_skeleton |= model->asset->skeleton.joint_count > 0;
    group->first_model = group->model_count == 0 ? index : group->first_model;
    group->mixes |= ++group->model_count > 1;
    group->has_one_page = !group->mixes && model->asset->info.page_count == 1;
    return !(group->always & S(ATLAS)) ||
           VAT_UNIT_TEXTURES + group->texture_count <= VAT_UNIT_ATLAS;
}

static vat_joining choose_group(const vat_groups *groups, uint32_t index,
                                const vat_gpu_model *model, bool may_mix) {
    const vat_group_member *leaving =
        index < groups->members.count && groups->members.items[index].model
            ? &groups->members.items[index]
            : NULL;
    for (uint32_t i = 0;; i++) {
        vat_joining joining = {index, {model, i}};
        if (i < groups->groups.count)
            joining.group = groups->groups.items[i];
        if (leaving && leaving->group == i)
            remove_member(&joining.group, leaving);
        if ((may_mix || joining.group.model_count == 0) &&
            add_member(&joining.group, &joining.member, index))
            return joining;
    }
}

static vat_variant switches_of_crowd(const vat_context_plan *context, const vat_crowd *crowd,
                                     bool listed) {
    const vat_crowd_desc *desc = &crowd->desc;
    vat_variant variant = !context->capabilities.instancing ? S(SINGLY) : listed ? S(LISTED) : 0;
    variant |= (desc->shading ? S(SHADING) : 0) | (desc->srgb_target ? S(SRGB) : 0);
    variant |= desc->attachments ? S(ATTACHMENTS) : 0;
    variant |= desc->outfits ? S(OUTFITS) : 0;
    variant |= desc->flash ? S(DARK) : 0;
    if (vat_is_3d(crowd))
        return variant | (desc->highlights ? S(HIGHLIGHTS) : 0);
    return variant | (desc->discard_clear ? S(ALPHA_TEST) : 0) |
           (desc->flash || desc->srgb_target ? S(BLEND_MODES) : 0);
}

vat_variant vat_choose_variant(const vat_context_plan *context, const vat_crowd *crowd, bool listed,
                               const vat_group *group, vat_geometry geometry,
                               vat_frame_needs needs) {
    // Only a mesh has a variant without fades: that keeps the count of compilations down.
    bool fades = geometry == VAT_GEOMETRY_MESH ? needs.fading : crowd->desc.fades;
    // The palettes then hold all that a fade changes.
    fades &= !group || needs.spares_palettes || !(group->always & S(FIXED_PARTS));
    vat_variant of_crowd = switches_of_crowd(context, crowd, listed) | (fades ? S(FADE) : 0);
    if (geometry == VAT_GEOMETRY_QUADS)
        return of_crowd | S(QUADS) | S(FLIPBOOKS);
    vat_variant needed = (needs.discards ? S(TWO_SIDED) | S(FACE_TEST) | S(ALPHA_TEST) : 0) |
                         (needs.masks ? S(MASKS) : 0) | (needs.dual_source ? S(DUAL_SOURCE) : 0);
    if (needs.colors || needs.masks || needs.dual_source)
        needed |= S(DARK) | S(BLEND_MODES);
    vat_variant of_group =
        group->always | vat_variant_for_textures(group->texture_count) | (group->at_times & needed);
    if (geometry == VAT_GEOMETRY_PAINTING)
        return of_group | S(CHUNKS) | (of_crowd & S(OUTFITS));
    bool in_one_layer = group->has_one_page && (of_group & (S(ATLAS) | S(PAGE_RULES))) == S(ATLAS);
    of_group |=
        vat_group_may_have_palettes(group, fades) && !needs.spares_palettes ? S(PALETTES) : 0;
    of_group |= crowd->mixer && fades && of_group & S(PALETTES) ? S(MIXING) : 0;
    if (geometry == VAT_GEOMETRY_CHUNKS && vat_has_flipbooks(context, crowd))
        return of_crowd | of_group | S(CHUNKS) | S(FLIPBOOKS);
    return of_crowd | of_group | (in_one_layer ? S(ONE_LAYER) : 0) |
           (geometry == VAT_GEOMETRY_CHUNKS ? S(CHUNKS) : 0);
}

vat_variant vat_posing_variant(const vat_context_plan *context, const vat_crowd *crowd, bool listed,
                               bool skinned, bool fades) {
    return S(POSING) | (switches_of_crowd(context, crowd, listed) & (S(LISTED) | S(SINGLY))) |
           (vat_is_3d(crowd) ? S(3D) : 0) | (skinned ? S(SKINNED) : 0) | (fades ? S(FADE) : 0);
}

vat_variant vat_attaching_variant(const vat_context_plan *context, const vat_crowd *crowd,
                                  bool skinned) {
    return vat_posing_variant(context, crowd, true, skinned, crowd->desc.fades) | S(ATTACHMENTS) |
           (crowd->mixer ? S(MIXING) : 0);
}

vat_variant vat_mixing_variant(const vat_context_plan *context, const vat_crowd *crowd) {
    return vat_posing_variant(context, crowd, true, false, true) | S(MIXING);
}

static void compile(vat_context_plan *context, vat_variant variant) {
    vat_add_command(&context->commands, (vat_command){VAT_COMPILE, .as.variant = variant});
}

// Every variant that a draw of the group may ask for, so that no draw has to compile.
static void compile_group(vat_context_plan *context, const vat_crowd *crowd, bool listed,
                          const vat_group *group) {
    bool has_flipbooks = vat_has_flipbooks(context, crowd);
    for (int i = 0; i < 32; i++) {
        vat_frame_needs needs = {.colors = i & 1,
                                 .dual_source = i & 2 && context->capabilities.dual_source,
                                 .masks = i & 4,
                                 .discards = i & 1,
                                 .spares_palettes = i & 16 && crowd->desc.lod && group->has_levels,
                                 .fading = i & 8 && crowd->desc.fades};
        if (!group->mixes)
            compile(context,
                    vat_choose_variant(context, crowd, listed, group, VAT_GEOMETRY_MESH, needs));
        if (group->mixes || has_flipbooks)
            compile(context,
                    vat_choose_variant(context, crowd, listed, group, VAT_GEOMETRY_CHUNKS, needs));
    }
    for (vat_geometry g = VAT_GEOMETRY_QUADS; has_flipbooks && g <= VAT_GEOMETRY_PAINTING; g++)
        compile(context, vat_choose_variant(context, crowd, listed, group, g, VAT_PAINTING_NEEDS));
    bool skinned = group->always & S(SKINNED), fades = crowd->desc.fades;
    if (vat_group_may_have_palettes(group, fades))
        compile(context, vat_posing_variant(context, crowd, listed, skinned, fades));
    if (!listed && vat_group_always_has_palettes(group))
        compile(context, vat_posing_variant(context, crowd, listed, skinned, false));
    if (crowd->mixer && group->has_skeleton)
        compile(context, vat_mixing_variant(context, crowd));
    if (crowd->desc.attachments)
        compile(context, vat_attaching_variant(context, crowd, skinned));
    if (listed)
        compile(context, S(PATCHES));
}

vat_joining vat_plan_joining(vat_context_plan *context, vat_groups *groups, const vat_crowd *crowd,
                             uint32_t index, const vat_gpu_model *model) {
    const vat_allocator *allocator = &context->environment->allocator;
    const vat_crowd_desc *desc = &crowd->desc;
    bool instancing = context->capabilities.instancing;
    vat_joining joining = choose_group(groups, index, model, instancing && !vat_is_3d(crowd));
    joining.group.always |= vat_material_switches(model->asset, desc);
    joining.listed = groups->listed || crowd->models.count > 1 || !instancing ||
                     desc->order != VAT_ORDER_SPAWN || desc->cull || desc->lod ||
                     desc->attachments || desc->outfits || crowd->mixer;
    // Only chunks can paint an attachment in among its parent's parts.
    joining.group.mixes |= desc->attachments && instancing && !vat_is_3d(crowd);
    joining.group.mixes |= vat_has_quad_lists(context, crowd);
    context->commands.failed |=
        !VAT_RESERVE(allocator, &groups->groups, joining.member.group + 1) ||
        !VAT_RESERVE(allocator, &groups->members, index + 1);
    context->commands.crowd_desc = desc;
    compile_group(context, crowd, joining.listed, &joining.group);
    for (size_t i = 0; joining.listed != groups->listed && i < groups->groups.count; i++)
        if (i != joining.member.group && groups->groups.items[i].model_count > 0)
            compile_group(context, crowd, joining.listed, &groups->groups.items[i]);
    return joining;
}

void vat_leave_group(vat_groups *groups, uint32_t index) {
    if (index >= groups->members.count || !groups->members.items[index].model)
        return;
    vat_group_member *member = &groups->members.items[index];
    remove_member(&groups->groups.items[member->group], member);
    member->model = NULL;
}

void vat_join_group(vat_groups *groups, const vat_joining *joining) {
    vat_leave_group(groups, joining->index);
    if (joining->index >= groups->members.count)
        groups->members.count = joining->index + 1;
    if (joining->member.group >= groups->groups.count)
        groups->groups.count = joining->member.group + 1;
    groups->members.items[joining->index] = joining->member;
    groups->groups.items[joining->member.group] = joining->group;
    groups->listed = joining->listed;
}

void vat_release_groups(const vat_allocator *allocator, vat_groups *groups) {
    VAT_RELEASE_LIST(allocator, &groups->groups);
    VAT_RELEASE_LIST(allocator, &groups->members);
    groups->listed = false;
}

void vat_bind_group(vat_context_plan *context, const vat_group *group, vat_draw_call *draw) {
    if (!(group->always & S(SKINNED)))
        vat_bind_unit(draw, VAT_UNIT_WORDS, context->words.texture);
    for (uint32_t i = 0; i < VAT_MAX_PAGE_TEXTURES; i++) {
        // Spare samplers share the first unit: WebGL refuses a draw over what their own may hold.
        const vat_gpu_page_state *page = group->textures[i];
        draw->uniforms.textures[i] = (int32_t)(VAT_UNIT_TEXTURES + (page ? i : 0));
        if (page) {
            draw->textures[VAT_UNIT_TEXTURES + i] = page->texture;
            draw->uniforms.straight_alpha |= (uint32_t)page->straight_alpha << i;
        }
        if (page || (i == 0 && group->texture_count > 0))
            draw->units |= 1u << (VAT_UNIT_TEXTURES + i);
    }
    if (!(group->always & S(ATLAS)))
        return;
    vat_bind_unit(draw, VAT_UNIT_ATLAS, context->atlas.texture);
    vat_use_atlas(&context->commands, &context->atlas,
                  group->always & S(PAGE_RULES)
                      ? (vat_sampling){.mip_levels = context->atlas.mip_levels}
                      : group->sampling);
}
