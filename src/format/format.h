// The rules of the asset format, for the baker and the loader both. docs/format.md is their prose.
#ifndef VAT_FORMAT_H
#define VAT_FORMAT_H

#include <vat/vat.h>

#include <string.h>

#define VAT_FORMAT_NAME "libvat"
#define VAT_MANIFEST_FILE "vat.json"
#define VAT_MESH_FILE "vat.mesh.json"
#define VAT_DATA_FILE "vat-data.png"

enum {
    VAT_FORMAT_VERSION = 1,
    VAT_MIN_TEXTURE_SIZE = 2048, // what ES 3.0 guarantees
    VAT_MAX_PAGES = 8,
    VAT_MAX_LEVELS = 16, // of detail, with the full mesh
    VAT_MAX_PARTS = 16384,
    VAT_MAX_COPIES_OF_PART = 255,
    VAT_MAX_MASKS = 127,
    VAT_MAX_MASK_VERTICES = 1024,
    VAT_MAX_SKINS = 1024,
    VAT_MAX_BONES = 16384,
    VAT_MAX_SOCKETS = 4096,
    VAT_MAX_VERTICES = 1 << 24,
    VAT_MAX_KEYS = 65536, // of one track, and so the most frames in a clip
    VAT_MAX_FPS = 1000,
    VAT_SPLIT_ROWS = 3,
};

// The names that the JSON uses, in the order of their enums. Each list ends with NULL.
extern const char *const vat_mode_names[];
extern const char *const vat_encoding_names[];
extern const char *const vat_alpha_names[];
extern const char *const vat_blend_names[];
extern const char *const vat_wrap_names[];
extern const char *const vat_filter_names[];

// The position of `name` in a list that ends with NULL, or -1.
int vat_find_name(const char *const *names, const char *name);

// The two things that a vat_mode says. Code that depends on one of them asks for that one alone.
typedef struct vat_mesh_kind {
    bool is_3d;      // its dimension
    bool is_skinned; // its deformation: by bones, rather than by a position for each vertex and key
} vat_mesh_kind;

static inline vat_mesh_kind vat_kind_of_mode(vat_mode mode) {
    return (vat_mesh_kind){.is_3d = mode != VAT_MODE_2D, .is_skinned = mode == VAT_MODE_BONE_3D};
}

// A track is one part, bone or socket through one clip in one skin. Its fields are addresses of
// texels in the data, which is read row by row as 32-bit words, R lowest.
enum {
    VAT_TRACK_STATE_VARIES = 1, // a state per frame; else one, whose key is the frame itself
    VAT_TRACK_VALUES_VARY = 2,  // values per key; else one set
    VAT_TRACK_COLOR_VARIES = 4,
    VAT_TRACK_DARK = 8,     // each colour is followed by a dark one
    VAT_TRACK_WIDE = 16,    // a bone in 16 floats rather than 4 words
    VAT_TRACK_SKINNED = 16, // a 2D part that has no values, since the skeleton poses it
    VAT_TRACK_STORED_FLAGS = 31,
    VAT_TRACK_SHOWN = 32, // set by the loader on the tracks that a clip lists
};

typedef struct vat_track {
    uint32_t flags, state, values, color;
    // In a fade to a clip that lacks this part, it follows this vertex of another. Part + 1, or 0.
    uint32_t anchor_part, anchor_vertex;
} vat_track;

// Where a part stands between one frame and the next.
typedef struct vat_state {
    uint32_t key;  // its pose, which is mixed towards key + 1
    uint32_t copy; // which of its copies in the static mesh shows, from 1; 0 when it is absent
    uint32_t mask; // the part that clips it, from 1; or 0
    bool hold;     // do not mix
} vat_state;

static inline uint32_t vat_pack_state(vat_state state) {
    return state.key | state.copy << 16 | state.mask << 24 | (uint32_t)state.hold << 31;
}

static inline vat_state vat_unpack_state(uint32_t word) {
    return (vat_state){word & 0xFFFF, word >> 16 & 0xFF, word >> 24 & 0x7F, word >> 31};
}

enum {
    VAT_MATRIX_WORDS = 12, // columns x, y, z and translation, as floats
    VAT_NARROW_BONE_WORDS = 4,
    VAT_WIDE_BONE_WORDS = 16,
};

// The size of one vertex in one key.
static inline uint32_t vat_vertex_words(vat_mesh_kind kind) {
    return kind.is_skinned ? 0 : kind.is_3d ? 2 : 1;
}

static inline uint32_t vat_color_words(uint32_t track_flags) {
    return track_flags & VAT_TRACK_DARK ? 2 : 1;
}

static inline uint32_t vat_bone_words(uint32_t track_flags) {
    return track_flags & VAT_TRACK_WIDE ? VAT_WIDE_BONE_WORDS : VAT_NARROW_BONE_WORDS;
}

// A time that is meant to be on a frame may be rounded to just before it, by this share of a frame.
#define VAT_FRAME_BIAS (1.0 / 1024)

// Frames lie 1 / fps apart, and the last lies at the duration. A last interval of under 1/32 of a
// frame comes from a rounded duration, and is not stored.
int vat_frame_count(double duration, double fps);

// Reads the vertex that `words` points to.
static inline void vat_decode_position(const uint32_t *words, bool is_3d, const vat_box *range,
                                       float out[3]) {
    uint32_t steps[3] = {words[0] & 0xFFFF, words[0] >> 16, is_3d ? words[1] & 0xFFFF : 0};
    for (int i = 0; i < 3; i++)
        out[i] = range->min[i] + (float)steps[i] * ((range->max[i] - range->min[i]) / 65535);
}

uint32_t vat_encode_color(const float *color, int channels);
void vat_decode_color(uint32_t word, float color[4]);

uint32_t vat_crc32(const uint8_t *bytes, size_t size);

static inline float vat_word_to_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline uint32_t vat_float_to_word(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

#endif
