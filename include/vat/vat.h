// libvat: crowds of independently animated characters in one instanced draw call.
//
//   asset     a baked folder, checked and held in memory; needs no GL
//   context   the library's share of one GL context
//   model     an asset on the GPU
//   crowd     instances of models, a clock, and the draw that shows them
//   instance  one character in a crowd, behind a handle that is harmless once stale
//   view      what one camera sees of a crowd; needed only for a second camera
//
// Rules that hold throughout:
// - In a `_desc` struct a zero field means the default, and NULL means all defaults. Name the
//   fields that you set: later releases add fields at the end. The library keeps no pointer to a
//   desc, nor to anything in it but callbacks and their `user`.
// - `_info` structs belong to the library, which may add fields at their end.
// - Times are seconds and angles are radians, from +X towards +Y. Lengths are the source's own
//   units. Matrices are 16 floats, column-major. Colours are sRGB, 0 to 1, not premultiplied. Text
//   is UTF-8.
// - A call that fails changes nothing. It returns a vat_result, NULL or a zero handle, and leaves
//   a sentence in vat_last_error() or in the vat_error that it was given, which may be NULL.
// - A context and all that was made from it belong to one thread at a time, on which its GL
//   context is current. Assets load on any thread.
#ifndef VAT_VAT_H
#define VAT_VAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VAT_VERSION_MAJOR 1
#define VAT_VERSION_MINOR 1
#define VAT_VERSION_PATCH 0
#define VAT_VERSION (10000 * VAT_VERSION_MAJOR + 100 * VAT_VERSION_MINOR + VAT_VERSION_PATCH)

#if defined(_WIN32) && defined(VAT_EXPORTS)
#define VAT_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(VAT_EXPORTS)
#define VAT_API __attribute__((visibility("default")))
#else
#define VAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vat_asset vat_asset;
typedef struct vat_context vat_context;
typedef struct vat_model vat_model;
typedef struct vat_crowd vat_crowd;
typedef struct vat_view vat_view;

// The VAT_VERSION of the library that is running, such as 10100 for 1.1.0. A binding that loads it
// by name should check that this, divided by 100, is what its own structs were written for. Any
// thread may ask at any time.
VAT_API int vat_get_version(void);

// ---- Errors and memory --------------------------------------------------------------------------

typedef enum vat_result {
    VAT_OK,
    VAT_ERROR_ARGUMENT,    // NULL, NaN, out of range, or a feature that the crowd did not declare
    VAT_ERROR_STALE,       // the handle's instance was removed
    VAT_ERROR_NOT_FOUND,   // no such clip, skin, socket, piece, group or model
    VAT_ERROR_FILE,        // a file cannot be read or written
    VAT_ERROR_FORMAT,      // a file is damaged, or disagrees with another
    VAT_ERROR_UNSUPPORTED, // valid, but not for this release, build or GL
    VAT_ERROR_LIMIT,       // larger than a stated limit
    VAT_ERROR_MEMORY,
    VAT_ERROR_GL, // GL could not allocate or compile, or its context is lost
} vat_result;

typedef struct vat_error {
    vat_result code;
    char message[508]; // one line, with no control characters
} vat_error;

// Receives each error, and each warning with the code VAT_OK. `message` lasts for the call.
typedef void vat_log_fn(vat_result code, const char *message, void *user);

// Give both functions or neither (malloc and free). Blocks must be aligned as malloc's are.
// JSON and PNG decoding use malloc regardless, within vat_limits.
typedef struct vat_allocator {
    void *(*allocate)(size_t size, void *user); // NULL when out of memory
    void (*release)(void *block, void *user);   // never given NULL
    void *user;
} vat_allocator;

// ---- Assets -------------------------------------------------------------------------------------

// What the loader accepts. Past a limit it refuses before it makes the large allocation.
typedef struct vat_limits {
    size_t file_bytes;   // any one file; default 256 MiB
    size_t memory_bytes; // the asset and its decoding together; default 1 GiB
    int json_depth;      // default 32
    int vertices;        // default 1,048,576
    int frames;          // of all clips together; default 1,048,576
    int clips;           // default 4,096
    int image_side;      // pixels along an atlas page, or across the data PNG; default 16,384
} vat_limits;

typedef struct vat_file {
    const char *name; // such as "vat.json"
    const void *data;
    size_t size;
} vat_file;

// Give one source: `folder`, `files` or `read`.
typedef struct vat_asset_desc {
    const char *folder;
    const vat_file *files;
    int file_count;
    // Sets the data and size of the file whose name is given, or returns false. Names have no
    // folder part. The data must last until `done`, or without that until the next read.
    bool (*read)(vat_file *file, void *user);
    void (*done)(const vat_file *file, void *user);
    void *user;
    bool skip_pages; // read no atlas page: the host has textures for them, or will not draw
    vat_limits limits;
    vat_allocator allocator;
} vat_asset_desc;

// Reads and checks an asset. Free it, or give it to vat_create_model() or vat_replace_model().
VAT_API vat_asset *vat_load_asset(const vat_asset_desc *desc, vat_error *error);

typedef struct vat_sprite_desc {
    const uint8_t *pixels; // RGBA, top row first
    int width, height;     // 1 to 16,368
    size_t stride;         // bytes from one row to the next; default 4 * width
    bool premultiplied;    // the colours are already multiplied by their alpha
    bool nearest;          // do not filter linearly: for pixel art
    // The point that lies at an instance's position, as shares of the width and the height from the
    // lower left corner: {0.5f, 0} stands a tree on its foot.
    float pivot[2];
    float scale; // units for each pixel; default 1
    vat_allocator allocator;
} vat_sprite_desc;

// Makes a 2D asset of one picture, whose one clip is "still". It copies the pixels. Use it as one
// from vat_load_asset(). `vat bake` makes sprites that move.
VAT_API vat_asset *vat_create_sprite(const vat_sprite_desc *desc, vat_error *error);

// NULL is harmless, here and in every other function that frees, releases or destroys.
VAT_API void vat_free_asset(vat_asset *asset);

typedef struct vat_box {
    float min[3], max[3];
} vat_box;

typedef enum vat_mode {
    VAT_MODE_2D,        // positions per frame, painted in order
    VAT_MODE_VERTEX_3D, // positions and normals per frame
    VAT_MODE_BONE_3D,   // bone transforms per frame, skinned in the vertex shader
} vat_mode;

// Clips, skins, sockets, events and pages are numbered from 0, in the source's order.
typedef struct vat_asset_info {
    vat_mode mode;
    int vertex_count, triangle_count; // of the static mesh
    int clip_count, skin_count, socket_count, event_count, page_count;
    const char *const *skin_names; // there is at least one skin
    const char *const *socket_names;
    const char *const *event_names;
    bool has_root_motion;
    vat_box bounds;     // of all clips
    size_t data_bytes;  // animation data on the GPU
    size_t atlas_bytes; // atlas pages on the GPU, without mipmaps
    size_t file_bytes;  // the files that were read
    // The skeleton, which has no bones if the bake left it out. A parent comes before its children.
    int bone_count;
    const char *const *bone_names; // "" for a bone without one
    const int *bone_parents;       // -1 for a root
    // What outfits are made of; see vat_set_outfit() and vat_set_group_color().
    int piece_count, group_count; // up to 16,384 and 8
    const char *const *piece_names;
    const char *const *group_names;
    int default_piece_count;   // the outfit that an instance starts in
    const int *default_pieces; // indices into `piece_names`
    // 2D: the slots that show something, for vat_attach(), and the hit boxes of all clips and skins
    // together. The hit boxes of several skins may have one name.
    int slot_count, hit_box_count;
    const char *const *slot_names;
    const char *const *hit_box_names;
    int level_count; // of detail, with the full mesh: 1 to 16
    // What some material of a 3D asset has. The last two show only with `highlights`.
    bool has_emissive, has_normal_maps, has_metallic_roughness_maps, has_metal_or_gloss;
} vat_asset_info;

typedef struct vat_clip_info {
    const char *name;
    double duration; // 0 for a still pose
    double fps;
    int frame_count; // both ends are stored
    vat_box bounds;  // of all that the clip shows, in any skin
} vat_clip_info;

typedef enum vat_wrap {
    VAT_WRAP_CLAMP,
    VAT_WRAP_REPEAT,
    VAT_WRAP_MIRROR,
} vat_wrap;

// What parts read from a page. Colour and emissive are sRGB, and the other two are plain data.
typedef enum vat_page_use {
    VAT_PAGE_COLOR = 1,
    VAT_PAGE_EMISSIVE = 2,
    VAT_PAGE_NORMAL = 4,
    VAT_PAGE_METALLIC_ROUGHNESS = 8,
} vat_page_use;

typedef struct vat_page_info {
    const char *file;
    int width, height;
    const uint8_t *pixels; // premultiplied RGBA, top row first; NULL after `skip_pages`
    bool straight_alpha;   // the file itself is not premultiplied
    bool nearest;          // not filtered linearly
    vat_wrap wrap[2];      // along u and v
    int mip_levels;        // levels below the first at which no image bleeds into another
    unsigned uses;         // vat_page_use flags; a repacked page may have several
} vat_page_info;

// A level of detail of a 3D asset. Level 0 is the full mesh, and each further one is coarser.
typedef struct vat_level_info {
    float error; // how far its picture strays from the full mesh's, in the model's units
    int vertex_count, triangle_count;
    int bone_count, influence_count; // the bones that its vertices follow; the most on one vertex
} vat_level_info;

// The results last as long as the asset. They are NULL for a NULL asset or an unknown number.
VAT_API const vat_asset_info *vat_get_asset_info(const vat_asset *asset);
VAT_API const vat_clip_info *vat_get_clip_info(const vat_asset *asset, int clip);
VAT_API const vat_page_info *vat_get_page_info(const vat_asset *asset, int page);
VAT_API const vat_level_info *vat_get_level_info(const vat_asset *asset, int level);

typedef enum vat_blend {
    VAT_BLEND_NORMAL,
    VAT_BLEND_ADDITIVE,
    VAT_BLEND_MULTIPLY,
    VAT_BLEND_SCREEN,
} vat_blend;

// One piece of a posed character, in the model's own space.
typedef struct vat_part_info {
    const char *name;
    int vertex_count, index_count;
    const float *positions;  // x, y, z per vertex
    const float *uvs;        // u, v per vertex; v = 0 is the page's top row
    const uint32_t *indices; // triangles, into this part's vertices
    int page;
    vat_blend blend;
    float color[4], dark[3];
    int mask_vertex_count; // above 0: the part shows only inside the polygon `mask`
    const float *mask;     // x, y, z per vertex
    bool mask_inverse;     // outside it instead
} vat_part_info;

typedef struct vat_pose {
    int part_count;
    const vat_part_info *const *parts; // those that show, in draw order
} vat_pose;

// Works out on the CPU what the shader draws at `time`, which is clamped to the clip. For tools,
// outlines and collision shapes. It wears the default outfit. Free the pose before the asset.
VAT_API vat_pose *vat_sample_pose(const vat_asset *asset, int clip, int skin, double time,
                                  vat_error *error);

// The same in the outfit of these pieces, which mean what they do to vat_set_outfit().
VAT_API vat_pose *vat_sample_outfit(const vat_asset *asset, int clip, int skin, double time,
                                    const char *const *pieces, int piece_count, vat_error *error);

// Frees a pose and all that it points to, apart from what is the asset's.
VAT_API void vat_free_pose(vat_pose *pose);

// ---- Contexts -----------------------------------------------------------------------------------

typedef void (*vat_gl_proc)(void);

// One share of some work. It calls neither GL, the allocator nor the log.
typedef void vat_task_fn(int index, void *argument);

typedef struct vat_desc {
    // Such as glfwGetProcAddress. The GL is ES 3.0, WebGL2, 3.3 core or later. Builds that link
    // GLES directly need none.
    vat_gl_proc (*get_proc_address)(const char *name);
    bool no_gl;              // everything works but drawing: for servers and tests
    bool skip_state_restore; // leave GL state changed, and so never read it: faster in WebGL
    bool no_instancing;      // one draw per instance, for drivers whose instancing is broken
    bool no_dual_source;     // approximate multiply and screen even where GL can do them exactly
    int max_texture_size;    // at least 2048; default: GL's own. Larger pages are scaled down
    vat_allocator allocator;
    vat_log_fn *log; // default: standard error
    void *log_user;
    // Lends the host's threads for the work on large crowds. It must call
    // task(index, argument) once for each index from 0 to count - 1, in any order and on any
    // threads, and return when all have returned. The results are the same without it.
    void (*parallel_for)(vat_task_fn *task, int count, void *argument, void *user);
    void *parallel_user;
} vat_desc;

// Makes a context for the GL context that is current, and leaves GL's state as it was. It fails
// with VAT_ERROR_UNSUPPORTED if that GL is too old, and VAT_ERROR_GL if none is current. Destroy it
// with vat_destroy() while the same GL context is current, or after vat_lose_gl().
VAT_API vat_context *vat_create(const vat_desc *desc, vat_error *error);

// Also destroys the context's remaining crowds and models.
VAT_API void vat_destroy(vat_context *context);

// The latest failure, or VAT_OK if there was none. It lasts until the next one.
VAT_API const vat_error *vat_last_error(const vat_context *context);

// Call when the GL context is lost. Until vat_restore_gl() succeeds, draws fail, no GL function
// is called, and everything else goes on.
VAT_API void vat_lose_gl(vat_context *context);

// Rebuilds every model and crowd in the GL context that is now current, all instances intact.
VAT_API vat_result vat_restore_gl(vat_context *context);

// ---- Models -------------------------------------------------------------------------------------

typedef struct vat_texture {
    uint32_t name;       // a GL_TEXTURE_2D that outlives the model; 0: use the page's own pixels
    bool straight_alpha; // not premultiplied, which may show dark fringes
} vat_texture;

typedef struct vat_model_desc {
    bool mipmaps; // for characters that are drawn much smaller than their art
    // Offers the host's own texture, compressed or not, for an atlas page. It is asked again by
    // vat_restore_gl() and vat_replace_model(). The texture keeps its own filters.
    vat_texture (*page_texture)(const vat_page_info *page, void *user);
    void *user;
} vat_model_desc;

// Uploads `asset`, and takes it over even on failure. The caller has a share of the model until
// vat_release_model(). A context's models share their textures, and when those have to grow, the
// other models are uploaded again: load models between frames that matter.
VAT_API vat_model *vat_create_model(vat_context *context, vat_asset *asset,
                                    const vat_model_desc *desc);

// vat_load_asset() and vat_create_model() in one, with the context's allocator.
VAT_API vat_model *vat_load_model(vat_context *context, const char *folder,
                                  const vat_model_desc *desc);

// Gives up the caller's share of the model. It lives on while a crowd has it. Once half of what the
// context's models share is freed, the next draw uploads the others again into smaller textures.
VAT_API void vat_release_model(vat_model *model);

// The model's asset, until the model is replaced or freed.
VAT_API const vat_asset *vat_get_asset(const vat_model *model);

// The number of the clip, skin, socket or event with exactly this name, or -1 if there is none.
// Every bone of the skeleton is a socket too, numbered vat_asset_info.socket_count + its index. Of
// several with one name, a baked socket comes first, and then the earliest bone.
VAT_API int vat_find_clip(const vat_model *model, const char *name);
VAT_API int vat_find_skin(const vat_model *model, const char *name);
VAT_API int vat_find_socket(const vat_model *model, const char *name);
VAT_API int vat_find_event(const vat_model *model, const char *name);

// What a crowd's `shading` gets as f.part for the first part with exactly this name, or else -1.
VAT_API int vat_find_part(const vat_model *model, const char *name);

// Swaps in a new bake of the same mode, and takes `asset` over even on failure. Instances keep
// their clips and skins by name, and their phases; where the name is gone they get the first.
// They keep their outfits as under vat_set_model(). Each name that is gone, other than a bone's, is
// logged as a warning, and counted in `gone`, which may be NULL. Numbers from vat_find_...() must
// be found again, and the list of events is emptied.
VAT_API vat_result vat_replace_model(vat_model *model, vat_asset *asset, int *gone);

// How far the root that the bake took out travels between two times of a clip. Times outside the
// clip count as further loops. The result is in the model's own space.
VAT_API vat_result vat_get_root_motion(const vat_model *model, int clip, double from, double to,
                                       float distance[3]);

// ---- Crowds -------------------------------------------------------------------------------------

typedef enum vat_order {
    VAT_ORDER_SPAWN, // later instances paint over earlier ones; also how ties are broken
    VAT_ORDER_Y,     // those lower on the screen paint over those higher up
    VAT_ORDER_KEY,   // a larger sort key paints over a smaller
} vat_order;

// A crowd pays only for what it declares here. Its shaders are compiled when a model joins it,
// never in a draw.
typedef struct vat_crowd_desc {
    int capacity; // instances to make room for; the crowd grows past it when it must
    double time;  // what the clock reads at first
    bool y_down;  // the world's y grows down the screen: stand the characters upright in it
    vat_order order;
    bool fades; // allow crossfades
    bool flash; // allow vat_set_flash()

    bool srgb_target;   // the target encodes sRGB itself, so give it linear colours
    bool discard_clear; // 2D: discard clear pixels, so that they write no stencil or depth

    bool cull;          // skip instances outside the camera's view
    float cull_padding; // world units added around each instance

    // Above 0: an instance smaller than this on screen gets a frame step that shows about 30 poses
    // a second; under half of it 15, and under a quarter 7.5.
    float auto_step_pixels;

    // Draw small 2D instances as flipbook quads, and 3D ones at their assets' levels of detail.
    bool lod;
    float lod_pixels; // small means under this, along the clip's longer side; default 48, max 512
    size_t lod_bytes; // the most GPU memory for flipbooks; default 16 MiB, or 128 with `outfits`

    int max_events; // per vat_set_time(); default 1,048,576

    // GLSL that defines `vec4 vat_shade(vat_fragment f)`, which returns a premultiplied colour.
    // f has: vec4 color (premultiplied), vec4 albedo (the same before the 3D light), vec2 uv,
    // vec3 position and vec3 normal (in the world), and float value (see vat_set_value()).
    // Of the material it has vec3 emissive (linear; `color` includes it), and float metallic and
    // roughness. It has int model (see vat_get_model_number()), int part (see vat_find_part()),
    // which is -1 in a flipbook, and int level (the 3D level of detail; 0 is the full mesh).
    const char *shading;
    // Called in each draw with the program in use, to set the uniforms that `shading` declares.
    // Texture units from VAT_TEXTURE_UNITS up are the host's.
    void (*set_uniforms)(uint32_t program, void *user);
    void *user;

    bool attachments; // allow vat_attach()
    bool outfits;     // allow vat_set_outfit() and vat_set_group_color()

    // 3D: light by each material's metallic and roughness, as glTF does. Otherwise all are matte.
    bool highlights;
    // How many pixels `lod` may put a mesh's vertex out by; default 1. A 3D instance takes the
    // coarsest level within that.
    float lod_error;
    // `shading` never lowers the alpha, so that opaque 3D parts can be drawn with blending off.
    bool opaque_shading;
} vat_crowd_desc;

#define VAT_TEXTURE_UNITS 13

// Makes an empty crowd, which lasts until vat_destroy_crowd() or the end of its context.
VAT_API vat_crowd *vat_create_crowd(vat_context *context, const vat_crowd_desc *desc);

// Removes its instances, destroys its views, and gives up its share of each of its models.
VAT_API void vat_destroy_crowd(vat_crowd *crowd);

// Lets a model join the crowd now, as its first spawn otherwise would: this compiles the shaders
// that the context lacks, so do it while loading. A crowd has up to 256 models at a time, all 2D or
// all 3D. It keeps a share of each, even of one with no instances, until vat_remove_model().
VAT_API vat_result vat_add_model(vat_crowd *crowd, vat_model *model);

// Takes a model out of the crowd, which gives up its share. If that was the last share, the model
// is freed. The model's events are dropped from the list that vat_get_event() reads. It fails with
// VAT_ERROR_ARGUMENT while the model has instances in the crowd, and with VAT_ERROR_NOT_FOUND if
// the model is not in the crowd.
VAT_API vat_result vat_remove_model(vat_crowd *crowd, vat_model *model);

// What the crowd's `shading` gets as f.model for this model, or -1 if it is not in the crowd. A
// model gets the lowest number from 0 that is free when it joins, and keeps it until it is removed.
VAT_API int vat_get_model_number(const vat_crowd *crowd, const vat_model *model);

// Sets the crowd's clock, starts the queued clips that are due and lists the events that passed.
// Any origin will do, the Unix time too. Going back rewinds the clips in play, and repeats no
// event. Past `max_events` it returns VAT_ERROR_LIMIT with the clock set, and the next call, with
// the same time or a later one, lists more.
VAT_API vat_result vat_set_time(vat_crowd *crowd, double seconds);

// Whether to mix between frames. On at first.
VAT_API vat_result vat_set_interpolation(vat_crowd *crowd, bool on);

// The light on 3D models, in linear intensities.
typedef struct vat_light {
    float direction[3]; // towards the light
    float color[3];
    float ambient[3];
} vat_light;

// Sets the one light of a 3D crowd; the direction may have any length. At first a white light
// comes from above and in front. 2D crowds are not lit.
VAT_API vat_result vat_set_light(vat_crowd *crowd, const vat_light *light);

// Draws every instance into the bound framebuffer, within the host's viewport, scissor and
// stencil. 2D crowds ignore depth; 3D crowds test and write it.
VAT_API vat_result vat_draw(vat_crowd *crowd, const float *view_projection);

typedef struct vat_view_desc {
    float detail;     // for LOD, instances count as this many times their size on screen; default 1
    int finest_level; // with `lod` in 3D, no instance takes a finer level, unless it has no other
} vat_view_desc;

// A view remembers which instances its camera last saw, and the detail of each. Every crowd has a
// default one. Give each further camera, such as a minimap or a shadow map, a view of its own, so
// that the cameras neither disturb each other's LOD nor cost anything while they are still. It
// lasts until vat_destroy_view() or the end of its crowd.
VAT_API vat_view *vat_create_view(vat_crowd *crowd, const vat_view_desc *desc);
VAT_API void vat_destroy_view(vat_view *view);

typedef struct vat_draw_desc {
    bool ranged;      // draw only `count` places of the painter's order, from `first`
    int first, count; // both are clamped to the order; see vat_find_place()
    int viewport[2];  // its width and height in pixels, for LOD; default: ask GL
    bool depth_test;  // 2D: hide behind the host's depth, at each instance's z
    bool depth_only;  // write depth and no colour, for shadow maps; 2D needs `discard_clear`
    bool reversed_z;  // nearer is greater
    vat_view *view;   // one of this crowd's; default: the crowd's default view
    // The target has a draw buffer besides the first, which rules out exact multiply and screen.
    // Say so under `skip_state_restore`; otherwise the library finds it out. Only the first is
    // written, and WebGL refuses such a draw: there, leave the others out with glDrawBuffers().
    bool several_draw_buffers;
} vat_draw_desc;

// vat_draw() with options. It first uploads what changed since the crowd's last draw. It fails with
// VAT_ERROR_GL while the context is lost or when GL is out of memory; the crowd stays whole, and
// the next draw tries again.
VAT_API vat_result vat_draw_with(vat_crowd *crowd, const float *view_projection,
                                 const vat_draw_desc *desc);

// How many instances paint before something at this y (VAT_ORDER_Y) or with this sort key
// (VAT_ORDER_KEY). In VAT_ORDER_SPAWN, all do.
VAT_API int vat_find_place(vat_crowd *crowd, float y_or_key);

typedef struct vat_crowd_info {
    double time;
    int instances;
    int drawn, flipbooks; // instances in the latest draw, and how many of them were quads
    int draw_calls;       // of the latest draw
    size_t upload_bytes;  // of the latest draw
    size_t cpu_bytes;     // held for instances, views included
    size_t gpu_bytes;     // likewise; animation and pages are the models', and are shared
    size_t flipbook_bytes;
    int offscreen_draws; // that the latest draw made besides, into the library's own textures
    float flipbook_rate; // 30, or 15 or 7.5 if some flipbook in play is cut down to fit `lod_bytes`
    uint64_t triangles;  // that the latest draw submitted, with those that the shader drops
} vat_crowd_info;

// The crowd's counts as they are now. The result lasts until the next call on the crowd.
VAT_API const vat_crowd_info *vat_get_crowd_info(vat_crowd *crowd);

// ---- Instances ----------------------------------------------------------------------------------

// Zero is no instance. A handle means something only to the crowd that gave it.
typedef struct vat_instance {
    uint64_t id;
} vat_instance;

typedef struct vat_play_desc {
    int clip;
    bool once;   // hold the last pose instead of looping
    bool paused; // start still
    float speed; // default 1; below 0 plays backwards, from the end; at most 1,000 either way
    double time; // seconds into the clip, counted from where it starts playing
    float fade;  // seconds of crossfade, 0 to 60, kept to the millisecond; needs `fades`
} vat_play_desc;

typedef enum vat_event_kind {
    VAT_EVENT_KEY = 1,    // an event that the animator keyed
    VAT_EVENT_LOOP = 2,   // a looping clip came round
    VAT_EVENT_FINISH = 4, // a clip played once reached its end
} vat_event_kind;

typedef struct vat_spawn_desc {
    vat_model *model;
    int skin;
    vat_play_desc play;
    float position[3];
    float scale[3];       // each 0 stands for 1; below 0 mirrors
    float angle;          // about Z, applied before `orientation`
    float orientation[4]; // a quaternion x, y, z, w; default none
    float tint[4];        // all 0 stands for opaque white
    float sort_key;
    int frame_step;  // default 1
    unsigned events; // the vat_event_kind flags to report; default none
    bool hidden;
    uint64_t user; // the game's own, returned with events
} vat_spawn_desc;

// Adds an instance whose clip starts at the crowd's time, or returns zero. `model` is required, and
// joins the crowd if it is new there; see vat_add_model(). A crowd has up to 16,777,216 instances.
VAT_API vat_instance vat_spawn(vat_crowd *crowd, const vat_spawn_desc *desc);

// Ends an instance. Its handle is stale from now on, and its events that were already listed stay
// listed. What is attached to it ends with it. The others keep their handles and their order.
VAT_API vat_result vat_remove(vat_crowd *crowd, vat_instance instance);

// Whether the handle is that of an instance of this crowd. A stale one is no error here, nor is one
// from another of the context's crowds. Handles from different contexts cannot be told apart.
VAT_API bool vat_is_alive(const vat_crowd *crowd, vat_instance instance);

// Starts a clip now, and drops the queued one. The clip that it replaces reports no more events.
// A fade that interrupts a fade starts from the pose on screen, which it holds still. For a model
// without a skeleton, it starts from whichever of the two clips was the stronger.
VAT_API vat_result vat_play(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc);

// Starts a clip at the instant when the current one next ends or loops, or now if it has ended.
// An instance has one queued clip, which this replaces; NULL drops it.
VAT_API vat_result vat_queue(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc);

// Jumps to a time of the current clip, wrapped or clamped. Events in between are not reported.
VAT_API vat_result vat_seek(vat_crowd *crowd, vat_instance instance, double time);

// Neither makes the pose jump. Here a speed of 0 is a standstill. A fade under way runs on.
VAT_API vat_result vat_set_speed(vat_crowd *crowd, vat_instance instance, float speed);
VAT_API vat_result vat_set_paused(vat_crowd *crowd, vat_instance instance, bool paused);

// In these, zero means zero. Colours and `value` are clamped to 0..1 and kept to 8 bits.
VAT_API vat_result vat_set_position(vat_crowd *crowd, vat_instance instance, float x, float y,
                                    float z);
// Along the model's own axes, before it is turned. Below 0 mirrors.
VAT_API vat_result vat_set_scale(vat_crowd *crowd, vat_instance instance, float x, float y,
                                 float z);
// Replaces the whole orientation with a turn about Z.
VAT_API vat_result vat_set_angle(vat_crowd *crowd, vat_instance instance, float angle);
// Replaces the whole orientation, the angle too. It is x, y, z, w of any length; all 0 is no turn.
VAT_API vat_result vat_set_orientation(vat_crowd *crowd, vat_instance instance,
                                       const float quaternion[4]);
// Sets the position, the orientation and the scale from an affine matrix that takes the model's own
// space to the world's, as those of vat_get_socket() do: under `y_down` it includes the flip of y.
// A mirror is kept. A shear is dropped, and the x axis keeps its direction. For an attached
// instance it counts from the socket, and includes that flip too. A projection, or a row-major
// matrix that has a position, fails with VAT_ERROR_ARGUMENT.
VAT_API vat_result vat_set_matrix(vat_crowd *crowd, vat_instance instance, const float *matrix);
// Multiplies the colour and the opacity of every part.
VAT_API vat_result vat_set_tint(vat_crowd *crowd, vat_instance instance, float r, float g, float b,
                                float a);
// Adds a colour to the whole character; needs `flash`.
VAT_API vat_result vat_set_flash(vat_crowd *crowd, vat_instance instance, float r, float g,
                                 float b);
// A number for the host's own shading.
VAT_API vat_result vat_set_value(vat_crowd *crowd, vat_instance instance, float value);
// Changes the skin at once. The clip plays on.
VAT_API vat_result vat_set_skin(vat_crowd *crowd, vat_instance instance, int skin);
// Dresses the instance in exactly these pieces of its model, at once; needs `outfits`. The parts
// that are in no piece always show. Where two pieces fill one slot the later wins, as in Spine.
// Instances that wear the same share one copy of the outfit, so there is nothing to create or free.
// An unknown name fails with VAT_ERROR_NOT_FOUND, and the message lists the known ones.
VAT_API vat_result vat_set_outfit(vat_crowd *crowd, vat_instance instance,
                                  const char *const *pieces, int piece_count);
// Multiplies the colour of one of the model's groups of parts, as the tint does that of all; needs
// `outfits`. Each group starts white, and keeps its colour when the pieces change. An unknown name
// fails as above.
VAT_API vat_result vat_set_group_color(vat_crowd *crowd, vat_instance instance, const char *group,
                                       float r, float g, float b);
// Changes the model at once; it joins the crowd if it is new there. The instance keeps its handle,
// its place in the order and all that the setters gave it. It keeps its skin, clip and queued clip
// by name, and its share of the way through the clip. Where the model lacks the name, it gets the
// first skin, starts the first clip, or drops the queued one. A fade under way ends. It keeps the
// pieces and group colours that the model has by name. It gets the model's default pieces if none
// of its own is left, or if it wore exactly the old model's default ones.
// It fails with VAT_ERROR_NOT_FOUND if the model lacks a socket or slot that an attachment uses.
VAT_API vat_result vat_set_model(vat_crowd *crowd, vat_instance instance, vat_model *model);
// Any finite number. It matters in VAT_ORDER_KEY only.
VAT_API vat_result vat_set_sort_key(vat_crowd *crowd, vat_instance instance, float key);
// A hidden instance keeps its time, its place and its events. It hides its attachments.
VAT_API vat_result vat_set_hidden(vat_crowd *crowd, vat_instance instance, bool hidden);
// Shows every step-th frame, unmixed, at the same speed; 1 to 31. A finished clip still holds
// its last pose.
VAT_API vat_result vat_set_frame_step(vat_crowd *crowd, vat_instance instance, int step);
// The vat_event_kind flags to report from now on.
VAT_API vat_result vat_set_events(vat_crowd *crowd, vat_instance instance, unsigned kinds);

typedef struct vat_attach_desc {
    vat_instance parent;
    const char *socket; // a socket or a bone of the parent's model; default: the parent's origin
    // 2D: paint just over what the parent shows in this slot, wherever its draw order has that now.
    // Default: just over the whole parent.
    const char *slot;
    bool behind;        // just under, instead
    bool position_only; // do not turn, scale or mirror with the socket: for health bars
} vat_attach_desc;

// Makes an instance follow another, in place of any parent that it had; needs `attachments`. It
// then moves with the socket as that is drawn, in fades too, at no cost to the CPU. Its own
// position, orientation and scale count from the socket, so spawn it at zero. It keeps its own clip
// and colours, and is sorted, hidden and removed with its parent. Of two that paint at one point,
// the one attached later is on top. It fails with VAT_ERROR_NOT_FOUND for an unknown socket or
// slot, VAT_ERROR_ARGUMENT for a cycle, and VAT_ERROR_LIMIT for nesting more than 16 deep.
VAT_API vat_result vat_attach(vat_crowd *crowd, vat_instance instance, const vat_attach_desc *desc);

// Lets go of the parent, and leaves the instance where it is in the world, as vat_set_matrix()
// would. It keeps its own attachments. Having no parent is no error.
VAT_API vat_result vat_detach(vat_crowd *crowd, vat_instance instance);

// A field of the game's own array: element i is at `data` + i * `stride` bytes.
typedef struct vat_array {
    const void *data; // NULL: leave this as it is
    size_t stride;    // default: the element's size
} vat_array;

typedef struct vat_update_desc {
    int count;
    vat_array instances;    // vat_instance
    vat_array xy;           // 2 floats
    vat_array z;            // 1 float
    vat_array scales;       // 3 floats
    vat_array angles;       // 1 float
    vat_array orientations; // 4 floats; not together with `angles`
    vat_array tints;        // 4 floats
    vat_array sort_keys;    // 1 float
} vat_update_desc;

// Changes many instances at once: all of them, or on a stale handle or a NaN none. Each array
// means what its setter does. Where a handle comes twice, the later element wins.
VAT_API vat_result vat_update(vat_crowd *crowd, const vat_update_desc *desc);

typedef struct vat_instance_info {
    vat_model *model;
    int skin, clip;
    int queued_clip; // -1 for none
    double time;     // into the clip, from 0 to its duration
    float speed;
    float fade; // the clip's weight: below 1 while it fades in
    bool once, paused, finished, hidden;
    float position[3], scale[3], orientation[4], tint[4];
    float sort_key;
    vat_box bounds; // in the world, around all that the clips in play can show, and their mix
    uint64_t user;
    // Zero unless it is attached. Then its position, scale and orientation count from the socket,
    // and `hidden` is its own setting.
    vat_instance parent;
    int piece_count;           // of its outfit
    const int *pieces;         // indices into vat_asset_info.piece_names, in the order of wearing
    const float *group_colors; // r, g, b for each of vat_asset_info.group_names
} vat_instance_info;

// What an instance is doing at the crowd's time, or NULL for a stale handle. The result lasts until
// the next call on the crowd.
VAT_API const vat_instance_info *vat_get_instance_info(vat_crowd *crowd, vat_instance instance);

// The instance at a place of the painter's order, 0 being painted first. Zero past the end.
VAT_API vat_instance vat_get_instance_at(vat_crowd *crowd, int place);

// A socket's transform into the world, as drawn at the crowd's time. An automatic frame step
// follows the camera of the default view's latest draw. `matrix` has room for 16 floats.
VAT_API vat_result vat_get_socket(vat_crowd *crowd, vat_instance instance, int socket,
                                  float *matrix);

// The parts that an instance shows at the crowd's time, in the model's own space, with its group
// colours and without its tint. In a fade it is the mixed pose; of a model without a skeleton, the
// stronger clip's. Free it with vat_free_pose() before the model is replaced or freed. NULL for a
// stale handle, or when out of memory.
VAT_API vat_pose *vat_sample_instance(vat_crowd *crowd, vat_instance instance);

// The instance that shows at a point of the world's XY plane: the topmost in 2D, the nearest to
// +Z in 3D. What is not drawn does not count: clear pixels, and in 3D back faces and what is
// under a cutoff. In a fade it is the pose that vat_sample_instance() gives. Zero for none.
VAT_API vat_instance vat_pick(vat_crowd *crowd, float x, float y);

// The same along a ray. `distance`, which may be NULL, gets the hit in lengths of `direction`.
VAT_API vat_instance vat_pick_ray(vat_crowd *crowd, const float origin[3], const float direction[3],
                                  float *distance);

// A polygon that moves with a 2D character and is never drawn, such as a bounding box of Spine's.
typedef struct vat_hit_box_info {
    const char *name; // it lasts as long as the asset
    int vertex_count;
    const float *points; // x, y per vertex, in the world; the polygon may be concave
} vat_hit_box_info;

// The hit boxes that an instance's clip has at the crowd's time, counted from 0, even if it is
// hidden. NULL past the last, and for a stale handle. In a fade they move with the pose. The
// result lasts until the next call on the crowd.
VAT_API const vat_hit_box_info *vat_get_hit_box(vat_crowd *crowd, vat_instance instance, int index);

// The topmost instance, not hidden, with a hit box around a point of the world's XY plane; zero for
// none. On a hit `name`, which may be NULL, gets the name of the last such hit box.
VAT_API vat_instance vat_pick_hit_box(vat_crowd *crowd, float x, float y, const char **name);

// ---- Events -------------------------------------------------------------------------------------

typedef struct vat_event_info {
    vat_event_kind kind;
    vat_instance instance;
    uint64_t user;
    int clip;
    double time; // on the crowd's clock
    // The rest is for VAT_EVENT_KEY. The strings are never NULL, and last as long as the asset.
    int event; // as from vat_find_event(); otherwise -1
    const char *name, *text, *audio;
    int integer;
    float number, volume, balance;
    int layer; // for every kind: 0, or the layer of vat_mix.h that plays the clip
} vat_event_info;

// The events that the latest vat_set_time() passed, in order of time; NULL past the last. They
// last until the next vat_set_time(), so instances may be changed or removed while reading them.
VAT_API const vat_event_info *vat_get_event(const vat_crowd *crowd, int index);

#ifdef __cplusplus
}
#endif

#endif
