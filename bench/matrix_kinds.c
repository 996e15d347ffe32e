#include "matrix_kinds.h"

#include "base/integers.h"
#include "generate/population.h"
#include "timing.h"

#include <string.h>

enum { LAPLACIAN_ROWS = 1 << 24, GRAPH_ROWS = 1 << 23, MEAN_DEGREE = 16, SHUFFLE_SEED = 7 };
static const double DEGREE_EXPONENT = 2.4; /* social and web graphs have from 2.1 to 2.7 */

static void *must_allocate(int64_t count, size_t item_bytes) {
  void *memory = calloc((size_t)count + 1, item_bytes);
  MUST(!memory);
  return memory;
}

/* Turns the lengths in start[1 ..] into offsets, and makes room for the entries. */
static void allocate_entries(drawn_matrix *a) {
  for (int32_t i = 0; i < a->rows; i++) MUST(__builtin_add_overflow(a->start[i], a->start[i + 1], &a->start[i + 1]));
  a->column = must_allocate(a->start[a->rows], sizeof *a->column);
  a->value = must_allocate(a->start[a->rows], sizeof *a->value);
}

static drawn_matrix matrix_of_size(int32_t rows, int32_t columns) {
  return (drawn_matrix){rows, columns, .start = must_allocate(rows, sizeof(int32_t))};
}

static drawn_matrix draw_shape(const set_shape *shape, int32_t rows) {
  drawn_matrix a = matrix_of_size(rows, shape->columns);
  int64_t count = divide_up(rows, BLOCK_ROWS);
  row_block *blocks = must_allocate(count, sizeof *blocks);
  population source;
  MUST(!population_create(shape, &source));
#pragma omp parallel for schedule(dynamic)
  for (int64_t b = 0; b < count; b++) {
    MUST(!population_draw(&source, b * BLOCK_ROWS, (int32_t)least(BLOCK_ROWS, rows - b * BLOCK_ROWS), &blocks[b]));
    for (int i = 0; i < blocks[b].rows; i++)
      a.start[b * BLOCK_ROWS + i + 1] = blocks[b].start[i + 1] - blocks[b].start[i];
  }
  allocate_entries(&a);
#pragma omp parallel for
  for (int64_t b = 0; b < count; b++) {
    size_t entries = (size_t)blocks[b].start[blocks[b].rows];
    memcpy(a.column + a.start[b * BLOCK_ROWS], blocks[b].column, entries * sizeof *a.column);
    memcpy(a.value + a.start[b * BLOCK_ROWS], blocks[b].value, entries * sizeof *a.value);
    row_block_release(&blocks[b]);
  }
  population_release(&source);
  free(blocks);
  return a;
}

/* Lists a cell of a cube and its neighbours, and gives their number. */
static int stencil_of(int32_t cell, int32_t side, int32_t *column) {
  int count = 0;
  column[count++] = cell;
  for (int32_t axis = 0, step = 1; axis < 3; axis++, step *= side) {
    if (cell / step % side > 0) column[count++] = cell - step;
    if (cell / step % side < side - 1) column[count++] = cell + step;
  }
  return count;
}

static drawn_matrix draw_laplacian(int32_t rows) {
  enum { POINTS = 7 };
  int32_t side = (int32_t)lround(cbrt(rows));
  drawn_matrix a = matrix_of_size(side * side * side, side * side * side);
#pragma omp parallel for
  for (int32_t i = 0; i < a.rows; i++) a.start[i + 1] = stencil_of(i, side, (int32_t[POINTS]){0});
  allocate_entries(&a);
#pragma omp parallel for
  for (int32_t i = 0; i < a.rows; i++) {
    int count = stencil_of(i, side, a.column + a.start[i]);
    for (int k = 0; k < count; k++) a.value[a.start[i] + k] = k == 0 ? POINTS - 1 : -1;
  }
  return a;
}

/* A weighted graph in which the first x of the vertices, by rank, have x^power of the edges in, and of those out.
 * With a power of 1 it is uniform. The vertices are shuffled. */
static drawn_matrix draw_graph(int32_t vertices, double power) {
  drawn_matrix a = matrix_of_size(vertices, vertices);
  int32_t *vertex = must_allocate(vertices, sizeof *vertex);
  random_permutation(SHUFFLE_SEED, (uint32_t)vertices, vertex);
  double edges = (double)MEAN_DEGREE * vertices;
#pragma omp parallel for
  for (int32_t rank = 0; rank < vertices; rank++)
    a.start[vertex[rank] + 1] = (int32_t)(llround(edges * pow((rank + 1.0) / vertices, power)) -
                                          llround(edges * pow((double)rank / vertices, power)));
  allocate_entries(&a);
#pragma omp parallel for
  for (int32_t k = 0; k < a.start[vertices]; k++) {
    random_stream stream = {2 * (uint64_t)k * RANDOM_STRIDE};
    a.column[k] = vertex[(int32_t)(vertices * pow(random_uniform(&stream), 1 / power))];
    a.value[k] = (float)random_uniform(&stream);
  }
  free(vertex);
  return a;
}

bool matrix_draw(const char *kind, int32_t rows, drawn_matrix *drawn) {
  const set_shape *shape = shape_named(kind);
  if (shape)
    *drawn = draw_shape(shape, rows ? rows : shape->rows);
  else if (strcmp(kind, "laplacian") == 0)
    *drawn = draw_laplacian(rows ? rows : LAPLACIAN_ROWS);
  else if (strcmp(kind, "power-law") == 0)
    *drawn = draw_graph(rows ? rows : GRAPH_ROWS, (DEGREE_EXPONENT - 2) / (DEGREE_EXPONENT - 1));
  else if (strcmp(kind, "uniform") == 0)
    *drawn = draw_graph(rows ? rows : GRAPH_ROWS, 1);
  else
    return false;
  return true;
}
