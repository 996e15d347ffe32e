/* Arithmetic against plain loops, at every awkward shape, and where rounding or range would spoil a plain loop. */
#include "vector_cases.h"

#include "check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static treadle_context *context;

static size_t bytes_of(treadle_number_type type) { return type == TREADLE_DOUBLE ? sizeof(double) : sizeof(float); }

treadle_context *context_on(const char *device) {
  treadle_context *made = NULL;
  CHECK_OK(made, treadle_context_create(&made));
  CHECK_OK(made, treadle_context_set_device(made, device));
  CHECK_OK(made, treadle_context_set_threads(made, 3)); /* so that large cases are shared, unevenly, on any machine */
  return made;
}

treadle_vector *vector_of(treadle_context *owner, treadle_number_type type, int64_t length, int columns,
                          const void *numbers) {
  treadle_vector *vector = NULL;
  CHECK_OK(owner, treadle_vector_create(owner, type, length, columns, &vector));
  if (numbers) CHECK_OK(owner, treadle_vector_upload(owner, vector, numbers));
  return vector;
}

treadle_vector *view_of(treadle_context *owner, const treadle_vector *whole, int64_t first, int64_t length, int columns,
                        int64_t stride) {
  treadle_number_type type = treadle_vector_type(whole);
  treadle_memory memory = strcmp(treadle_vector_device(whole), "cpu") == 0 ? TREADLE_HOST : TREADLE_CARD;
  char *data = (char *)treadle_vector_data(whole) + (size_t)first * bytes_of(type);
  treadle_vector *view = NULL;
  CHECK_OK(owner, treadle_vector_wrap(owner, type, memory, data, length, columns, stride, &view));
  return view;
}

double sum_of(treadle_context *owner, const treadle_vector *column) {
  double sum = NAN;
  CHECK_OK(owner, treadle_vector_sum(owner, column, &sum));
  return sum;
}

static double *doubles(int64_t count) {
  double *numbers = calloc((size_t)count + 1, sizeof *numbers);
  CHECK(numbers);
  return numbers;
}

static treadle_vector *vector_from_doubles(treadle_number_type type, int64_t length, const double *numbers) {
  if (type == TREADLE_DOUBLE) return vector_of(context, type, length, 1, numbers);
  float *narrow = (float *)doubles(length);
  for (int64_t i = 0; i < length; i++) narrow[i] = (float)numbers[i];
  treadle_vector *vector = vector_of(context, type, length, 1, narrow);
  free(narrow);
  return vector;
}

static void check_holds(const treadle_vector *vector, const double *expected) {
  int64_t length = treadle_vector_length(vector);
  void *found = doubles(length);
  CHECK_OK(context, treadle_vector_download(context, found, vector));
  bool is_double = treadle_vector_type(vector) == TREADLE_DOUBLE;
  for (int64_t i = 0; i < length; i++)
    CHECK_CLOSE(is_double ? ((double *)found)[i] : ((float *)found)[i], expected[i], 0);
  free(found);
}

typedef struct {
  int64_t length;
  int columns, offset, gap; /* numbers before the first column, and after each */
} shape;

static void check_reductions(shape at, const treadle_vector *x, const treadle_vector *y, const double *x_numbers,
                             const double *y_numbers) {
  double *sums = doubles(at.columns), *dots = doubles(at.columns), *norms = doubles(at.columns);
  for (int j = 0; j < at.columns; j++) sums[j] = dots[j] = norms[j] = NAN;
  CHECK_OK(context, treadle_vector_sum(context, x, sums));
  CHECK_OK(context, treadle_vector_dot(context, x, y, dots));
  CHECK_OK(context, treadle_vector_norm(context, x, norms));
  for (int j = 0; j < at.columns; j++) {
    double sum = 0, dot = 0, squares = 0;
    for (int64_t i = j * (at.length + at.gap), end = i + at.length; i < end; i++)
      sum += x_numbers[i], dot += x_numbers[i] * y_numbers[i], squares += x_numbers[i] * x_numbers[i];
    CHECK_CLOSE(sums[j], sum, 0);
    CHECK_CLOSE(dots[j], dot, 0);
    CHECK_CLOSE(norms[j], sqrt(squares), 0);
  }
  free(sums), free(dots), free(norms);
}

/* Three views of one array of small whole numbers: every result is exact, and a stray read or write shows. */
static void check_shape(treadle_number_type type, shape at) {
  const int64_t stride = at.length + at.gap, span = (at.columns * stride / 4 + 2) * 4;
  double *all = doubles(3 * span), *first = all + at.offset, *second = first + span, *third = second + span;
  for (int64_t i = 0; i < 3 * span; i++) all[i] = (double)(i * 7919 % 1009 - 500);
  treadle_vector *whole = vector_from_doubles(type, 3 * span, all);
  treadle_vector *x = view_of(context, whole, first - all, at.length, at.columns, stride);
  treadle_vector *y = view_of(context, whole, second - all, at.length, at.columns, stride);
  treadle_vector *z = view_of(context, whole, third - all, at.length, at.columns, stride);
  treadle_vector *owned = vector_of(context, type, at.length, at.columns, NULL);
  check_reductions(at, x, y, first, second);

  CHECK_OK(context, treadle_vector_add(context, x, y, z));
  CHECK_OK(context, treadle_vector_axpy(context, -2.5, z, owned));
  CHECK_OK(context, treadle_vector_add(context, y, owned, y));
  CHECK_OK(context, treadle_vector_scale(context, 0.25, x));
  CHECK_OK(context, treadle_vector_axpy(context, 2, x, x));
  for (int j = 0; j < at.columns; j++)
    for (int64_t i = j * stride; i < j * stride + at.length; i++)
      third[i] = first[i] + second[i], second[i] -= 2.5 * third[i], first[i] *= 0.75;
  check_holds(whole, all);

  treadle_vector_destroy(x), treadle_vector_destroy(y), treadle_vector_destroy(z);
  treadle_vector_destroy(owned), treadle_vector_destroy(whole);
  free(all);
}

static void every_shape_gives_what_plain_loops_give(void) {
  static const shape SHAPES[] = {{0, 1, 0, 0},    {0, 3, 1, 2},      {1, 1, 3, 0},      {3, 40, 0, 0},
                                 {31, 16, 1, 2},  {64, 17, 0, 4},    {1025, 3, 2, 1},   {4096, 1, 0, 0},
                                 {9001, 5, 0, 3}, {70001, 2, 1, 14}, {2300003, 1, 0, 0}};
  for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
    check_shape(TREADLE_FLOAT, SHAPES[i]);
    check_shape(TREADLE_DOUBLE, SHAPES[i]);
  }
}

static void copies_pack_the_columns(void) {
  const double packed[] = {1, 2, 3, 4, 5, 6}, spread[] = {0, 1, 2, 0, 3, 4, 0, 5, 6, 0};
  treadle_vector *whole = vector_of(context, TREADLE_DOUBLE, 10, 1, NULL), *view = view_of(context, whole, 1, 2, 3, 3);
  CHECK_OK(context, treadle_vector_upload(context, view, packed));
  check_holds(whole, spread);
  double back[6] = {0};
  CHECK_OK(context, treadle_vector_download(context, back, view));
  for (int i = 0; i < 6; i++) CHECK_CLOSE(back[i], packed[i], 0);
  treadle_vector_destroy(view);
  treadle_vector_destroy(whole);
}

enum { LONG = 300007 };

static void long_sums_keep_their_digits(void) {
  double *numbers = doubles(LONG);
  for (int i = 0; i < LONG; i++) numbers[i] = 0.1;
  treadle_vector *tenths = vector_from_doubles(TREADLE_DOUBLE, LONG, numbers);
  treadle_vector *floats = vector_from_doubles(TREADLE_FLOAT, LONG, numbers);
  CHECK_CLOSE(sum_of(context, tenths), 0.1 * LONG, 0);
  CHECK_CLOSE(sum_of(context, floats), (double)0.1F * LONG, 0);

  for (int i = 0; i < LONG; i++) numbers[i] = 1;
  numbers[5] = 1e20, numbers[LONG - 2] = -1e20;
  treadle_vector *cancelling = vector_from_doubles(TREADLE_DOUBLE, LONG, numbers);
  CHECK_CLOSE(sum_of(context, cancelling), LONG - 2, 0);
  treadle_vector_destroy(tenths), treadle_vector_destroy(floats), treadle_vector_destroy(cancelling);
  free(numbers);
}

static void sums_have_the_same_bits_at_any_address(void) {
  double *numbers = doubles(2 * LONG + 1);
  for (int i = 0; i < LONG; i++) numbers[i] = numbers[LONG + i] = sin(i) * pow(10, i % 31 - 15);
  treadle_vector *whole = vector_from_doubles(TREADLE_FLOAT, 2 * (int64_t)LONG, numbers);
  treadle_vector *aligned = view_of(context, whole, 0, LONG, 1, 0),
                 *shifted = view_of(context, whole, LONG, LONG, 1, 0);
  for (int run = 0; run < 3; run++) CHECK_CLOSE(sum_of(context, shifted), sum_of(context, aligned), 0);
  treadle_vector_destroy(aligned), treadle_vector_destroy(shifted), treadle_vector_destroy(whole);
  free(numbers);
}

static void norms_span_the_whole_range(void) {
  enum { COLUMNS = 9 };
  const double units[COLUMNS] = {1, 0, DBL_TRUE_MIN, DBL_MIN, 0x1p-530, 0x1p-452, 0x1p510, 0x1p1021, -0x1p700};
  double numbers[COLUMNS][2], norms[COLUMNS];
  for (int j = 0; j < COLUMNS; j++) numbers[j][0] = 3 * units[j], numbers[j][1] = 4 * units[j];
  treadle_vector *wide = vector_of(context, TREADLE_DOUBLE, 2, COLUMNS, numbers);
  CHECK_OK(context, treadle_vector_norm(context, wide, norms));
  for (int j = 0; j < COLUMNS; j++) CHECK_CLOSE(norms[j], 5 * fabs(units[j]), 0);

  const float ends[] = {3 * FLT_TRUE_MIN, 4 * FLT_TRUE_MIN, FLT_MAX, FLT_MAX};
  treadle_vector *narrow = vector_of(context, TREADLE_FLOAT, 2, 2, ends);
  CHECK_OK(context, treadle_vector_norm(context, narrow, norms));
  CHECK_CLOSE(norms[0], 5.0 * FLT_TRUE_MIN, 0);
  CHECK_CLOSE(norms[1] / FLT_MAX, sqrt(2), 2 * DBL_EPSILON);
  treadle_vector_destroy(wide), treadle_vector_destroy(narrow);
}

static bool is_same(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static void check_pair_among_zeros(treadle_number_type type, double early, double late) {
  enum { LENGTH = 20001 };
  double *numbers = doubles(LENGTH), dot = 0, norm = 0;
  numbers[7] = early, numbers[LENGTH - 1] = late;
  treadle_vector *x = vector_from_doubles(type, LENGTH, numbers), *zeros = vector_of(context, type, LENGTH, 1, NULL);
  CHECK(is_same(sum_of(context, x), early + late));
  CHECK_OK(context, treadle_vector_norm(context, x, &norm));
  CHECK(is_same(norm, sqrt(early * early + late * late)));
  CHECK_OK(context, treadle_vector_dot(context, x, zeros, &dot));
  CHECK_OK(context, treadle_vector_axpy(context, 0, x, zeros));
  CHECK(isnan(dot) && isnan(sum_of(context, zeros)));
  treadle_vector_destroy(x), treadle_vector_destroy(zeros);
  free(numbers);
}

static void nan_and_infinity_spread_as_in_a_plain_loop(void) {
  const double pairs[][2] = {{INFINITY, 1}, {1, -INFINITY}, {INFINITY, -INFINITY}, {NAN, 1}, {INFINITY, NAN}};
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    check_pair_among_zeros(TREADLE_FLOAT, pairs[i][0], pairs[i][1]);
    check_pair_among_zeros(TREADLE_DOUBLE, pairs[i][0], pairs[i][1]);
  }
}

void check_vector_arithmetic(const char *chosen) {
  context = context_on(chosen);
  RUN(every_shape_gives_what_plain_loops_give);
  RUN(copies_pack_the_columns);
  RUN(long_sums_keep_their_digits);
  RUN(sums_have_the_same_bits_at_any_address);
  RUN(norms_span_the_whole_range);
  RUN(nan_and_infinity_spread_as_in_a_plain_loop);
  treadle_context_destroy(context);
}
