// Errors and warnings of the Spine importer. Both are one line, free of control characters.
#ifndef VAT_SPINE_REPORT_H
#define VAT_SPINE_REPORT_H

#include "importer.h"
#include "output.h"

// Returns false.
bool spine_fail(vat_error *error, vat_result code, const char *format, ...) CLI_PRINTF(3, 4);

void spine_warn(const import_request *request, const char *format, ...) CLI_PRINTF(2, 3);

#endif
