#include "pictures.h"

#include "platform.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MAX_PICTURES = 16384,
    MAX_FILE_BYTES = 1 << 30,
    CLEAR_MARGIN = 2, // pixels that trimming leaves, so that filtering can soften the edge
};

typedef struct picture_reader {
    const import_request *request;
    picture_list *list;
    vat_error *error;
} picture_reader;

bool sprite_fail(vat_error *error, vat_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool out_of_memory(const picture_reader *reader) {
    return sprite_fail(reader->error, VAT_ERROR_MEMORY, "%s: out of memory",
                       reader->request->source);
}

static bool too_many(const picture_reader *reader) {
    return sprite_fail(reader->error, VAT_ERROR_LIMIT, "%s: a sprite has up to %d pictures",
                       reader->request->source, MAX_PICTURES);
}

// ---- Cells --------------------------------------------------------------------------------------

// Columns and rows from `min` to `max` - 1.
typedef struct pixel_area {
    int min[2], max[2];
} pixel_area;

static const uint8_t *pixel_at(const decoded_image *image, int x, int y) {
    return image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
}

// The part of a cell that is not clear, with a margin. It is inside out if there is none.
static pixel_area trim(const decoded_image *image, pixel_area cell, bool premultiplied) {
    pixel_area used = {{INT_MAX, INT_MAX}, {0, 0}};
    for (int y = cell.min[1]; y < cell.max[1]; y++)
        for (int x = cell.min[0]; x < cell.max[0]; x++) {
            const uint8_t *pixel = pixel_at(image, x, y);
            bool shows = pixel[3] || (premultiplied && (pixel[0] || pixel[1] || pixel[2]));
            for (int i = 0; shows && i < 2; i++) {
                int low = (i ? y : x) - CLEAR_MARGIN, high = (i ? y : x) + CLEAR_MARGIN + 1;
                low = low > cell.min[i] ? low : cell.min[i];
                high = high < cell.max[i] ? high : cell.max[i];
                used.min[i] = low < used.min[i] ? low : used.min[i];
                used.max[i] = high > used.max[i] ? high : used.max[i];
            }
        }
    return used;
}

static bool add_cell(const picture_reader *reader, const decoded_image *image, pixel_area cell) {
    if (reader->list->count == MAX_PICTURES)
        return too_many(reader);
    sprite_picture *picture = &reader->list->items[reader->list->count++];
    picture->whole_width = cell.max[0] - cell.min[0];
    picture->whole_height = cell.max[1] - cell.min[1];
    pixel_area used = trim(image, cell, reader->request->alpha == VAT_ALPHA_PREMULTIPLIED);
    if (used.min[0] >= used.max[0] || used.min[1] >= used.max[1])
        return true;
    picture->left = used.min[0] - cell.min[0];
    picture->bottom = cell.max[1] - used.max[1];
    decoded_image *kept = &picture->image;
    kept->width = used.max[0] - used.min[0];
    kept->height = used.max[1] - used.min[1];
    size_t row_bytes = 4 * (size_t)kept->width;
    kept->pixels = malloc(row_bytes * (size_t)kept->height);
    for (int y = 0; kept->pixels && y < kept->height; y++)
        memcpy(kept->pixels + (size_t)y * row_bytes, pixel_at(image, used.min[0], used.min[1] + y),
               row_bytes);
    return kept->pixels || out_of_memory(reader);
}

static bool add_cells(const picture_reader *reader, const char *path, const decoded_image *image) {
    const int *grid = reader->request->sprite.grid;
    int columns = grid[0] ? grid[0] : 1, rows = grid[1] ? grid[1] : 1;
    if (image->width % columns != 0 || image->height % rows != 0)
        return sprite_fail(reader->error, VAT_ERROR_ARGUMENT,
                           "%s: %dx%d pixels do not divide into %d columns and %d rows; --grid "
                           "counts the cells, which must be of one size",
                           path, image->width, image->height, columns, rows);
    int width = image->width / columns, height = image->height / rows;
    for (int y = 0; y < image->height; y += height)
        for (int x = 0; x < image->width; x += width)
            if (!add_cell(reader, image, (pixel_area){{x, y}, {x + width, y + height}}))
                return false;
    return true;
}

static bool add_file(const picture_reader *reader, const char *path) {
    file_status status = platform_file_status(path);
    bool exists = status.kind != FILE_ABSENT;
    if (exists && (status.kind != FILE_PLAIN || status.size > MAX_FILE_BYTES))
        return sprite_fail(reader->error, VAT_ERROR_FILE, "%s: it is not a file of up to 1 GiB",
                           path);
    FILE *file = exists ? fopen(path, "rb") : NULL;
    if (!file)
        return sprite_fail(reader->error, VAT_ERROR_FILE, "%s: %s", path, strerror(errno));
    if (reader->request->note_input)
        reader->request->note_input(path);
    void *bytes = malloc((size_t)status.size + 1);
    size_t size = bytes ? fread(bytes, 1, (size_t)status.size, file) : 0;
    fclose(file);
    decoded_image image = {0};
    bool decoded =
        bytes ? image_decode(bytes, size, path, &image, reader->error) : out_of_memory(reader);
    free(bytes);
    bool added = decoded && add_cells(reader, path, &image);
    free(image.pixels);
    return added;
}

// ---- Sequences ----------------------------------------------------------------------------------

// A path with a place for a number in its file's name: a run of #, or %d with any width.
typedef struct name_pattern {
    const char *path, *name; // the second is the end of the first
    const char *number, *rest;
} name_pattern;

typedef struct numbered_file {
    unsigned long long number;
    char name[PLATFORM_NAME_SIZE];
} numbered_file;

static bool parse_pattern(const char *path, name_pattern *pattern) {
    *pattern = (name_pattern){path, platform_file_name(path)};
    for (const char *at = pattern->name; *at; at++) {
        const char *letter = at + 1 + strspn(at + 1, DIGITS);
        if (*at != '#' && !(*at == '%' && *letter == 'd'))
            continue;
        pattern->number = at;
        pattern->rest = *at == '#' ? at + strspn(at, "#") : letter + 1;
        return true;
    }
    return false;
}

static bool matches(const name_pattern *pattern, const char *name, numbered_file *file) {
    size_t before = (size_t)(pattern->number - pattern->name);
    size_t digits = strncmp(name, pattern->name, before) == 0 ? strspn(name + before, DIGITS) : 0;
    if (digits == 0 || strcmp(name + before + digits, pattern->rest) != 0)
        return false;
    file->number = strtoull(name + before, NULL, 10);
    snprintf(file->name, sizeof file->name, "%s", name);
    return true;
}

static int compare_files(const void *first, const void *second) {
    const numbered_file *a = first, *b = second;
    return a->number == b->number ? strcmp(a->name, b->name) : a->number < b->number ? -1 : 1;
}

// `files` has room for one more than the most. Returns their count, or -1 after a failure.
static int list_files(const picture_reader *reader, const name_pattern *pattern,
                      numbered_file *files) {
    char folder[PLATFORM_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(pattern->name - pattern->path), pattern->path);
    folder_listing *entries = platform_open_listing(folder);
    if (!entries) {
        sprite_fail(reader->error, VAT_ERROR_FILE, "%s: %s", pattern->path, strerror(errno));
        return -1;
    }
    if (reader->request->note_input) // a picture that joins the sequence changes only the folder
        reader->request->note_input(folder);
    int count = 0;
    for (const char *name; count <= MAX_PICTURES && (name = platform_next_name(entries));)
        count += matches(pattern, name, &files[count]);
    platform_close_listing(entries);
    qsort(files, (size_t)count, sizeof *files, compare_files);
    return count;
}

static bool add_files(const picture_reader *reader, const name_pattern *pattern,
                      const numbered_file *files, int count) {
    const vat_recorder_desc *desc = &reader->request->recorder;
    bool warned = false;
    for (int i = 0; i < count; i++) {
        char text[PLATFORM_PATH_SIZE + 2 * sizeof files->name];
        if (i > 0 && files[i].number == files[i - 1].number)
            return sprite_fail(reader->error, VAT_ERROR_ARGUMENT,
                               "%s: %s and %s have the same number", pattern->path,
                               files[i - 1].name, files[i].name);
        if (i > 0 && files[i].number != files[i - 1].number + 1 && desc->log && !warned) {
            snprintf(text, sizeof text,
                     "the sequence skips from %s to %s, and plays on without a pause",
                     files[i - 1].name, files[i].name);
            desc->log(VAT_OK, text, desc->log_user);
            warned = true;
        }
        snprintf(text, sizeof text, "%.*s%s", (int)(pattern->name - pattern->path), pattern->path,
                 files[i].name);
        if (!add_file(reader, text))
            return false;
    }
    return true;
}

static bool add_sequence(const picture_reader *reader, const name_pattern *pattern) {
    numbered_file *files = calloc(MAX_PICTURES + 1, sizeof *files);
    if (!files)
        return out_of_memory(reader);
    int count = list_files(reader, pattern, files);
    if (count == 0)
        sprite_fail(reader->error, VAT_ERROR_FILE,
                    "%s: no file has this name with a number for %.*s", pattern->path,
                    (int)(pattern->rest - pattern->number), pattern->number);
    bool added = count > MAX_PICTURES ? too_many(reader)
                                      : count > 0 && add_files(reader, pattern, files, count);
    free(files);
    return added;
}

bool read_pictures(const import_request *request, picture_list *list, vat_error *error) {
    picture_reader reader = {request, list, error};
    *list = (picture_list){calloc(MAX_PICTURES, sizeof *list->items)};
    if (!list->items)
        return out_of_memory(&reader);
    name_pattern pattern;
    bool is_sequence = platform_file_status(request->source).kind == FILE_ABSENT &&
                       parse_pattern(request->source, &pattern);
    return is_sequence ? add_sequence(&reader, &pattern) : add_file(&reader, request->source);
}

void free_pictures(picture_list *list) {
    for (int i = 0; i < list->count; i++)
        free(list->items[i].image.pixels);
    free(list->items);
}
