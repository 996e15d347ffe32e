/* Gathering a number_survey, row by row and then block by block. */
#ifndef TREADLE_DATA_SURVEY_H
#define TREADLE_DATA_SURVEY_H

#include "data/dataset.h"

#include <math.h>

#define EMPTY_SURVEY ((number_survey){.smallest_value = INFINITY})

/* Takes in a row of finite numbers. `line` is at least 1, and `values` may be NULL when all are 1. */
void survey_row(number_survey *survey, int64_t line, double label, int64_t entries, const double *values);

/* Takes in the survey of the rows that come next, whose line 1 follows `lines_before` others. */
void survey_extend(number_survey *survey, const number_survey *next, int64_t lines_before);

/* Surveys a data set afresh, after its rows have changed. */
void survey_again(treadle_dataset *dataset);

#endif
