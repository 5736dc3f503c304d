// The queries that need more than playback: its statistics, or the default view's frame step.
#include "crowds.h"

#include "format/pose.h"
#include "playback/attach.h"
#include "playback/hit_boxes.h"
#include "playback/pick.h"

#include <float.h>

const vat_crowd_info *vat_get_crowd_info(vat_crowd *crowd) {
    if (!crowd)
        return NULL;
    vat_drawn_crowd *drawn = vat_drawn(crowd);
    vat_crowd_info *info = &drawn->info;
    info->time = crowd->now;
    info->instances = (int)crowd->instances.live;
    info->cpu_bytes = vat_crowd_bytes(crowd) + vat_crowd_plan_bytes(&drawn->plan);
    info->gpu_bytes = drawn->plan.data.bytes + drawn->plan.attachments.texture_bytes +
                      vat_palettes_gpu_bytes(&drawn->plan.palettes);
    for (const vat_view *view = &drawn->default_view; view; view = view->next) {
        info->cpu_bytes += vat_view_cpu_bytes(&view->plan);
        info->gpu_bytes += vat_view_gpu_bytes(&view->plan);
    }
    info->flipbook_bytes = drawn->plan.sheet.texture ? vat_sheet_bytes(&drawn->plan.sheet) : 0;
    info->flipbook_rate = vat_flipbook_rate(&drawn->plan.flipbooks);
    return info;
}

static vat_auto_step step_of(vat_crowd *crowd) {
    return vat_auto_step_of(&vat_drawn(crowd)->default_view.plan.camera);
}

const vat_instance_info *vat_get_instance_info(vat_crowd *crowd, vat_instance instance) {
    if (!crowd)
        return NULL;
    vat_auto_step step = step_of(crowd);
    return vat_describe_instance(crowd, &step, instance);
}

vat_pose *vat_sample_instance(vat_crowd *crowd, vat_instance instance) {
    uint32_t slot;
    if (vat_look_up(crowd, instance, &slot))
        return NULL;
    void *memory = vat_allocate_pose(vat_asset_of(crowd, vat_state_of(crowd, slot)));
    if (!memory) {
        vat_report_memory(crowd->environment);
        return NULL;
    }
    vat_auto_step step = step_of(crowd);
    return vat_drawn_pose(crowd, &step, slot, memory);
}

vat_result vat_get_socket(vat_crowd *crowd, vat_instance instance, int socket, float *matrix) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    vat_auto_step step = step_of(crowd);
    return vat_find_socket_matrix(crowd, &step, instance, socket, matrix);
}

vat_instance vat_pick(vat_crowd *crowd, float x, float y) {
    if (!crowd)
        return (vat_instance){0};
    vat_auto_step step = step_of(crowd);
    return vat_pick_instance(crowd, &step, (vat_ray){{x, y, 0}, {0, 0, -1}, -FLT_MAX, FLT_MAX},
                             NULL);
}

vat_instance vat_pick_ray(vat_crowd *crowd, const float origin[3], const float direction[3],
                          float *distance) {
    if (crowd && (!origin || !direction))
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a ray needs an origin and a direction");
    if (!crowd || !origin || !direction)
        return (vat_instance){0};
    vat_auto_step step = step_of(crowd);
    vat_ray ray = {
        {origin[0], origin[1], origin[2]}, {direction[0], direction[1], direction[2]}, 0, FLT_MAX};
    return vat_pick_instance(crowd, &step, ray, distance);
}

const vat_hit_box_info *vat_get_hit_box(vat_crowd *crowd, vat_instance instance, int index) {
    if (!crowd)
        return NULL;
    vat_auto_step step = step_of(crowd);
    return vat_find_hit_box(crowd, &step, instance, index);
}

vat_instance vat_pick_hit_box(vat_crowd *crowd, float x, float y, const char **name) {
    if (!crowd)
        return (vat_instance){0};
    vat_auto_step step = step_of(crowd);
    return vat_pick_by_hit_box(crowd, &step, (float[]){x, y}, name);
}

vat_result vat_detach(vat_crowd *crowd, vat_instance instance) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    vat_auto_step step = step_of(crowd);
    return vat_detach_in_place(crowd, &step, instance);
}
