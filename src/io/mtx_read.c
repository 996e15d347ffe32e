/* A Matrix Market file to arrays. All threads parse pieces, which the calling one joins in order. Memory is taken for
 * what the file can hold, never for what its header promises alone. */
#include "io/mtx_read.h"

#include "base/integers.h"
#include "base/memory.h"
#include "io/file_error.h"
#include "io/mtx_parse.h"
#include "io/number_type.h"

#include <stdlib.h>

enum { PIECE_BYTES = 256 << 10 }; /* its entries are still in cache when they are joined */

typedef struct {
  input_file *input;
  const mtx_header *header;
  treadle_number_type type;
  mtx_entries *slots;
  mtx_entries whole; /* with the file's own line numbers */
} mtx_reader;

/* On huge pages, which a buffer that grows does not get. If this fails, the buffer grows after all. */
static void reserve(buffer *run, int64_t count, size_t item_bytes) {
  run->bytes = allocate(count, item_bytes);
  run->capacity = run->bytes ? count * (int64_t)item_bytes : 0;
}

static void reserve_whole(mtx_reader *reader) {
  const mtx_header *header = reader->header;
  int64_t shortest_line = header->is_array ? sizeof "1" : sizeof "1 1";
  int64_t count = least(header->entries, (input_remaining(reader->input) + 1) / shortest_line);
  if (!header->is_array) {
    if (header->symmetry != MTX_GENERAL) count *= 2;
    reserve(&reader->whole.row_of, count, sizeof(int32_t));
    reserve(&reader->whole.column_of, count, sizeof(int32_t));
  }
  if (mtx_has_values(header)) reserve(&reader->whole.values, count, stored_bytes(reader->type));
}

static void parse_piece(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  mtx_reader *reader = job;
  mtx_parse(reader->header, reader->type, piece, &reader->slots[task->slot], outcome);
}

/* Either triangle may stand for a symmetric matrix. A file with both may be whole, and mirroring would double it. */
static treadle_status check_triangle(const mtx_reader *reader) {
  int64_t below = reader->whole.first_line[BELOW_DIAGONAL], above = reader->whole.first_line[ABOVE_DIAGONAL];
  if (!below || !above) return TREADLE_OK;
  return FAIL_AT_LINE(reader->input->context, reader->input->name, greatest(below, above),
                      "the entry is %s the diagonal, but that of line %" PRId64 " is %s it: list one triangle of a "
                      "symmetric matrix, or the whole under the banner 'general'",
                      above > below ? "above" : "below", least(below, above), above > below ? "below" : "above");
}

static bool join(buffer *whole, const buffer *piece) {
  return piece->length == 0 || buffer_append(whole, piece->bytes, piece->length);
}

static treadle_status commit_piece(void *job, int slot) {
  mtx_reader *reader = job;
  mtx_entries *whole = &reader->whole;
  const mtx_entries *piece = &reader->slots[slot];
  for (int what = 0; what < SIGHTINGS; what++)
    if (!whole->first_line[what] && piece->first_line[what])
      whole->first_line[what] = reader->input->lines + piece->first_line[what];
  TRY(check_triangle(reader));
  whole->listed += piece->listed;
  if (whole->listed > reader->header->entries) return TREADLE_OK; /* the rest is only counted, for the refusal */
  bool fits = join(&whole->row_of, &piece->row_of) && join(&whole->column_of, &piece->column_of) &&
              join(&whole->values, &piece->values);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(reader->input->context);
}

static treadle_status scan_entries(mtx_reader *reader) {
  input_file *input = reader->input;
  int threads = scan_threads(input, PIECE_BYTES), slots = pipeline_slots(threads);
  reader->slots = pipeline_allocate(slots, sizeof *reader->slots);
  if (!reader->slots) return OUT_OF_MEMORY(input->context);
  treadle_status status =
      scan_text(input, &(text_consumer){reader, "read", PIECE_BYTES, threads, parse_piece, commit_piece});
  for (int slot = 0; slot < slots; slot++) mtx_entries_release(&reader->slots[slot]);
  free(reader->slots);
  return status;
}

static treadle_status check_count(const mtx_reader *reader) {
  const mtx_header *header = reader->header;
  if (reader->whole.listed == header->entries) return TREADLE_OK;
  return FAIL_AT_LINE(reader->input->context, reader->input->name, header->sizes_line,
                      "%" PRId64 " %s promised, %" PRId64 " found%s", header->entries,
                      header->entries == 1 ? "entry" : "entries", reader->whole.listed,
                      header->symmetry == MTX_GENERAL ? "" : " (a symmetric matrix lists one triangle)");
}

/* Replaces the lower triangle of an array by the whole square. */
static treadle_status unfold_triangle(mtx_reader *reader) {
  const treadle_number_type type = reader->type;
  const int64_t size = reader->header->rows;
  const bool is_skew = reader->header->symmetry == MTX_SKEW;
  char *square = allocate_zeroed(size * size, stored_bytes(type));
  if (!square) return OUT_OF_MEMORY(reader->input->context);
  for (int64_t column = 0, entry = 0; column < size; column++)
    for (int64_t row = column + is_skew; row < size; row++) {
      double value = stored_number(type, reader->whole.values.bytes, entry++);
      store_number(type, square, column * size + row, value);
      store_number(type, square, row * size + column, is_skew ? -value : value);
    }
  buffer_release(&reader->whole.values);
  reader->whole.values.bytes = square;
  return TREADLE_OK;
}

static void warn_of(const mtx_reader *reader, mtx_sighting what, const char *text) {
  int64_t line = reader->whole.first_line[what];
  if (line)
    notify(reader->input->context, TREADLE_WARNING, "%s: line %" PRId64 ": %s", reader->input->name, line, text);
}

static treadle_status read_whole(mtx_reader *reader) {
  reserve_whole(reader);
  TRY(scan_entries(reader));
  TRY(check_count(reader));
  if (reader->header->is_array && reader->header->symmetry != MTX_GENERAL) TRY(unfold_triangle(reader));
  warn_of(reader, VALUE_IN_PATTERN,
          "the entry has a value, but the banner says 'pattern', so all count as 1; to use the values, say 'real'");
  warn_of(reader, VALUE_VANISHES, "the value " VANISHES_IN_FLOAT);
  return TREADLE_OK;
}

treadle_status mtx_read_entries(input_file *input, const mtx_header *header, treadle_number_type type,
                                treadle_matrix_arrays *arrays) {
  mtx_reader reader = {.input = input, .header = header, .type = type};
  treadle_status status = read_whole(&reader);
  if (status != TREADLE_OK) {
    mtx_entries_release(&reader.whole);
    return status;
  }
  *arrays = (treadle_matrix_arrays){.size = sizeof *arrays,
                                    .format = header->is_array ? TREADLE_DENSE_COLUMNS : TREADLE_COO,
                                    .type = type,
                                    .memory = TREADLE_HOST,
                                    .index_type = TREADLE_INT32,
                                    .rows = header->rows,
                                    .columns = header->columns,
                                    .entries = reader.whole.row_of.length / (int64_t)sizeof(int32_t),
                                    .row_of = reader.whole.row_of.bytes,
                                    .column_of = reader.whole.column_of.bytes,
                                    .values = reader.whole.values.bytes};
  return TREADLE_OK;
}
