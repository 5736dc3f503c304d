// A view: one camera, the detail at which it sees each instance, and its draw list.
#ifndef VAT_VIEW_H
#define VAT_VIEW_H

#include "attachment_points.h"
#include "draw_list.h"
#include "palette_jobs.h"
#include "slot_painting.h"

// A zeroed one, given its `detail`, has seen nothing yet.
typedef struct vat_view_plan {
    float detail;
    int finest_level;
    bool for_ranges; // a range of places has been drawn from it
    vat_camera camera;
    VAT_LIST(uint8_t) details, levels; // by slot
    VAT_LIST(float) depths;            // likewise
    vat_draw_list list;
    bool has_list;
    uint32_t scene_version, order_version; // that the list was built from

    uint64_t list_serial; // unlike that of any other list of the context
    vat_gpu_id slot_buffer, chunk_buffer;
    vat_palette_jobs palette_jobs;
    vat_attachment_points attachment_points;
} vat_view_plan;

// What a view looks at.
typedef struct vat_scene {
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_meshes *meshes;
    const vat_bounds *bounds; // NULL if the crowd neither culls nor has LOD
    uint32_t version;         // changes whenever something but the order would change a list
    const vat_slot_stops *stops;
    vat_slot_painter *paint_at_slots; // NULL if nothing is attached
    const vat_trait_table *traits;
} vat_scene;

// Takes the camera. In a listed crowd, builds and uploads the list if anything has changed it.
void vat_plan_view(vat_context_plan *context, vat_view_plan *view, const vat_scene *scene,
                   vat_crowd_data *data, const vat_camera *camera);

// Call this before planning a view for a ranged draw.
void vat_keep_view_in_order(vat_view_plan *view, const vat_crowd *crowd);

// Gives up the list and its GPU objects, and keeps the camera and the details.
void vat_forget_view(vat_commands *commands, vat_view_plan *view);
void vat_release_view(vat_commands *commands, vat_view_plan *view);

size_t vat_view_cpu_bytes(const vat_view_plan *view);
size_t vat_view_gpu_bytes(const vat_view_plan *view);

#endif
