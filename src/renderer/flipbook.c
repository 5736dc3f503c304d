// Flipbooks: pictures of a take, drawn by the ordinary shader into the cells of one sheet when the
// take first comes into play.
#include "renderer.h"

#include "base/geometry.h"

#define TOP_RATE 30.0
#define LEAST_RATE 7.5
#define CELL_FILL (1 - 2.0f / 16) // as in shaders/flipbook.vert

enum {
    LEAST_CELL_PIXELS = 16,
};

typedef struct table_entry {
    float centre[2], size[2];
    uint32_t first_cell, cell_count, unused[2];
} table_entry;

static const vat_clip *clip_of_take(const vat_member *member, uint32_t take) {
    const vat_asset *asset = member->model->asset;
    return &asset->clips[take / (uint32_t)asset->info.skin_count];
}

static double cells_for(const vat_clip *clip, double rate) {
    return ceil(clip->info.duration * fmin(rate, clip->info.fps) - 0.01) + 1;
}

typedef enum which_takes {
    ALL_TAKES,
    TAKES_IN_PLAY,
    LACKING_TAKES, // in play, without a flipbook
    IDLE_TAKES,    // with one, out of play
} which_takes;

static bool is_among(const vat_member *member, uint32_t take, which_takes which) {
    bool plays = member->users[take] > 0, has = member->has_flipbook[take];
    return which == ALL_TAKES ||
           (which == IDLE_TAKES ? has && !plays : plays && (which == TAKES_IN_PLAY || !has));
}

static double count_cells(const vat_crowd *crowd, which_takes which, double rate) {
    double cells = 0;
    for (const vat_member *member = crowd->members.items;
         member < crowd->members.items + crowd->members.count; member++)
        for (uint32_t take = 0; take < vat_clip_skin_count(member->model->asset); take++)
            cells +=
                is_among(member, take, which) ? cells_for(clip_of_take(member, take), rate) : 0;
    return cells;
}

static void forget_all(vat_crowd *crowd, double rate) {
    for (const vat_member *member = crowd->members.items;
         member < crowd->members.items + crowd->members.count; member++)
        memset(member->has_flipbook, 0, vat_clip_skin_count(member->model->asset) * sizeof(bool));
    crowd->gpu->flipbooks.used_cells = 0;
    crowd->gpu->flipbooks.rate = rate;
    crowd->lacks_flipbooks = true;
}

static void lay_out(vat_flipbooks *books, const vat_crowd *crowd, int max_side) {
    books->cell_pixels = LEAST_CELL_PIXELS;
    while ((float)books->cell_pixels * CELL_FILL < crowd->desc.lod_pixels)
        books->cell_pixels *= 2;
    size_t cell_bytes = 16 * (size_t)(books->cell_pixels * books->cell_pixels) / 3; // with mipmaps
    double most = floor((double)crowd->desc.lod_bytes / (double)cell_bytes);
    double wanted = fmin(count_cells(crowd, ALL_TAKES, TOP_RATE), most);
    int side = max_side / books->cell_pixels;
    books->columns = (int)fmax(1, fmin(ceil(sqrt(wanted)), side));
    books->rows =
        (int)fmin(fmin(ceil(wanted / books->columns), floor(most / books->columns)), side);
}

bool vat_prepare_flipbooks(vat_job *job, vat_crowd *crowd) {
    const vat_gl *gl = job->gl;
    const vat_member *last = &crowd->members.items[crowd->members.count - 1];
    vat_flipbooks *books = &crowd->gpu->flipbooks;
    forget_all(crowd, TOP_RATE);
    lay_out(books, crowd, gl->max_texture_size);
    if (books->rows == 0)
        return true;
    int width = books->columns * books->cell_pixels, height = books->rows * books->cell_pixels;
    gl->GenTextures(1, books->sheet.textures);
    books->sheet.count = 1;
    vat_bind_texture(&job->guard, 0, GL_TEXTURE_2D, books->sheet.textures[0]);
    vat_set_plain_unpacking(&job->guard);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    // Under 8 texels a cell, the picture would blur out of its quad, and fade.
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)log2(books->cell_pixels) - 3);
    crowd->info.flipbook_bytes = (size_t)width * (size_t)height * 16 / 3;
    books->table.kind = books->records.kind = VAT_STORE_TEXELS;
    return vat_check_texture(job, GL_TEXTURE_2D, books->sheet.textures[0]) &&
           vat_reserve_store(job, &books->table,
                             (last->take_base + vat_clip_skin_count(last->model->asset)) *
                                 sizeof(table_entry)) &&
           vat_reserve_store(job, &books->records,
                             sizeof(vat_record) * (size_t)(books->columns * books->rows));
}

// A still instance that fills a cell, in a world whose unit is the cell.
static vat_record record_for(const vat_flipbooks *books, const vat_clip *clip,
                             const table_entry *entry, uint32_t picture) {
    float scale = CELL_FILL / vat_max(vat_max(entry->size[0], entry->size[1]), FLT_MIN);
    float frames = (float)(clip->info.duration * clip->info.fps);
    float progress =
        picture + 1 < entry->cell_count ? (float)picture / (float)(entry->cell_count - 1) : 1;
    uint32_t cell = entry->first_cell + picture, column = cell % (uint32_t)books->columns,
             row = cell / (uint32_t)books->columns;
    vat_record record = {.play = {progress * frames, (float)clip->frame_start, 0, -frames},
                         .position = {(float)column + 0.5f - scale * entry->centre[0],
                                      (float)row + 0.5f - scale * entry->centre[1]},
                         .tint = UINT32_MAX,
                         .scale = {scale, scale, 1}};
    vat_encode_rotation((float[]){0, 0, 0, 1}, record.rotation);
    vat_set_look(&record, VAT_LOOK_STEP, 1);
    return record;
}

static void paint_take(vat_job *job, vat_crowd *crowd, size_t index, uint32_t take,
                       const table_entry *entry) {
    const vat_member *member = &crowd->members.items[index];
    const vat_model *model = member->model;
    vat_flipbooks *books = &crowd->gpu->flipbooks;
    vat_shape *shape = &crowd->gpu->shapes[index];
    for (uint32_t picture = 0; picture < entry->cell_count; picture++) {
        vat_record record = record_for(books, clip_of_take(member, take), entry, picture);
        vat_set_look(&record, VAT_LOOK_SKIN, take % (uint32_t)model->asset->info.skin_count);
        vat_write_store(job, &books->records, (entry->first_cell + picture) * sizeof record,
                        &record, sizeof record);
    }
    const float cells_to_sheet[16] = {
        2.0f / (float)books->columns, [5] = 2.0f / (float)books->rows, [12] = -1, -1, 0, 1};
    vat_use_feed(job, crowd->gpu, &shape->feed, 0);
    vat_use_pass(job,
                 &(vat_view){cells_to_sheet, .clock = {0, 0, 1, 0}, .records = &books->records},
                 &(vat_pass){books->painter, &model->gpu->bank, .pages = &model->gpu->pages});
    for (uint32_t picture = 0; picture < entry->cell_count; picture++) {
        job->gl->Uniform1i(books->painter->uniforms.only, (GLint)(entry->first_cell + picture));
        vat_draw_indices(job, model->asset, 0, shape->index_count, 0);
    }
}

static bool add_take(vat_job *job, vat_crowd *crowd, size_t index, uint32_t take) {
    const vat_member *member = &crowd->members.items[index];
    vat_flipbooks *books = &crowd->gpu->flipbooks;
    const vat_clip *clip = clip_of_take(member, take);
    const float *min = clip->info.bounds.min, *max = clip->info.bounds.max;
    double cells = cells_for(clip, books->rate);
    if (books->used_cells + cells > books->columns * books->rows)
        return false;
    table_entry entry = {{(min[0] + max[0]) / 2, (min[1] + max[1]) / 2},
                         {max[0] - min[0], max[1] - min[1]},
                         (uint32_t)books->used_cells,
                         (uint32_t)cells};
    vat_write_store(job, &books->table, (member->take_base + take) * sizeof entry, &entry,
                    sizeof entry);
    paint_take(job, crowd, index, take, &entry);
    books->used_cells += (int)cells;
    member->has_flipbook[take] = true;
    return true;
}

static void begin_painting(vat_job *job, const vat_flipbooks *books) {
    vat_guard *guard = &job->guard;
    vat_set_state(guard, GL_DRAW_FRAMEBUFFER_BINDING, job->context->device->framebuffer);
    job->gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                  books->sheet.textures[0], 0);
    vat_set_states(
        guard, GL_VIEWPORT,
        (GLint[4]){0, 0, books->columns * books->cell_pixels, books->rows * books->cell_pixels});
    vat_set_state(guard, GL_SCISSOR_TEST, false);
    vat_set_state(guard, GL_CULL_FACE, false);
    vat_set_plain_drawing(job, true);
    if (books->used_cells == 0)
        job->gl->ClearBufferfv(GL_COLOR, 0, (float[4]){0});
}

static void end_painting(vat_job *job, const vat_flipbooks *books, bool painted) {
    job->gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    vat_bind_texture(&job->guard, 0, GL_TEXTURE_2D, books->sheet.textures[0]);
    if (painted)
        job->gl->GenerateMipmap(GL_TEXTURE_2D);
}

// On a full sheet, the takes out of play give way, and then the rate does.
static void make_room(vat_crowd *crowd) {
    const vat_flipbooks *books = &crowd->gpu->flipbooks;
    double room = books->columns * books->rows, rate = TOP_RATE;
    if (books->used_cells + count_cells(crowd, LACKING_TAKES, books->rate) <= room)
        return;
    while (rate > LEAST_RATE && count_cells(crowd, TAKES_IN_PLAY, rate) > room)
        rate = fmax(rate * 0.75, LEAST_RATE);
    if (rate != books->rate || count_cells(crowd, IDLE_TAKES, rate) > 0)
        forget_all(crowd, rate);
}

void vat_update_flipbooks(vat_job *job, vat_crowd *crowd) {
    vat_flipbooks *books = &crowd->gpu->flipbooks;
    crowd->lacks_flipbooks = count_cells(crowd, LACKING_TAKES, books->rate) > 0;
    if (!crowd->lacks_flipbooks)
        return;
    make_room(crowd);
    int used = books->used_cells;
    vat_job aside;
    vat_begin_aside(&aside, job->context);
    begin_painting(&aside, books);
    crowd->lacks_flipbooks = false;
    for (size_t i = 0; i < crowd->members.count; i++)
        for (uint32_t take = 0; take < vat_clip_skin_count(crowd->members.items[i].model->asset);
             take++)
            if (is_among(&crowd->members.items[i], take, LACKING_TAKES) &&
                !add_take(&aside, crowd, i, take))
                crowd->lacks_flipbooks = true;
    end_painting(&aside, books, books->used_cells > used);
    vat_end_job(&aside);
    job->upload_bytes += aside.upload_bytes;
    crowd->list_changed = true;
}
