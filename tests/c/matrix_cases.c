#include "matrix_cases.h"

#include "backend/arrays.h"
#include "backend/cpu/cpu.h"
#include "check.h"
#include "linalg/vectors.h"
#include "matrix_samples.h"
#include "matrix_trials.h"
#include "random_numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(state, choices) (choices)[random_index(state, COUNT_OF(choices))]

static bool toss(uint64_t *state) { return random_share(state) < 0.5; }

static void name_subject(trial_subject *subject, const matrix_sample *sample, const sample_arrays *given) {
  static const char *const PATTERNS[] = {"uniform",  "skewed columns", "skewed rows", "skewed both", "banded",
                                         "long row", "long column",    "gaps",        "filled"};
  static const char *const VALUES[] = {"mixed", "float", "all 1", "no", "not finite"};
  static const char *const FORMATS[] = {"CSR", "CSC", "COO", "dense rows", "dense columns"};
  const treadle_matrix_arrays *arrays = &given->arrays;
  snprintf(subject->name, sizeof subject->name,
           "%s %lld x %lld, %lld %s entries, %s values, %s, %s on the %s, shifted by %d, starts of %d, indices of %d",
           PATTERNS[sample->pattern], (long long)sample->rows, (long long)sample->columns,
           (long long)subject->list.count, sample->tidy ? "tidy" : "untidy", VALUES[sample->values],
           subject->type == FLOAT64 ? "double" : "float", FORMATS[arrays->format],
           arrays->memory == TREADLE_CARD ? "card" : "host", given->shift, (int)index_bytes_of(arrays->start_type),
           (int)index_bytes_of(arrays->index_type));
}

static void check_description(trial_subject *subject) {
  treadle_context *context = subject->device->context;
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  CHECK_OK(context, treadle_matrix_describe(context, subject->matrix, &info));
  size_t used = strlen(subject->name);
  snprintf(subject->name + used, sizeof subject->name - used, "; laid out as %s and %s", info.layout,
           info.transposed_layout);
  bool right = info.rows == subject->list.rows && info.columns == subject->list.columns &&
               info.entries == subject->list.count && number_type_of(info.type) == subject->type &&
               strcmp(info.device, subject->device->name) == 0 && info.layout[0] && info.transposed_layout[0] &&
               info.bytes >= info.entries;
  if (!right) check_fail(__FILE__, __LINE__, "the description is wrong\n  %s", subject->name);
}

/* Whatever the arguments leave open is drawn at random. The arrays are gone before the first product. */
static trial_subject make_subject(backend *device, const matrix_sample *sample, treadle_matrix_format format,
                                  treadle_number_type type, uint64_t *state) {
  treadle_context *context = device->context;
  CHECK_OK(context, treadle_context_set_device(context, device->name));
  cpu_backend host;
  cpu_open(context, &host);
  bool on_card = toss(state) && strcmp(device->name, "cpu") != 0;
  sample_arrays given = {.arrays = TREADLE_MATRIX_ARRAYS_INIT, .holder = on_card ? device : &host.base};
  given.shift = toss(state) ? 0 : 3;
  given.arrays.format = format;
  given.arrays.type = type;
  given.arrays.memory = on_card ? TREADLE_CARD : TREADLE_HOST;
  given.arrays.start_type = toss(state) ? TREADLE_INT32 : TREADLE_INT64;
  given.arrays.index_type = toss(state) ? TREADLE_INT32 : TREADLE_INT64;

  trial_subject subject = {device, number_type_of(type), .list = sample_entries(sample, number_type_of(type), state)};
  sample_arrays_fill(&given, &subject.list, sample->values != SAMPLE_NO_VALUES);
  name_subject(&subject, sample, &given);
  if (treadle_matrix_prepare(context, &given.arrays, &subject.matrix) != TREADLE_OK ||
      treadle_matrix_prepare(context, &given.arrays, &subject.twin) != TREADLE_OK)
    check_fail(__FILE__, __LINE__, "%s\n  %s", treadle_context_message(context), subject.name);
  sample_arrays_release(&given);
  check_description(&subject);
  return subject;
}

static void release_subject(trial_subject *subject) {
  treadle_matrix_destroy(subject->matrix);
  treadle_matrix_destroy(subject->twin);
  free(subject->list.entries);
}

static void try_product(const trial_subject *subject, product_kind kind, int columns, uint64_t *state) {
  static const product_blend BLENDS[] = {{1, 0}, {1, 0}, {1, 0}, {-2.5, 0}, {1, 1}, {0.3, -1.7}, {0.3, -1.7}, {0, 2}};
  matrix_trial trial = {.kind = kind, .columns = columns, .blend = PICK(state, BLENDS)};
  trial.numbers = (trial_numbers)random_index(state, NUMBERS_COUNT);
  trial.wrapped = toss(state);
  check_trial(subject, &trial, state);
}

/* Each product on one column, and `blocks` more on 2 to `most_columns`. */
static void check_sample(backend *device, const matrix_sample *sample, treadle_matrix_format format,
                         treadle_number_type type, int blocks, int most_columns, uint64_t *state) {
  static const product_kind KINDS[] = {PRODUCT_PLAIN, PRODUCT_TRANSPOSED, PRODUCT_NORMAL};
  trial_subject subject = make_subject(device, sample, format, type, state);
  for (int k = 0; k < COUNT_OF(KINDS); k++) try_product(&subject, KINDS[k], 1, state);
  for (int block = 0; block < blocks; block++) {
    product_kind kind = PICK(state, KINDS);
    try_product(&subject, kind, 2 + (int)random_index(state, most_columns - 1), state);
  }
  release_subject(&subject);
}

static void check_shape(backend *device, int64_t rows, int64_t columns, treadle_matrix_format format, uint64_t *state) {
  static const double SHARES[] = {0, 0.02, 0.1, 0.1, 0.5, 0.9, 1, 1, 2};
  matrix_sample sample = {.pattern = PATTERN_FILLED, .rows = rows, .columns = columns, .entries = rows * columns};
  if (format < TREADLE_DENSE_ROWS) {
    sample.entries = (int64_t)ceil(PICK(state, SHARES) * (double)sample.entries);
    if (random_share(state) < 0.7) sample.pattern = (sample_pattern)random_index(state, PATTERN_COUNT);
  }
  if (toss(state)) sample.values = (sample_values)random_index(state, SAMPLE_VALUES_COUNT);
  sample.tidy = toss(state);
  check_sample(device, &sample, format, toss(state) ? TREADLE_FLOAT : TREADLE_DOUBLE, 2, MOST_WIDTH + 4, state);
}

void check_small_matrices(backend *device) {
  enum { RANDOM_SHAPES = 40 };
  static const int64_t SHAPES[][2] = {{0, 0}, {0, 5},   {5, 0},   {1, 1},   {1, 70},   {70, 1},
                                      {2, 3}, {31, 15}, {32, 16}, {33, 17}, {65, 129}, {9, 300}};
  uint64_t state = 1;
  for (int format = TREADLE_CSR; format <= TREADLE_DENSE_COLUMNS; format++) {
    for (int k = 0; k < COUNT_OF(SHAPES); k++)
      check_shape(device, SHAPES[k][0], SHAPES[k][1], (treadle_matrix_format)format, &state);
    for (int k = 0; k < RANDOM_SHAPES / (format < TREADLE_DENSE_ROWS ? 1 : 4); k++) {
      int64_t rows = (int64_t)pow(200, random_share(&state)), columns = (int64_t)pow(200, random_share(&state));
      check_shape(device, rows, columns, (treadle_matrix_format)format, &state);
    }
  }
}

void check_large_matrices(backend *device, int scale) {
  const int64_t n = 10000 * (int64_t)scale + 1, entries = 10 * n, thin = n / 20;
  const matrix_sample samples[] = {
      {PATTERN_SKEWED_COLUMNS, n / 4, n, entries, SAMPLE_MIXED, true},
      {PATTERN_SKEWED_COLUMNS, thin, n, entries, SAMPLE_NO_VALUES, true},
      {PATTERN_SKEWED_COLUMNS, n, n / 2, 2 * entries, SAMPLE_MIXED, false},
      {PATTERN_SKEWED_COLUMNS, n / 3, 4100, 150000, SAMPLE_MIXED, false}, /* full enough for the CPU to renumber */
      {PATTERN_SKEWED_ROWS, 4100, n, 150000, SAMPLE_MIXED, false},
      {PATTERN_SKEWED_ROWS, n, thin, entries, SAMPLE_MIXED, false},
      {PATTERN_SKEWED_BOTH, n, n, entries, SAMPLE_ONES, true},
      {PATTERN_SKEWED_BOTH, n, n, entries, SAMPLE_NOT_FINITE, false},
      {PATTERN_UNIFORM, n, n, entries / 2, SAMPLE_MIXED, false},
      {PATTERN_UNIFORM, 70000, 65537, entries, SAMPLE_MIXED, true}, /* just beyond 16-bit indices */
      {PATTERN_BANDED, n, n, entries, SAMPLE_FLOATS, true},
      {PATTERN_GAPS, n, n / 2, entries / 2, SAMPLE_MIXED, false},
      {PATTERN_LONG_ROW, thin, 2 * n, entries / 2, SAMPLE_MIXED, false},
      {PATTERN_LONG_COLUMN, 2 * n, thin, entries / 2, SAMPLE_MIXED, true},
      {PATTERN_FILLED, thin, 211, thin * 190, SAMPLE_MIXED, false}, /* nearly full */
      {PATTERN_FILLED, n, 29, n * 29, SAMPLE_MIXED, true},
      {PATTERN_FILLED, 61, 4 * thin, 61 * 4 * thin, SAMPLE_MIXED, true},
  };
  uint64_t state = (uint64_t)scale;
  for (int k = 0; k < COUNT_OF(samples); k++)
    for (int type = TREADLE_FLOAT; type <= TREADLE_DOUBLE; type++) {
      bool full = samples[k].entries == samples[k].rows * samples[k].columns;
      int format = full ? TREADLE_DENSE_ROWS + (k + type) % 2 : (k + type) % 3;
      check_sample(device, &samples[k], (treadle_matrix_format)format, (treadle_number_type)type, 1, 5, &state);
    }
}

void check_layouts(backend *device, const matrix_sample *sample, const char *plain, const char *transposed) {
  uint64_t state = 1;
  trial_subject subject = make_subject(device, sample, TREADLE_CSR, TREADLE_FLOAT, &state);
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  CHECK_OK(device->context, treadle_matrix_describe(device->context, subject.matrix, &info));
  if (strcmp(info.layout, plain) != 0 || strcmp(info.transposed_layout, transposed) != 0)
    check_fail(__FILE__, __LINE__, "expected %s and %s\n  %s", plain, transposed, subject.name);
  try_product(&subject, PRODUCT_NORMAL, 1, &state);
  release_subject(&subject);
}
