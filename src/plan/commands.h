// The plan's output: a list of commands in plain data, which the renderer carries out in order.
#ifndef VAT_COMMANDS_H
#define VAT_COMMANDS_H

#include "base/memory.h"
#include "layout.h"
#include "variant.h"

// What the GL can do, less what the host has turned off.
typedef struct vat_capabilities {
    int max_texture_size;
    bool instancing, dual_source;
    // Browsers are slow to fill a texture from a buffer: ANGLE may read the buffer back, and
    // Firefox warns each time. They stage what comes from memory themselves.
    bool textures_from_memory;
} vat_capabilities;

// Names a buffer, a texture or a vertex array. The plan hands these out, and the renderer keeps the
// GL object behind each. 0 is none.
typedef uint32_t vat_gpu_id;

// A list's staging data is uploaded into this buffer, in fresh storage, before its first command.
// Whatever changes from frame to frame goes that way, and the GPU moves it into place. So the CPU
// never writes into what the GPU may still be reading.
#define VAT_STAGING_BUFFER ((vat_gpu_id)1)

typedef enum vat_object_kind {
    VAT_VERTEX_BUFFER,
    VAT_INDEX_BUFFER,
    VAT_WORD_TEXTURE,  // an array of 32-bit words
    VAT_TEXEL_TEXTURE, // an array of texels of four words
    VAT_IMAGE,         // RGBA8
    VAT_IMAGE_LAYERS,
} vat_object_kind;

typedef struct vat_sampling {
    bool nearest;
    vat_wrap wrap[2];
    int mip_levels; // below the first
} vat_sampling;

typedef struct vat_rectangle {
    int x, y, width, height;
} vat_rectangle;

typedef struct vat_vertex_binding {
    vat_vertex_format format;
    vat_gpu_id buffer;
    size_t offset;
} vat_vertex_binding;

// A texture of the plan's, or else one of the host's by its GL name.
typedef struct vat_texture_binding {
    vat_gpu_id id;
    uint32_t host_name;
} vat_texture_binding;

typedef enum vat_primitive {
    VAT_TRIANGLES_16, // indexed, by 16 bits
    VAT_TRIANGLES_32,
    VAT_STRIP,
    VAT_POINTS,
    VAT_LINES,
} vat_primitive;

typedef enum vat_culling {
    VAT_CULL_NONE,
    VAT_CULL_BACK,
    VAT_CULL_FRONT,
} vat_culling;

typedef struct vat_raster_state {
    bool writes_color, blends;
    bool tests_depth, writes_depth, reversed_z;
    bool has_faces; // 3D: the two below matter
    bool front_is_clockwise;
    vat_culling culling;
} vat_raster_state;

enum {
    VAT_MAX_BINDINGS = 8,
};

typedef struct vat_draw_call {
    vat_variant variant;
    bool offscreen; // vat_add_draw() sets it
    vat_raster_state raster;
    vat_gpu_id vertex_array; // made at its first use, and always used with the same formats
    vat_gpu_id indices;
    vat_vertex_binding bindings[VAT_MAX_BINDINGS];
    vat_texture_binding textures[VAT_TEXTURE_UNITS];
    uint32_t units; // a bit for each of those that is to be bound
    vat_uniforms uniforms;
    vat_primitive primitive;
    uint32_t first, count; // of indices or vertices
    uint32_t instances;    // 0: not instanced
    const uint32_t *slots; // for VAT_SWITCH(SINGLY): one for each instance, in a draw of its own
} vat_draw_call;

static inline void vat_bind_unit(vat_draw_call *draw, int unit, vat_gpu_id texture) {
    draw->textures[unit].id = texture;
    draw->units |= 1u << unit;
}

typedef enum vat_command_kind {
    VAT_COMPILE, // unless the context has the program already
    VAT_CREATE_ARRAY,
    VAT_CREATE_IMAGE,
    VAT_REFILL, // gives a buffer fresh storage with this data, and makes the buffer if need be
    VAT_WRITE_ARRAY,
    VAT_WRITE_IMAGE,
    VAT_COPY, // between arrays; between two textures, whole rows only
    VAT_SET_SAMPLING,
    VAT_MAKE_MIPMAPS,
    VAT_SET_TARGET, // a texture to draw into, or with no object the host's target again
    VAT_CLEAR,
    VAT_DRAW,
} vat_command_kind;

typedef struct vat_command {
    vat_command_kind kind;
    vat_gpu_id object;
    union {
        vat_variant variant; // VAT_COMPILE
        struct {
            vat_object_kind kind; // when it is made
            size_t offset, bytes;
            const void *data;
            vat_gpu_id source; // VAT_COPY
            size_t source_offset;
        } array;
        struct {
            vat_object_kind kind; // when it is made
            vat_rectangle area;
            int layer, layer_count, mip_levels;
            const void *pixels;
        } image; // also VAT_SET_TARGET and VAT_CLEAR
        vat_sampling sampling;
        size_t draw; // its index among the draws
    } as;
} vat_command;

// One list serves a context. What its commands point to lasts until vat_finish_commands().
typedef struct vat_commands {
    VAT_LIST(vat_command) list;
    VAT_LIST(vat_draw_call) draws;
    VAT_LIST(char) staging;
    vat_arena arena; // data that only the commands need
    bool failed;     // something ran out of memory, so the list must not be carried out

    const vat_crowd_desc *crowd_desc; // whose `shading` and `set_uniforms` the commands mean
    const vat_mixing_shaders *mixing_shaders; // once some crowd mixes
    size_t upload_bytes;
    int draw_calls, offscreen_draws;
    uint64_t triangles; // submitted to the host's target
    bool offscreen;     // the latest VAT_SET_TARGET chose a texture

    vat_gpu_id id_count;
    // The last `retired_count` are to be deleted after the list has run, and are reused after that.
    VAT_LIST(vat_gpu_id) free_ids;
    size_t retired_count;
    int roomy_lists; // how many in a row used little of `staging`
} vat_commands;

void vat_init_commands(vat_commands *commands, const vat_allocator *allocator);
void vat_release_commands(vat_commands *commands);

// Empties the list, once the renderer has had it.
void vat_finish_commands(vat_commands *commands);

// Drops the commands, and keeps the retired objects for deletion.
void vat_cancel_commands(vat_commands *commands);

// All of these set `failed` when they run out of memory, and the pointers are then NULL.

// Gives `*id` a new id, unless it has one.
vat_gpu_id vat_need_id(vat_commands *commands, vat_gpu_id *id);
// Has the object deleted, if there is one, and sets `*id` to 0. This never allocates.
void vat_retire_id(vat_commands *commands, vat_gpu_id *id);

void vat_add_command(vat_commands *commands, vat_command command);
void vat_add_draw(vat_commands *commands, const vat_draw_call *draw);

// Zeroed memory for a command's data.
void *vat_command_data(vat_commands *commands, size_t count, size_t size);

// Room in the staging data, aligned to a texel, which lasts until the next call of this. `offset`
// gets where it lies in VAT_STAGING_BUFFER.
void *vat_stage(vat_commands *commands, size_t bytes, size_t *offset);
// The same, with a copy from there into an array.
void *vat_stage_into(vat_commands *commands, vat_gpu_id array, size_t offset, size_t bytes);

void vat_create_array(vat_commands *commands, vat_gpu_id *id, vat_object_kind kind, size_t bytes);
void vat_write_array(vat_commands *commands, vat_gpu_id id, size_t offset, const void *data,
                     size_t bytes);
void vat_copy_array(vat_commands *commands, vat_gpu_id to, size_t offset, vat_gpu_id from,
                    size_t from_offset, size_t bytes);
void vat_refill_buffer(vat_commands *commands, vat_gpu_id *id, vat_object_kind kind,
                       const void *data, size_t bytes);
void vat_set_target(vat_commands *commands, vat_gpu_id texture, int layer, int width, int height);

static inline void vat_target_host(vat_commands *commands) {
    vat_set_target(commands, 0, 0, 0, 0);
}

// The bytes that an array really takes, and the most that it can.
size_t vat_array_bytes(vat_object_kind kind, size_t bytes);
uint64_t vat_array_limit(vat_object_kind kind);

static inline size_t vat_texel_bytes_of(vat_object_kind kind) {
    return kind == VAT_WORD_TEXTURE ? sizeof(uint32_t) : VAT_TEXEL_BYTES;
}

#endif
