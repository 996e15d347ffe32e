/* The one list of cases for the caller's matrix, on either device. On a GPU, half come from arrays on the card. */
#ifndef TREADLE_TESTS_MATRIX_CASES_H
#define TREADLE_TESTS_MATRIX_CASES_H

#include "backend/backend.h"
#include "matrix_samples.h"

/* Shapes from 0 x 0 up, in every format. */
void check_small_matrices(backend *device);

/* One of each kind that a preparation tells apart. At a scale of 1 they have about 100,000 entries, and sides that are
 * several times a GPU's narrowest panel. */
void check_large_matrices(backend *device, int scale);

/* The sample is given these layouts, and they multiply correctly. */
void check_layouts(backend *device, const matrix_sample *sample, const char *plain, const char *transposed);

#endif
