/* The ranked risks by brute force: over all pairs, or all contingency tables. */
#ifndef TREADLE_TESTS_RANKED_JUDGE_H
#define TREADLE_TESTS_RANKED_JUDGE_H

#include "backend/ranked.h"

/* The least label must be 0. */
double judge_ranked(const ranked_task *task, const double *score);

#endif
