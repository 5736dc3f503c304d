// The models of a crowd, and which of their clips and skins are in play.
#ifndef VAT_MODEL_TABLE_H
#define VAT_MODEL_TABLE_H

#include "model.h"

enum {
    VAT_MAX_MODELS = 256,
};

typedef struct vat_model_entry {
    vat_model *model; // NULL in an entry that is free
    uint32_t instance_count;
    uint32_t dressed_count; // those of them that wear other pieces than the default ones
    uint32_t *players;      // by clip_skin: the instances, not hidden, that play it or fade from it
} vat_model_entry;

typedef struct vat_model_table {
    VAT_LIST(vat_model_entry) entries; // a model keeps its index for as long as it stays
    uint32_t count;                    // of the entries that are not free
    bool is_3d;
    VAT_LIST(char) pose_memory; // room for a pose of any of the models, so picking never allocates
} vat_model_table;

// The model's index, or -1.
int vat_find_model(const vat_model_table *table, const vat_model *model);

// Checks that the model may join, and adds it. Returns its index, or -1 after a report.
int vat_enter_model(vat_environment *environment, vat_model_table *table, vat_model *model);
void vat_erase_model(const vat_allocator *allocator, vat_model_table *table, int index);
void vat_release_model_table(const vat_allocator *allocator, vat_model_table *table);

// Makes room for posing an asset, and returns zeroed `players` for it, or NULL when out of memory.
uint32_t *vat_allocate_players(const vat_allocator *allocator, vat_model_table *table,
                               const vat_asset *asset);
// Takes over `players`, in place of those that the entry had.
void vat_replace_players(const vat_allocator *allocator, vat_model_entry *entry, uint32_t *players);

// Adds 1 or -1 to the players of a clip_skin, and says whether it came into or went out of play.
static inline bool vat_count_player(vat_model_entry *entry, int clip, int skin, int change) {
    uint32_t *players = &entry->players[vat_clip_skin(entry->model->asset, clip, skin)];
    *players += (uint32_t)change;
    return *players == (change > 0 ? 1u : 0u);
}

#endif
