/* The rules that the adaptive methods apply. */
#ifndef TREADLE_INTEGRATE_REGION_RULES_H
#define TREADLE_INTEGRATE_REGION_RULES_H

#include "backend/regions.h"
#include "treadle/context.h"

/* The 21-point Gauss-Kronrod rule in one dimension, and a fully symmetric one in more. */
treadle_status region_rule_create(treadle_context *context, int dimensions, region_rule *rule);
void region_rule_release(region_rule *rule);

#endif
