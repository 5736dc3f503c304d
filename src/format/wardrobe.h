// Pieces and colour groups: which of an asset's parts an outfit shows, and which share a colour.
#ifndef VAT_WARDROBE_H
#define VAT_WARDROBE_H

#include <vat/vat.h>

enum {
    VAT_MAX_PIECES = 16384,
    VAT_MAX_COLOR_GROUPS = 8,
};

// Pieces by number, from 0. In an outfit, each is worn over those before it.
typedef struct vat_piece_list {
    const int *pieces;
    int count;
} vat_piece_list;

// When one part shows, and what colours it.
typedef struct vat_part_rules {
    int piece, group;       // or -1
    vat_piece_list under;   // it gives way to any of these that is worn over its own piece
    vat_piece_list without; // it shows only if none of these is worn
    vat_piece_list *with;   // and only if some piece of each of these lists is
    int with_count;
} vat_part_rules;

// All zero for an asset that has neither pieces nor groups.
typedef struct vat_wardrobe {
    vat_part_rules *parts;
    vat_piece_list default_outfit;
} vat_wardrobe;

// Whether the outfit shows a part. This holds for any asset.
bool vat_outfit_shows(const vat_asset *asset, vat_piece_list outfit, uint32_t part);

// The number of the piece or group with this name. Otherwise -1, and `error` lists the known names.
int vat_look_up_piece(const vat_asset *asset, const char *name, vat_error *error);
int vat_look_up_group(const vat_asset *asset, const char *name, vat_error *error);

// Turns names into an outfit, whose `numbers` need room for the asset's count of pieces. A piece
// that is named twice counts at its last place. Returns their count, or -1 with `error` set.
int vat_number_pieces(const vat_asset *asset, const char *const *names, int count, int *numbers,
                      vat_error *error);

#endif
