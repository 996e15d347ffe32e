#include "product_check.h"

#include "check.h"
#include "linalg/vectors.h"
#include "product_judge.h"
#include "random_numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORDERS = 8 }; /* of magnitude, of values and vectors */

static int compare_columns(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

/* `column` has room for three times the columns. */
static int64_t draw_row(const matrix_recipe *r, int64_t row, uint64_t *state, int32_t *column) {
  int64_t drawn = 0, kept = 0, wanted = (int64_t)(2 * random_share(state) * r->density * (double)r->columns + 0.5);
  while (drawn < least(wanted, r->columns))
    column[drawn++] = (int32_t)(r->zipf ? pow((double)r->columns, random_share(state)) - 1
                                        : random_share(state) * (double)r->columns);
  for (int32_t j = 0; j < (row < r->full_rows ? r->columns : r->full_columns); j++) column[drawn++] = j;
  for (int64_t j = row % r->columns; r->diagonal && j < r->columns; j += r->rows) column[drawn++] = (int32_t)j;
  qsort(column, (size_t)drawn, sizeof *column, compare_columns);
  for (int64_t k = 0; k < drawn; k++) {
    bool emptied = r->empty_every && (row % r->empty_every == 0 || column[k] % r->empty_every == 0);
    if (!emptied && (kept == 0 || column[k] != column[kept - 1])) column[kept++] = column[k];
  }
  return kept;
}

treadle_dataset *recipe_make(treadle_context *context, const matrix_recipe *recipe) {
  uint64_t state = (uint64_t)(recipe->rows * 31 + recipe->columns);
  int64_t *start = must_allocate(recipe->rows + 1, sizeof *start), room = 0;
  int32_t *column = NULL;
  for (int64_t i = 0; i < recipe->rows; i++) {
    if (!column || start[i] + 3 * recipe->columns > room) {
      room = 2 * room + 3 * recipe->columns;
      int32_t *grown = realloc(column, (size_t)room * sizeof *column);
      CHECK(grown);
      column = grown;
    }
    start[i + 1] = start[i] + draw_row(recipe, i, &state, column + start[i]);
  }
  double *value = must_allocate(start[recipe->rows], sizeof *value),
         *label = must_allocate(recipe->rows, sizeof *label);
  for (int64_t k = 0; k < start[recipe->rows]; k++) {
    value[k] = recipe->values == VALUES_ONES ? 1 : random_spread(&state, ORDERS);
    if (recipe->values == VALUES_BEYOND_FLOAT) value[k] *= k % 2 ? 1e50 : 1e-50;
  }
  for (int64_t i = 0; i < recipe->rows; i++) label[i] = floor(random_share(&state) * (2 + recipe->more_classes));
  treadle_dataset *data = NULL;
  CHECK_OK(context,
           treadle_dataset_from_csr(context, recipe->rows, recipe->columns, start, column, value, label, &data));
  free(start), free(column), free(value), free(label);
  return data;
}

typedef struct {
  matrix *x;
  entry_list list; /* in the prepared matrix's numbering */
} subject;

static void list_entries(subject *s, const treadle_dataset *data, double bias) {
  int32_t *source = NULL;
  CHECK_OK(s->x->owner->context, matrix_source_columns(s->x, &source));
  int64_t *place = must_allocate(data->columns + 1, sizeof *place); /* from 1, so that 0 is a column left out */
  for (int64_t j = 0; j < s->x->columns; j++) place[source[j]] = j + 1;
  entry_list *list = &s->list;
  *list = (entry_list){s->x->rows, s->x->columns, .entries = must_allocate(data->entries + data->rows, sizeof(entry))};
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    for (int64_t i = 0; i < block->rows; i++) {
      int64_t row = block->first_row + i;
      for (int64_t k = block->start[i]; k < block->start[i + 1]; k++)
        list->entries[list->count++] = (entry){row, place[block->column[k]] - 1, block->value ? block->value[k] : 1};
      if (bias >= 0) list->entries[list->count++] = (entry){row, place[data->columns] - 1, bias};
    }
  for (int64_t k = 0; k < list->count; k++) CHECK(list->entries[k].column >= 0);
  free(source), free(place);
}

/* Random numbers, a third of them 0, both in a column of the block and in a new array on the host. */
static vectors randomise(backend *owner, vectors block, int column, int64_t length, uint64_t seed) {
  vectors host = {must_allocate(length, sizeof(double)), length, block.type};
  for (int64_t i = 0; i < length; i++)
    put(host, i, block.type, random_share(&seed) < 0.33 ? 0 : random_spread(&seed, ORDERS));
  CHECK_OK(owner->context, vectors_upload(owner, block, column, host.data, length));
  return host;
}

static tracked *prepare_column(const subject *s, const product *job, int column) {
  backend *owner = s->x->owner;
  bool from_rows = job->kind == PRODUCT_TRANSPOSED || job->kind == PRODUCT_DIAGONAL;
  vectors in = randomise(owner, job->in, column, from_rows ? s->x->rows : s->x->columns, (uint64_t)column),
          middle = {0};
  if (job->kind == PRODUCT_NORMAL)
    middle = randomise(owner, job->middle, column, s->x->rows, (uint64_t)column + MOST_WIDTH);
  tracked *out = judge_product(&s->list, job->kind, in, middle);
  free(in.data), free(middle.data);
  return out;
}

static void check_product(const subject *s, product_kind kind, number_type type, column_set columns) {
  backend *owner = s->x->owner;
  int64_t rows = s->x->rows, outputs = kind == PRODUCT_PLAIN ? rows : s->x->columns;
  bool from_rows = kind == PRODUCT_TRANSPOSED || kind == PRODUCT_DIAGONAL;
  product job = {.kind = kind, .columns = columns};
  vectors_request requests[] = {{&job.in, from_rows ? rows : s->x->columns, MOST_WIDTH},
                                {&job.middle, rows, MOST_WIDTH},
                                {&job.out, outputs, MOST_WIDTH}};
  void *memory = NULL;
  CHECK_OK(owner->context, vectors_create(owner, type, requests, 3, &memory));
  vectors got = {must_allocate(outputs, sizeof(double)), outputs, type};
  memset(got.data, 0xff, (size_t)outputs * sizeof(double)); /* NaN, so that an output left unwritten fails */
  tracked *expected[MOST_WIDTH];
  for (int k = 0; k < columns.count; k++) {
    expected[k] = prepare_column(s, &job, columns.member[k]);
    CHECK_OK(owner->context, vectors_upload(owner, job.out, columns.member[k], got.data, outputs));
  }
  CHECK_OK(owner->context, matrix_multiply(s->x, &job));
  for (int k = 0; k < columns.count; k++) {
    CHECK_OK(owner->context, vectors_download(owner, got.data, job.out, columns.member[k], outputs));
    for (int64_t i = 0; i < outputs; i++)
      CHECK_CLOSE(get(got, i, type), (double)expected[k][i].sum, judge_tolerance(&s->list, expected[k][i], type));
    free(expected[k]);
  }
  free(got.data);
  vectors_release(owner, &memory);
}

typedef struct {
  bool dense;
  double streamed_share;
} matrix_form;

static matrix_form check_within(backend *owner, const matrix_recipe *recipe, int64_t room) {
  enum { FEW_WIDTHS_FROM = 100000 }; /* entries, beyond which the reference is slow */
  static const column_set SETS[] = {{1, {3}},
                                    {3, {1, 7, 15}},
                                    {2, {0, 9}},
                                    {7, {0, 1, 2, 4, 5, 6, 8}},
                                    {16, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}}};
  fprintf(stderr, "  %s: %lld x %lld\n", owner->name, (long long)recipe->rows, (long long)recipe->columns);
  treadle_dataset *data = recipe_make(owner->context, recipe);
  subject s = {0};
  matrix_source source = matrix_source_of(data, recipe->bias);
  source.room = room;
  CHECK_OK(owner->context, matrix_prepare_from(owner, &source, &s.x));
  CHECK_EQUAL(s.x->double_only, recipe->values == VALUES_BEYOND_FLOAT);
  list_entries(&s, data, recipe->bias);
  bool large = s.list.count + s.x->rows + s.x->columns > FEW_WIDTHS_FROM;
  matrix_form form = {s.x->dense, (double)s.x->streamed_entries / (double)greatest(1, source.entries)};
  for (int kind = PRODUCT_PLAIN; kind <= PRODUCT_NORMAL; kind++)
    for (int type = s.x->double_only ? FLOAT64 : FLOAT32; type <= FLOAT64; type++)
      for (size_t set = 0; set < (large ? 2 : sizeof SETS / sizeof *SETS); set++)
        check_product(&s, (product_kind)kind, (number_type)type, SETS[set]);
  free(s.list.entries);
  matrix_discard(s.x);
  treadle_dataset_destroy(data);
  return form;
}

bool check_products(backend *owner, const matrix_recipe *recipe) { return check_within(owner, recipe, 0).dense; }

double check_split_products(backend *owner, const matrix_recipe *recipe, int64_t room) {
  return check_within(owner, recipe, room).streamed_share;
}

static const matrix_recipe SPARSE[] = {
    {1, 1, 0, VALUES_MIXED, -1, .empty_every = 0}, /* no entries at all */
    {40, 50, 0, VALUES_ONES, -1, .diagonal = true},
    {300, 200, 0.03, VALUES_MIXED, -1, .empty_every = 3},
    {300, 200, 0.03, VALUES_ONES, 2.5, .empty_every = 7},
    {2000, 900, 0.02, VALUES_ONES, 1, .zipf = true},
    {100, 9000, 0.01, VALUES_MIXED, 0, .zipf = true}, /* wide */
    {100, 9000, 0.01, VALUES_ONES, -1, .diagonal = true},
    {500, 300, 0.05, VALUES_BEYOND_FLOAT, 1, .zipf = true},
    {50, 3000, 0.02, VALUES_BEYOND_FLOAT, -1, .zipf = false},
    {60, 150000, 2e-4, VALUES_MIXED, -1, .full_rows = 1},     /* one very long row */
    {150000, 400, 3e-3, VALUES_MIXED, -1, .full_columns = 1}, /* one very full column */
};
static const matrix_recipe DENSE[] = {
    {31, 15, 0, VALUES_MIXED, -1, .full_columns = 15},
    {32, 16, 0, VALUES_ONES, -1, .full_columns = 16},
    {33, 16, 0, VALUES_MIXED, 1, .full_columns = 16},
    {127, 63, 0.5, VALUES_MIXED, 3, .full_columns = 30},
    {129, 65, 0, VALUES_MIXED, -1, .full_columns = 65, .empty_every = 9},
    {64, 1025, 0, VALUES_MIXED, -1, .full_columns = 1025},
    {40000, 7, 0, VALUES_MIXED, -1, .full_columns = 7},
    {70, 20, 0, VALUES_BEYOND_FLOAT, -1, .full_columns = 20},
};

void check_all_products(backend *owner) {
  for (size_t i = 0; i < sizeof SPARSE / sizeof *SPARSE; i++) CHECK(!check_products(owner, &SPARSE[i]));
  for (size_t i = 0; i < sizeof DENSE / sizeof *DENSE; i++) CHECK(check_products(owner, &DENSE[i]));
}

void check_all_split_products(backend *owner, int64_t room) {
  for (size_t i = 0; i < sizeof SPARSE / sizeof *SPARSE; i++) check_within(owner, &SPARSE[i], room);
  for (size_t i = 0; i < sizeof DENSE / sizeof *DENSE; i++) check_within(owner, &DENSE[i], room);
}
