// An asset in memory: one form for both encodings, with every address proved to be in range.
#ifndef VAT_ASSET_H
#define VAT_ASSET_H

#include "base/memory.h"
#include "format.h"
#include "material.h"
#include "skeleton.h"
#include "wardrobe.h"

// Masks are parts without triangles, and come first.
typedef struct vat_part {
    const char *name;
    uint32_t first_id, vertex_count;
    uint32_t copy_count, first_submesh; // its copies in the static mesh
    int page;
    vat_blend blend;
    bool is_mask, inverse, is_hit_box;
    bool translucent, double_sided, unlit;
    float cutoff;
    vat_material material;          // 3D
    const char *slot;               // "" for none
    uint32_t slot_first, slot_size; // the run of parts that share its slot, or itself alone
    int bone;                       // the skeleton's bone that a mask follows, or -1
} vat_part;

// One copy of a part in the static mesh. vat.mesh.json calls it a place.
typedef struct vat_submesh {
    uint32_t part, copy; // copies count from 1
    uint32_t first_vertex, first_index, index_count, vertex_count;
} vat_submesh;

// A level of detail. Its submeshes stand for the asset's, one for one, and may have no triangles.
// Each has either the vertices of the full mesh's, or its own, which follow all of the full mesh's.
// A vertex's weights past `info.influence_count` are 0.
typedef struct vat_level {
    vat_level_info info;
    vat_submesh *submeshes;
    float coarser_error; // that of the next level; infinite in the last
} vat_level;

// What a 3D vertex has besides its ID and UV.
typedef struct vat_vertex_3d {
    float position[3];
    int8_t normal[4];
    uint16_t bones[4], weights[4];
    uint8_t color[4];
    uint8_t material[4]; // cutoff, double-sided, unlit, translucent
} vat_vertex_3d;

typedef struct vat_event_key {
    double time;
    int event, integer;
    float number, volume, balance;
    const char *text, *audio;
} vat_event_key;

typedef struct vat_clip {
    vat_clip_info info;
    uint32_t frame_start;
    vat_box range; // what the 16-bit positions span
    vat_event_key *events;
    int event_count;
    double joint_fps;     // the rate of the ticks that its joints' keys lie on
    uint32_t joint_ticks; // how many there are
    bool keys_parts;      // as a layer, it changes more than joints
    float reach;          // no fade takes what it shows further than this from the origin
    float residual;       // the furthest that a vertex lies from where the joints alone put it
} vat_clip;

// How a clip, in one skin, shows a submesh.
enum {
    VAT_SHOWN = 1,            // in some frame
    VAT_SHOWN_DARK = 2,       // with a dark tint
    VAT_SHOWN_DUAL_BLEND = 4, // by multiply or screen
    VAT_SHOWN_MASKED = 8,
};

// A clip_skin is one clip in one skin, numbered clip * skin_count + skin. It has a track for each
// channel, and the channels are the parts, the bones, the sockets and then the root's motion.
struct vat_asset {
    vat_asset_info info;
    vat_mesh_kind kind;
    vat_arena arena;

    vat_clip *clips;
    uint32_t frame_count;
    vat_page_info pages[VAT_MAX_PAGES];
    uint32_t picture_hash; // of the pages' pixels; 0 until a snapshot needs it

    vat_part *parts;
    vat_submesh *submeshes;
    uint32_t part_count, mask_count, submesh_count, id_count, bone_count, channel_count;
    float *uvs;
    uint32_t *indices; // counted from their submesh's first vertex
    vat_vertex_3d *vertices_3d;

    vat_level levels[VAT_MAX_LEVELS];   // the first is the full mesh, and the errors rise
    uint32_t vertex_total, index_total; // of all levels: the lengths of the three arrays above
    uint32_t *level_ids;                // for each vertex past the full mesh's: see vat_vertex_id()

    vat_track *tracks;
    uint8_t *shown; // per clip_skin and submesh: VAT_SHOWN flags
    uint32_t *words;
    uint32_t word_count; // before the skeleton's keys, which end the data
    vat_skeleton skeleton;
    vat_wardrobe wardrobe;

    bool has_dark, has_dual_blend, has_clipping, has_skinned_tracks;
    bool has_faded_parts, has_absent_parts; // at some time, with an alpha under 1, or not there
    bool is_sprite;                         // 2D quads that take turns in one slot
};

// The ID of a vertex of any level's submesh, counted from the submesh's first. For a level's own
// vertex it is that of the part's vertex whose motion it follows in vertex mode.
static inline uint32_t vat_vertex_id(const vat_asset *asset, const vat_submesh *submesh,
                                     uint32_t vertex) {
    uint32_t full = (uint32_t)asset->info.vertex_count;
    return submesh->first_vertex < full ? asset->parts[submesh->part].first_id + vertex
                                        : asset->level_ids[submesh->first_vertex - full + vertex];
}

static inline uint32_t vat_clip_skin_count(const vat_asset *asset) {
    return (uint32_t)asset->info.clip_count * (uint32_t)asset->info.skin_count;
}

static inline uint32_t vat_clip_skin(const vat_asset *asset, int clip, int skin) {
    return (uint32_t)clip * (uint32_t)asset->info.skin_count + (uint32_t)skin;
}

static inline vat_track *vat_tracks_of(const vat_asset *asset, uint32_t clip_skin) {
    return asset->tracks + (size_t)clip_skin * asset->channel_count;
}

static inline size_t vat_layering_words(const vat_asset *asset) {
    return (size_t)asset->skeleton.joint_count + asset->part_count;
}

static inline uint32_t vat_socket_channel(const vat_asset *asset, int socket) {
    return asset->part_count + asset->bone_count + (uint32_t)socket;
}

static inline bool vat_channel_is_bone(const vat_asset *asset, uint32_t channel) {
    return asset->kind.is_skinned && channel >= asset->part_count &&
           channel < vat_socket_channel(asset, asset->info.socket_count);
}

// The size of one key's values.
static inline uint32_t vat_value_words(const vat_asset *asset, uint32_t channel, uint32_t flags) {
    if (channel < asset->part_count)
        return flags & VAT_TRACK_SKINNED
                   ? 0
                   : asset->parts[channel].vertex_count * vat_vertex_words(asset->kind);
    return vat_channel_is_bone(asset, channel) ? vat_bone_words(flags) : VAT_MATRIX_WORDS;
}

static inline vat_state vat_track_state(const vat_asset *asset, const vat_track *track,
                                        uint32_t frame) {
    if (!(track->flags & VAT_TRACK_SHOWN))
        return (vat_state){0};
    if (track->flags & VAT_TRACK_STATE_VARIES)
        return vat_unpack_state(asset->words[track->state + frame]);
    vat_state state = vat_unpack_state(asset->words[track->state]);
    state.key = frame;
    return state;
}

#endif
