// The GL objects behind the plan's ids, and the commands that make and fill them.
#ifndef VAT_OBJECTS_H
#define VAT_OBJECTS_H

#include "plan/commands.h"
#include "scope.h"

// A buffer, from an offset. The serial tells it from a later one with the same id or name.
typedef struct vat_bound_buffer {
    uint64_t serial;
    size_t offset;
} vat_bound_buffer;

typedef struct vat_object {
    GLuint name; // 0 if there is none
    uint64_t serial;
    bool is_vertex_array;
    vat_object_kind kind;
    size_t bytes;                                            // of a buffer
    vat_bound_buffer bound[VAT_MAX_BINDINGS], bound_indices; // of a vertex array
} vat_object;

typedef struct vat_objects {
    VAT_LIST(vat_object) by_id;
    uint64_t serials;
    GLuint draw_framebuffer, read_framebuffer;
    GLuint spare_array; // an index buffer can be bound only within a vertex array
} vat_objects;

void vat_open_objects(const vat_gl *gl, vat_objects *objects);
// `gl` is NULL if the GL context is lost, and there is nothing to delete.
void vat_close_objects(const vat_allocator *allocator, const vat_gl *gl, vat_objects *objects);
void vat_delete_object(const vat_gl *gl, vat_objects *objects, vat_gpu_id id);

GLenum vat_texture_target(const vat_object *texture);

// These carry out the commands of their names. Those that can fail report it.
bool vat_run_create_array(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
bool vat_run_create_image(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
bool vat_run_refill(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_write_array(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_write_image(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_copy(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_set_sampling(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_make_mipmaps(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);
void vat_run_set_target(vat_gl_scope *scope, vat_objects *objects, const vat_command *command);

#endif
