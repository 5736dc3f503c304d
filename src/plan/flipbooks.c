// A flipbook that is out of play keeps its cells until they are needed, and the longest idle gives
// way first. Only when those in play do not fit by themselves are some held at a lower rate, and
// they get their pictures back as soon as there is room.
#include "flipbooks.h"

#include <math.h>
#include <stdlib.h>

#define FULL_RATE 30.0
#define LEAST_RATE 7.5

enum {
    // A new flipbook gets its lowest rate at once, since its instances would otherwise be meshes.
    // Its other pictures come this many a frame.
    PICTURES_PER_FRAME = 32,
    // A flipbook that needs more than one part in this of the sheet gets only what others leave.
    LONG_SHARE = 4,
};

static double full_rate_of(const vat_clip *clip) {
    return fmin(FULL_RATE, clip->info.fps);
}

static uint32_t pictures_of(const vat_clip *clip) {
    return (uint32_t)(ceil(clip->info.duration * full_rate_of(clip) - 0.01) + 1);
}

static uint32_t cells_at(const vat_flipbook *book, uint32_t stride) {
    return stride ? (book->picture_count + stride - 2) / stride + 1 : 0;
}

static bool is_held_at(const vat_flipbook *book, uint32_t picture, uint32_t stride) {
    return stride && (picture % stride == 0 || picture + 1 == book->picture_count);
}

// A sprite is one quad already, and a flipbook could only blur it.
static uint32_t clip_skins_of(const vat_crowd *crowd, size_t model) {
    const vat_model *entry = crowd->models.entries.items[model].model;
    return entry && !entry->asset->is_sprite ? vat_clip_skin_count(entry->asset) : 0;
}

double vat_count_all_pictures(const vat_crowd *crowd) {
    double count = 0;
    for (uint32_t model = 0; model < crowd->models.entries.count; model++)
        for (uint32_t clip_skin = 0; clip_skin < clip_skins_of(crowd, model); clip_skin++)
            count += pictures_of(vat_clip_of_key(crowd, (vat_flipbook_key){model, clip_skin}));
    return count;
}

double vat_count_pictures_in_play(const vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    uint32_t outfits[VAT_MAX_MODELS] = {0};
    double count = 0;
    for (size_t i = 0; i < flipbooks->rows.list.count; i++)
        outfits[flipbooks->rows.list.items[i].model] += flipbooks->rows.list.items[i].outfit != 0;
    for (uint32_t model = 0; model < crowd->models.entries.count; model++)
        for (uint32_t clip_skin = 0; clip_skin < clip_skins_of(crowd, model); clip_skin++)
            if (crowd->models.entries.items[model].players[clip_skin])
                count += (1.0 + outfits[model]) *
                         pictures_of(vat_clip_of_key(crowd, (vat_flipbook_key){model, clip_skin}));
    return count;
}

bool vat_give_cells(const vat_allocator *allocator, vat_flipbooks *flipbooks, uint32_t cell_count) {
    if (!VAT_APPEND(allocator, &flipbooks->free_cells, cell_count))
        return false;
    for (uint32_t i = 0; i < cell_count; i++)
        flipbooks->free_cells.items[i] = cell_count - 1 - i;
    flipbooks->cell_count = cell_count;
    return true;
}

static uint32_t *number_of(const vat_flipbooks *flipbooks, vat_flipbook_key key) {
    return &flipbooks->directory.items[vat_directory_index(flipbooks, key)];
}

static void renumber(vat_flipbooks *flipbooks) {
    for (uint32_t i = 0; i < flipbooks->books.count; i++)
        *number_of(flipbooks, flipbooks->books.items[i].key) = i + 1;
}

bool vat_index_flipbooks(vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    size_t count = 0;
    flipbooks->row_length = 0;
    for (size_t model = 0; model < crowd->models.entries.count; model++) {
        uint32_t length = clip_skins_of(crowd, model);
        flipbooks->first_of_model[model] = (uint32_t)count;
        count += length;
        if (length > flipbooks->row_length &&
            crowd->models.entries.items[model].model->asset->wardrobe.parts)
            flipbooks->row_length = length;
    }
    flipbooks->first_row = (uint32_t)count;
    count += flipbooks->rows.list.count * flipbooks->row_length;
    if (!VAT_RESERVE_SCRATCH(&crowd->environment->allocator, &flipbooks->directory, count))
        return false;
    flipbooks->directory.count = count;
    if (count > 0)
        memset(flipbooks->directory.items, 0, count * sizeof *flipbooks->directory.items);
    renumber(flipbooks);
    return true;
}

// Frees the cells of the pictures that are not held at this stride.
static void thin_out(vat_flipbooks *flipbooks, vat_flipbook *book, uint32_t stride) {
    for (uint32_t picture = 0; picture < book->picture_count; picture++)
        if (book->cells[picture] != VAT_NO_CELL && !is_held_at(book, picture, stride)) {
            flipbooks->free_cells.items[flipbooks->free_cells.count++] = book->cells[picture];
            book->cells[picture] = VAT_NO_CELL;
            flipbooks->changed = true;
        }
    if (stride == 0) {
        flipbooks->usability_changed |= book->usable && book->in_play;
        book->usable = false;
    }
}

static void drop_book(const vat_allocator *allocator, vat_flipbooks *flipbooks,
                      vat_flipbook *book) {
    thin_out(flipbooks, book, 0);
    vat_release(allocator, book->cells);
    *book = flipbooks->books.items[--flipbooks->books.count];
}

void vat_drop_flipbooks_of(const vat_allocator *allocator, vat_flipbooks *flipbooks,
                           uint32_t model) {
    for (size_t i = flipbooks->books.count; i-- > 0;)
        if (flipbooks->books.items[i].key.model == model)
            drop_book(allocator, flipbooks, &flipbooks->books.items[i]);
}

void vat_drop_stale_rows(const vat_allocator *allocator, vat_flipbooks *flipbooks) {
    for (size_t i = flipbooks->books.count; i-- > 0;) {
        vat_flipbook *book = &flipbooks->books.items[i];
        if (book->key.row && flipbooks->rows.list.items[book->key.row - 1].is_stale)
            drop_book(allocator, flipbooks, book);
    }
}

void vat_forget_flipbooks(const vat_allocator *allocator, vat_flipbooks *flipbooks) {
    for (size_t i = 0; i < flipbooks->books.count; i++)
        vat_release(allocator, flipbooks->books.items[i].cells);
    vat_release(allocator, flipbooks->free_cells.items);
    vat_release(allocator, flipbooks->books.items);
    vat_release(allocator, flipbooks->directory.items);
    vat_release(allocator, flipbooks->new_pictures.items);
    *flipbooks = (vat_flipbooks){.rows = flipbooks->rows};
}

static bool add_book(vat_flipbooks *flipbooks, const vat_crowd *crowd, vat_flipbook_key key) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    const vat_clip *clip = vat_clip_of_key(crowd, key);
    vat_flipbook book = {key, pictures_of(clip), .most_stride = 1};
    while (full_rate_of(clip) / (2 * book.most_stride) >= LEAST_RATE)
        book.most_stride *= 2;
    book.is_long = cells_at(&book, book.most_stride) > flipbooks->cell_count / LONG_SHARE;
    if (!VAT_RESERVE(allocator, &flipbooks->books, flipbooks->books.count + 1))
        return false;
    book.cells = vat_allocate(allocator, book.picture_count, sizeof *book.cells);
    if (!book.cells)
        return false;
    memset(book.cells, 0xFF, book.picture_count * sizeof *book.cells);
    flipbooks->books.items[flipbooks->books.count++] = book;
    return true;
}

static bool add_books_in_play(vat_flipbooks *flipbooks, const vat_crowd *crowd, uint32_t model,
                              uint32_t row) {
    for (uint32_t clip_skin = 0; clip_skin < clip_skins_of(crowd, model); clip_skin++) {
        vat_flipbook_key key = {model, clip_skin, row};
        if (crowd->models.entries.items[model].players[clip_skin] && !*number_of(flipbooks, key) &&
            !add_book(flipbooks, crowd, key))
            return false;
    }
    return true;
}

// Makes a flipbook for each clip_skin in play, in each outfit that has a row, and drops those that
// are idle and empty.
static bool follow_players(vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    const vat_model_entry *entries = crowd->models.entries.items;
    const vat_flipbook_row *rows = flipbooks->rows.list.items;
    for (uint32_t model = 0; model < crowd->models.entries.count; model++)
        if (!add_books_in_play(flipbooks, crowd, model, 0))
            return false;
    for (uint32_t i = 0; i < flipbooks->rows.list.count; i++)
        if (rows[i].outfit && !add_books_in_play(flipbooks, crowd, rows[i].model, i + 1))
            return false;
    flipbooks->updates++;
    for (size_t i = flipbooks->books.count; i-- > 0;) {
        vat_flipbook *book = &flipbooks->books.items[i];
        book->was_in_play = book->in_play;
        book->in_play = entries[book->key.model].players[book->key.clip_skin] > 0;
        book->wearers =
            book->key.row ? vat_wearers_of(crowd, rows[book->key.row - 1].outfit) : UINT32_MAX;
        book->last_played = book->in_play ? flipbooks->updates : book->last_played;
        if (book->in_play || book->usable)
            continue;
        *number_of(flipbooks, book->key) = 0;
        vat_release(&crowd->environment->allocator, book->cells);
        *book = flipbooks->books.items[--flipbooks->books.count];
    }
    return true;
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

// Those in play come first, and the longest idle last. Among those in play, the long ones come
// after the others, the new after those that are in use, and a rare outfit's after a common one's.
static int by_priority(const void *first, const void *second) {
    const vat_flipbook *a = first, *b = second;
    const int results[] = {compare(b->last_played, a->last_played),
                           compare(a->is_long, b->is_long),
                           compare(b->usable, a->usable),
                           compare(b->wearers, a->wearers),
                           compare(a->picture_count, b->picture_count),
                           compare(a->key.model, b->key.model),
                           compare(a->key.clip_skin, b->key.clip_skin),
                           compare(a->key.row, b->key.row)};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (results[i])
            return results[i];
    return 0;
}

// Shares `room` cells among the long flipbooks in play, or the others, and returns what is left.
// All get their lowest rate before any gets a higher one.
static uint32_t share_cells(vat_flipbooks *flipbooks, bool long_ones, uint32_t room) {
    vat_flipbook *books = flipbooks->books.items, *end = books + flipbooks->books.count;
    for (int round = 0; round < 3; round++)
        for (vat_flipbook *book = books; book < end && book->in_play; book++) {
            if (book->is_long != long_ones)
                continue;
            book->stride = round == 0 ? 0 : book->stride;
            uint32_t stride = round == 0 ? book->most_stride : book->stride / 2;
            uint32_t more = cells_at(book, stride) - cells_at(book, book->stride);
            if (stride > 0 && more <= room) {
                book->stride = stride;
                room -= more;
            }
        }
    return room;
}

// There is always one, since those in play never want more cells than the sheet has.
static uint32_t take_cell(vat_flipbooks *flipbooks) {
    for (size_t i = flipbooks->books.count; flipbooks->free_cells.count == 0;)
        thin_out(flipbooks, &flipbooks->books.items[--i], 0);
    return flipbooks->free_cells.items[--flipbooks->free_cells.count];
}

// Gives cells to the pictures that the flipbook lacks at a stride, until `limit` pictures are new.
static void add_pictures(vat_flipbooks *flipbooks, vat_flipbook *book, uint32_t stride,
                         size_t limit) {
    for (uint32_t picture = 0; picture < book->picture_count; picture++) {
        if (book->cells[picture] != VAT_NO_CELL || !is_held_at(book, picture, stride))
            continue;
        flipbooks->has_work |= flipbooks->new_pictures.count >= limit;
        if (flipbooks->has_work)
            return;
        book->cells[picture] = take_cell(flipbooks);
        flipbooks->new_pictures.items[flipbooks->new_pictures.count++] =
            (vat_picture){book->key, picture, book->picture_count, book->cells[picture]};
        flipbooks->changed = true;
    }
}

static void fill_books(vat_flipbooks *flipbooks) {
    vat_flipbook *books = flipbooks->books.items, *end = books + flipbooks->books.count;
    bool is_empty = flipbooks->free_cells.count == flipbooks->cell_count;
    for (vat_flipbook *book = books; book < end && book->in_play; book++)
        thin_out(flipbooks, book, book->stride);
    for (vat_flipbook *book = books; book < end && book->in_play; book++) {
        if (book->stride == 0 || book->usable)
            continue;
        add_pictures(flipbooks, book, book->most_stride, SIZE_MAX);
        flipbooks->usability_changed |= book->was_in_play;
        book->usable = true;
    }
    // An empty sheet belongs to a crowd's first frame, which is slow in any case.
    size_t limit = is_empty ? SIZE_MAX : flipbooks->new_pictures.count + PICTURES_PER_FRAME;
    for (uint32_t stride = 2; stride > 0; stride--)
        for (vat_flipbook *book = books; book < end && book->in_play; book++)
            if (book->stride > 0 && book->stride <= stride)
                add_pictures(flipbooks, book, stride, limit);
}

bool vat_update_flipbooks(vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    flipbooks->new_pictures.count = 0;
    flipbooks->changed = flipbooks->usability_changed = flipbooks->has_work = false;
    if (!follow_players(flipbooks, crowd) ||
        !VAT_RESERVE_SCRATCH(&crowd->environment->allocator, &flipbooks->new_pictures,
                             flipbooks->cell_count))
        return false;
    if (flipbooks->books.count == 0)
        return true;
    qsort(flipbooks->books.items, flipbooks->books.count, sizeof(vat_flipbook), by_priority);
    renumber(flipbooks);
    share_cells(flipbooks, true, share_cells(flipbooks, false, flipbooks->cell_count));
    fill_books(flipbooks);
    return true;
}

float vat_flipbook_rate(const vat_flipbooks *flipbooks) {
    uint32_t stride = 1;
    for (size_t i = 0; i < flipbooks->books.count; i++)
        if (flipbooks->books.items[i].in_play && flipbooks->books.items[i].stride > stride)
            stride = flipbooks->books.items[i].stride;
    return (float)FULL_RATE / (float)stride;
}

bool vat_flipbooks_lack_room(const vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    if (flipbooks->cell_count == 0)
        return vat_count_pictures_in_play(flipbooks, crowd) > 0;
    for (size_t i = 0; i < flipbooks->books.count; i++) {
        const vat_flipbook *book = &flipbooks->books.items[i];
        if (book->in_play && book->stride == 0 && book->key.row == 0)
            return true;
    }
    return false;
}

uint32_t vat_cell_to_show(const vat_flipbook *book, uint32_t picture) {
    for (uint32_t distance = 0;; distance++) {
        if (picture >= distance && book->cells[picture - distance] != VAT_NO_CELL)
            return book->cells[picture - distance];
        if (book->cells[picture + distance] != VAT_NO_CELL) // the last always has one
            return book->cells[picture + distance];
    }
}

static bool is_usable(const vat_flipbooks *flipbooks, vat_flipbook_key key) {
    uint32_t number = *number_of(flipbooks, key);
    return number > 0 && flipbooks->books.items[number - 1].usable;
}

bool vat_can_show_flipbook(const vat_flipbooks *flipbooks, const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    uint32_t outfit = vat_outfit_number_of(crowd, slot);
    vat_flipbook_key key = {state->model, vat_clip_skin(asset, state->cursor.clip, state->skin),
                            vat_row_of_outfit(&flipbooks->rows, outfit)};
    if (flipbooks->cell_count == 0 || asset->is_sprite ||
        (key.row == 0 && !vat_is_default_number(outfit)) || !is_usable(flipbooks, key))
        return false;
    if (!state->fade)
        return true;
    key.clip_skin = vat_clip_skin(asset, vat_fade_of(crowd, state)->cursor.clip, state->skin);
    return is_usable(flipbooks, key);
}
