/* The cases for the ranked risks, which every back end must pass. */
#ifndef TREADLE_TESTS_RANKED_CASES_H
#define TREADLE_TESTS_RANKED_CASES_H

#include "backend/backend.h"

void check_ranked(backend *given);

#endif
