/* Times the public vector operations on the GPU, and cudaMemcpy() within the card, and checks what they give.
 * Prints one JSON object, of the seconds that each takes for a byte read or written. */
#include "base/clock.h"
#include "treadle/treadle.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 15, BATCH_CALLS = 10 };

typedef enum { COPY, ADD, SUM, DOT, NORM, AXPY, SCALE, OPERATIONS } operation;

static const struct {
  const char *name;
  int passes; /* over a vector's bytes */
} ABOUT[OPERATIONS] = {{"copy", 2}, {"add", 3}, {"sum", 1}, {"dot", 2}, {"norm", 1}, {"axpy", 3}, {"scale", 2}};

static treadle_context *context;
static treadle_vector *x, *y, *z;
static size_t bytes;

static void fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

static void require(treadle_status status) {
  if (status != TREADLE_OK) fail(treadle_context_message(context));
}

static void require_cuda(cudaError_t error) {
  if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

/* Gives a reduction's result. */
static double run(operation chosen) {
  double result = 0;
  switch (chosen) {
  case ADD: require(treadle_vector_add(context, x, y, z)); break;
  case SUM: require(treadle_vector_sum(context, z, &result)); break;
  case DOT: require(treadle_vector_dot(context, x, y, &result)); break;
  case NORM: require(treadle_vector_norm(context, x, &result)); break;
  case AXPY: require(treadle_vector_axpy(context, -1, x, z)); break;
  case SCALE: require(treadle_vector_scale(context, -1, z)); break;
  default: require_cuda(cudaMemcpy(treadle_vector_data(z), treadle_vector_data(x), bytes, cudaMemcpyDeviceToDevice));
  }
  return result;
}

static int by_value(const void *first, const void *second) {
  double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

static double median_seconds(operation chosen) {
  double seconds[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) {
    double started = clock_seconds();
    for (int call = 0; call < BATCH_CALLS; call++) run(chosen);
    require_cuda(cudaDeviceSynchronize());
    seconds[batch] = (clock_seconds() - started) / BATCH_CALLS;
  }
  qsort(seconds, BATCHES, sizeof *seconds, by_value);
  return seconds[BATCHES / 2];
}

/* Whole numbers below 2^11, so that every sum is exact. */
static double number_at(int64_t i, uint32_t multiplier) { return (uint32_t)i * multiplier >> 21; }
static const uint32_t X_MULTIPLIER = 2654435761U, Y_MULTIPLIER = 2246822519U;

static treadle_vector *scrambled(treadle_number_type type, int64_t length, uint32_t multiplier) {
  void *numbers = malloc(bytes);
  if (!numbers) fail("out of memory");
  for (int64_t i = 0; i < length; i++) {
    if (type == TREADLE_DOUBLE) ((double *)numbers)[i] = number_at(i, multiplier);
    if (type == TREADLE_FLOAT) ((float *)numbers)[i] = (float)number_at(i, multiplier);
  }
  treadle_vector *vector = NULL;
  require(treadle_vector_create(context, type, length, 1, &vector));
  require(treadle_vector_upload(context, vector, numbers));
  free(numbers);
  return vector;
}

static void check_results(int64_t length) {
  double x_sum = 0, y_sum = 0, dot = 0, squares = 0;
  for (int64_t i = 0; i < length; i++) {
    double a = number_at(i, X_MULTIPLIER), b = number_at(i, Y_MULTIPLIER);
    x_sum += a, y_sum += b, dot += a * b, squares += a * a;
  }
  run(ADD);
  if (run(SUM) != x_sum + y_sum || run(DOT) != dot || run(NORM) != sqrt(squares)) fail("a sum is wrong");
  run(AXPY), run(SCALE);
  if (run(SUM) != -y_sum) fail("axpy or scale is wrong");
}

int main(int count, char **arguments) {
  const int64_t length = count == 3 ? strtoll(arguments[2], NULL, 10) : 0;
  if (length < 1 || length > INT32_MAX) fail("usage: treadle-bench-vectors float|double LENGTH, which is below 2^31");
  const treadle_number_type type = strcmp(arguments[1], "double") == 0 ? TREADLE_DOUBLE : TREADLE_FLOAT;
  bytes = (size_t)length * (type == TREADLE_DOUBLE ? sizeof(double) : sizeof(float));
  require(treadle_context_create(&context));
  require(treadle_context_set_device(context, "gpu"));
  x = scrambled(type, length, X_MULTIPLIER), y = scrambled(type, length, Y_MULTIPLIER);
  require(treadle_vector_create(context, type, length, 1, &z));
  check_results(length);
  for (operation each = COPY; each < OPERATIONS; each++)
    printf("%s\"%s\": %.5g", each == COPY ? "{" : ", ", ABOUT[each].name,
           median_seconds(each) / ((double)bytes * ABOUT[each].passes));
  puts("}");
  treadle_vector_destroy(x), treadle_vector_destroy(y), treadle_vector_destroy(z);
  treadle_context_destroy(context);
  return 0;
}
