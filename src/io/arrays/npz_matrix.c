#include "io/arrays/npz_matrix.h"

#include "io/number_type.h"

/* In place: each float lands on doubles that have been read. */
static treadle_status round_to_floats(const input_file *input, sparse_entries *matrix) {
  bool has_warned = false;
  for (int64_t i = 0; i < matrix->entries; i++) {
    const double value = matrix->values[i];
    if (overflows_float(value)) return REFUSE_FILE(input, "the value %g " OVERFLOWS_FLOAT, value);
    if (vanishes_in_float(value) && !has_warned) {
      notify(input->context, TREADLE_WARNING, "%s: the value %g " VANISHES_IN_FLOAT, input->name, value);
      has_warned = true;
    }
    memcpy((char *)matrix->values + i * sizeof(float), &(float){(float)value}, sizeof(float));
  }
  return TREADLE_OK;
}

static treadle_status read_entries(const npz_file *file, treadle_number_type type, sparse_entries *matrix) {
  if (!npz_is_sparse(file))
    return REFUSE_FILE(file->input, "%s", "it holds no sparse matrix: write one with scipy.sparse.save_npz");
  TRY(npz_read_sparse(file, matrix));
  return type == TREADLE_FLOAT ? round_to_floats(file->input, matrix) : TREADLE_OK;
}

treadle_status npz_read_matrix(input_file *input, treadle_number_type type, treadle_matrix_arrays *arrays) {
  npz_file file;
  sparse_entries matrix = {0};
  treadle_status status = npz_open(input, &file);
  if (status == TREADLE_OK) status = read_entries(&file, type, &matrix);
  buffer_release(&file.members);
  if (status != TREADLE_OK) {
    sparse_entries_release(&matrix);
    return status;
  }
  *arrays = (treadle_matrix_arrays){sizeof *arrays,
                                    .format = TREADLE_COO,
                                    .type = type,
                                    .memory = TREADLE_HOST,
                                    .index_type = TREADLE_INT32,
                                    .rows = matrix.rows,
                                    .columns = matrix.columns,
                                    .entries = matrix.entries,
                                    .row_of = matrix.row_of,
                                    .column_of = matrix.column_of,
                                    .values = matrix.values};
  return TREADLE_OK;
}
