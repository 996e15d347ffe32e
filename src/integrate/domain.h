/* Builds integrands by changes of variable. */
#ifndef TREADLE_INTEGRATE_DOMAIN_H
#define TREADLE_INTEGRATE_DOMAIN_H

#include "backend/integrand.h"
#include "formula/graph.h"

/* Completes `f`, whose other members are set, with the formulas at these nodes. */
treadle_status integrand_from_graph(treadle_context *context, const graph *g, int weighted, const int *coordinates,
                                    integrand *f);

#endif
