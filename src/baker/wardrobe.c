// Takes the pieces and the parts' rules, and writes them into vat.mesh.json.
#include "text.h"

static bool are_pieces(const vat_recorder *recorder, const int *pieces, int count) {
    if (count < 0 || count > recorder->desc.piece_count || (count > 0 && !pieces))
        return false;
    for (int i = 0; i < count; i++)
        if (pieces[i] < 1 || pieces[i] > recorder->desc.piece_count)
            return false;
    return true;
}

static const int *copy_numbers(vat_recorder *recorder, const int *numbers, int count) {
    int *copy = vat_recorder_allocate(recorder, &recorder->arena, (size_t)count, sizeof *copy);
    return copy && count > 0 ? memcpy(copy, numbers, (size_t)count * sizeof *copy) : copy;
}

void vat_copy_pieces(vat_recorder *recorder) {
    vat_recorder_desc *desc = &recorder->desc;
    if (desc->piece_count > VAT_MAX_PIECES)
        vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                          "there are %d pieces, and an asset may have %d; bake fewer pieces",
                          desc->piece_count, VAT_MAX_PIECES);
    else if (desc->piece_count < 0 || (desc->piece_count > 0 && !desc->piece_names))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_recorder_desc.piece_names must have piece_count names");
    else if (!are_pieces(recorder, desc->default_pieces, desc->default_piece_count))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_recorder_desc.default_pieces must be pieces, counted from 1");
    if (!vat_recorder_ok(recorder) || desc->piece_count == 0)
        return;
    const char **names = vat_recorder_allocate(recorder, &recorder->arena,
                                               (size_t)desc->piece_count + 1, sizeof *names);
    for (int i = 0; names && i < desc->piece_count; i++) {
        const char *name = vat_copy_text(recorder, desc->piece_names[i]);
        if (vat_find_name(names, name) >= 0)
            vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                              "two pieces are named \"%.100s\"; rename one", name);
        names[i] = name;
    }
    desc->piece_names = names;
    desc->default_pieces = copy_numbers(recorder, desc->default_pieces, desc->default_piece_count);
}

static bool has_valid_rules(const vat_recorder *recorder, const vat_part_desc *part) {
    if (part->piece < 0 || part->piece > recorder->desc.piece_count || part->rule_count < 0 ||
        (part->rule_count > 0 && !part->rules))
        return false;
    unsigned seen = 0;
    for (int i = 0; i < part->rule_count; i++) {
        const vat_piece_rule *rule = &part->rules[i];
        if ((unsigned)rule->kind > VAT_PIECES_WITHOUT || seen >> rule->kind & 1 ||
            rule->piece_count == 0 || !are_pieces(recorder, rule->pieces, rule->piece_count))
            return false;
        seen |= rule->kind == VAT_PIECES_WITH ? 0 : 1u << rule->kind;
    }
    return true;
}

static void copy_group(vat_recorder *recorder, vat_part_desc *part) {
    vat_group_names *groups = &recorder->groups;
    part->group = part->group && *part->group ? vat_copy_text(recorder, part->group) : NULL;
    if (!part->group || vat_find_name(groups->names, part->group) >= 0)
        return;
    if (groups->count == VAT_MAX_COLOR_GROUPS)
        vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                          "an asset may have %d colour groups, and \"%.100s\" is one more",
                          VAT_MAX_COLOR_GROUPS, part->group);
    else
        groups->names[groups->count++] = part->group;
}

void vat_copy_part_rules(vat_recorder *recorder, vat_part_desc *part) {
    copy_group(recorder, part);
    if (!has_valid_rules(recorder, part)) {
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "part \"%.100s\": its piece and its rules must name pieces, counted from "
                          "1, and only VAT_PIECES_WITH may come twice",
                          part->name);
        return;
    }
    if (part->rule_count == 0)
        return;
    vat_piece_rule *rules =
        vat_recorder_allocate(recorder, &recorder->arena, (size_t)part->rule_count, sizeof *rules);
    for (int i = 0; rules && i < part->rule_count; i++) {
        rules[i] = part->rules[i];
        rules[i].pieces = copy_numbers(recorder, rules[i].pieces, rules[i].piece_count);
    }
    part->rules = rules;
}

static void put_pieces(vat_text *text, const int *pieces, int count) {
    vat_put(text, "[");
    for (int i = 0; i < count; i++)
        vat_put(text, i ? ",%d" : "%d", pieces[i] - 1);
    vat_put(text, "]");
}

static void put_names(vat_text *text, const char *key, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (i == 0)
            vat_put(text, ",\n  %q: [", key);
        vat_put(text, "%q%s", names[i], i + 1 < count ? ", " : "]");
    }
}

void vat_put_wardrobe(vat_text *text) {
    const vat_recorder *recorder = text->builder->recorder;
    put_names(text, "pieces", recorder->desc.piece_names, recorder->desc.piece_count);
    put_names(text, "groups", recorder->groups.names, recorder->groups.count);
    if (recorder->desc.default_piece_count == 0)
        return;
    vat_put(text, ",\n  \"outfit\": ");
    put_pieces(text, recorder->desc.default_pieces, recorder->desc.default_piece_count);
}

void vat_put_part_rules(vat_text *text, const vat_part_desc *part) {
    if (part->piece > 0)
        vat_put(text, ", \"piece\": %d", part->piece - 1);
    if (part->group)
        vat_put(text, ", \"group\": %d",
                vat_find_name(text->builder->recorder->groups.names, part->group));
    int lists = 0;
    for (int i = 0; i < part->rule_count; i++)
        if (part->rules[i].kind == VAT_PIECES_WITH) {
            vat_put(text, lists++ ? "," : ", \"with\": [");
            put_pieces(text, part->rules[i].pieces, part->rules[i].piece_count);
        }
    vat_put(text, lists ? "]" : "");
    for (int i = 0; i < part->rule_count; i++)
        if (part->rules[i].kind != VAT_PIECES_WITH) {
            vat_put(text, ", %q: ", part->rules[i].kind == VAT_PIECES_UNDER ? "under" : "without");
            put_pieces(text, part->rules[i].pieces, part->rules[i].piece_count);
        }
}
