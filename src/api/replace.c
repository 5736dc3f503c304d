// Swapping a new bake into a model that crowds are playing. All that can fail comes first.
#include "crowds.h"

#include "playback/replace.h"

// What one crowd needs for the new bake.
typedef struct crowd_swap {
    struct crowd_swap *next;
    vat_drawn_crowd *crowd;
    int index; // of the model in it
    uint32_t *players;
    vat_joining joining;
} crowd_swap;

typedef struct model_swap {
    vat_loaded_model *model;
    vat_asset *asset;   // whichever of the two the model does not have
    vat_gpu_model *gpu; // likewise
    vat_renumbering renumbering;
    crowd_swap *crowds;
    vat_arena arena;
} model_swap;

static vat_result prepare_crowd(model_swap *swap, vat_drawn_crowd *crowd, int index) {
    vat_environment *environment = crowd->crowd.environment;
    crowd_swap *added = vat_arena_allocate(&swap->arena, 1, sizeof *added);
    if (!added)
        return vat_report_memory(environment);
    *added = (crowd_swap){swap->crowds, crowd, index};
    swap->crowds = added;
    added->players =
        vat_allocate_players(&environment->allocator, &crowd->crowd.models, swap->asset);
    if (!added->players)
        return vat_report_memory(environment);
    return swap->gpu ? vat_compile_for(crowd, (uint32_t)index, swap->gpu, &added->joining) : VAT_OK;
}

static vat_result prepare(model_swap *swap) {
    vat_context *context = swap->model->context;
    if (!vat_match_names(&swap->arena, &swap->renumbering))
        return vat_report_memory(&context->environment);
    if (vat_has_gl(context->renderer)) {
        swap->gpu = vat_add_to_gpu(context, swap->asset, &swap->model->desc);
        if (!swap->gpu || vat_upload_models(context))
            return context->environment.error.code;
    }
    for (vat_drawn_crowd *crowd = context->crowds; crowd; crowd = crowd->next) {
        int index = vat_find_model(&crowd->crowd.models, &swap->model->model);
        if (index >= 0 && prepare_crowd(swap, crowd, index))
            return context->environment.error.code;
    }
    return VAT_OK;
}

static void commit(model_swap *swap) {
    vat_loaded_model *model = swap->model, before = *model;
    model->model.asset = swap->asset;
    model->gpu = swap->gpu;
    swap->asset = before.model.asset;
    swap->gpu = before.gpu;
    for (crowd_swap *each = swap->crowds; each; each = each->next) {
        vat_carry_instances(&each->crowd->crowd, each->index, &swap->renumbering, each->players);
        each->players = NULL;
        if (model->gpu)
            vat_add_planned_model(&model->context->plan, &each->crowd->plan, &each->joining);
    }
}

vat_result vat_replace_model(vat_model *model, vat_asset *asset, int *gone) {
    if (!model || !asset || asset->info.mode != model->asset->info.mode) {
        vat_free_asset(asset);
        return model ? vat_report(model->environment, VAT_ERROR_ARGUMENT,
                                  "a model can be replaced only by an asset of its mode")
                     : VAT_ERROR_ARGUMENT;
    }
    const vat_allocator *allocator = &model->environment->allocator;
    model_swap swap = {vat_loaded(model), asset, .renumbering = {model->asset, asset},
                       .arena.allocator = *allocator};
    vat_result result = prepare(&swap);
    if (!result) {
        commit(&swap);
        int missing = vat_warn_of_gone_names(model->environment, &swap.renumbering);
        if (gone)
            *gone = missing;
    }
    for (const crowd_swap *each = swap.crowds; each; each = each->next)
        vat_release(allocator, each->players);
    vat_remove_from_gpu(swap.model->context, &swap.gpu);
    vat_free_asset(swap.asset);
    vat_release_arena(&swap.arena);
    return result;
}
