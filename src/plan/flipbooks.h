// Flipbooks: pictures of the clips in play, each in a square cell of one sheet. This decides which
// pictures the sheet holds; painting.h draws them.
#ifndef VAT_FLIPBOOKS_H
#define VAT_FLIPBOOKS_H

#include "flipbook_rows.h"

#define VAT_NO_CELL UINT32_MAX

// All that makes one flipbook's pictures differ from another's.
typedef struct vat_flipbook_key {
    uint32_t model; // its index in the crowd
    uint32_t clip_skin;
    uint32_t row; // of its outfit; 0 for the model's default
} vat_flipbook_key;

// Its pictures are numbered at the full rate. On a full sheet it holds only every second or fourth
// of them, and the last, so a change of rate drops or adds pictures and repaints none.
typedef struct vat_flipbook {
    vat_flipbook_key key;
    uint32_t picture_count;
    uint32_t *cells;      // by picture
    uint32_t stride;      // that it should have; 0 if the sheet has no room for it
    uint32_t most_stride; // that still gives 7.5 pictures a second
    bool usable;          // it has its pictures at that stride
    bool is_long;         // even so it takes a large share of the sheet
    bool in_play, was_in_play;
    uint32_t wearers; // of its outfit; UINT32_MAX for the model's default
    uint64_t last_played;
} vat_flipbook;

typedef struct vat_picture {
    vat_flipbook_key key;
    uint32_t number, picture_count, cell;
} vat_picture;

// A zeroed one has no cells.
typedef struct vat_flipbooks {
    uint32_t cell_count;
    VAT_LIST(uint32_t) free_cells;
    VAT_LIST(vat_flipbook) books;
    VAT_LIST(uint32_t) directory;            // by model and clip_skin: an index in `books`, plus 1
    uint32_t first_of_model[VAT_MAX_MODELS]; // in the directory
    uint32_t first_row, row_length;          // likewise; the outfits' rows follow the models'
    vat_flipbook_rows rows;
    uint64_t updates;

    // The results of the latest update.
    VAT_LIST(vat_picture) new_pictures;
    bool changed;           // some picture came or went
    bool usability_changed; // for a flipbook that instances were playing already
    bool has_work;          // some pictures wait for a later frame
} vat_flipbooks;

// The cells that every clip of every model would take, at the full rate.
double vat_count_all_pictures(const vat_crowd *crowd);

// Those that the clips in play would take, in each outfit that has a row.
double vat_count_pictures_in_play(const vat_flipbooks *flipbooks, const vat_crowd *crowd);

// These return false when out of memory. Forget the flipbooks then.

// Gives an empty `flipbooks` its cells.
bool vat_give_cells(const vat_allocator *allocator, vat_flipbooks *flipbooks, uint32_t cell_count);
// Call after models have joined or left, or the rows have changed.
bool vat_index_flipbooks(vat_flipbooks *flipbooks, const vat_crowd *crowd);
// Brings the flipbooks a step closer to the clips in play.
bool vat_update_flipbooks(vat_flipbooks *flipbooks, const vat_crowd *crowd);

void vat_drop_flipbooks_of(const vat_allocator *allocator, vat_flipbooks *flipbooks,
                           uint32_t model);
// Drops those of the outfits that the rows' latest update gave up.
void vat_drop_stale_rows(const vat_allocator *allocator, vat_flipbooks *flipbooks);
// It keeps the rows.
void vat_forget_flipbooks(const vat_allocator *allocator, vat_flipbooks *flipbooks);

// The fewest pictures a second that a flipbook in play is held to.
float vat_flipbook_rate(const vat_flipbooks *flipbooks);

// Whether some clip in play has no flipbook for want of room. Further outfits do not count.
bool vat_flipbooks_lack_room(const vat_flipbooks *flipbooks, const vat_crowd *crowd);

// The cell to show for a picture: its own, or that of the nearest picture that has one.
uint32_t vat_cell_to_show(const vat_flipbook *book, uint32_t picture);

// Whether the instance's clip, and any that it fades from, can be shown as flipbooks.
bool vat_can_show_flipbook(const vat_flipbooks *flipbooks, const vat_crowd *crowd, uint32_t slot);

static inline uint32_t vat_directory_index(const vat_flipbooks *flipbooks, vat_flipbook_key key) {
    return key.clip_skin + (key.row ? flipbooks->first_row + (key.row - 1) * flipbooks->row_length
                                    : flipbooks->first_of_model[key.model]);
}

static inline uint32_t vat_outfit_of_key(const vat_flipbooks *flipbooks, vat_flipbook_key key) {
    return key.row ? flipbooks->rows.list.items[key.row - 1].outfit : key.model;
}

static inline const vat_clip *vat_clip_of_key(const vat_crowd *crowd, vat_flipbook_key key) {
    const vat_asset *asset = crowd->models.entries.items[key.model].model->asset;
    return &asset->clips[key.clip_skin / (uint32_t)asset->info.skin_count];
}

#endif
