/* treadle-bench-matrix KIND [ROWS]: times preparing a matrix that is on the card, and its products in the caller's
 * ordering, through the public API and beside cuSPARSE. Compares the results, and prints one JSON object. */
#include "matrix_kinds.h"
#include "products.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/radix_sort.h"
#include "treadle/treadle.h"

#include <inttypes.h>

enum { PREPARATIONS = 4 }; /* the first loads the kernels, and the median of the rest counts */

typedef struct {
  treadle_context *context;
  treadle_matrix *matrix;
  bool transposed;
  treadle_vector *in, *out;
} our_call;

static void run_ours(void *argument) {
  const our_call *call = argument;
  MUST((call->transposed ? treadle_matrix_multiply_transposed : treadle_matrix_multiply)(call->context, 1, call->matrix,
                                                                                         call->in, 0, call->out));
}

static treadle_number_type public_type(number_type type) { return type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT; }

static treadle_vector *random_vector(treadle_context *context, number_type type, int64_t length) {
  treadle_vector *vector = NULL;
  vectors image = {.data = allocate(length, number_bytes(type))};
  MUST(!image.data);
  for (int64_t i = 0; i < length; i++) put(image, i, type, scrambled_number(i));
  MUST(treadle_vector_create(context, public_type(type), length, 1, &vector));
  MUST(treadle_vector_upload(context, vector, image.data) || treadle_context_wait(context));
  free(image.data);
  return vector;
}

/* Gives the milliseconds that it takes. */
static double prepare(treadle_context *context, const vendor_matrix *a, number_type type, treadle_matrix **prepared) {
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  arrays.type = public_type(type), arrays.memory = TREADLE_CARD;
  arrays.rows = a->outputs, arrays.columns = a->inputs, arrays.entries = a->entries;
  arrays.start = a->start, arrays.column_of = a->index, arrays.values = a->values[type];
  double time[PREPARATIONS];
  for (int i = 0; i < PREPARATIONS; i++) {
    treadle_matrix_destroy(*prepared);
    double began = clock_seconds();
    MUST(treadle_matrix_prepare(context, &arrays, prepared) || treadle_context_wait(context));
    time[i] = 1e3 * (clock_seconds() - began);
  }
  return fmax(fmin(time[1], time[2]), fmin(fmax(time[1], time[2]), time[3]));
}

/* Overwrites `theirs`. */
static double relative_difference(treadle_context *context, const treadle_vector *ours, treadle_vector *theirs) {
  double size = 0, difference = 0;
  MUST(treadle_vector_norm(context, theirs, &size) || treadle_vector_axpy(context, -1, ours, theirs) ||
       treadle_vector_norm(context, theirs, &difference));
  return isfinite(difference / size) ? difference / size : 1;
}

/* `pair` has the caller's columns, and `ranked` has the fullest first, which cuSPARSE gets for nothing. */
static void compare(treadle_context *context, cudaStream_t stream, const vendor_matrix pair[2],
                    const vendor_matrix ranked[2], number_type type) {
  our_call call = {.context = context};
  double preparing = prepare(context, &pair[0], type, &call.matrix), ours[2], theirs[2], error = 0;
  for (int way = 0; way < 2; way++) {
    call.transposed = way;
    call.in = random_vector(context, type, pair[way].inputs);
    call.out = random_vector(context, type, pair[way].outputs);
    treadle_vector *their_out = random_vector(context, type, pair[way].outputs);
    void *in = treadle_vector_data(call.in), *out = treadle_vector_data(their_out);
    ours[way] = median_milliseconds(stream, run_ours, &call);
    theirs[way] = vendor_milliseconds(&ranked[way], type, 1, in, out);
    theirs[way] = fmin(theirs[way], vendor_milliseconds(&pair[way], type, 1, in, out));
    error = fmax(error, relative_difference(context, call.out, their_out));
    treadle_vector_destroy(call.in), treadle_vector_destroy(call.out), treadle_vector_destroy(their_out);
  }
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  MUST(treadle_matrix_describe(context, call.matrix, &info));
  printf("\"%s\": {\"layouts\": [\"%s\", \"%s\"], \"bytes\": %" PRId64 ", \"prepare_ms\": %.3f, "
         "\"treadle_ms\": [%.4f, %.4f], \"cusparse_ms\": [%.4f, %.4f], \"error\": %.3g}",
         type == FLOAT64 ? "double" : "float", info.layout, info.transposed_layout, info.bytes, preparing, ours[0],
         ours[1], theirs[0], theirs[1], error);
  treadle_matrix_destroy(call.matrix);
}

/* For each column, its place when the fullest come first. */
static int32_t *rank_columns(const vendor_matrix *transposed) {
  int64_t columns = transposed->outputs;
  int32_t *place = allocate(columns + 1, sizeof *place);
  keyed_row *column = allocate(2 * columns, sizeof *column);
  MUST(!place || !column);
  MUST(cudaMemcpy(place, transposed->start, (size_t)(columns + 1) * sizeof *place, cudaMemcpyDeviceToHost));
  for (int64_t j = 0; j < columns; j++) column[j] = (keyed_row){(uint64_t)(INT32_MAX - (place[j + 1] - place[j])), j};
  sort_keyed_rows(column, column + columns, columns);
  for (int32_t j = 0; j < columns; j++) place[column[j].row] = j;
  free(column);
  return place;
}

int main(int count, char **arguments) {
  treadle_context *context = NULL;
  cudaStream_t stream = NULL;
  drawn_matrix drawn;
  if (count < 2 || !matrix_draw(arguments[1], count > 2 ? (int32_t)strtol(arguments[2], NULL, 10) : 0, &drawn)) {
    fputs("usage: treadle-bench-matrix rcv1|news20|url|kdda|laplacian|power-law|uniform [ROWS]\n", stderr);
    return 1;
  }
  MUST(treadle_context_create(&context) || treadle_context_set_device(context, "gpu"));
  MUST(cudaStreamCreate(&stream) || treadle_context_set_stream(context, stream));

  vendor_matrix rows = {drawn.rows, drawn.columns, drawn.start[drawn.rows], drawn.start, drawn.column, {drawn.value}};
  vendor_matrix pair[2], ranked[2];
  vendor_create(&rows, FLOAT32, NULL, rows.inputs, pair);
  int32_t *place = rank_columns(&pair[1]);
  vendor_create(&rows, FLOAT32, place, rows.inputs, ranked);
  free(place), free(drawn.start), free(drawn.column), free(drawn.value);

  printf("{\"entries\": %" PRId64, rows.entries);
  for (number_type type = FLOAT32; type <= FLOAT64; type++) {
    fputs(", ", stdout);
    compare(context, stream, pair, ranked, type);
  }
  puts("}");
  vendor_destroy(pair), vendor_destroy(ranked);
  treadle_context_destroy(context);
  return 0;
}
