/* Text to a model. All threads parse pieces of the weights; the calling one, which alone knows how many
 * rows came before a piece, copies them into place. */
#include "io/model_read.h"

#include "base/integers.h"
#include "io/file_error.h"
#include "io/model_header.h"
#include "io/model_rows.h"
#include "io/parse_number.h"
#include "io/text_scan.h"
#include "io/tokens.h"

#include <math.h>
#include <stdlib.h>

/* Small enough that a piece's weights are still in cache when they are copied. */
enum { PIECE_BYTES = 256 << 10 };

typedef struct {
  OWN_CACHE_LINE buffer weights; /* of double: whole lines */
  buffer blank_lines;            /* of int64_t: their numbers within the piece */
} parsed_weights;

typedef struct {
  input_file *input;
  row_store store;
  bool is_listed;       /* each line starts with an index, which is parsed as one more weight */
  int numbers;          /* on a line */
  int64_t rows, wanted; /* lines of weights: that are in place, and that the header calls for */
  parsed_weights *slots;
} model_reader;

static bool refuse_weight(const text_piece *piece, const char *text, int found, int columns, piece_outcome *outcome) {
  token word = token_at(text);
  if (piece->lacked_line_end && word.end + 1 == piece->end)
    return refuse_line(outcome, "the file is cut off in the middle of this line");
  if (token_is_empty(word)) return refuse_line(outcome, "expected %d weights, found %d", columns, found);
  return refuse_line(outcome, "the weight %s: %s", number_fault(word), quote(word).text);
}

/* Moves `text` to the end of the line. A weight with nothing after it, not even its space, may have lost digits. */
static inline bool parse_row(const text_piece *piece, const char **text, int columns, double *row,
                             piece_outcome *outcome) {
  const char *cut = piece->lacked_line_end ? piece->end - 1 : NULL;
  for (int column = 0; column < columns; column++) {
    const char *end = find_word_end(*text);
    if (!is_separator(*end) || !parse_number_before(*text, end, &row[column])) end = parse_number(*text, &row[column]);
    if (!end || !is_separator(*end) || end == cut) return refuse_weight(piece, *text, column, columns, outcome);
    *text = skip_blanks(end);
  }
  if (**text == '\n') return true;
  return refuse_line(outcome, "unexpected %s: a line has %d %s", quote(token_at(*text)).text, columns,
                     columns == 1 ? "weight" : "weights");
}

static inline bool parse_line(const text_piece *piece, const char **text, int columns, parsed_weights *parsed,
                              piece_outcome *outcome) {
  int64_t row_bytes = columns * (int64_t)sizeof(double);
  outcome->lines++;
  *text = skip_blanks(*text);
  if (**text == '\n')
    return buffer_append(&parsed->blank_lines, &outcome->lines, sizeof outcome->lines) || run_out_of_memory(outcome);
  if (!buffer_reserve(&parsed->weights, row_bytes)) return run_out_of_memory(outcome);
  if (!parse_row(piece, text, columns, (double *)buffer_end(&parsed->weights), outcome)) return false;
  parsed->weights.length += row_bytes;
  return true;
}

static void parse_weights(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  const model_reader *reader = job;
  parsed_weights *parsed = &reader->slots[task->slot];
  int columns = reader->numbers;
  parsed->weights.length = parsed->blank_lines.length = 0;
  for (const char *text = piece->begin; text < piece->end; text++)
    if (!parse_line(piece, &text, columns, parsed, outcome)) return;
}

/* Both count within the piece: rows from 0, lines from 1. */
static int64_t line_of_row(const parsed_weights *parsed, int64_t row) {
  const int64_t *blank_lines = (const int64_t *)parsed->blank_lines.bytes;
  int64_t blanks = parsed->blank_lines.length / (int64_t)sizeof *blank_lines, line = row + 1;
  for (int64_t i = 0; i < blanks && blank_lines[i] <= line; i++) line++;
  return line;
}

/* Indices rise from 1. The bias, which comes last, has the one after nr_feature. */
static treadle_status place_listed_row(model_reader *reader, const parsed_weights *parsed, int64_t row) {
  row_store *store = &reader->store;
  const input_file *input = reader->input;
  const double *numbers = (const double *)parsed->weights.bytes + row * reader->numbers;
  bool is_bias = store->model->bias >= 0 && reader->rows + row + 1 == reader->wanted;
  double index = numbers[0];
  int64_t highest = store->span + is_bias, lowest = is_bias ? highest : store->rows + 1;
  if (index >= (double)lowest && index <= (double)highest && index == floor(index))
    return row_store_add_listed(store, (int64_t)index - 1, numbers + 1) ? TREADLE_OK : OUT_OF_MEMORY(input->context);
  int64_t line = input->lines + line_of_row(parsed, row);
  if (is_bias)
    return FAIL_AT_LINE(input->context, input->name, line, "expected the bias, whose index is %" PRId64 ", found %.17g",
                        highest, index);
  return FAIL_AT_LINE(input->context, input->name, line,
                      "the index %.17g is not a whole number above %" PRId64 " and at most nr_feature", index,
                      store->rows);
}

static treadle_status place_weights(void *job, int slot) {
  model_reader *reader = job;
  const parsed_weights *parsed = &reader->slots[slot];
  const input_file *input = reader->input;
  int64_t rows = parsed->weights.length / (int64_t)sizeof(double) / reader->numbers;
  int64_t room = reader->wanted - reader->rows;
  for (int64_t row = 0; reader->is_listed && row < least(rows, room); row++) TRY(place_listed_row(reader, parsed, row));
  if (rows > room)
    return FAIL_AT_LINE(input->context, input->name, input->lines + line_of_row(parsed, room),
                        "more than the %" PRId64 " lines of weights that the header calls for", reader->wanted);
  if (!reader->is_listed && !row_store_add(&reader->store, (const double *)parsed->weights.bytes, rows))
    return OUT_OF_MEMORY(input->context);
  reader->rows += rows;
  return TREADLE_OK;
}

static treadle_status finish_weights(model_reader *reader) {
  const input_file *input = reader->input;
  if (reader->rows == reader->wanted)
    return row_store_finish(&reader->store) ? TREADLE_OK : OUT_OF_MEMORY(input->context);
  return FAIL_AT_LINE(input->context, input->name, input->lines,
                      "the file is cut off after %" PRId64 " of %" PRId64 " lines of weights", reader->rows,
                      reader->wanted);
}

static treadle_status read_weights(input_file *input, int64_t piece_bytes, weight_lines lines, treadle_model *model) {
  int threads = scan_threads(input, piece_bytes), slots = pipeline_slots(threads);
  bool is_listed = lines.listed >= 0;
  model_reader reader = {.input = input,
                         .store = row_store_begin(model, lines.features, is_listed),
                         .is_listed = is_listed,
                         .numbers = model->columns + is_listed,
                         .wanted = (is_listed ? lines.listed : lines.features) + (model->bias >= 0),
                         .slots = pipeline_allocate(slots, sizeof *reader.slots)};
  if (!reader.slots) return OUT_OF_MEMORY(input->context);
  const text_consumer consumer = {&reader, "read", piece_bytes, threads, parse_weights, place_weights};
  treadle_status status = scan_text(input, &consumer);
  for (int slot = 0; slot < slots; slot++) {
    buffer_release(&reader.slots[slot].weights);
    buffer_release(&reader.slots[slot].blank_lines);
  }
  free(reader.slots);
  if (status == TREADLE_OK) status = finish_weights(&reader);
  row_store_release(&reader.store);
  return status;
}

treadle_status model_read(treadle_context *context, const char *path, int64_t piece_bytes, treadle_model **model) {
  input_file input;
  weight_lines lines;
  *model = NULL;
  treadle_status status = input_open(context, path, &input);
  if (status == TREADLE_OK) status = model_header_read(&input, model, &lines);
  if (status == TREADLE_OK) status = read_weights(&input, piece_bytes, lines, *model);
  status = input_finish(&input, status);
  if (status != TREADLE_OK) {
    treadle_model_destroy(*model);
    *model = NULL;
  }
  return status;
}

treadle_status treadle_model_read(treadle_context *context, const char *path, treadle_model **model) {
  return model_read(context, path, PIECE_BYTES, model);
}
