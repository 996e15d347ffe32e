/* The caller's matrix: checks every argument, and hands the back end a block of columns at a time. */
#include "base/error.h"
#include "base/memory.h"
#include "linalg/home.h"
#include "linalg/matrix.h"
#include "linalg/matrix_arrays.h"
#include "linalg/public_vector.h"
#include "linalg/vectors.h"

#include <stdio.h>
#include <stdlib.h>

struct treadle_matrix {
  backend *home;
  matrix *prepared;
  treadle_number_type type;
  int64_t rows, columns, entries;
};

/* What a product reads, roughly. */
static int64_t bytes_of(const treadle_matrix_arrays *arrays) {
  int64_t number = (int64_t)number_bytes(number_type_of(arrays->type));
  int64_t entry = arrays_are_dense(arrays) ? number : number + (int64_t)sizeof(int32_t);
  return arrays->entries * entry + (arrays->rows + arrays->columns) * number;
}

/* Replaces what a failed attempt has left. */
static treadle_status lay_out(treadle_matrix *made, const treadle_matrix_arrays *arrays) {
  matrix_discard(made->prepared);
  made->prepared = NULL;
  return made->home->table->prepare_arrays(made->home, arrays, &made->prepared);
}

treadle_status treadle_matrix_prepare(treadle_context *context, const treadle_matrix_arrays *given_arrays,
                                      treadle_matrix **new_matrix) {
  if (!new_matrix) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the place for the matrix is NULL");
  *new_matrix = NULL;
  treadle_matrix_arrays arrays;
  TRY(matrix_arrays_accept(context, given_arrays, &arrays));
  treadle_matrix *made = allocate(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);
  *made = (treadle_matrix){NULL, NULL, arrays.type, arrays.rows, arrays.columns, arrays.entries};
  treadle_status status = home_enter(context, arrays.memory, bytes_of(&arrays), &made->home);
  if (status != TREADLE_OK) {
    free(made);
    return status;
  }
  status = lay_out(made, &arrays);
  if (home_fall_back(arrays.memory, status, &made->home)) status = lay_out(made, &arrays);
  if (status == TREADLE_OK)
    *new_matrix = made;
  else
    treadle_matrix_destroy(made);
  return status;
}

void treadle_matrix_destroy(treadle_matrix *the_matrix) {
  if (!the_matrix) return;
  matrix_discard(the_matrix->prepared);
  home_leave(the_matrix->home);
  free(the_matrix);
}

static treadle_status resume(treadle_context *context, const treadle_matrix *the_matrix) {
  return the_matrix ? home_resume(context, the_matrix->home)
                    : FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix is NULL");
}

treadle_status treadle_matrix_describe(treadle_context *context, const treadle_matrix *the_matrix,
                                       treadle_matrix_info *info) {
  TRY(resume(context, the_matrix));
  if (!info) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the place for the description is NULL");
  treadle_matrix_info whole = {.size = sizeof whole,
                               .rows = the_matrix->rows,
                               .columns = the_matrix->columns,
                               .entries = the_matrix->entries,
                               .type = the_matrix->type};
  snprintf(whole.device, sizeof whole.device, "%s", the_matrix->home->name);
  the_matrix->home->table->describe(the_matrix->prepared, &whole);
  copy_versioned(info, &whole);
  return TREADLE_OK;
}

/* y = times * (the product of this kind) + kept * y. Only the normal product has a `d`. */
typedef struct {
  product_kind kind;
  product_blend blend;
  const treadle_vector *d, *x;
  treadle_vector *y;
} product_request;

static treadle_status check_vectors(treadle_context *context, const treadle_matrix *the_matrix,
                                    const product_request *asked) {
  number_type type = number_type_of(the_matrix->type);
  int columns = asked->x ? asked->x->columns : 1;
  int64_t inputs = asked->kind == PRODUCT_TRANSPOSED ? the_matrix->rows : the_matrix->columns;
  int64_t outputs = asked->kind == PRODUCT_PLAIN ? the_matrix->rows : the_matrix->columns;
  TRY(vector_expect(context, "x", asked->x, the_matrix->home, type, inputs, columns));
  TRY(vector_expect(context, "y", asked->y, the_matrix->home, type, outputs, columns));
  if (vectors_overlap(asked->x, asked->y)) return FAIL(context, TREADLE_ERROR_ARGUMENT, "x and y overlap");
  if (asked->kind != PRODUCT_NORMAL) return TREADLE_OK;
  TRY(vector_expect(context, "d", asked->d, the_matrix->home, type, the_matrix->rows, columns));
  return vectors_overlap(asked->d, asked->y) ? FAIL(context, TREADLE_ERROR_ARGUMENT, "d and y overlap") : TREADLE_OK;
}

static treadle_status multiply(treadle_context *context, treadle_matrix *the_matrix, const product_request *asked) {
  TRY(resume(context, the_matrix));
  TRY(check_vectors(context, the_matrix, asked));
  if (asked->y->length == 0) return TREADLE_OK;
  bool blends = asked->blend.times != 1 || asked->blend.kept != 0;
  product whole = {.kind = asked->kind,
                   .in = asked->x->block,
                   .middle = asked->d ? asked->d->block : (vectors){0},
                   .out = asked->y->block,
                   .blend = blends ? &asked->blend : NULL};
  return matrix_multiply_columns(the_matrix->prepared, &whole, asked->x->columns);
}

treadle_status treadle_matrix_multiply(treadle_context *context, double a, treadle_matrix *the_matrix,
                                       const treadle_vector *x, double b, treadle_vector *y) {
  return multiply(context, the_matrix, &(product_request){PRODUCT_PLAIN, {a, b}, NULL, x, y});
}

treadle_status treadle_matrix_multiply_transposed(treadle_context *context, double a, treadle_matrix *the_matrix,
                                                  const treadle_vector *x, double b, treadle_vector *y) {
  return multiply(context, the_matrix, &(product_request){PRODUCT_TRANSPOSED, {a, b}, NULL, x, y});
}

treadle_status treadle_matrix_multiply_normal(treadle_context *context, double a, treadle_matrix *the_matrix,
                                              const treadle_vector *d, const treadle_vector *x, double b,
                                              treadle_vector *y) {
  return multiply(context, the_matrix, &(product_request){PRODUCT_NORMAL, {a, b}, d, x, y});
}
