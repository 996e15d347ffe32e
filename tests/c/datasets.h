#ifndef TREADLE_TESTS_DATASETS_H
#define TREADLE_TESTS_DATASETS_H

#include "data/dataset.h"

/* Checks that the blocks are consistent, and hold exactly the rows of `expected`, whose offsets start at 0. */
void check_dataset_holds(const treadle_dataset *dataset, const row_block *expected);

void check_sighting(sighting actual, double value, int64_t line);

#endif
