#include "model_table.h"

#include "format/pose.h"

int vat_find_model(const vat_model_table *table, const vat_model *model) {
    for (size_t i = 0; i < table->entries.count; i++)
        if (table->entries.items[i].model == model)
            return (int)i;
    return -1;
}

uint32_t *vat_allocate_players(const vat_allocator *allocator, vat_model_table *table,
                               const vat_asset *asset) {
    if (!VAT_RESERVE_SCRATCH(allocator, &table->pose_memory, vat_pose_bytes(asset)))
        return NULL;
    return vat_allocate(allocator, vat_clip_skin_count(asset), sizeof(uint32_t));
}

void vat_replace_players(const vat_allocator *allocator, vat_model_entry *entry,
                         uint32_t *players) {
    vat_release(allocator, entry->players);
    entry->players = players;
}

static vat_result check_model(vat_environment *environment, const vat_model_table *table,
                              const vat_model *model) {
    if (!model || model->environment != environment)
        return vat_report(environment, VAT_ERROR_ARGUMENT,
                          "a model of the crowd's own context is needed");
    if (table->count > 0 && model->asset->kind.is_3d != table->is_3d)
        return vat_report(environment, VAT_ERROR_ARGUMENT, "a crowd's models are all 2D or all 3D");
    if (table->count == VAT_MAX_MODELS)
        return vat_report(environment, VAT_ERROR_LIMIT,
                          "a crowd has up to %d models at a time; vat_remove_model() takes out "
                          "those that it no longer needs",
                          VAT_MAX_MODELS);
    return VAT_OK;
}

int vat_enter_model(vat_environment *environment, vat_model_table *table, vat_model *model) {
    const vat_allocator *allocator = &environment->allocator;
    if (check_model(environment, table, model))
        return -1;
    uint32_t *players = VAT_RESERVE(allocator, &table->entries, table->count + 1)
                            ? vat_allocate_players(allocator, table, model->asset)
                            : NULL;
    if (!players) {
        vat_report_memory(environment);
        return -1;
    }
    int index = vat_find_model(table, NULL);
    if (index < 0)
        index = (int)table->entries.count++;
    table->entries.items[index] = (vat_model_entry){.model = model, .players = players};
    table->is_3d = model->asset->kind.is_3d;
    table->count++;
    return index;
}

void vat_erase_model(const vat_allocator *allocator, vat_model_table *table, int index) {
    vat_release(allocator, table->entries.items[index].players);
    table->entries.items[index] = (vat_model_entry){0};
    table->count--;
}

void vat_release_model_table(const vat_allocator *allocator, vat_model_table *table) {
    for (size_t i = 0; i < table->entries.count; i++)
        vat_release(allocator, table->entries.items[i].players);
    VAT_RELEASE_LIST(allocator, &table->entries);
    VAT_RELEASE_LIST(allocator, &table->pose_memory);
}
