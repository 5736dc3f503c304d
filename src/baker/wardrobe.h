// The recorder's pieces and colour groups.
#ifndef VAT_BAKER_WARDROBE_H
#define VAT_BAKER_WARDROBE_H

#include "format/wardrobe.h"

#include <vat/vat_bake.h>

typedef struct vat_group_names {
    const char *names[VAT_MAX_COLOR_GROUPS + 1]; // ends with NULL
    int count;
} vat_group_names;

// Both check what the caller gave, and replace it by a copy: the pieces in the recorder's desc, and
// the piece, rules and group of a part. They fail the recorder if something is wrong.
void vat_copy_pieces(vat_recorder *recorder);
void vat_copy_part_rules(vat_recorder *recorder, vat_part_desc *part);

#endif
