#include "io/parsed_rows.h"

#include "data/survey.h"
#include "io/file_error.h"

bool parsed_rows_restart(parsed_rows *rows, int64_t most_entries) {
  const int64_t zero = 0;
  rows->block = (row_block){0};
  rows->columns = rows->dropped = rows->index_zero_line = 0;
  rows->starts.length = rows->labels.length = rows->groups.length = rows->jumps.length = rows->drops.length = 0;
  rows->column_numbers.length = rows->values.length = 0;
  rows->qids = (qid_lines){0};
  rows->survey = EMPTY_SURVEY;
  return buffer_append(&rows->starts, &zero, sizeof zero) &&
         buffer_reserve(&rows->column_numbers, most_entries * (int64_t)sizeof(int32_t)) &&
         buffer_reserve(&rows->values, most_entries * (int64_t)sizeof(double));
}

/* A jump past the piece's last row is left to the next piece, whose first line implies it. */
static treadle_status append_lines(const input_file *input, int64_t rows, const buffer *listed,
                                   treadle_dataset *dataset) {
  const line_jump *jumps = (const line_jump *)listed->bytes;
  const int64_t count = listed->length / (int64_t)sizeof *jumps;
  if (count == 0 || jumps[0].row > 0) TRY(dataset_set_line(input->context, dataset, dataset->rows, input->lines + 1));
  for (int64_t i = 0; i < count && jumps[i].row < rows; i++)
    TRY(dataset_set_line(input->context, dataset, dataset->rows + jumps[i].row, input->lines + jumps[i].line));
  return TREADLE_OK;
}

treadle_status append_stored_rows(const input_file *input, const row_block *block, const buffer *jumps,
                                  const number_survey *survey, treadle_dataset *dataset) {
  if (dataset->rows + block->rows > MOST_ROWS)
    return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: more than %" PRId64 " rows", input->name, MOST_ROWS);
  TRY(append_lines(input, block->rows, jumps, dataset));
  survey_extend(&dataset->survey, survey, input->lines);
  return dataset_append(input->context, dataset, block);
}

void parsed_rows_release(parsed_rows *rows) {
  buffer_release(&rows->drops);
  buffer_release(&rows->jumps);
  buffer_release(&rows->starts);
  buffer_release(&rows->labels);
  buffer_release(&rows->groups);
  buffer_release(&rows->column_numbers);
  buffer_release(&rows->values);
}
