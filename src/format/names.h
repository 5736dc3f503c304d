// The known names, for the message about an unknown one.
#ifndef VAT_NAMES_H
#define VAT_NAMES_H

#include <stddef.h>

// Writes one or more names with commas between, in at least 64 bytes. A list that is too long for
// its room starts at the name that is most like `near`.
void vat_list_names(const char *const *names, int count, const char *near, char *text, size_t room);

#endif
