// The pictures of a sprite: one image, a numbered sequence of images, or the cells of a grid.
#ifndef VAT_SPRITE_PICTURES_H
#define VAT_SPRITE_PICTURES_H

#include "image.h"
#include "importer.h"

// One picture, less its clear borders.
typedef struct sprite_picture {
    decoded_image image; // without pixels if the picture is all clear
    int left, bottom;    // where that lies in the whole picture
    int whole_width, whole_height;
    int part; // for the importer: the number that the recorder gave it, or 0
} sprite_picture;

typedef struct picture_list {
    sprite_picture *items;
    int count;
} picture_list;

// Reads all that the request names. Free the list even after a failure, which sets `error`.
bool read_pictures(const import_request *request, picture_list *list, vat_error *error);
void free_pictures(picture_list *list);

// Sets `error`, and returns false.
bool sprite_fail(vat_error *error, vat_result code, const char *format, ...) CLI_PRINTF(3, 4);

#endif
