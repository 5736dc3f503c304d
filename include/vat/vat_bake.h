// libvat's baker: turns what any animation code draws into an asset folder. Link `vat_bake`.
//
//     vat_recorder *recorder = vat_create_recorder(NULL, &error);
//     int page = vat_add_page(recorder, &(vat_page_desc){...});
//     int part = vat_add_part(recorder, &(vat_part_desc){.page = page, ...});
//     vat_begin_clip(recorder, &(vat_clip_desc){.name = "wave", .duration = 2});
//     for (const vat_sample *sample; (sample = vat_next_sample(recorder));)
//         vat_record_part(recorder, &(vat_part_pose){.part = part, .positions = pose(sample)});
//     vat_end_clip(recorder);
//     vat_bake(recorder, "assets/flag");
//
// The recorder says which times it wants, and makes every choice of rate, mesh and packing.
// Its first failure sticks: later calls do nothing, so it is enough to check vat_bake(). The rules
// at the top of vat.h hold here too, and the recorder copies all that it is given.
#ifndef VAT_VAT_BAKE_H
#define VAT_VAT_BAKE_H

#include "vat.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vat_recorder vat_recorder;

typedef enum vat_encoding {
    VAT_ENCODING_PACKED, // "packed-xy-rgba": holds everything
    VAT_ENCODING_SPLIT,  // "split-xy-rg": three rows a frame, for plain 2D only
} vat_encoding;

// With a skeleton, fades swing limbs about their joints, and games can ask for any bone. Each array
// has an item for each of vat_recorder_desc.bone_count bones. A matrix is 16 floats, of which 2D
// reads only x and y.
typedef struct vat_skeleton_desc {
    const int *parents;       // an earlier bone, counted from 0, or -1; up to 1,024 deep
    const char *const *names; // default: none
    // From the space of the parts' `positions` to each bone's own; default: the identity.
    const float *inverse_binds;
    // As for vat_record_bones(). It stands in where a clip scales a bone's parent to nothing.
    const float *rest_pose;
} vat_skeleton_desc;

typedef struct vat_recorder_desc {
    vat_mode mode;
    vat_encoding encoding;
    double fps;       // up to 1,000; default: for each clip the lowest, up to 120, within tolerance
    double tolerance; // how far a vertex may stray, as a share of `size`; default 0.0025
    float size;       // the character's longer side; default: its median in each clip
    float scale;      // multiplies every length that is recorded, `size` too; default 1

    const char *const *skin_names; // every clip is recorded once per skin; default: one, "default"
    int skin_count;                // up to 1,024
    int bone_count;                // for VAT_MODE_BONE_3D, and for a skeleton; up to 16,384

    int max_texture_size;  // from 2048; default: 2048, or more if the atlas needs it
    bool keep_atlas;       // keep the pages' layout, instead of repacking with room for mipmaps
    size_t max_data_bytes; // fail with VAT_ERROR_LIMIT once the animation data passes this

    vat_allocator allocator;
    vat_log_fn *log; // receives warnings; default: standard error
    void *log_user;

    // Fail with VAT_ERROR_LIMIT, as early as it is known, if vat_load_asset() would refuse the
    // asset under these limits, or if a GL of `max_texture_size` (else 16,384) could not hold it.
    // `&(vat_limits){0}` stands for the loader's defaults. Default: only warn of passing those.
    const vat_limits *limits;

    const vat_skeleton_desc *skeleton; // default: none; VAT_ENCODING_SPLIT cannot hold one
    // 2D, with a skeleton: store a part's vertices only for clips in which its bones alone miss the
    // tolerance, as with deform keys. The asset is smaller, and costs the GPU more to play.
    // Record every part's positions all the same.
    bool bones_2d;

    // A wardrobe: pieces that games combine into outfits, each of which shows only some of the
    // parts. Record the parts of all pieces in every sample. Pieces are counted from 1.
    const char *const *piece_names; // all different
    int piece_count;                // up to 16,384
    const int *default_pieces;      // the outfit that an instance starts in; default: no piece
    int default_piece_count;
} vat_recorder_desc;

// Makes an empty recorder, or returns NULL with `error` set. It belongs to one thread at a time.
VAT_API vat_recorder *vat_create_recorder(const vat_recorder_desc *desc, vat_error *error);

// Frees the recorder, even in mid-clip, and with it every result that it gave. It writes nothing.
VAT_API void vat_destroy_recorder(vat_recorder *recorder);

// The first failure, whose code is VAT_OK if there has been none. It is never NULL, even for a NULL
// recorder, and lasts as long as the recorder.
VAT_API const vat_error *vat_get_recorder_error(const vat_recorder *recorder);

// ---- What can be drawn --------------------------------------------------------------------------
// Each vat_add_...() returns a number from 1, or 0 on failure, so that 0 in a desc means none.
// Pages, parts and masks may be added at any time, and those that never show are left out.

typedef enum vat_alpha {
    VAT_ALPHA_DETECT, // premultiplied, unless some colour is brighter than its alpha
    VAT_ALPHA_STRAIGHT,
    VAT_ALPHA_PREMULTIPLIED,
} vat_alpha;

typedef struct vat_page_desc {
    const char *name;      // for messages
    const uint8_t *pixels; // RGBA, top row first
    int width, height;
    const void *image; // or else the bytes of a PNG or JPEG file
    size_t image_size;
    vat_alpha alpha;
    bool opaque; // ignore the image's alpha
    bool nearest;
    vat_wrap wrap[2];
} vat_page_desc;

// Adds an image for parts to sample, from either `pixels` or `image`, 1 to 16,384 pixels a side.
// The result goes into vat_part_desc.page. A damaged file fails with VAT_ERROR_FORMAT.
VAT_API int vat_add_page(vat_recorder *recorder, const vat_page_desc *desc);

typedef enum vat_piece_rule_kind {
    VAT_PIECES_UNDER, // the part gives way to any of them that is later in the outfit than its own
    VAT_PIECES_WITH,  // it shows only if one of them is worn
    VAT_PIECES_WITHOUT, // it shows only if none of them is worn
} vat_piece_rule_kind;

// How other pieces of an outfit decide whether a part shows.
typedef struct vat_piece_rule {
    vat_piece_rule_kind kind;
    const int *pieces; // at least one
    int piece_count;
} vat_piece_rule;

// An image of a material, which is read at the part's UVs.
typedef struct vat_map_desc {
    int page; // an opaque one; default: no map
    // 6 floats, from the part's UVs to the map's: where the u axis, the v axis and the origin go.
    const float *transform; // default: they are the same
} vat_map_desc;

// What a 3D surface has besides its colour, with glTF's meanings. Each map multiplies its factors.
// Maps count among an asset's 8 pages, past which all are repacked.
typedef struct vat_material_desc {
    float emissive[3];          // linear light that it gives off, unlit or not; 0 to 1e6
    vat_map_desc emissive_map;  // sRGB
    vat_map_desc normal_map;    // red is towards greater u, and green towards the page's top
    float normal_scale;         // of the map's red and green; default 1
    float metallic, smoothness; // 0 to 1; the roughness is 1 - smoothness
    vat_map_desc metallic_roughness_map; // roughness in green, and metallic in blue
} vat_material_desc;

// Triangles that show, vanish and are coloured together: an attachment, or a glTF primitive.
typedef struct vat_part_desc {
    const char *name;
    int vertex_count, index_count;
    const uint32_t *indices; // triangles; in 3D, counter-clockwise from the front
    const float *uvs;        // u, v per vertex; v = 0 is the page's top row
    int page;                // default: none, plain white
    vat_blend blend;         // 2D
    int layer;               // its usual place in the draw order; ties keep the order of adding

    // 3D
    const float *colors; // r, g, b, a per vertex; default white
    bool translucent;    // blended after the opaque parts; otherwise alpha only meets `cutoff`
    float cutoff;        // alpha below this is cut out
    bool double_sided, unlit;

    // For VAT_MODE_BONE_3D, and for a skeleton: the influences of the bones on each vertex. In 3D a
    // vertex has 4, whose weights are scaled to sum to 1. Where vertices are recorded too, these
    // need only come near them: a fade carries the difference along.
    const float *positions; // before any bone moves it: x, y, z per vertex; 2D: x, y per influence
    const float *normals;   // x, y, z per vertex; VAT_MODE_BONE_3D only
    const uint16_t *bones;  // per influence, counted from 0
    const float *weights;   // per influence
    const uint8_t *influence_counts; // 2D: per vertex, from 1; default 1

    // Parts of one slot take each other's place, so a fade by the skeleton shows one clip's only.
    // Give them one `layer`, and add them together. Default: none.
    const char *slot;

    int piece;                   // it shows only in outfits that have this piece; default: in all
    const vat_piece_rule *rules; // all must hold; only VAT_PIECES_WITH may come more than once
    int rule_count;
    const char *group; // its name for vat_set_group_color(); an asset has up to 8; default: none

    const vat_material_desc *material; // 3D; default: matte
} vat_part_desc;

// Adds a part of at least one triangle, whose page must have been added. The result goes into
// vat_part_pose.part. Parts, masks and sockets are numbered together, so keep the numbers.
VAT_API int vat_add_part(vat_recorder *recorder, const vat_part_desc *desc);

// A moving polygon, concave or not, that clips 2D parts. Up to 127 may show in an asset.
typedef struct vat_mask_desc {
    const char *name;
    int vertex_count; // 3 to 1,024
    bool inverse;     // parts show outside it
    const char *bone; // the name of the skeleton's bone that it follows in a fade; default none
    bool hit_box;     // games get it from vat_get_hit_box(), in the samples that record it
    // Which outfits have a hit box, as for a part. A mask clips in all of them.
    int piece;
    const vat_piece_rule *rules;
    int rule_count;
} vat_mask_desc;

// Adds a mask, in 2D only. The result goes to vat_record_mask() and into vat_part_pose.mask.
VAT_API int vat_add_mask(vat_recorder *recorder, const vat_mask_desc *desc);

// A transform that games can ask for by name.
typedef struct vat_socket_desc {
    const char *name;
    // Along these axes the socket's travel since each clip's start is taken out of all that is
    // recorded, and kept for vat_get_root_motion(). One socket may have any.
    bool root_axes[3];
    // The skeleton's bone that it follows in a fade. Default: one of its own name; without that it
    // moves along a straight line, and leaves the limb.
    const char *bone;
} vat_socket_desc;

// Adds a socket, before the first clip begins. The result goes to vat_record_socket(). An asset has
// up to 4,096, numbered from 0 in the order of adding. VAT_ENCODING_SPLIT holds none.
VAT_API int vat_add_socket(vat_recorder *recorder, const vat_socket_desc *desc);

// ---- Levels of detail ---------------------------------------------------------------------------

// What a 3D part becomes in a level of detail. It keeps the part's page, material and colour.
typedef struct vat_level_part_desc {
    int part;
    int vertex_count; // of its own, which the arrays after `indices` give; default: the part's
    int index_count;
    const uint32_t *indices;
    const float *uvs, *colors; // as in vat_part_desc
    // VAT_MODE_VERTEX_3D: for each vertex, the one of the part whose position and normal it takes.
    const uint32_t *sources;
    // VAT_MODE_BONE_3D: as in vat_part_desc. With a skeleton, use only bones that some part uses.
    const float *positions, *normals;
    const uint16_t *bones;
    const float *weights; // put any zeros last: a level costs what its last weight in use says
} vat_level_part_desc;

typedef struct vat_level_desc {
    // How far its picture strays from the full mesh's, as a length. A crowd with `lod` draws it
    // where that is under about a pixel. It must be above the error of the level before.
    float error;
    const vat_level_part_desc *const *parts; // a part that is not listed does not show
    int part_count;
} vat_level_desc;

// Adds the next coarser level of a 3D asset, at any time after its parts. The result is its number,
// from 1 to 15, or 0 on failure. The recorder simplifies nothing itself.
VAT_API int vat_add_level(vat_recorder *recorder, const vat_level_desc *desc);

// ---- Clips --------------------------------------------------------------------------------------

typedef struct vat_event_desc {
    const char *name;
    double time; // 0 to the clip's duration
    int integer;
    float number, volume, balance;
    const char *text, *audio;
} vat_event_desc;

typedef enum vat_keyed {
    VAT_KEYED_TRANSLATION = 1,
    VAT_KEYED_ROTATION = 2, // and shear
    VAT_KEYED_SCALE = 4,
} vat_keyed;

typedef struct vat_clip_desc {
    const char *name;
    double duration; // 0 for a still pose
    const vat_event_desc *const *events;
    int event_count;
    // With a skeleton: what the animator keyed, which is what the clip changes as a layer. There
    // are vat_keyed flags for each bone, and a list of the parts and masks whose showing, colour or
    // shape is keyed. Without `keyed_bones`, whatever changes during the clip counts as keyed.
    const uint8_t *keyed_bones;
    const int *keyed_parts;
    int keyed_part_count;
} vat_clip_desc;

// Opens a clip, once the one before has ended. Its name must be new, and its events may come in any
// order. A clip has up to 65,536 frames: 546 s unless vat_recorder_desc.fps is below 120.
VAT_API vat_result vat_begin_clip(vat_recorder *recorder, const vat_clip_desc *desc);

typedef struct vat_sample {
    int skin;    // from 0; all of one skin's samples come before the next skin's
    double time; // times[index]
    // Every time that is asked for in each skin, rising from 0 to the duration: about 480 a
    // second, unevenly spaced, with a pair close around each frame to find the jumps.
    const double *times;
    int index, count;
} vat_sample;

// Ends the sample before, and says which to record next. NULL when the clip has all that it
// needs, or after a failure. The result lasts until the next call of this function.
VAT_API const vat_sample *vat_next_sample(vat_recorder *recorder);

typedef struct vat_part_pose {
    int part;
    const float *positions; // per vertex: x, y in 2D; x, y, z in VAT_MODE_VERTEX_3D; else none
    const float *normals;   // x, y, z per vertex, in VAT_MODE_VERTEX_3D
    const float *color;     // r, g, b, a; default white
    const float *dark;      // 2D: r, g, b for the image's black; default black
    int mask;               // one that this sample records too; default none
} vat_part_pose;

// Records a part in the current sample. Record each that shows once, back to front; the others are
// absent. Record a part of alpha 0 too, so that it fades in from where it is. Coordinates must be
// finite and within 1e9, and colours are clamped to 0 to 1.
VAT_API vat_result vat_record_part(vat_recorder *recorder, const vat_part_pose *pose);

// Records a mask in the current sample, once, before or after the parts that it clips. `positions`
// has x, y per vertex, in order around the polygon.
VAT_API vat_result vat_record_mask(vat_recorder *recorder, int mask, const float *positions);

// Records a socket. Each must be recorded once in every sample. `matrix` is affine, and transforms
// from the socket's own space to the model's.
VAT_API vat_result vat_record_socket(vat_recorder *recorder, int socket, const float *matrix);

// Records all the bones, once in every sample of a recorder that has any. `matrices` has an affine
// matrix of 16 floats for each, from the bone's own space to the model's, after all constraints.
// Without inverse binds that is its skinning matrix. In VAT_MODE_BONE_3D with a skeleton, a bone
// that no part uses by the first clip is a joint only, and later parts cannot use it.
VAT_API vat_result vat_record_bones(vat_recorder *recorder, const float *matrices);

// Ends the open clip, once vat_next_sample() has returned NULL. It chooses the clip's rate, keeps
// the frames at that rate and frees the samples.
VAT_API vat_result vat_end_clip(vat_recorder *recorder);

typedef struct vat_clip_report {
    const char *name;
    double duration, fps;
    int frame_count;
    float error;       // the furthest that a vertex strays, outside held intervals
    float error_share; // the same, as a share of the character's size
    float color_error; // 0 to 1
    int held_count;    // intervals with a jump inside, in which some part stands still
    bool capped;       // even the highest rate misses the tolerance
    size_t data_bytes;
} vat_clip_report;

// The report on a clip that has ended, counted from 0; NULL past the last. It lasts until the next
// vat_begin_clip(). vat_bake() revises its `data_bytes`, as clips then share their equal tracks.
VAT_API const vat_clip_report *vat_get_clip_report(const vat_recorder *recorder, int clip);

// Writes the clips that have ended as an asset, making `folder` if need be; no clip may be open.
// It first loads the result from memory, and waits for any other bake that is writing there. On
// failure an earlier asset there stays whole, and after VAT_ERROR_FILE the call may be tried again.
// Other files there are left alone. The same recording always gives the same bytes.
VAT_API vat_result vat_bake(vat_recorder *recorder, const char *folder);

// The asset that the latest vat_bake() wrote, as it loaded; NULL if it wrote none, or if it is 3D
// and the library is built without VAT_3D. It lasts until the next vat_bake(). Do not free it.
VAT_API const vat_asset *vat_get_baked_asset(const vat_recorder *recorder);

#ifdef __cplusplus
}
#endif

#endif
