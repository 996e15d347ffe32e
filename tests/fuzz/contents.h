/* The contents of data sets and models, for the targets that compare them. */
#ifndef TREADLE_TESTS_FUZZ_CONTENTS_H
#define TREADLE_TESTS_FUZZ_CONTENTS_H

#include "data/dataset.h"
#include "data/model.h"
#include "harness.h"

/* It also checks all that dataset.h promises. Where the blocks begin makes no difference. */
void add_dataset(digester *contents, const treadle_dataset *dataset);

file_reader read_model;

/* The model must be the same after it has been written and read. */
void check_model_survives(treadle_context *context, const treadle_model *model);

#endif
