// Instances come and go.
#ifndef VAT_SPAWN_H
#define VAT_SPAWN_H

#include "crowd.h"

// Checks `desc` and makes room, so that vat_add_instance() cannot fail. It reports its failures.
vat_result vat_prepare_spawn(vat_crowd *crowd, const vat_spawn_desc *desc);

// `model` is the index of the desc's model in the crowd's table.
vat_instance vat_add_instance(vat_crowd *crowd, const vat_spawn_desc *desc, int model);

#endif
