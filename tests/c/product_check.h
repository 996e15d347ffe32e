/* Checks a back end's products against plain loops in long double. */
#ifndef TREADLE_TESTS_PRODUCT_CHECK_H
#define TREADLE_TESTS_PRODUCT_CHECK_H

#include "linalg/matrix.h"

typedef enum { VALUES_ONES, VALUES_MIXED, VALUES_BEYOND_FLOAT } value_style;

/* A random matrix. Members that are 0 switch their feature off. */
typedef struct {
  int64_t rows, columns;
  double density; /* the chance that a cell is filled */
  value_style values;
  double bias;
  bool zipf;            /* early columns are fuller */
  bool diagonal;        /* every row and column has an entry, so the matrix keeps its size exactly */
  int64_t full_rows;    /* this many rows, */
  int64_t full_columns; /* and columns, are full */
  int64_t empty_every;  /* every such row and column is empty */
  int more_classes;     /* than two */
} matrix_recipe;

treadle_dataset *recipe_make(treadle_context *context, const matrix_recipe *recipe);

/* Every kind of product, in both precisions, on 1 to 16 columns. Returns whether the layout was dense. */
bool check_products(backend *owner, const matrix_recipe *recipe);

/* Likewise for a matrix that is prepared within a room. Returns the share of its entries that were streamed. */
double check_split_products(backend *owner, const matrix_recipe *recipe, int64_t room);

/* The one list of cases for every back end. */
void check_all_products(backend *owner);
/* The same cases, all within this room. */
void check_all_split_products(backend *owner, int64_t room);

#endif
