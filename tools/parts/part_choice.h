// What --without, --group and --pieces say of each part, for every importer. They name parts by
// patterns, in which * and ? are wildcards.
#ifndef VAT_TOOL_PART_CHOICE_H
#define VAT_TOOL_PART_CHOICE_H

#include "importer.h"

typedef struct part_chooser part_chooser;

// A pattern may match any of these. All but the first two may be NULL.
typedef struct part_names {
    const char *full;
    const char *holder; // its slot or node
    const char *kind;   // its attachment or material
    const char *piece;  // for --group only
} part_names;

typedef struct part_choice {
    bool is_left_out;
    bool is_named_as_piece;
    const char *group; // lasts as long as the chooser; or NULL
} part_choice;

// NULL when out of memory.
part_chooser *create_part_chooser(const import_request *request);
void destroy_part_chooser(part_chooser *chooser);

part_choice choose_part(part_chooser *chooser, const part_names *names);

// Call once every part has been chosen. False if some pattern matched none, and then `error` lists
// the names that it could have matched. `holders` says what those are, such as "slots".
bool check_patterns(const part_chooser *chooser, const char *holders, vat_error *error);

#endif
