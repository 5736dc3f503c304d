#include "stream_wardrobe.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD = 4,
};

static const int *take_numbers(stream_record *record, int *count) {
    *count = take_count(record, WORD);
    return (const int *)take_words(record, (size_t)*count);
}

bool take_pieces(stream_record *record, stream_wardrobe *wardrobe, const import_request *request,
                 vat_recorder_desc *desc) {
    int count = take_count(record, (size_t)2 * WORD);
    wardrobe->chooser = create_part_chooser(request);
    wardrobe->piece_names = calloc((size_t)count + 1, sizeof *wardrobe->piece_names);
    if (!wardrobe->chooser || !wardrobe->piece_names)
        return false;
    while (wardrobe->piece_count < count) {
        const char *name = take_text(record);
        char *copy = malloc(strlen(name) + 1);
        if (!copy)
            return false;
        wardrobe->piece_names[wardrobe->piece_count++] = memcpy(copy, name, strlen(name) + 1);
    }
    desc->piece_names = (const char *const *)wardrobe->piece_names;
    desc->piece_count = count;
    desc->default_pieces = take_numbers(record, &desc->default_piece_count);
    return true;
}

bool take_rules(stream_record *record, stream_wardrobe *wardrobe, vat_part_desc *part) {
    part->piece = take_int(record, wardrobe->piece_count);
    part->rule_count = take_count(record, (size_t)2 * WORD);
    free(wardrobe->rules);
    part->rules = wardrobe->rules = calloc((size_t)part->rule_count + 1, sizeof *wardrobe->rules);
    if (!wardrobe->rules)
        return false;
    for (vat_piece_rule *rule = wardrobe->rules; rule < part->rules + part->rule_count; rule++) {
        rule->kind = (vat_piece_rule_kind)take_int(record, VAT_PIECES_WITHOUT);
        rule->pieces = take_numbers(record, &rule->piece_count);
    }
    return true;
}

bool choose_streamed_part(const stream_wardrobe *wardrobe, const char *attachment,
                          vat_part_desc *part) {
    const char *piece = part->piece ? wardrobe->piece_names[part->piece - 1] : NULL;
    part_choice choice =
        choose_part(wardrobe->chooser, &(part_names){part->name, part->slot, attachment, piece});
    part->group = choice.group;
    return !choice.is_left_out;
}

void free_stream_wardrobe(stream_wardrobe *wardrobe) {
    for (int i = 0; i < wardrobe->piece_count; i++)
        free(wardrobe->piece_names[i]);
    free((void *)wardrobe->piece_names);
    free(wardrobe->rules);
    destroy_part_chooser(wardrobe->chooser);
}
