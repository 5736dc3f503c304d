#include "painting.h"

#include "base/geometry.h"

#define CELL_FILL (1 - 2.0f / VAT_CELL_MARGIN_PARTS)

enum {
    LEAST_CELL_PIXELS = 16,
    // Under this many texels a cell, the picture would blur out of its quad, and fade.
    LEAST_MIP_PIXELS = 8,
    WORDS_PER_TEXEL = VAT_TEXEL_BYTES / sizeof(uint32_t),
    FLIPBOOK_WORDS = sizeof(vat_gpu_flipbook) / sizeof(uint32_t),
};

size_t vat_sheet_bytes(const vat_sheet *sheet) {
    return (size_t)vat_cells_of(sheet) * (size_t)(sheet->cell_pixels * sheet->cell_pixels) * 16 / 3;
}

vat_sheet vat_size_sheet(const vat_crowd *crowd, double pictures, int max_texture_size) {
    vat_sheet sheet = {.cell_pixels = LEAST_CELL_PIXELS};
    while ((float)sheet.cell_pixels * CELL_FILL < crowd->desc.lod_pixels)
        sheet.cell_pixels *= 2;
    double most =
        floor((double)crowd->desc.lod_bytes / (sheet.cell_pixels * sheet.cell_pixels * 16.0 / 3));
    double wanted = fmin(pictures, most);
    int side = max_texture_size / sheet.cell_pixels;
    sheet.columns = (int)fmax(1, fmin(ceil(sqrt(wanted)), side));
    sheet.rows = (int)fmin(fmin(ceil(wanted / sheet.columns), floor(most / sheet.columns)), side);
    return sheet;
}

void vat_forget_sheet(vat_commands *commands, vat_sheet *sheet) {
    vat_retire_id(commands, &sheet->texture);
    vat_retire_id(commands, &sheet->vertex_array);
    *sheet = (vat_sheet){0};
}

static size_t whole_texels(size_t words) {
    return (words + WORDS_PER_TEXEL - 1) / WORDS_PER_TEXEL * WORDS_PER_TEXEL;
}

// A usable flipbook has a cell at least, and at most four pictures for each of its cells.
size_t vat_flipbook_table_bytes(const vat_flipbooks *flipbooks) {
    return sizeof(uint32_t) * (whole_texels(flipbooks->directory.count) +
                               (size_t)flipbooks->cell_count * (FLIPBOOK_WORDS + WORDS_PER_TEXEL));
}

static vat_gpu_flipbook rectangle_of(const vat_clip *clip) {
    const float *min = clip->info.bounds.min, *max = clip->info.bounds.max;
    return (vat_gpu_flipbook){{(min[0] + max[0]) / 2, (min[1] + max[1]) / 2},
                              {max[0] - min[0], max[1] - min[1]}};
}

void vat_upload_flipbook_table(vat_commands *commands, const vat_crowd_data *data,
                               const vat_flipbooks *flipbooks, const vat_crowd *crowd) {
    const vat_flipbook *books = flipbooks->books.items;
    size_t at = whole_texels(flipbooks->directory.count), count = at;
    for (size_t i = 0; i < flipbooks->books.count; i++)
        count += books[i].usable ? FLIPBOOK_WORDS + whole_texels(books[i].picture_count) : 0;
    uint32_t *words =
        vat_write_region(commands, data, VAT_REGION_FLIPBOOKS, 0, count * sizeof *words);
    if (!words)
        return;
    memset(words, 0, count * sizeof *words);
    for (size_t i = 0; i < flipbooks->books.count; i++) {
        const vat_flipbook *book = &books[i];
        if (!book->usable)
            continue;
        vat_gpu_flipbook entry = rectangle_of(vat_clip_of_key(crowd, book->key));
        entry.picture_count = book->picture_count;
        entry.cells = (uint32_t)(at + FLIPBOOK_WORDS);
        memcpy(words + at, &entry, sizeof entry);
        words[vat_directory_index(flipbooks, book->key)] = (uint32_t)(at / WORDS_PER_TEXEL);
        for (uint32_t picture = 0; picture < book->picture_count; picture++)
            words[entry.cells + picture] = vat_cell_to_show(book, picture);
        at = entry.cells + whole_texels(book->picture_count);
    }
}

// A still instance that fills a cell, in a world whose unit is the cell.
static vat_gpu_painted_chunk instance_for(const vat_crowd *crowd, const vat_sheet *sheet,
                                          const vat_picture *picture) {
    const vat_clip *clip = vat_clip_of_key(crowd, picture->key);
    int skins = crowd->models.entries.items[picture->key.model].model->asset->info.skin_count;
    vat_gpu_flipbook rectangle = rectangle_of(clip);
    float scale = CELL_FILL / vat_max(vat_max(rectangle.size[0], rectangle.size[1]), FLT_MIN);
    float frames = (float)(clip->info.duration * clip->info.fps);
    uint32_t last = picture->picture_count - 1;
    float progress = picture->number < last ? (float)picture->number / (float)last : 1;
    uint32_t column = picture->cell % (uint32_t)sheet->columns;
    uint32_t row = picture->cell / (uint32_t)sheet->columns;
    vat_gpu_painted_chunk instance = {
        .play = {progress * frames, (float)clip->frame_start, 0, -frames},
        .appearance = {.scale = {scale, scale, 1},
                       .tint = UINT32_MAX,
                       .bits = vat_to_bits(VAT_APPEARANCE_SKIN,
                                           picture->key.clip_skin % (uint32_t)skins) |
                               vat_to_bits(VAT_APPEARANCE_MODEL, picture->key.model) |
                               vat_to_bits(VAT_APPEARANCE_STEP, 1)},
        .xy = {(float)column + 0.5f - scale * rectangle.centre[0],
               (float)row + 0.5f - scale * rectangle.centre[1]}};
    vat_encode_rotation((float[]){0, 0, 0, 1}, instance.appearance.rotation);
    return instance;
}

// Counts the chunks of a group's new pictures, and writes them unless `out` is NULL.
static uint32_t list_chunks(const vat_painter *painter, const vat_sheet *sheet,
                            const vat_flipbooks *flipbooks, uint32_t group,
                            vat_gpu_painted_chunk *out) {
    uint32_t count = 0;
    for (size_t i = 0; i < flipbooks->new_pictures.count; i++) {
        const vat_picture *picture = &flipbooks->new_pictures.items[i];
        if (painter->groups->members.items[picture->key.model].group != group)
            continue;
        vat_gpu_painted_chunk instance = instance_for(painter->crowd, sheet, picture);
        uint32_t outfit = vat_outfit_of_key(flipbooks, picture->key);
        vat_chunk_range chunks = vat_chunks_of(painter->meshes, painter->crowd, outfit);
        for (uint32_t chunk = 0; out && chunk < chunks.count; chunk++) {
            instance.chunk = (vat_gpu_chunk){outfit, chunks.first + chunk};
            *out++ = instance;
        }
        count += chunks.count;
    }
    return count;
}

static void paint_group(const vat_painter *painter, vat_sheet *sheet,
                        const vat_flipbooks *flipbooks, uint32_t index) {
    vat_context_plan *context = painter->context;
    const vat_group *group = &painter->groups->groups.items[index];
    uint32_t count = list_chunks(painter, sheet, flipbooks, index, NULL);
    if (count == 0)
        return;
    // Dual-source blending needs the real target behind it, so flipbooks take the fallback.
    vat_draw_call draw = {
        .variant = vat_choose_variant(context, painter->crowd, true, group, VAT_GEOMETRY_PAINTING,
                                      VAT_PAINTING_NEEDS),
        .raster = {.writes_color = true, .blends = true},
        .vertex_array = vat_need_id(&context->commands, &sheet->vertex_array),
        .indices = context->chunk_indices,
        .bindings = {{VAT_FORMAT_CORNER_NUMBER, context->corner_numbers},
                     {VAT_FORMAT_PAINTED_CHUNK, VAT_STAGING_BUFFER}},
        .uniforms = {.view_projection =
                         {2.0f / (float)sheet->columns, [5] = 2.0f / (float)sheet->rows, [12] = -1,
                          -1, 0, 1},
                     .interpolate = 1},
        .primitive = VAT_TRIANGLES_16,
        .count = VAT_CHUNK_INDICES,
        .instances = count};
    vat_gpu_painted_chunk *chunks =
        vat_stage(&context->commands, count * sizeof *chunks, &draw.bindings[1].offset);
    list_chunks(painter, sheet, flipbooks, index, chunks);
    vat_bind_unit(&draw, VAT_UNIT_TABLES, context->tables.texture);
    vat_bind_crowd_data(painter->data, &draw);
    vat_bind_group(context, group, &draw);
    vat_add_draw(&context->commands, &draw);
}

static void clear(vat_commands *commands, const vat_sheet *sheet, vat_rectangle cells) {
    int size = sheet->cell_pixels;
    vat_add_command(
        commands,
        (vat_command){VAT_CLEAR, .as.image.area = {cells.x * size, cells.y * size,
                                                   cells.width * size, cells.height * size}});
}

static void make_texture(vat_commands *commands, vat_sheet *sheet) {
    vat_sampling sampling = {.mip_levels = ilogb(sheet->cell_pixels) - ilogb(LEAST_MIP_PIXELS)};
    vat_rectangle area = {0, 0, sheet->columns * sheet->cell_pixels,
                          sheet->rows * sheet->cell_pixels};
    vat_add_command(
        commands, (vat_command){VAT_CREATE_IMAGE, vat_need_id(commands, &sheet->texture),
                                .as.image = {VAT_IMAGE, area, .mip_levels = sampling.mip_levels}});
    vat_add_command(commands,
                    (vat_command){VAT_SET_SAMPLING, sheet->texture, .as.sampling = sampling});
}

void vat_paint_pictures(const vat_painter *painter, vat_sheet *sheet,
                        const vat_flipbooks *flipbooks) {
    vat_commands *commands = &painter->context->commands;
    bool is_new = !sheet->texture;
    if (flipbooks->new_pictures.count == 0)
        return;
    if (is_new)
        make_texture(commands, sheet);
    vat_set_target(commands, sheet->texture, 0, sheet->columns * sheet->cell_pixels,
                   sheet->rows * sheet->cell_pixels);
    if (is_new)
        clear(commands, sheet, (vat_rectangle){0, 0, sheet->columns, sheet->rows});
    for (size_t i = 0; !is_new && i < flipbooks->new_pictures.count; i++) {
        int cell = (int)flipbooks->new_pictures.items[i].cell;
        clear(commands, sheet, (vat_rectangle){cell % sheet->columns, cell / sheet->columns, 1, 1});
    }
    for (uint32_t group = 0; group < painter->groups->groups.count; group++)
        paint_group(painter, sheet, flipbooks, group);
    vat_target_host(commands);
    vat_add_command(commands, (vat_command){VAT_MAKE_MIPMAPS, sheet->texture});
}
