/* One list of cases for a bundle's planes and its inner solver, on either back end. */
#ifndef TREADLE_TESTS_PLANE_CASES_H
#define TREADLE_TESTS_PLANE_CASES_H

#include "backend/backend.h"

void check_planes(backend *device);

#endif
