// The pieces and the parts' rules, as the Spine sampler streams them.
#ifndef VAT_SPINE_STREAM_WARDROBE_H
#define VAT_SPINE_STREAM_WARDROBE_H

#include "part_choice.h"
#include "record.h"

// A zeroed one is empty. The two take_...() functions return false when out of memory.
typedef struct stream_wardrobe {
    char **piece_names;
    int piece_count;
    vat_piece_rule *rules; // of the latest part
    part_chooser *chooser;
} stream_wardrobe;

// Reads the pieces of a HEAD into `desc`, which then points into the record.
bool take_pieces(stream_record *record, stream_wardrobe *wardrobe, const import_request *request,
                 vat_recorder_desc *desc);

// Reads the piece and the rules that end a PART or a MASK. They last until the next call.
bool take_rules(stream_record *record, stream_wardrobe *wardrobe, vat_part_desc *part);

// Gives a part its group, and says whether it is to be baked.
bool choose_streamed_part(const stream_wardrobe *wardrobe, const char *attachment,
                          vat_part_desc *part);

void free_stream_wardrobe(stream_wardrobe *wardrobe);

#endif
