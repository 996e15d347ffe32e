/* The GPU's dense layout against a plain loop, through the public matrix, on vectors that lie anywhere in memory. */
#include "gpu_fixture.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 3 }; /* numbers around each line of an array, which must be neither used nor written */

static backend *gpu;
static uint64_t state;

static int64_t below(int64_t bound) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)((state >> 24) % (uint64_t)bound);
}

/* Of either sign, over twelve orders of magnitude. About `odd` in 1000 are NaN, infinite or a zero. */
static double draw(int odd) {
  static const double ODD[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0};
  if (below(1000) < odd) return ODD[below(5)];
  return ldexp((double)(below(1LL << 39) | 1) * (below(2) ? 1 : -1), (int)below(40) - 60);
}

static void *must_allocate(int64_t count, size_t item_bytes) {
  void *memory = calloc((size_t)count + 1, item_bytes);
  CHECK(memory);
  return memory;
}

/* Random lines on the host and the card, with NaN around them. */
typedef struct {
  vectors host, card;
  int64_t lines, length;
  size_t bytes;
} array;

static int64_t place_in(const array *a, int64_t line, int64_t i) { return GAP + line * a->host.stride + i; }
static void *first_of(vectors whole) { return (char *)whole.data + GAP * number_bytes(whole.type); }

static array array_draw(number_type type, int64_t lines, int64_t length, int odd) {
  int64_t stride = length + GAP, numbers = GAP + lines * stride;
  array a = {{must_allocate(numbers, number_bytes(type)), stride, type},
             {NULL, stride, type},
             lines,
             length,
             (size_t)numbers * number_bytes(type)};
  for (int64_t k = 0; k < numbers; k++) put(a.host, k, type, k >= GAP && (k - GAP) % stride < length ? draw(odd) : NAN);
  CHECK_OK(gpu->context, gpu->table->allocate(gpu, a.bytes, &a.card.data));
  CHECK_OK(gpu->context, gpu->table->upload(gpu, a.card.data, a.host.data, a.bytes));
  return a;
}

static double array_get(const array *a, int64_t line, int64_t i) {
  return get(a->host, place_in(a, line, i), a->host.type);
}

static void array_release(array *a) {
  free(a->host.data);
  gpu->table->release(gpu, a->card.data);
}

static treadle_number_type public_type(number_type type) { return type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT; }

static treadle_vector *array_wrap(const array *a) {
  treadle_vector *vector = NULL;
  CHECK_OK(gpu->context, treadle_vector_wrap(gpu->context, public_type(a->card.type), TREADLE_CARD, first_of(a->card),
                                             a->length, (int)a->lines, a->card.stride, &vector));
  return vector;
}

/* A prepared matrix, and its entries for the plain loop. */
typedef struct {
  number_type type;
  int64_t rows, columns, entries;
  int odd;
  int32_t *row_of, *column_of;
  double *value;
  treadle_matrix *prepared;
} subject;

static void add_entry(subject *s, int64_t row, int64_t column, double value) {
  s->row_of[s->entries] = (int32_t)row;
  s->column_of[s->entries] = (int32_t)column;
  s->value[s->entries++] = value;
}

static subject subject_start(number_type type, int64_t rows, int64_t columns, int64_t room, int odd) {
  fprintf(stderr, "  %lld x %lld, %s\n", (long long)rows, (long long)columns, type == FLOAT64 ? "double" : "float");
  return (subject){type,
                   rows,
                   columns,
                   .odd = odd,
                   .row_of = must_allocate(room, sizeof(int32_t)),
                   .column_of = must_allocate(room, sizeof(int32_t)),
                   .value = must_allocate(room, sizeof(double))};
}

static void subject_prepare(subject *s, treadle_matrix_arrays arrays) {
  arrays.size = sizeof arrays;
  arrays.type = public_type(s->type);
  arrays.rows = s->rows;
  arrays.columns = s->columns;
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  CHECK_OK(gpu->context, treadle_matrix_prepare(gpu->context, &arrays, &s->prepared));
  CHECK_OK(gpu->context, treadle_matrix_describe(gpu->context, s->prepared, &info));
  if (s->entries > 0) CHECK_CONTAINS(info.layout, "dense");
}

/* A sum, and that of its terms' sizes, which bounds its rounding error. */
typedef struct {
  long double sum, magnitude;
} tracked;

/* Releases `in`. */
static tracked *plain_pass(const subject *s, bool transposed, tracked *in) {
  tracked *out = must_allocate(transposed ? s->columns : s->rows, sizeof *out);
  const int32_t *from = transposed ? s->row_of : s->column_of, *to = transposed ? s->column_of : s->row_of;
  for (int64_t k = 0; k < s->entries; k++) {
    out[to[k]].sum += s->value[k] * in[from[k]].sum;
    out[to[k]].magnitude += fabs(s->value[k]) * in[from[k]].magnitude;
  }
  free(in);
  return out;
}

static tracked *plain_product(const subject *s, product_kind kind, const array *x, const array *d, int column) {
  tracked *in = must_allocate(x->length, sizeof *in);
  for (int64_t i = 0; i < x->length; i++) in[i] = (tracked){array_get(x, column, i), fabs(array_get(x, column, i))};
  tracked *out = plain_pass(s, kind == PRODUCT_TRANSPOSED, in);
  if (kind != PRODUCT_NORMAL) return out;
  for (int64_t i = 0; i < s->rows; i++)
    out[i].sum *= array_get(d, column, i), out[i].magnitude *= fabs(array_get(d, column, i));
  return plain_pass(s, true, out);
}

static void multiply(const subject *s, product_kind kind, product_blend blend, const array operands[3]) {
  treadle_context *context = gpu->context;
  treadle_vector *x = array_wrap(&operands[0]), *d = array_wrap(&operands[1]), *y = array_wrap(&operands[2]);
  double a = blend.times, b = blend.kept;
  CHECK_OK(context, kind == PRODUCT_PLAIN    ? treadle_matrix_multiply(context, a, s->prepared, x, b, y)
                    : kind == PRODUCT_NORMAL ? treadle_matrix_multiply_normal(context, a, s->prepared, d, x, b, y)
                                             : treadle_matrix_multiply_transposed(context, a, s->prepared, x, b, y));
  treadle_vector_destroy(x), treadle_vector_destroy(d), treadle_vector_destroy(y);
}

/* The result has the same bits when it is computed again. */
static void *multiply_twice(const subject *s, product_kind kind, product_blend blend, const array operands[3]) {
  const array *y = &operands[2];
  void *result[2];
  for (int i = 0; i < 2; i++) {
    result[i] = must_allocate((int64_t)y->bytes, 1);
    CHECK_OK(gpu->context, gpu->table->upload(gpu, y->card.data, y->host.data, y->bytes));
    multiply(s, kind, blend, operands);
    CHECK_OK(gpu->context, gpu->table->download(gpu, result[i], y->card.data, y->bytes));
  }
  CHECK(memcmp(result[0], result[1], y->bytes) == 0);
  free(result[1]);
  return result[0];
}

static void check_product(const subject *s, product_kind kind, int width) {
  product_blend blend = below(2) ? (product_blend){1, 0} : (product_blend){-1.5, 0.25};
  int64_t inputs = kind == PRODUCT_TRANSPOSED ? s->rows : s->columns;
  array operands[] = {array_draw(s->type, width, inputs, s->odd), array_draw(s->type, width, s->rows, s->odd),
                      array_draw(s->type, width, kind == PRODUCT_PLAIN ? s->rows : s->columns, blend.kept ? 0 : 1000)};
  const array *y = &operands[2];
  array got = *y;
  got.host.data = multiply_twice(s, kind, blend, operands);
  int64_t terms = kind == PRODUCT_NORMAL ? s->rows + s->columns : inputs;
  double unit = (8 + sqrt((double)terms)) * (s->type == FLOAT64 ? DBL_EPSILON : FLT_EPSILON);
  for (int k = 0; k < width; k++) {
    tracked *plain = plain_product(s, kind, &operands[0], &operands[1], k);
    for (int64_t i = 0; i < y->length; i++) {
      double kept = blend.kept ? blend.kept * array_get(y, k, i) : 0, actual = array_get(&got, k, i);
      double expected = (double)(blend.times * plain[i].sum + kept);
      if (!isfinite(expected))
        CHECK(isnan(expected) ? isnan(actual) : actual == expected);
      else
        CHECK_CLOSE(actual, expected, unit * (fabs(blend.times) * (double)plain[i].magnitude + fabs(kept)));
    }
    for (int i = 0; i < GAP; i++) CHECK(isnan(array_get(&got, k, i - GAP)) && isnan(array_get(&got, k, y->length + i)));
    free(plain);
  }
  free(got.host.data);
  for (int i = 0; i < 3; i++) array_release(&operands[i]);
}

/* One column, and a block of up to `widest`. Releases the subject. */
static void check_products(subject *s, int widest) {
  static const product_kind KINDS[] = {PRODUCT_PLAIN, PRODUCT_TRANSPOSED, PRODUCT_NORMAL};
  for (int i = 0; i < 3; i++) {
    check_product(s, KINDS[i], 1);
    if (widest > 1) check_product(s, KINDS[i], 2 + (int)below(widest - 1));
  }
  treadle_matrix_destroy(s->prepared);
  free(s->row_of), free(s->column_of), free(s->value);
}

static void check_cells(number_type type, int64_t rows, int64_t columns, bool by_rows, int odd, int widest) {
  subject s = subject_start(type, rows, columns, rows * columns, odd);
  array cells = array_draw(type, by_rows ? rows : columns, by_rows ? columns : rows, odd);
  for (int64_t i = 0; i < rows; i++)
    for (int64_t j = 0; j < columns; j++) add_entry(&s, i, j, array_get(&cells, by_rows ? i : j, by_rows ? j : i));
  bool on_card = widest > 1 && below(2);
  subject_prepare(&s, (treadle_matrix_arrays){.format = by_rows ? TREADLE_DENSE_ROWS : TREADLE_DENSE_COLUMNS,
                                              .memory = on_card ? TREADLE_CARD : TREADLE_HOST,
                                              .stride = cells.host.stride,
                                              .values = first_of(on_card ? cells.card : cells.host)});
  array_release(&cells);
  check_products(&s, widest);
}

static void check_shape(int64_t rows, int64_t columns, int odd) {
  for (int type = FLOAT32; type <= FLOAT64; type++)
    check_cells((number_type)type, rows, columns, below(2), odd, MOST_WIDTH);
}

/* At powers of two a tile gets shallower, then takes more warps, and at last is too wide for a block. */
static void widths_beside_every_edge(void) {
  for (int64_t edge = 2; edge <= 8192; edge *= 2)
    for (int64_t columns = edge - 1; columns <= edge + 1; columns++)
      check_shape(1 + below(9 + 4000 / edge), columns, 0);
}

static void empty_and_tiny(void) {
  for (int64_t rows = 0; rows <= 5; rows++)
    for (int64_t columns = 0; columns <= 1; columns++) check_shape(rows, columns, 0);
  check_shape(0, 300, 0);
  check_shape(0, 9000, 0);
}

/* More tiles than the card holds blocks, and many parts in either direction. */
static void long_sums(void) {
  check_cells(FLOAT32, 150001, 28, true, 0, 2);
  check_cells(FLOAT64, 5003, 784, false, 0, 2);
  check_cells(FLOAT32, 6, 100003, true, 0, MOST_WIDTH);
}

/* The host's cells travel 2^23 at a time. */
static void more_cells_than_one_copy(void) {
  check_cells(FLOAT32, 2900, 2900, true, 0, 1);
  check_cells(FLOAT32, (1 << 23) + 5, 1, false, 0, 1);
}

static void nan_and_infinity(void) {
  for (int i = 0; i < 4; i++) {
    check_shape(1 + below(9), 1 + below(9), 60);
    check_shape(3, 300, 1);
    check_shape(2, 9000, 1);
  }
}

/* A quarter of the cells have no entry. One has `pile`, and with more than 1 the rest have up to three each. They are
 * of one sign, since otherwise their sum would meet an infinity differently. */
static void check_entries(number_type type, int64_t rows, int64_t columns, int odd, int64_t pile, bool ones) {
  subject s = subject_start(type, rows, columns, 3 * rows * columns + pile, odd);
  vectors values = {must_allocate(3 * rows * columns + pile, sizeof(double)), 0, type};
  for (int64_t cell = 0, piled = below(rows * columns); cell < rows * columns; cell++) {
    int64_t count = cell == piled ? pile : cell % 4 == 1 ? 0 : 1 + below(least(pile, 3));
    for (double sign = draw(0); count > 0; count--) {
      double value = ones ? 1 : copysign(draw(pile > 1 ? 0 : odd), sign);
      add_entry(&s, cell / columns, cell % columns, put(values, s.entries, type, value));
    }
  }
  subject_prepare(&s, (treadle_matrix_arrays){.format = TREADLE_COO,
                                              .entries = s.entries,
                                              .row_of = s.row_of,
                                              .column_of = s.column_of,
                                              .values = ones ? NULL : values.data});
  free(values.data);
  check_products(&s, MOST_WIDTH);
}

static void missing_and_repeated_entries(void) {
  static const int64_t PILES[] = {1, 1, 1, 2, 31, 32, 33, 64, 65, 5000};
  for (int type = FLOAT32; type <= FLOAT64; type++)
    for (size_t i = 0; i < sizeof PILES / sizeof *PILES; i++) {
      check_entries((number_type)type, 12, 5 + below(4), 100, PILES[i], i % 4 == 3);
      check_entries((number_type)type, 4, i == 0 ? 9001 : 301, i == 0 ? 200 : 3, PILES[i], false);
    }
}

int main(void) {
  gpu = open_gpu_or_skip();
  CHECK_OK(gpu->context, treadle_context_set_device(gpu->context, "gpu"));
  RUN(widths_beside_every_edge);
  RUN(empty_and_tiny);
  RUN(nan_and_infinity);
  RUN(missing_and_repeated_entries);
  RUN(long_sums);
  RUN(more_cells_than_one_copy);
  treadle_context_destroy(gpu->context);
  return 0;
}
