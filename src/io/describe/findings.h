/* What looks wrong with a data set. */
#ifndef TREADLE_IO_DESCRIBE_FINDINGS_H
#define TREADLE_IO_DESCRIBE_FINDINGS_H

#include "io/describe/census.h"

/* Whether the labels look like classes, rather than measurements or the names of rows. */
bool labels_are_classes(const treadle_dataset *data, const data_census *census);

/* Whether a column of text has so many values that it names rows rather than groups them. */
bool values_name_rows(int64_t values, int64_t rows);

/* Adds the findings to a description that has all else. False when memory runs out. */
bool add_findings(const data_census *census, treadle_description *description);

#endif
