// The functions of vat_graph.h, and the memory behind them.
#ifndef VAT_GRAPH_API_H
#define VAT_GRAPH_API_H

#include "crowd.h"

// Makes room for any instance to have a graph of so many parameters, in a crowd that has graphs.
bool vat_reserve_graph_instances(vat_crowd *crowd, int parameter_count);

#endif
