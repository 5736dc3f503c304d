// The baker's messages, for a user of the command line.
#ifndef VAT_TOOL_ADVICE_H
#define VAT_TOOL_ADVICE_H

#include <stddef.h>

// The baker's advice names the settings of its C API. This copies a message into `buffer`, which
// it returns, with the flags of `vat bake` in their place.
const char *advise_with_flags(const char *message, char *buffer, size_t size);

#endif
