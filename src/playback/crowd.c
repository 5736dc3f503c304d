// A crowd's life, its settings and its members.
#include "crowd.h"

#include "base/geometry.h"

// The cause of a fault, or NULL.
static const char *check_desc(const vat_crowd_desc *desc) {
    if (desc->capacity < 0 || desc->capacity > VAT_MAX_INSTANCES || desc->max_events < 0)
        return "capacity must be from 0 to 16,777,216, and max_events not negative";
    if ((unsigned)desc->order > VAT_ORDER_KEY)
        return "the order is unknown";
    if (!(fabs(desc->time) <= VAT_MAX_SECONDS) || !isfinite(desc->cull_padding) ||
        !isfinite(desc->auto_step_pixels))
        return "time must be within 1e12, and cull_padding and auto_step_pixels finite";
    return desc->lod_pixels >= 0 && desc->lod_pixels <= 512 ? NULL
                                                            : "lod_pixels must be from 0 to 512";
}

static bool set_up(vat_crowd *crowd, const vat_crowd_desc *given) {
    vat_crowd_desc *desc = &crowd->desc;
    *desc = *given;
    desc->lod = given->lod && !crowd->context->desc.no_instancing;
    desc->lod_pixels = given->lod_pixels > 0 ? given->lod_pixels : 48;
    desc->lod_bytes = given->lod_bytes ? given->lod_bytes : (size_t)16 << 20;
    desc->max_events = given->max_events ? given->max_events : 1 << 20;
    if (given->shading) {
        size_t size = strlen(given->shading) + 1;
        char *copy = vat_allocate(vat_allocator_of(crowd->context), size, 1);
        desc->shading = copy ? memcpy(copy, given->shading, size) : NULL;
    }
    crowd->now = crowd->epochs[0] = desc->time;
    crowd->interpolate = true;
    crowd->light = (vat_light){{0.36f, 0.8f, 0.48f}, {0.75f, 0.75f, 0.75f}, {0.35f, 0.35f, 0.35f}};
    crowd->capacity = desc->capacity ? (uint32_t)desc->capacity : 64;
    crowd->free_slot = VAT_MAX_INSTANCES;
    bool sorts = desc->order != VAT_ORDER_SPAWN, measures = desc->cull || desc->lod;
    bool lists = sorts || measures || crowd->context->desc.no_instancing;
    return (desc->shading || !given->shading) && vat_need_columns(crowd, VAT_COLUMNS_BASIC) &&
           (!desc->fades || (vat_need_columns(crowd, VAT_COLUMNS_FADES) &&
                             vat_need_columns(crowd, VAT_COLUMNS_SCHEDULES))) &&
           (!measures || vat_need_columns(crowd, VAT_COLUMNS_EXTENTS)) &&
           (!sorts || vat_need_columns(crowd, VAT_COLUMNS_ORDER)) &&
           (!lists || vat_need_columns(crowd, VAT_COLUMNS_LIST));
}

vat_crowd *vat_create_crowd(vat_context *context, const vat_crowd_desc *desc) {
    const vat_crowd_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!context)
        return NULL;
    const char *fault = check_desc(desc);
    if (fault) {
        vat_report(context, VAT_ERROR_ARGUMENT, "%s", fault);
        return NULL;
    }
    vat_crowd *crowd = vat_allocate(vat_allocator_of(context), 1, sizeof *crowd);
    if (crowd) {
        crowd->context = context;
        crowd->next = context->crowds;
        // Far from the last crowd's, so that its handles are stale here rather than someone else's.
        crowd->first_generation =
            context->crowds ? context->crowds->first_generation + 0x9E3779B9 : 1;
        context->crowds = crowd;
        if (set_up(crowd, desc))
            return crowd;
    }
    vat_destroy_crowd(crowd);
    vat_report_memory(context);
    return NULL;
}

void vat_destroy_crowd(vat_crowd *crowd) {
    if (!crowd)
        return;
    vat_context *context = crowd->context;
    const vat_allocator *allocator = vat_allocator_of(context);
    vat_crowd **link = &context->crowds;
    while (*link != crowd)
        link = &(*link)->next;
    *link = crowd->next;
    if (context->backend)
        context->backend->drop_crowd(crowd);
    for (size_t i = 0; i < crowd->members.count; i++) {
        vat_release(allocator, crowd->members.items[i].users);
        vat_release_model(crowd->members.items[i].model);
    }
    vat_release_columns(crowd);
    vat_release(allocator, crowd->members.items);
    vat_release(allocator, crowd->events.items);
    vat_release(allocator, crowd->batches.items);
    vat_release(allocator, (char *)crowd->desc.shading);
    vat_release(allocator, crowd);
}

bool vat_allocate_takes(vat_context *context, const vat_asset *asset, vat_member *member) {
    size_t takes = vat_clip_skin_count(asset);
    member->users =
        vat_allocate(vat_allocator_of(context), takes, sizeof *member->users + sizeof(bool));
    member->has_flipbook = member->users ? (bool *)(member->users + takes) : NULL;
    return member->users != NULL;
}

void vat_number_members(vat_crowd *crowd) {
    uint32_t frames = 0, takes = 0;
    for (size_t i = 0; i < crowd->members.count; i++) {
        vat_member *member = &crowd->members.items[i];
        member->frame_base = frames;
        member->take_base = takes;
        frames += member->model->asset->frame_count;
        takes += vat_clip_skin_count(member->model->asset);
    }
    crowd->takes_changed = crowd->list_changed = true;
}

static vat_result admit(vat_crowd *crowd, vat_model *model) {
    vat_context *context = crowd->context;
    if (!model || model->context != context)
        return vat_report(context, VAT_ERROR_ARGUMENT,
                          "a model of the crowd's own context is needed");
    bool is_3d = model->asset->kind.is_3d;
    if (crowd->members.count > 0 && is_3d != vat_is_3d(crowd))
        return vat_report(context, VAT_ERROR_ARGUMENT, "a crowd's models are all 2D or all 3D");
    if (crowd->members.count == VAT_MAX_MEMBERS)
        return vat_report(context, VAT_ERROR_LIMIT, "a crowd has up to %d models", VAT_MAX_MEMBERS);
    vat_member member = {.model = model};
    if ((crowd->members.count > 0 && !vat_need_columns(crowd, VAT_COLUMNS_LIST)) ||
        !VAT_RESERVE(vat_allocator_of(context), &crowd->members, crowd->members.count + 1) ||
        !vat_allocate_takes(context, model->asset, &member))
        return vat_report_memory(context);
    crowd->members.items[crowd->members.count++] = member;
    vat_number_members(crowd);
    if (!context->backend || context->backend->prepare_crowd(crowd)) {
        model->shares++;
        return VAT_OK;
    }
    crowd->members.count--;
    vat_release(vat_allocator_of(context), member.users);
    return context->error.code;
}

int vat_join(vat_crowd *crowd, vat_model *model) {
    for (size_t i = 0; i < crowd->members.count; i++)
        if (crowd->members.items[i].model == model)
            return (int)i;
    return admit(crowd, model) == VAT_OK ? (int)crowd->members.count - 1 : -1;
}

vat_result vat_add_model(vat_crowd *crowd, vat_model *model) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    return vat_join(crowd, model) >= 0 ? VAT_OK : crowd->context->error.code;
}

vat_result vat_set_interpolation(vat_crowd *crowd, bool on) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    crowd->interpolate = on;
    return VAT_OK;
}

vat_result vat_set_light(vat_crowd *crowd, const vat_light *light) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!light || !vat_all_finite(light->direction, 3) || !vat_all_finite(light->color, 3) ||
        !vat_all_finite(light->ambient, 3))
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a light needs finite numbers");
    crowd->light = *light;
    float *d = crowd->light.direction, length = sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    for (int i = 0; i < 3 && length > 0; i++)
        d[i] /= length;
    return VAT_OK;
}

const vat_crowd_info *vat_get_crowd_info(vat_crowd *crowd) {
    if (!crowd)
        return NULL;
    crowd->info.time = crowd->now;
    crowd->info.instances = (int)crowd->live;
    crowd->info.cpu_bytes = vat_column_bytes(crowd) + crowd->renderer_bytes;
    return &crowd->info;
}
