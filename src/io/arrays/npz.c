/* scipy.sparse.save_npz writes the arrays `format`, `shape` and `data`, with `indptr` and `indices` for csr and csc,
 * and `row` and `col`, or both as `coords`, for coo. */
#include "io/arrays/npz.h"

#include "base/memory.h"
#include "io/tokens.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ENDING ".npy"

enum { BYTES_A_LINE = 32 }; /* that a row is going to take, even an empty one */

bool npz_is_next(const input_file *input) {
  enum { NAME_LENGTH_AT = 26, NAME_AT = 30 }; /* in the first member's header */
  const buffer *head = &input->pending;
  if (!zip_starts(head->bytes, head->length) || head->length < NAME_AT) return false;
  const int64_t end = NAME_AT + (unsigned char)head->bytes[NAME_LENGTH_AT];
  return end <= head->length && memcmp(head->bytes + end - strlen(ENDING), ENDING, strlen(ENDING)) == 0;
}

treadle_status npz_open(input_file *input, npz_file *file) {
  *file = (npz_file){.input = input};
  int error = zip_list(&input->pending, &file->members);
  return error ? input_fail(input, error) : TREADLE_OK;
}

/* The last of that name, as in NumPy. */
static const zip_member *find_member(const npz_file *file, const char *name) {
  const zip_member *members = (const zip_member *)file->members.bytes;
  const size_t length = strlen(name);
  for (int64_t i = file->members.length / (int64_t)sizeof *members - 1; i >= 0; i--)
    if ((size_t)members[i].name_length == length + strlen(ENDING) && memcmp(members[i].name, name, length) == 0 &&
        memcmp(members[i].name + length, ENDING, strlen(ENDING)) == 0)
      return &members[i];
  return NULL;
}

bool npz_has(const npz_file *file, const char *name) { return find_member(file, name) != NULL; }

treadle_status npz_read(const npz_file *file, const char *name, bool allows_text, npy_array *array) {
  const zip_member *member = find_member(file, name);
  if (!member) return REFUSE_FILE(file->input, "the array '%s' is missing", name);
  char place[MESSAGE_BYTES];
  snprintf(place, sizeof place, "%s: array '%.32s'", file->input->name, name);
  input_file input;
  treadle_status status = input_open_member(file->input, member, place, &input);
  if (status == TREADLE_OK) status = npy_read_array(&input, allows_text, array);
  return input_finish(&input, status);
}

bool npz_is_sparse(const npz_file *file) { return npz_has(file, "format") && npz_has(file, "shape"); }

/* The arrays are read one after another into the same memory. */
typedef struct {
  const npz_file *file;
  sparse_entries *matrix;
  const char *name;
  npy_array array;
  buffer format;
} sparse_reader;

static treadle_status load(sparse_reader *reader, const char *name, bool allows_text) {
  reader->name = name;
  reader->array.items.length = 0;
  reader->array.layout = (array_layout){0};
  return npz_read(reader->file, name, allows_text, &reader->array);
}

static treadle_status refuse_array(const sparse_reader *reader, const char *fault) {
  return REFUSE_FILE(reader->file->input, "the sparse matrix is not valid: its array '%s' %s", reader->name, fault);
}

static treadle_status load_integers(sparse_reader *reader, const char *name, int64_t count) {
  TRY(load(reader, name, false));
  if (reader->array.layout.kind == 'f') return refuse_array(reader, "does not hold integers");
  return reader->array.count == count ? TREADLE_OK : refuse_array(reader, "has the wrong length");
}

static treadle_status read_format(sparse_reader *reader) {
  TRY(load(reader, "format", true));
  if (reader->array.count != 1 || !npy_holds_text(&reader->array.layout)) return refuse_array(reader, "is not a word");
  if (!npy_text(&reader->array, 0, &reader->format)) return OUT_OF_MEMORY(reader->file->input->context);
  const char *format = reader->format.bytes;
  if (strcmp(format, "csr") == 0 || strcmp(format, "csc") == 0 || strcmp(format, "coo") == 0) return TREADLE_OK;
  return REFUSE_FILE(reader->file->input, "the sparse format %s is not read: save the matrix's tocsr()",
                     quote_text(format).text);
}

static treadle_status read_shape(sparse_reader *reader) {
  const input_file *input = reader->file->input;
  TRY(load(reader, "shape", false));
  if (reader->array.count != 2) return REFUSE_FILE(input, "%s", "the sparse array must have two dimensions");
  const double rows = npy_number(&reader->array, 0), columns = npy_number(&reader->array, 1);
  if (!(rows >= 0 && rows <= INT32_MAX && columns >= 0 && columns <= INT32_MAX))
    return REFUSE_FILE(input, "the shape is (%.0f, %.0f), but neither size may be over %d", rows, columns, INT32_MAX);
  if (rows * BYTES_A_LINE > memory_available())
    return REFUSE_FILE(input, "the matrix has %.0f rows, which is more than the free memory holds", rows);
  reader->matrix->rows = (int64_t)rows;
  reader->matrix->columns = (int64_t)columns;
  return TREADLE_OK;
}

static treadle_status read_values(sparse_reader *reader) {
  sparse_entries *matrix = reader->matrix;
  TRY(load(reader, "data", false));
  matrix->entries = reader->array.count;
  matrix->values = allocate(matrix->entries, sizeof *matrix->values);
  matrix->row_of = allocate(matrix->entries, sizeof *matrix->row_of);
  matrix->column_of = allocate(matrix->entries, sizeof *matrix->column_of);
  if (!matrix->values || !matrix->row_of || !matrix->column_of) return OUT_OF_MEMORY(reader->file->input->context);
  for (int64_t i = 0; i < matrix->entries; i++) matrix->values[i] = npy_number(&reader->array, i);
  return TREADLE_OK;
}

/* One index for each entry, from every `step`-th item of the array that is loaded. */
static treadle_status copy_indices(const sparse_reader *reader, int64_t first, int64_t step, int64_t limit,
                                   int32_t *to) {
  for (int64_t i = 0; i < reader->matrix->entries; i++) {
    const double index = npy_number(&reader->array, first + i * step);
    if (index < 0 || index >= (double)limit) return refuse_array(reader, "has an index outside the shape");
    to[i] = (int32_t)index;
  }
  return TREADLE_OK;
}

static treadle_status read_indices(sparse_reader *reader, const char *name, int64_t limit, int32_t *to) {
  TRY(load_integers(reader, name, reader->matrix->entries));
  return copy_indices(reader, 0, 1, limit, to);
}

static treadle_status read_coordinates(sparse_reader *reader) {
  const sparse_entries *matrix = reader->matrix;
  if (!npz_has(reader->file, "coords")) {
    TRY(read_indices(reader, "row", matrix->rows, matrix->row_of));
    return read_indices(reader, "col", matrix->columns, matrix->column_of);
  }
  TRY(load_integers(reader, "coords", 2 * matrix->entries));
  const bool in_pairs = reader->array.layout.fortran_order;
  TRY(copy_indices(reader, 0, 1 + in_pairs, matrix->rows, matrix->row_of));
  return copy_indices(reader, in_pairs ? 1 : matrix->entries, 1 + in_pairs, matrix->columns, matrix->column_of);
}

/* A line is a row under csr, and a column under csc. */
static treadle_status read_offsets(sparse_reader *reader, int64_t lines, int32_t *line_of) {
  static const char FAULT[] = "does not rise from 0 to the number of entries";
  TRY(load_integers(reader, "indptr", lines + 1));
  const double entries = (double)reader->matrix->entries;
  if (npy_number(&reader->array, 0) != 0 || npy_number(&reader->array, lines) != entries)
    return refuse_array(reader, FAULT);
  for (int64_t line = 0, entry = 0; line < lines; line++) {
    const double end = npy_number(&reader->array, line + 1);
    if (end < (double)entry || end > entries) return refuse_array(reader, FAULT);
    while (entry < (int64_t)end) line_of[entry++] = (int32_t)line;
  }
  return TREADLE_OK;
}

static treadle_status read_sparse(sparse_reader *reader) {
  const sparse_entries *matrix = reader->matrix;
  TRY(read_format(reader));
  TRY(read_shape(reader));
  TRY(read_values(reader));
  if (strcmp(reader->format.bytes, "coo") == 0) return read_coordinates(reader);
  if (strcmp(reader->format.bytes, "csr") == 0) {
    TRY(read_offsets(reader, matrix->rows, matrix->row_of));
    return read_indices(reader, "indices", matrix->columns, matrix->column_of);
  }
  TRY(read_offsets(reader, matrix->columns, matrix->column_of));
  return read_indices(reader, "indices", matrix->rows, matrix->row_of);
}

treadle_status npz_read_sparse(const npz_file *file, sparse_entries *matrix) {
  sparse_reader reader = {.file = file, .matrix = matrix};
  treadle_status status = read_sparse(&reader);
  buffer_release(&reader.array.items);
  buffer_release(&reader.format);
  return status;
}

void sparse_entries_release(sparse_entries *matrix) {
  free(matrix->row_of);
  free(matrix->column_of);
  free(matrix->values);
  *matrix = (sparse_entries){0};
}
