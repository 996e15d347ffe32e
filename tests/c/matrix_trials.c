#include "matrix_trials.h"

#include "check.h"
#include "linalg/vectors.h"
#include "random_numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD = 37 }; /* numbers before and after each column: odd, and more than a kernel reads at once */

/* A vector as the host sees it. Guards are NaN, so that a product that reads one fails, as does one that writes it. */
typedef struct {
  int64_t length, guard;
  int columns;
  vectors whole;
} image;

static size_t image_bytes(const image *numbers) {
  return (size_t)(numbers->guard + numbers->columns * numbers->whole.stride) * number_bytes(numbers->whole.type);
}

static vectors image_column(const image *numbers, int column) {
  vectors from = vectors_from(numbers->whole, column);
  from.data = (char *)from.data + (size_t)numbers->guard * number_bytes(from.type);
  return from;
}

static image blank_image(const matrix_trial *trial, number_type type, int64_t length) {
  int64_t guard = trial->wrapped ? GUARD : 0;
  image blank = {length, guard, trial->columns, {NULL, length + guard, type}};
  blank.whole.data = must_allocate((int64_t)image_bytes(&blank), 1);
  memset(blank.whole.data, 0xff, image_bytes(&blank));
  return blank;
}

static void randomise(const image *numbers, trial_numbers style, uint64_t *state) {
  static const double NOT_FINITE[] = {INFINITY, -INFINITY, NAN};
  for (int c = 0; c < numbers->columns; c++) {
    vectors column = image_column(numbers, c);
    for (int64_t i = 0; i < numbers->length; i++)
      put(column, i, column.type,
          random_share(state) < 0.25 ? 0 : random_spread(state, style == NUMBERS_WIDE ? 30 : 4));
    for (int64_t left = random_index(state, 3); style == NUMBERS_NOT_FINITE && numbers->length && left >= 0; left--) {
      int64_t i = random_share(state) < 0.2 ? 0 : random_index(state, numbers->length); /* padding may point to 0 */
      put(column, i, column.type, NOT_FINITE[random_index(state, COUNT_OF(NOT_FINITE))]);
    }
  }
}

typedef struct {
  treadle_vector *vector;
  void *wrapped;
} placed;

static placed place(backend *device, const image *numbers) {
  treadle_context *context = device->context;
  treadle_number_type type = numbers->whole.type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT;
  placed made = {0};
  if (!numbers->guard) {
    CHECK_OK(context, treadle_vector_create(context, type, numbers->length, numbers->columns, &made.vector));
    CHECK_OK(context, treadle_vector_upload(context, made.vector, numbers->whole.data));
    return made;
  }
  CHECK_OK(context, device->table->allocate(device, image_bytes(numbers), &made.wrapped));
  CHECK_OK(context, device->table->upload(device, made.wrapped, numbers->whole.data, image_bytes(numbers)));
  image there = *numbers;
  there.whole.data = made.wrapped;
  treadle_memory memory = strcmp(device->name, "cpu") == 0 ? TREADLE_HOST : TREADLE_CARD;
  CHECK_OK(context, treadle_vector_wrap(context, type, memory, image_column(&there, 0).data, there.length,
                                        there.columns, there.whole.stride, &made.vector));
  return made;
}

/* Gives a new image of what the vector now holds, and destroys it. */
static image take_back(backend *device, placed from, const image *like) {
  image back = *like;
  back.whole.data = must_allocate((int64_t)image_bytes(like), 1);
  CHECK_OK(device->context, from.wrapped
                                ? device->table->download(device, back.whole.data, from.wrapped, image_bytes(like))
                                : treadle_vector_download(device->context, back.whole.data, from.vector));
  treadle_vector_destroy(from.vector);
  vectors_release(device, &from.wrapped);
  return back;
}

typedef struct {
  const trial_subject *subject;
  const matrix_trial *trial;
  image d, x, y;
} trial_run;

static _Noreturn void fail(const trial_run *run, const char *what) {
  static const char *const KINDS[] = {"plain", "transposed", "diagonal", "normal"};
  static const char *const NUMBERS[] = {"ordinary", "wide", "not finite"};
  const matrix_trial *trial = run->trial;
  check_fail(__FILE__, __LINE__, "%s\n  %s\n  %s product, %d columns, a = %g, b = %g, %s numbers, %s vectors", what,
             run->subject->name, KINDS[trial->kind], trial->columns, trial->blend.times, trial->blend.kept,
             NUMBERS[trial->numbers], trial->wrapped ? "wrapped" : "owned");
}

/* Frees `found`. */
static void expect_same(const trial_run *run, image found, const image *expected, const char *otherwise) {
  if (memcmp(found.whole.data, expected->whole.data, image_bytes(expected)) != 0) fail(run, otherwise);
  free(found.whole.data);
}

static image multiply(const trial_run *run, treadle_matrix *prepared) {
  backend *device = run->subject->device;
  treadle_context *context = device->context;
  placed d = place(device, &run->d), x = place(device, &run->x), y = place(device, &run->y);
  double a = run->trial->blend.times, b = run->trial->blend.kept;
  treadle_status status;
  switch (run->trial->kind) {
  case PRODUCT_PLAIN: status = treadle_matrix_multiply(context, a, prepared, x.vector, b, y.vector); break;
  case PRODUCT_TRANSPOSED:
    status = treadle_matrix_multiply_transposed(context, a, prepared, x.vector, b, y.vector);
    break;
  default: status = treadle_matrix_multiply_normal(context, a, prepared, d.vector, x.vector, b, y.vector); break;
  }
  if (status == TREADLE_OK) status = treadle_context_wait(context);
  if (status != TREADLE_OK) fail(run, treadle_context_message(context));
  expect_same(run, take_back(device, d, &run->d), &run->d, "d changed");
  expect_same(run, take_back(device, x, &run->x), &run->x, "x changed");
  return take_back(device, y, &run->y);
}

static tracked blended(tracked sum, product_blend blend, double before) {
  long double kept = blend.kept == 0 ? 0 : (long double)blend.kept * before;
  return (tracked){blend.times * sum.sum + kept, fabs(blend.times) * sum.magnitude + fabs((double)kept), sum.terms};
}

static bool agrees(double found, tracked expected, double tolerance) {
  if (isnan(expected.sum)) return isnan(found);
  if (isinf(expected.sum)) return found == expected.sum;
  return isfinite(found) && fabsl(found - expected.sum) <= tolerance;
}

static void judge_column(const trial_run *run, const image *result, int column) {
  number_type type = run->subject->type;
  tracked *sums = judge_product(&run->subject->list, run->trial->kind, image_column(&run->x, column),
                                image_column(&run->d, column));
  for (int64_t i = 0; i < result->length; i++) {
    tracked expected = blended(sums[i], run->trial->blend, get(image_column(&run->y, column), i, type));
    double found = get(image_column(result, column), i, type);
    double tolerance = judge_tolerance(&run->subject->list, expected, type);
    if (agrees(found, expected, tolerance)) continue;
    char what[200];
    snprintf(what, sizeof what, "y[%lld] of column %d is %.17g, not within %g of %.17Lg, a sum of %lld terms",
             (long long)i, column, found, tolerance, expected.sum, (long long)expected.terms);
    fail(run, what);
  }
  free(sums);
}

static void check_guards(const trial_run *run, const image *result) {
  size_t bytes = (size_t)result->guard * number_bytes(result->whole.type);
  for (int c = 0; c <= result->columns; c++)
    if (memcmp(vectors_column(result->whole, c), vectors_column(run->y.whole, c), bytes) != 0)
      fail(run, "a number outside y changed");
}

void check_trial(const trial_subject *subject, const matrix_trial *trial, uint64_t *state) {
  int64_t rows = subject->list.rows, columns = subject->list.columns;
  trial_run run = {subject, trial, blank_image(trial, subject->type, trial->kind == PRODUCT_NORMAL ? rows : 0),
                   blank_image(trial, subject->type, trial->kind == PRODUCT_TRANSPOSED ? rows : columns),
                   blank_image(trial, subject->type, trial->kind == PRODUCT_PLAIN ? rows : columns)};
  randomise(&run.d, NUMBERS_ORDINARY, state);
  randomise(&run.x, trial->numbers, state);
  if (trial->blend.kept != 0) randomise(&run.y, trial->numbers, state);
  image result = multiply(&run, subject->matrix);
  check_guards(&run, &result);
  for (int c = 0; c < trial->columns; c++) judge_column(&run, &result, c);
  expect_same(&run, multiply(&run, subject->twin), &result, "a second preparation gave other bits");
  free(run.d.whole.data), free(run.x.whole.data), free(run.y.whole.data), free(result.whole.data);
}
