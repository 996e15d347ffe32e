/* treadle matvec: multiplies a Matrix Market matrix by a vector. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "json.h"
#include "options.h"
#include "progress.h"

#include <inttypes.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "matvec",
    .files = "MATRIX VECTOR",
    .least_files = 2,
    .most_files = 2,
    .description =
        "Computes y = Ax. MATRIX is a Matrix Market file. VECTOR is text with one number a line, a .npy array or a\n"
        "Matrix Market array; if it has several columns, so has y. \"-\" is standard input or output.\n"
        "One product never repays starting a GPU, so the device auto is the CPU.\n"
        "\n"
        "  --transpose      compute y = A'x\n"
        "  -o FILE          where y goes: .npy if the name ends so, and otherwise text\n"
        "                   (default: standard output, or nowhere with --json)\n"
        "  --precision P    double (default) or float\n"
        "  -q               print only y, warnings, notes and errors\n",
    .examples = "  treadle matvec stiffness.mtx shifts.txt -o forces.txt\n"
                "  treadle matvec --transpose --device gpu --json links.mtx ranks.npy -o next.npy\n"
                "  treadle matvec links.mtx.gz ones.txt | head\n",
};

typedef struct {
  const char *matrix_path, *vector_path;
  const char *output_path; /* NULL if y is not wanted */
  treadle_number_type type;
  bool transposes, quiet;
} matvec_request;

typedef struct {
  treadle_matrix_info matrix;
  int vectors;
  double started, read, prepared, multiplied, written; /* by the clock */
} matvec_outcome;

static void read_precision(const char *name, const char *text, void *target) {
  bool is_float = strcmp(text, "float") == 0;
  if (!is_float && strcmp(text, "double") != 0) fail("%s needs double or float, not '%s'", name, text);
  *(treadle_number_type *)target = is_float ? TREADLE_FLOAT : TREADLE_DOUBLE;
}

static void check_files(treadle_context *context, const matvec_request *request) {
  if (is_standard_stream(request->matrix_path) && is_standard_stream(request->vector_path))
    fail("MATRIX and VECTOR cannot both come from standard input");
  if (!request->output_path) return;
  require_distinct(request->matrix_path, request->output_path);
  require_distinct(request->vector_path, request->output_path);
  require_writable(context, request->output_path);
}

static void require_matching_length(const matvec_request *request, const treadle_matrix_arrays *matrix,
                                    const treadle_vector *x) {
  int64_t length = treadle_vector_length(x), needed = request->transposes ? matrix->rows : matrix->columns;
  if (length == needed) return;
  const char *hint = "";
  if (length == (request->transposes ? matrix->columns : matrix->rows))
    hint = request->transposes ? " (it fits without --transpose)" : " (it fits with --transpose)";
  if (treadle_vector_columns(x) == needed && length == 1) hint = " (write one number a line)";
  fail("%s: the vector has length %" PRId64 ", but %s%s needs %" PRId64 ": it has %" PRId64 " rows and %" PRId64
       " columns%s",
       input_name(request->vector_path), length, input_name(request->matrix_path),
       request->transposes ? ", transposed," : "", needed, matrix->rows, matrix->columns, hint);
}

static matvec_outcome multiply(treadle_context *context, const matvec_request *request) {
  matvec_outcome outcome = {.matrix = TREADLE_MATRIX_INFO_INIT, .started = seconds_now()};
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  treadle_vector *x = NULL, *y = NULL;
  require(context, treadle_matrix_arrays_read(context, request->matrix_path, request->type, &arrays));
  require(context, treadle_vector_read(context, request->vector_path, request->type, &x));
  require_matching_length(request, &arrays, x);
  outcome.vectors = treadle_vector_columns(x);
  outcome.read = seconds_now();

  treadle_matrix *matrix = NULL;
  int64_t length = request->transposes ? arrays.columns : arrays.rows;
  require(context, treadle_matrix_prepare(context, &arrays, &matrix));
  require(context, treadle_matrix_describe(context, matrix, &outcome.matrix));
  require(context, treadle_vector_create(context, request->type, length, outcome.vectors, &y));
  outcome.prepared = seconds_now();

  require(context, request->transposes ? treadle_matrix_multiply_transposed(context, 1, matrix, x, 0, y)
                                       : treadle_matrix_multiply(context, 1, matrix, x, 0, y));
  require(context, treadle_context_wait(context));
  outcome.multiplied = seconds_now();

  interrupt_defer();
  if (request->output_path) require(context, treadle_vector_write(context, y, request->output_path));
  outcome.written = seconds_now();
  progress_erase();
  return outcome;
}

static const char *layout_used(const matvec_request *request, const treadle_matrix_info *matrix) {
  return request->transposes ? matrix->transposed_layout : matrix->layout;
}

static void print_json(const matvec_request *request, const matvec_outcome *outcome) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_integer(&json, "rows", outcome->matrix.rows);
  json_integer(&json, "columns", outcome->matrix.columns);
  json_integer(&json, "entries", outcome->matrix.entries);
  json_integer(&json, "vectors", outcome->vectors);
  json_boolean(&json, "transpose", request->transposes);
  json_text(&json, "precision", request->type == TREADLE_FLOAT ? "float" : "double");
  json_text(&json, "layout", layout_used(request, &outcome->matrix));
  json_integer(&json, "bytes", outcome->matrix.bytes);
  json_text(&json, "device", outcome->matrix.device);
  json_text(&json, "output", request->output_path);
  json_open_object(&json, "seconds");
  json_number(&json, "read", outcome->read - outcome->started);
  json_number(&json, "prepare", outcome->prepared - outcome->read);
  json_number(&json, "multiply", outcome->multiplied - outcome->prepared);
  json_number(&json, "write", outcome->written - outcome->multiplied);
  json_number(&json, "total", outcome->written - outcome->started);
  json_close_object(&json);
  json_close_object(&json);
}

static void print_summary(const matvec_request *request, const matvec_outcome *outcome) {
  const treadle_matrix_info *matrix = &outcome->matrix;
  printf("matrix     %" PRId64 " by %" PRId64 ", %" PRId64 " entries\n", matrix->rows, matrix->columns,
         matrix->entries);
  printf("layout     %s, %" PRId64 " bytes\n", layout_used(request, matrix), matrix->bytes);
  printf("device     %s\n", matrix->device);
  printf("time       %.3f s (read %.3f, prepare %.3f, multiply %.3f, write %.3f)\n",
         outcome->written - outcome->started, outcome->read - outcome->started, outcome->prepared - outcome->read,
         outcome->multiplied - outcome->prepared, outcome->written - outcome->multiplied);
}

void run_matvec(treadle_context *context, char **words) {
  matvec_request request = {.type = TREADLE_DOUBLE};
  const option options[] = {
      {.name = "--transpose", .target = &request.transposes},
      {.name = "-o", .read = read_text, .target = &request.output_path},
      {.name = "--output", .read = read_text, .target = &request.output_path},
      {.name = "--precision", .read = read_precision, .target = &request.type},
      {.name = "-q", .target = &request.quiet},
      {0},
  };
  command_line line = read_command_line(context, &syntax, options, words);
  request.matrix_path = line.files[0];
  request.vector_path = line.files[1];
  if (!request.output_path && !line.json) request.output_path = "-";
  bool prints_y = request.output_path && report_stream(request.output_path, line.json) != stdout;
  check_files(context, &request);
  if (!line.demands_gpu) require(context, treadle_context_set_device(context, "cpu"));
  progress_follow(context, request.quiet || prints_y); /* a bar would land among the numbers on the same terminal */

  matvec_outcome outcome = multiply(context, &request);
  if (line.json)
    print_json(&request, &outcome);
  else if (!request.quiet && !prints_y)
    print_summary(&request, &outcome);
}
