// Which of a crowd's models one draw can mix, and which shader variants draw them. All 2D models
// are one group, unless they have more of the host's textures than a draw can bind. A 3D model is a
// group by itself.
#ifndef VAT_GROUPS_H
#define VAT_GROUPS_H

#include "context_plan.h"
#include "playback/crowd.h"

// How a draw makes its triangles.
typedef enum vat_geometry {
    VAT_GEOMETRY_MESH,     // one model's indexed mesh
    VAT_GEOMETRY_CHUNKS,   // any of a group's models, and flipbooks between them
    VAT_GEOMETRY_QUADS,    // flipbooks alone
    VAT_GEOMETRY_PAINTING, // chunks, into the flipbook sheet
} vat_geometry;

// What a group needs only grows while it has models, so a model can leave without a compilation.
typedef struct vat_group {
    uint32_t model_count;
    uint32_t first_model; // the only one, unless the group mixes
    bool mixes;           // it has had several models at a time, and is drawn in chunks
    bool has_one_page, has_levels;
    bool has_skeleton; // some model of it has
    vat_variant always;
    vat_variant at_times;  // for the frames that need them
    vat_sampling sampling; // of its pages in the atlas, unless the shader applies their rules
    uint32_t texture_count;
    const vat_gpu_page_state *textures[VAT_MAX_PAGE_TEXTURES]; // NULL where a model has left
} vat_group;

typedef struct vat_group_member {
    const vat_gpu_model *model; // NULL where the crowd has none
    uint32_t group;
    uint8_t texture_slots[VAT_MAX_PAGES]; // in the group, of each of the model's textures
} vat_group_member;

typedef struct vat_groups {
    VAT_LIST(vat_group) groups;
    VAT_LIST(vat_group_member) members; // by the model's index in the crowd
    // Instances reach the shader through a draw list. Otherwise the crowd is plain: one model in
    // the order of spawning, whose instances are vertex attributes.
    bool listed;
} vat_groups;

// A model's joining, worked out but not yet done.
typedef struct vat_joining {
    uint32_t index;
    vat_group_member member;
    vat_group group;
    bool listed;
} vat_joining;

// Works out how `model` would join at `index`, in place of any model that is there, and plans the
// compilations that this needs. After they have run, vat_join_group() cannot fail.
vat_joining vat_plan_joining(vat_context_plan *context, vat_groups *groups, const vat_crowd *crowd,
                             uint32_t index, const vat_gpu_model *model);
void vat_join_group(vat_groups *groups, const vat_joining *joining);
void vat_leave_group(vat_groups *groups, uint32_t index);
void vat_release_groups(const vat_allocator *allocator, vat_groups *groups);

// What some frames need, and others do not. A GPU that is short of triangles pays for each float
// that passes between the shader's stages, on every triangle, and masks need five.
typedef struct vat_frame_needs {
    bool colors;      // 2D: a dark tint, or multiply or screen
    bool dual_source; // for those two blend modes, where the GL and the target allow it
    bool masks;
    bool discards;        // 3D: there are cutoffs, or back faces that GL cannot cull
    bool spares_palettes; // 3D: the level has so few vertices that they pose themselves
    bool fading;
} vat_frame_needs;

#define VAT_PAINTING_NEEDS ((vat_frame_needs){.colors = true, .masks = true})

vat_variant vat_choose_variant(const vat_context_plan *context, const vat_crowd *crowd, bool listed,
                               const vat_group *group, vat_geometry geometry,
                               vat_frame_needs needs);

// The variant that fills the palettes of the models in bone mode, or else of the others.
vat_variant vat_posing_variant(const vat_context_plan *context, const vat_crowd *crowd, bool listed,
                               bool skinned, bool fades);

// The same for the matrices of what is attached to those models.
vat_variant vat_attaching_variant(const vat_context_plan *context, const vat_crowd *crowd,
                                  bool skinned);

// The one that fills the palettes of mixed instances.
vat_variant vat_mixing_variant(const vat_context_plan *context, const vat_crowd *crowd);

static inline bool vat_group_always_has_palettes(const vat_group *group) {
    return group->always & (VAT_SWITCH(SKINNED) | VAT_SWITCH(BONES_2D));
}

static inline bool vat_group_may_have_palettes(const vat_group *group, bool fades) {
    return vat_group_always_has_palettes(group) || (fades && group->has_skeleton);
}

// Binds all that a draw of the group reads from its models.
void vat_bind_group(vat_context_plan *context, const vat_group *group, vat_draw_call *draw);

// Whether each instance is drawn as the chunks of what it wears. See quad_lists.h.
static inline bool vat_has_quad_lists(const vat_context_plan *context, const vat_crowd *crowd) {
    return crowd->desc.outfits && !vat_is_3d(crowd) && context->capabilities.instancing;
}

static inline bool vat_has_flipbooks(const vat_context_plan *context, const vat_crowd *crowd) {
    return crowd->desc.lod && !vat_is_3d(crowd) && context->capabilities.instancing;
}

#endif
