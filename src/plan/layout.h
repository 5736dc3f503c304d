// Every layout that C and GLSL share. layout.c hands the shaders their constants from these, so an
// offset or a mask is written here and nowhere else.
#ifndef VAT_LAYOUT_H
#define VAT_LAYOUT_H

#include <vat/vat.h>

// Data textures are arrays: row after row, and layer after layer.
enum {
    VAT_TEXTURE_WIDTH = 2048, // what ES 3.0 guarantees
    VAT_LAYER_ROWS = 2048,
    VAT_MAX_ATLAS_LAYERS = 256,
    VAT_TEXEL_BYTES = 16,
    VAT_ROW_BYTES = VAT_TEXTURE_WIDTH * VAT_TEXEL_BYTES,
};

enum {
    VAT_UNIT_WORDS,  // the animation of all models
    VAT_UNIT_TABLES, // their tables
    VAT_UNIT_CROWD,  // the crowd's regions
    VAT_UNIT_PALETTES,
    VAT_UNIT_SHEET,                         // of flipbooks
    VAT_UNIT_TEXTURES,                      // up to 8 pages that are textures of their own
    VAT_UNIT_ATLAS = VAT_UNIT_TEXTURES + 7, // in place of the last of those
    VAT_MAX_PAGE_TEXTURES = VAT_TEXTURE_UNITS - VAT_UNIT_TEXTURES,
};

_Static_assert(VAT_UNIT_ATLAS + 1 == VAT_TEXTURE_UNITS, "vat.h states the units used");

// Puts a value into the bits of a mask.
static inline uint32_t vat_to_bits(uint32_t mask, uint32_t value) {
    return value * (mask & (0 - mask));
}

// ---- Meshes -------------------------------------------------------------------------------------

// A vertex of the static mesh, or a corner of a chunk.
typedef struct vat_gpu_vertex {
    uint32_t id, surface;
    float uv[2];
} vat_gpu_vertex;

#define VAT_SURFACE_PART 0x00003FFFu
#define VAT_SURFACE_COPY 0x003FC000u // 0 never shows
#define VAT_SURFACE_BLEND 0x00C00000u
#define VAT_SURFACE_PAGE 0xFF000000u

// A surface's page is a layer of the atlas, or else a texture of its own.
enum {
    VAT_PAGE_FIRST_TEXTURE = 256 - VAT_MAX_PAGE_TEXTURES,
    VAT_PAGE_SHEET = 256, // between the stages only: the flipbook sheet
};

typedef struct vat_gpu_vertex_3d {
    float position[3]; // in the bind pose
    int8_t normal[4];
    uint16_t bones[4]; // as channels
    uint16_t weights[4];
    uint8_t color[4];
    uint8_t material[4]; // cutoff, double-sided, unlit, translucent
} vat_gpu_vertex_3d;

// When models or flipbooks mix, one GL instance is a chunk: some quads of one mesh, whose corners
// come from the crowd's texture, or else a run of flipbooks and sprites.
enum {
    VAT_CHUNK_QUADS = 24,
    VAT_CHUNK_CORNERS = 4 * VAT_CHUNK_QUADS,
    VAT_CHUNK_INDICES = 6 * VAT_CHUNK_QUADS,
};

typedef struct vat_gpu_chunk {
    uint32_t item;    // its instance's index in the draw list; of a run, the first
    uint32_t content; // the number of a mesh's chunk; or VAT_CHUNK_RUN plus the run's length
} vat_gpu_chunk;

#define VAT_CHUNK_RUN 0x80000000u

// ---- A model's tables ---------------------------------------------------------------------------
// From the model's address upwards: a texel for each frame, of which each clip's first is its
// vat_gpu_clip; then for each clip_skin a vat_gpu_clip_skin, followed by a vat_gpu_track for each
// part, bone and socket; then its skeleton (palette_layout.h). From that address downwards: a
// vat_gpu_page for each part; or in 3D a vat_gpu_material, and then perhaps a vat_gpu_extras.

typedef struct vat_gpu_clip {
    uint32_t clip_skin_address; // of this clip in skin 0
    uint32_t clip_skin_stride;  // texels from one skin's to the next skin's
    uint32_t last_frame;
    uint32_t clip_skin; // the number of this clip in skin 0
} vat_gpu_clip;

typedef struct vat_gpu_clip_skin {
    float origin[2], step[2]; // a stored x or y stands for origin + steps * step
    float origin_z, step_z;
    float size, fps;       // for the automatic frame step
    uint32_t skeleton;     // the address of the model's vat_gpu_skeleton
    uint32_t joint_tracks; // that of this clip and skin's; 0 if the model has no skeleton
    float ticks, ticks_per_frame;
} vat_gpu_clip_skin;

// A state or a colour that is one word throughout stands in place of its address, to save a fetch.
typedef struct vat_gpu_track {
    uint32_t state;
    uint32_t values; // less the part's first vertex, so that a vertex's ID can be added
    uint32_t colors;
    uint32_t flags; // VAT_TRACK flags, and VAT_TRACK_KEY_WORDS
    union {
        struct {
            uint32_t anchor_part, anchor_vertex; // without a skeleton
        };
        struct {
            uint32_t slot_first, slot_size; // with one
        };
        uint32_t mask_bone; // of a mask, plus 1; or 0
    };
    uint32_t first_vertex;
    int32_t vertex_count; // negative for an inverse mask
} vat_gpu_track;

#define VAT_TRACK_KEY_WORDS 0xFFFFFFC0u // from one key's values to the next; 0 if they never vary

// Where a part's page lies in the atlas, how it is to be sampled, and what colours it.
typedef struct vat_gpu_page {
    uint32_t corner, size; // x + (y << 16), in pixels
    uint32_t rules;
    uint32_t group; // the part's colour group, plus 1; or 0
} vat_gpu_page;

#define VAT_RULE_WRAP_U 0x03u
#define VAT_RULE_WRAP_V 0x0Cu
#define VAT_RULE_NEAREST 0x10u
#define VAT_RULE_MIP_LEVELS 0xE0u

typedef struct vat_gpu_material {
    uint32_t finish; // metallic + (roughness << 16), as fractions
    uint32_t maps;   // a byte for each vat_map_kind
    uint32_t extras; // their address, in a model that has any
    uint32_t group;
} vat_gpu_material;

_Static_assert(offsetof(vat_gpu_material, group) == offsetof(vat_gpu_page, group),
               "outfit.glsl reads either");

#define VAT_PART_MAP_TEXTURE 0x0Fu // the draw's texture plus 1, or 0 for no map
#define VAT_PART_MAP_MOVED 0x10u   // its UVs are not the part's own

typedef struct vat_gpu_map {
    float transform[6];
    uint32_t unused[2];
} vat_gpu_map;

typedef struct vat_gpu_extras {
    float emissive[3];
    float normal_scale;
    vat_gpu_map maps[3];
} vat_gpu_extras;

// ---- A crowd's data -----------------------------------------------------------------------------

// The first six are streams, with an element for each instance. A plain crowd keeps them in a
// vertex buffer, and any other keeps all the regions in one texture.
typedef enum vat_region {
    VAT_REGION_XY,
    VAT_REGION_Z,
    VAT_REGION_OUTFIT, // a word: the number of its outfit, or 0 for the model's default
    VAT_REGION_PLAY,
    VAT_REGION_APPEARANCE,
    VAT_REGION_FADE,
    VAT_REGION_MODELS,      // a vat_gpu_model_entry for each
    VAT_REGION_CHUNKS,      // VAT_CHUNK_CORNERS vertices for each
    VAT_REGION_FLIPBOOKS,   // words; see vat_gpu_flipbook
    VAT_REGION_DRAW_LIST,   // words: the slots that one view shows, for its chunks
    VAT_REGION_HELD_POSES,  // see held_cells.h
    VAT_REGION_ATTACHMENTS, // see attachment_layout.h
    VAT_REGION_PARENTS,
    VAT_REGION_OUTFITS,      // a vat_gpu_outfit for each number
    VAT_REGION_WORN_PARTS,   // for each piece set, a bit for each part
    VAT_REGION_QUAD_LISTS,   // words; see quad_lists.h
    VAT_REGION_MIXES,        // of one view's meshes; see mix_layout.h
    VAT_REGION_PARENT_MIXES, // of the instances that hold attachments
    VAT_REGION_COUNT,
    VAT_STREAM_COUNT = VAT_REGION_MODELS,
} vat_region;

typedef struct vat_gpu_play {
    float time_base;   // when frame 0 was, since the instance's epoch; at a standstill, the frame
    float frame_start; // the clip's first frame, among its model's
    float fps;         // times the speed: below 0 backwards, and 0 at a standstill
    float duration;    // seconds at that speed, or at a standstill frames; below 0 to play once
} vat_gpu_play;

typedef struct vat_gpu_appearance {
    float scale[3];
    uint32_t tint;
    uint32_t rotation[2];
    uint32_t flash; // its alpha is the host's value
    uint32_t bits;
} vat_gpu_appearance;

#define VAT_APPEARANCE_SKIN 0x000003FFu
#define VAT_APPEARANCE_MODEL 0x00FF0000u
#define VAT_APPEARANCE_ATTACHED 0x02000000u
#define VAT_APPEARANCE_STEP 0x7C000000u // 0 hides the instance
#define VAT_APPEARANCE_EPOCH 0x80000000u

typedef struct vat_gpu_fade {
    vat_gpu_play from;
    float start;        // since the instance's epoch
    float milliseconds; // 0 when it is not fading
    uint32_t index;     // among the crowd's fades
    uint32_t is_mixed;  // see mix_layout.h
} vat_gpu_fade;

typedef struct vat_gpu_model_entry {
    uint32_t tables;        // the model's address in the tables
    uint32_t flipbooks;     // the word at which its flipbook directory starts
    uint32_t sprite_frames; // the quad at which those start, or 0; see sprite_frames.h
    uint32_t unused;
} vat_gpu_model_entry;

typedef struct vat_gpu_outfit {
    uint32_t worn_parts; // the word at which its piece set's bits start
    uint32_t flipbooks;  // the word at which its flipbook directory starts, in place of the model's
    uint32_t unused[2];
    uint32_t colors[8]; // by group
} vat_gpu_outfit;

// In a crowd with outfits, a mesh's chunk is VAT_CHUNK_QUADS words of a quad list.
#define VAT_LISTED_QUAD 0x0FFFFFFFu  // its number in VAT_REGION_CHUNKS
#define VAT_LISTED_GROUP 0xF0000000u // as in its part's vat_gpu_page, to save a fetch
#define VAT_NO_QUAD 0xFFFFFFFFu

// A model's directory has a word for each clip_skin: the texel of its flipbook, if it has one.
typedef struct vat_gpu_flipbook {
    float centre[2], size[2]; // of its pictures, in the model's space
    uint32_t picture_count;
    uint32_t cells; // the word at which a list starts, of each picture's cell on the sheet
    uint32_t unused[2];
} vat_gpu_flipbook;

// A picture's longer side fills its cell, but for a clear margin of this share on each side.
enum {
    VAT_CELL_MARGIN_PARTS = 16,
};

// One texel to be written into the crowd's texture, by drawing a point.
typedef struct vat_gpu_patch {
    uint32_t words[4];
    uint32_t address;
} vat_gpu_patch;

// One chunk of a still instance that is painted into a cell of the flipbook sheet.
typedef struct vat_gpu_painted_chunk {
    vat_gpu_play play;
    vat_gpu_appearance appearance;
    float xy[2], z;
    vat_gpu_chunk chunk; // whose `item` is the number of its outfit
} vat_gpu_painted_chunk;

#define VAT_ASSERT_TEXELS(type, count) \
    _Static_assert(sizeof(type) == (size_t)(count)*VAT_TEXEL_BYTES, #type " is read in texels")

VAT_ASSERT_TEXELS(vat_gpu_vertex, 1);
VAT_ASSERT_TEXELS(vat_gpu_clip, 1);
VAT_ASSERT_TEXELS(vat_gpu_clip_skin, 3);
VAT_ASSERT_TEXELS(vat_gpu_track, 2);
VAT_ASSERT_TEXELS(vat_gpu_page, 1);
VAT_ASSERT_TEXELS(vat_gpu_material, 1);
VAT_ASSERT_TEXELS(vat_gpu_map, 2);
VAT_ASSERT_TEXELS(vat_gpu_extras, 7);
VAT_ASSERT_TEXELS(vat_gpu_play, 1);
VAT_ASSERT_TEXELS(vat_gpu_appearance, 2);
VAT_ASSERT_TEXELS(vat_gpu_fade, 2);
VAT_ASSERT_TEXELS(vat_gpu_model_entry, 1);
VAT_ASSERT_TEXELS(vat_gpu_outfit, 3);
VAT_ASSERT_TEXELS(vat_gpu_flipbook, 2);
_Static_assert(sizeof(vat_gpu_vertex_3d) == 40 && sizeof(vat_gpu_chunk) == 8 &&
                   sizeof(vat_gpu_patch) == 20 && sizeof(vat_gpu_painted_chunk) == 68,
               "vertex data has no padding");

// ---- Vertex attributes --------------------------------------------------------------------------

// How the elements of one buffer feed attributes.
typedef enum vat_vertex_format {
    VAT_FORMAT_NONE,
    VAT_FORMAT_VERTEX,
    VAT_FORMAT_SURFACE_3D,
    VAT_FORMAT_SKINNED_3D,
    VAT_FORMAT_CORNER_NUMBER,
    VAT_FORMAT_ATTACHMENT_POINT,
    VAT_FORMAT_PATCH,
    VAT_FORMAT_SLOT,
    VAT_FORMAT_CHUNK,
    VAT_FORMAT_PAINTED_CHUNK,
    VAT_FORMAT_PALETTE_JOB,
    VAT_FORMAT_PLAIN_JOB,
    VAT_FORMAT_FIRST_STREAM, // and one for each further stream
} vat_vertex_format;

typedef enum vat_component {
    VAT_FLOATS,
    VAT_WORDS,
} vat_component;

typedef struct vat_attribute {
    uint8_t location, size; // a size of 0 ends a list
    vat_component component;
    uint8_t offset;
} vat_attribute;

typedef struct vat_vertex_layout {
    uint32_t stride;
    bool per_instance;
    vat_attribute attributes[9];
} vat_vertex_layout;

extern const vat_vertex_layout vat_vertex_layouts[VAT_FORMAT_FIRST_STREAM + VAT_STREAM_COUNT];

static inline uint32_t vat_stream_bytes(vat_region stream) {
    return vat_vertex_layouts[VAT_FORMAT_FIRST_STREAM + stream].stride;
}

// ---- Uniforms -----------------------------------------------------------------------------------

// Each is called u_ and its field's name in GLSL.
typedef struct vat_uniforms {
    float view_projection[16];
    float epoch_times[2];  // the time since each of the two epochs
    float interpolate;     // 1 to mix between frames
    float auto_step_size;  // the size, where w is 1, under which the automatic step starts; or 0
    uint32_t model_tables; // of the one model whose mesh is drawn
    uint32_t regions[VAT_REGION_COUNT]; // the texel at which each starts
    uint32_t items[2];                  // runs of flipbooks are cut to this range of the draw list
    uint32_t slot;                      // of the one instance, without instancing
    uint32_t layer[2];                  // that patches or palettes are drawn into, and its rows
    uint32_t job[4];                    // a vat_gpu_palette_job, without instancing
    uint32_t all_palettes[2];           // see palettes.glsl
    uint32_t level, translucent;        // of the 3D triangles that are drawn
    float atlas_layer;
    float least_alpha;
    uint32_t straight_alpha; // a bit for each page texture that is not premultiplied
    float sheet[2];          // its columns and rows of cells
    float light[9];          // its direction, its colour and the ambient
    float vat_eye[4];        // see vat_find_eye(); the prefix leaves u_eye to the host's shading
    int32_t textures[VAT_MAX_PAGE_TEXTURES]; // their units
} vat_uniforms;

typedef enum vat_uniform_type {
    VAT_UNIFORM_FLOAT,
    VAT_UNIFORM_VEC2,
    VAT_UNIFORM_VEC3,
    VAT_UNIFORM_VEC4,
    VAT_UNIFORM_MAT4,
    VAT_UNIFORM_UINT,
    VAT_UNIFORM_INT,
} vat_uniform_type;

typedef struct vat_uniform {
    const char *name;
    vat_uniform_type type;
    uint16_t count, offset;
} vat_uniform;

typedef struct vat_sampler {
    const char *name;
    int unit;
} vat_sampler;

enum {
    VAT_UNIFORM_COUNT = 20,
    VAT_SAMPLER_COUNT = 6,
};

extern const vat_uniform vat_uniform_table[VAT_UNIFORM_COUNT];
extern const vat_sampler vat_sampler_table[VAT_SAMPLER_COUNT];

// Writes all the constants as GLSL #defines, and says how many bytes that took.
size_t vat_write_layout_constants(char *text, size_t room);

#endif
