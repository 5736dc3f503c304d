// JSON text: the same bytes in every locale, with floats as short as they can be.
#ifndef VAT_TEXT_H
#define VAT_TEXT_H

#include "builder.h"

typedef struct vat_text {
    vat_asset_builder *builder;
    VAT_LIST(char) bytes;
} vat_text;

// Like printf, with these conversions only:
//   %d int   %u uint32_t   %f float   %g double   %s text as it is   %q text as a JSON string
void vat_put(vat_text *text, const char *format, ...);

// Puts a comma, unless an array or object has just opened, and then `space`.
void vat_put_next(vat_text *text, const char *space);

// Hands the text to the builder as a file, and releases it.
bool vat_finish_text(vat_text *text, const char *name);

// skeleton_file.c: the skeleton's share of the manifest, of one of its clips, and of a 2D mesh.
void vat_put_skeleton(vat_text *text);
void vat_put_joint_tracks(vat_text *text, const vat_baked_clip *clip);
void vat_put_influences(vat_text *text);

// wardrobe.c: the keys of vat.mesh.json for pieces and groups, at its top level and in one part.
void vat_put_wardrobe(vat_text *text);
void vat_put_part_rules(vat_text *text, const vat_part_desc *part);

#endif
