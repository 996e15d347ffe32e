/* The rules that the adaptive methods apply. */
#ifndef TREADLE_INTEGRATE_REGION_RULES_H
#define TREADLE_INTEGRATE_REGION_RULES_H

#include "backend/regions.h"
#include "treadle/context.h"

/* The 21-point Gauss-Kronrod rule in one dimension, and a fully symmetric one in more. With `guards_faces` it
 * also has a point just inside each face, to notice a jump beyond the others where there are no bounds to show it. */
treadle_status region_rule_create(treadle_context *context, int dimensions, bool guards_faces, region_rule *rule);
void region_rule_release(region_rule *rule);

#endif
