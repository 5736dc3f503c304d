// An outfit on a command line: the names of pieces, joined by plus signs.
#ifndef VAT_CLI_OUTFIT_H
#define VAT_CLI_OUTFIT_H

#include "options.h"

typedef struct outfit_names {
    string_list pieces;
    char unknown[128]; // the first name that is no piece's, which then ends the list
} outfit_names;

// A known name that has a plus sign of its own is taken whole. "" is the outfit of no pieces.
// False if some name is unknown.
bool split_outfit(const char *text, const char *const *known, int known_count, outfit_names *out);

#endif
