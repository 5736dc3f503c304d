// From a graph's desc to its flat tables.
#ifndef VAT_GRAPH_COMPILER_H
#define VAT_GRAPH_COMPILER_H

#include "crowd.h"

// It reports its failures. Release the graph's arena after one, too.
vat_result vat_compile_graph(vat_crowd *crowd, const vat_graph_desc *desc,
                             vat_compiled_graph *graph);

#endif
