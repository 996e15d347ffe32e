/* Why a record of a table is bad, and what would help. Each records its cause and returns false. */
#ifndef TREADLE_IO_CSV_FAULTS_H
#define TREADLE_IO_CSV_FAULTS_H

#include "io/csv_plan.h"

bool refuse_missing_cell(const csv_plan *plan, int64_t column, token cell, piece_outcome *outcome);
bool refuse_number_cell(const csv_plan *plan, int64_t column, token cell, piece_outcome *outcome);
bool refuse_number_among_classes(const csv_plan *plan, token cell, piece_outcome *outcome);
bool refuse_ragged_row(const csv_plan *plan, int64_t cells, piece_outcome *outcome);

#endif
