// Swapping a new bake into a model that crowds are playing.
#include "crowd.h"

typedef struct swap {
    vat_model *model;
    vat_model other; // the asset and GPU data that the model does not have at the moment
    vat_arena arena;
    int *clips, *skins; // the new number of each old one, or -1
    vat_member *spares; // by crowd: tables of takes, likewise
} swap;

static vat_member *member_in(vat_crowd *crowd, const vat_model *model) {
    for (size_t i = 0; i < crowd->members.count; i++)
        if (crowd->members.items[i].model == model)
            return &crowd->members.items[i];
    return NULL;
}

static bool allocate(swap *s, size_t crowds) {
    vat_context *context = s->model->context;
    const vat_asset_info *old = &s->model->asset->info;
    s->clips = vat_arena_allocate(&s->arena, (size_t)old->clip_count, sizeof *s->clips);
    s->skins = vat_arena_allocate(&s->arena, (size_t)old->skin_count, sizeof *s->skins);
    s->spares = vat_arena_allocate(&s->arena, crowds, sizeof *s->spares);
    bool allocated = s->clips && s->skins && s->spares;
    vat_member *spare = s->spares;
    for (vat_crowd *crowd = context->crowds; allocated && crowd; crowd = crowd->next, spare++)
        allocated =
            !member_in(crowd, s->model) || vat_allocate_takes(context, s->other.asset, spare);
    if (!allocated)
        vat_report_memory(context);
    return allocated;
}

// Doing it twice undoes it. False if some crowd could not be readied.
static bool exchange(swap *s) {
    vat_model *model = s->model, before = *model;
    model->asset = s->other.asset;
    model->gpu = s->other.gpu;
    s->other = before;
    bool ready = true;
    vat_member *spare = s->spares;
    for (vat_crowd *crowd = model->context->crowds; crowd; crowd = crowd->next, spare++) {
        vat_member *member = member_in(crowd, model);
        if (!member)
            continue;
        vat_member tables = *member;
        member->users = spare->users;
        member->has_flipbook = spare->has_flipbook;
        *spare = tables;
        vat_number_members(crowd);
        ready &= !model->context->backend || model->context->backend->prepare_crowd(crowd);
    }
    return ready;
}

static int warn_if_gone(const vat_context *context, int found, const char *kind, const char *name) {
    if (found < 0)
        vat_warn(context->desc.log, context->desc.log_user, "the new bake has no %s \"%s\"", kind,
                 name);
    return found < 0;
}

static int match_names(swap *s) {
    const vat_model *model = s->model;
    const vat_asset *old = s->other.asset;
    int gone = 0;
    for (int i = 0; i < old->info.clip_count; i++) {
        s->clips[i] = vat_find_clip(model, old->clips[i].info.name);
        gone += warn_if_gone(model->context, s->clips[i], "clip", old->clips[i].info.name);
    }
    for (int i = 0; i < old->info.skin_count; i++) {
        s->skins[i] = vat_find_skin(model, old->info.skin_names[i]);
        gone += warn_if_gone(model->context, s->skins[i], "skin", old->info.skin_names[i]);
    }
    for (const char *const *name = old->info.socket_names; *name; name++)
        gone += warn_if_gone(model->context, vat_find_socket(model, *name), "socket", *name);
    for (const char *const *name = old->info.event_names; *name; name++)
        gone += warn_if_gone(model->context, vat_find_event(model, *name), "event", *name);
    return gone;
}

static int or_first(int number) {
    return number < 0 ? 0 : number;
}

static void carry_cursor(const swap *s, vat_cursor *cursor, double now) {
    double before = s->other.asset->clips[cursor->clip].info.duration;
    double time = vat_clip_time(cursor, before, now);
    cursor->fresh = cursor->fresh && vat_cursor_time(cursor, now) == cursor->from;
    cursor->clip = (uint16_t)or_first(s->clips[cursor->clip]);
    double after = s->model->asset->clips[cursor->clip].info.duration;
    cursor->from = after == before || before == 0 ? time : time / before * after;
    cursor->since = now;
}

static void carry_instance(const swap *s, vat_crowd *crowd, uint32_t index) {
    carry_cursor(s, &crowd->lives[index].cursor, crowd->now);
    if (vat_is_fading(crowd, index)) {
        carry_cursor(s, &crowd->fades[index].cursor, crowd->now);
        crowd->fading--; // it is counted again below
    }
    if (crowd->schedules && crowd->schedules[index].has_queued)
        crowd->schedules[index].queued.clip =
            or_first(s->clips[crowd->schedules[index].queued.clip]);
    vat_set_look(&crowd->records[index], VAT_LOOK_SKIN,
                 (uint32_t)or_first(s->skins[vat_skin_of(crowd, index)]));
    vat_count_takes(crowd, index, 1);
    vat_update_extent(crowd, index);
    vat_reschedule(crowd, index, true);
}

static void carry_crowd(const swap *s, vat_crowd *crowd) {
    crowd->events.count = 0;
    vat_close_gaps(crowd);
    for (uint32_t index = 0; index < crowd->count; index++) {
        if (crowd->members.items[crowd->lives[index].member].model == s->model)
            carry_instance(s, crowd, index);
        vat_write_play(crowd, index); // the frames of later members have moved too
    }
}

static bool replace(swap *s, size_t crowds, int *gone) {
    vat_context *context = s->model->context;
    if (!allocate(s, crowds) || (context->backend && !context->backend->upload_model(&s->other)))
        return false;
    if (!exchange(s)) {
        vat_error cause = context->error;
        exchange(s);
        context->error = cause;
        return false;
    }
    int missing = match_names(s);
    if (gone)
        *gone = missing;
    for (vat_crowd *crowd = context->crowds; crowd; crowd = crowd->next)
        if (member_in(crowd, s->model))
            carry_crowd(s, crowd);
    return true;
}

vat_result vat_replace_model(vat_model *model, vat_asset *asset, int *gone) {
    if (!model || !asset || asset->info.mode != model->asset->info.mode) {
        vat_free_asset(asset);
        return model ? vat_report(model->context, VAT_ERROR_ARGUMENT,
                                  "a model can be replaced only by an asset of its mode")
                     : VAT_ERROR_ARGUMENT;
    }
    vat_context *context = model->context;
    size_t crowds = 0;
    for (const vat_crowd *crowd = context->crowds; crowd; crowd = crowd->next)
        crowds++;
    swap s = {.model = model,
              .other = {.context = context, .asset = asset, .desc = model->desc},
              .arena.allocator = context->desc.allocator};
    vat_result result = replace(&s, crowds, gone) ? VAT_OK : context->error.code;
    for (size_t i = 0; s.spares && i < crowds; i++)
        vat_release(vat_allocator_of(context), s.spares[i].users);
    if (context->backend)
        context->backend->drop_model(&s.other);
    vat_free_asset(s.other.asset);
    vat_release_arena(&s.arena);
    return result;
}
