#ifndef VAT_API_ATTACHMENTS_H
#define VAT_API_ATTACHMENTS_H

#include <vat/vat.h>

// Gives the crowd's context the code that draws attachments. Call it before any is made.
void vat_expect_attachments(vat_crowd *crowd);

#endif
