// What contexts, models and crowds hold on the GPU, and how the renderer's files call each other.
#ifndef VAT_RENDERER_H
#define VAT_RENDERER_H

#include "guard.h"
#include "playback/crowd.h"
#include "source.h"

enum {
    VAT_STORE_WIDTH = VAT_MIN_TEXTURE_SIZE, // TEXTURE_WIDTH in shaders/common.glsl
    VAT_CHUNK_CORNERS = 96,                 // CHUNK_CORNERS in shaders/crowd.vert; four a quad
    VAT_CHUNK_INDICES = VAT_CHUNK_CORNERS / 4 * 6,
};

enum {
    VAT_UNIT_DATA,
    VAT_UNIT_TABLES,
    VAT_UNIT_RECORDS,
    VAT_UNIT_FADES,
    VAT_UNIT_CORNERS,
    VAT_UNIT_PAGES,
};

_Static_assert(VAT_UNIT_PAGES + VAT_MAX_PAGES == VAT_TEXTURE_UNITS, "vat.h states the units used");

typedef enum vat_store_kind {
    VAT_STORE_VERTICES,
    VAT_STORE_INDICES, // of the vertex array that is bound
    VAT_STORE_TEXELS,  // 16 bytes each, row after row of a texture
    VAT_STORE_WORD_LAYERS,
    VAT_STORE_TEXEL_LAYERS,
} vat_store_kind;

// An array of bytes on the GPU, in a buffer or a texture. A zeroed one is an empty buffer.
typedef struct vat_store {
    vat_store_kind kind;
    bool changes; // from frame to frame
    GLuint name;
    size_t bytes;
} vat_store;

typedef struct vat_program {
    struct vat_program *next;
    unsigned switches;
    GLuint name;
    struct {
        GLint view_projection, clock, frame_base, only, options, light, sheet, pages;
    } uniforms;
    char shading[];
} vat_program;

typedef struct vat_device {
    vat_gl gl;
    bool lost;
    GLuint framebuffer;
    vat_program *programs;
} vat_device;

// The animation of one model, or of several end to end.
typedef struct vat_bank {
    vat_store data, tables;
} vat_bank;

typedef struct vat_pages {
    GLuint textures[VAT_MAX_PAGES];
    int count;
    unsigned straight; // a bit for each that is not premultiplied
} vat_pages;

typedef struct vat_model_gpu {
    vat_bank bank;
    vat_store vertices, vertices_3d;
    vat_pages pages;
    unsigned own_pages; // a bit for each that is not the host's
} vat_model_gpu;

// A vertex of the static mesh, or a corner of a chunk.
typedef struct vat_vertex {
    uint32_t id, surface;
    float uv[2];
} vat_vertex;

// A vertex array, and the element of the crowd's records or list at which its instances start.
typedef struct vat_feed {
    GLuint array;
    uint32_t first;
} vat_feed;

// A member's mesh, cut down to the triangles that the takes in play can show.
typedef struct vat_shape {
    vat_feed feed;
    vat_store indices;
    uint32_t index_count, opaque_count; // the translucent ones of a 3D model come last
    uint8_t *shown;                     // by place
    uint32_t first_chunk, chunk_count;
    uint32_t first_page; // among its group's
    // By whether the frame needs the costlier fragment shader, and whether any instance fades. In
    // 2D it does when `special`, and in 3D once an instance has been mirrored.
    const vat_program *programs[2][2];
} vat_shape;

// Pictures of the takes in play, each a run of square cells on one sheet.
typedef struct vat_flipbooks {
    vat_pages sheet; // one page, or none if the budget allows no cell
    int cell_pixels, columns, rows;
    int used_cells;
    double rate;
    vat_store table;                          // two texels a take; see shaders/flipbook.vert
    vat_store records;                        // the instances that are drawn into the cells
    const vat_program *painter, *programs[2]; // by whether any instance fades
} vat_flipbooks;

// How a crowd's instances reach the vertex shader.
typedef enum vat_route {
    VAT_ROUTE_DIRECT, // their records are instanced attributes
    VAT_ROUTE_LISTED, // the draw list is, and leads to records in a texture
    VAT_ROUTE_CHUNKS, // as listed, with an entry for each chunk of an instance's quads
    VAT_ROUTE_SINGLY, // a uniform leads to the record, in a draw for each
} vat_route;

typedef struct vat_entry {
    uint32_t record, chunk;
} vat_entry;

typedef struct vat_crowd_gpu {
    vat_arena arena;
    vat_route route;
    vat_store records, fades, list;
    vat_shape *shapes; // by member
    size_t shape_count;
    bool special;  // some take in play has VAT_SHOWN_WITH_EFFECTS
    void *scratch; // room for any one shape's indices, or its chunks

    // For chunks and flipbooks, whose vertices are only the numbers of corners.
    vat_feed numbered;
    vat_store numbers, quads;

    // For VAT_ROUTE_CHUNKS.
    vat_bank bank;
    vat_store corners;
    vat_pages *group_pages;
    VAT_LIST(vat_entry) entries;
    VAT_LIST(uint32_t) entry_starts; // by place in the draw list, and one more

    vat_flipbooks flipbooks;
} vat_crowd_gpu;

// One spell of GL work, for loading or for drawing. Functions that take one report their failures.
typedef struct vat_job {
    vat_context *context;
    const vat_gl *gl;
    size_t upload_bytes;
    vat_guard guard;
} vat_job;

// device.c

void vat_begin_job(vat_job *job, vat_context *context);
// One that puts back all that it changes, whatever the host asked, and so may run inside another.
void vat_begin_aside(vat_job *job, vat_context *context);

static inline void vat_end_job(vat_job *job) {
    vat_close_guard(&job->guard);
}

// The context's functions, or NULL while its GL is lost and there is nothing to delete.
static inline const vat_gl *vat_live_gl(const vat_context *context) {
    return context->device->lost ? NULL : &context->device->gl;
}

// store.c

// Makes room for `bytes`. If the store has to grow, what it held is gone.
bool vat_reserve_store(vat_job *job, vat_store *store, size_t bytes);
// Lets go of what it holds, so that the next write need not wait for draws that still read it.
void vat_orphan_store(vat_job *job, const vat_store *store);
// In a texture, `offset` is at a whole texel.
void vat_write_store(vat_job *job, const vat_store *store, size_t offset, const void *data,
                     size_t bytes);
// Reserves, and writes from the start.
bool vat_fill_store(vat_job *job, vat_store *store, const void *data, size_t bytes);
void vat_bind_store(vat_job *job, const vat_store *store, GLint unit);
void vat_drop_store(const vat_gl *gl, vat_store *store);
// Whether GL found the memory for a texture's first level.
bool vat_check_texture(vat_job *job, GLenum target, GLuint texture);

// program.c

// From the context's cache, or compiled into it. NULL on failure.
const vat_program *vat_need_program(vat_job *job, unsigned switches, const char *shading);
void vat_drop_programs(vat_context *context);

// bank.c

bool vat_build_bank(vat_job *job, vat_bank *bank, const vat_member *members, size_t count);
void vat_drop_bank(const vat_gl *gl, vat_bank *bank);

// model.c

bool vat_upload_model(vat_model *model);
void vat_drop_model(vat_model *model);
// Vertex `index` of a place, whose model's pages start at `first_page`.
vat_vertex vat_vertex_of(const vat_asset *asset, const vat_submesh *place, uint32_t index,
                         uint32_t first_page);

// prepare.c

bool vat_prepare_crowd(vat_crowd *crowd);
void vat_drop_crowd(vat_crowd *crowd);

// feed.c

bool vat_build_feeds(vat_job *job, vat_crowd *crowd);
// Binds the vertex array, with its instances starting at element `first`.
void vat_use_feed(vat_job *job, const vat_crowd_gpu *gpu, vat_feed *feed, uint32_t first);

// shape.c

static inline size_t vat_index_bytes(const vat_asset *asset) {
    return asset->info.vertex_count <= UINT16_MAX ? 2 : 4; // WebGL2 restarts at index 65535
}

// At the most: if no two of its triangles make a quad.
static inline size_t vat_chunks_for(const vat_asset *asset) {
    return (4 * (size_t)asset->info.triangle_count + VAT_CHUNK_CORNERS - 1) / VAT_CHUNK_CORNERS;
}

// Brings the shapes, and the chunks that are cut from them, up to date with the takes in play.
void vat_update_shapes(vat_job *job, vat_crowd *crowd);

// upload.c

// Makes room on the GPU for as many instances as the crowd has room for.
bool vat_reserve_instances(vat_job *job, vat_crowd *crowd);
// Sends what changed since the last draw.
bool vat_upload_changes(vat_job *job, vat_crowd *crowd);

// flipbook.c

bool vat_prepare_flipbooks(vat_job *job, vat_crowd *crowd);
// Draws those that the takes in play lack, as far as the sheet has room.
void vat_update_flipbooks(vat_job *job, vat_crowd *crowd);

// pass.c

// What all the draws of one picture share.
typedef struct vat_view {
    const float *view_projection;
    float clock[4]; // u_clock in shaders/instance.glsl
    bool srgb;
    float least_alpha;
    const vat_store *records, *fades;
    const vat_light *light;
} vat_view;

// What a program draws from.
typedef struct vat_pass {
    const vat_program *program;
    const vat_bank *bank;
    uint32_t frame_base;
    const vat_pages *pages;
    const vat_store *corners;
} vat_pass;

// Turns off whatever of the host's state would change the picture, but for depth and culling.
void vat_set_plain_drawing(vat_job *job, bool colors);
void vat_use_pass(vat_job *job, const vat_view *view, const vat_pass *pass);
// Draws `count` indices of the bound shape, for `instances`, or with 0 not instanced at all.
void vat_draw_indices(vat_job *job, const vat_asset *asset, uint32_t first, uint32_t count,
                      uint32_t instances);

#endif
