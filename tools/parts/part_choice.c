#include "part_choice.h"

#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LIST = 240, // in a vat_error, which it shares with a path and a sentence
};

typedef enum purpose {
    FOR_WITHOUT,
    FOR_PIECES,
    FOR_GROUP,
} purpose;

typedef struct pattern {
    struct pattern *next;
    purpose purpose;
    bool has_matched;
    const char *group;
    char text[]; // followed by the group's name
} pattern;

struct part_chooser {
    pattern *patterns, **end;
    char *known; // each holder's name after ", ", as far as memory allowed
    size_t known_length, latest;
};

static bool add_pattern(part_chooser *chooser, purpose why, const char *text, size_t length,
                        const char *group, size_t group_length) {
    pattern *added = calloc(1, sizeof *added + length + group_length + 2);
    if (!added)
        return false;
    added->purpose = why;
    memcpy(added->text, text, length);
    added->group = memcpy(added->text + length + 1, group, group_length);
    *chooser->end = added;
    chooser->end = &added->next;
    return true;
}

static bool add_patterns(part_chooser *chooser, purpose why, const string_list *list) {
    for (int i = 0; i < list->count; i++)
        if (!add_pattern(chooser, why, list->items[i], strlen(list->items[i]), "", 0))
            return false;
    return true;
}

// "NAME=A,B" or "NAME=A+B"; a lone "NAME" is its own pattern.
static bool add_group(part_chooser *chooser, const char *entry) {
    size_t name_length = strcspn(entry, "=");
    const char *text = entry[name_length] ? entry + name_length + 1 : entry;
    for (;; text++) {
        size_t length = strcspn(text, ",+");
        if (!add_pattern(chooser, FOR_GROUP, text, length, entry, name_length))
            return false;
        text += length;
        if (!*text)
            return true;
    }
}

part_chooser *create_part_chooser(const import_request *request) {
    part_chooser *chooser = calloc(1, sizeof *chooser);
    if (!chooser)
        return NULL;
    chooser->end = &chooser->patterns;
    bool whole = add_patterns(chooser, FOR_WITHOUT, &request->without) &&
                 add_patterns(chooser, FOR_PIECES, &request->pieces);
    for (int i = 0; whole && i < request->groups.count; i++)
        whole = add_group(chooser, request->groups.items[i]);
    if (whole)
        return chooser;
    destroy_part_chooser(chooser);
    return NULL;
}

void destroy_part_chooser(part_chooser *chooser) {
    if (!chooser)
        return;
    for (pattern *each = chooser->patterns, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(chooser->known);
    free(chooser);
}

// A holder's parts come together, so only the latest name can repeat.
static void remember_holder(part_chooser *chooser, const char *name) {
    char clean[128];
    printable(name, clean, sizeof clean);
    if (chooser->known && strcmp(chooser->known + chooser->latest, clean) == 0)
        return;
    size_t size = strlen(clean) + sizeof ", ";
    char *known = realloc(chooser->known, chooser->known_length + size);
    if (!known)
        return;
    snprintf(known + chooser->known_length, size, ", %s", clean);
    chooser->known = known;
    chooser->latest = chooser->known_length + 2;
    chooser->known_length += size - 1;
}

static bool matches(const char *text, const char *name) {
    return name && matches_pattern(text, name);
}

part_choice choose_part(part_chooser *chooser, const part_names *names) {
    part_choice choice = {0};
    if (chooser->patterns)
        remember_holder(chooser, names->holder);
    for (pattern *each = chooser->patterns; each; each = each->next) {
        bool is_match = matches(each->text, names->holder) ||
                        (each->purpose != FOR_PIECES &&
                         (matches(each->text, names->full) || matches(each->text, names->kind))) ||
                        (each->purpose == FOR_GROUP && matches(each->text, names->piece));
        each->has_matched |= is_match;
        choice.is_left_out |= is_match && each->purpose == FOR_WITHOUT;
        choice.is_named_as_piece |= is_match && each->purpose == FOR_PIECES;
        choice.group = is_match && each->purpose == FOR_GROUP ? each->group : choice.group;
    }
    return choice;
}

bool check_patterns(const part_chooser *chooser, const char *holders, vat_error *error) {
    static const char *const options[] = {"--without", "--pieces", "--group"};
    const pattern *unmatched = chooser->patterns;
    while (unmatched && unmatched->has_matched)
        unmatched = unmatched->next;
    if (!unmatched)
        return true;
    const char *known = chooser->known ? chooser->known + 2 : "none";
    if (strlen(known) > LONGEST_LIST) {
        fprintf(stderr, "The %s are: %s\n", holders, known);
        known = "listed above";
    }
    char text[80];
    error->code = VAT_ERROR_NOT_FOUND;
    snprintf(error->message, sizeof error->message, "%s \"%s\" matches no part; the %s are %s",
             options[unmatched->purpose], printable(unmatched->text, text, sizeof text), holders,
             known);
    return false;
}
