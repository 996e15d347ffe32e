/* Dense products in the type `real`.
 *
 * One column is bound by memory, 4 bytes a cell; from about six, by multiply-adds. A thread takes a tile of rows,
 * forms its scores, and adds its part of the transposed product to a copy of its own while the tile is in cache. */

#define lanes TYPED(lanes)
#define row_tile TYPED(row_tile)
#define LANES (VECTOR_BYTES / (int)sizeof(real))

typedef real lanes __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real)), may_alias));

typedef struct {
  const real *cells;
  int64_t pitch;
  real number[MOST_WIDTH][DENSE_TILE_ROWS]; /* for each column and row */
} row_tile;

/* The dot products of CELL_GROUP rows with `count` columns of weights. */
PORTABLE void TYPED(score_group)(row_tile *tile, int row, const real *weights, int column, int count) {
  lanes sum[COLUMN_GROUP][CELL_GROUP] = {0};
  const real *cells = tile->cells + row * tile->pitch;
  for (int64_t j = 0; j < tile->pitch; j += LANES)
    for (int r = 0; r < CELL_GROUP; r++)
      for (int c = 0; c < count; c++)
        sum[c][r] +=
            *(const lanes *)(cells + r * tile->pitch + j) * *(const lanes *)(weights + (column + c) * tile->pitch + j);
  for (int c = 0; c < count; c++)
    for (int r = 0; r < CELL_GROUP; r++) {
      real total = 0;
      for (int lane = 0; lane < LANES; lane++) total += sum[c][r][lane];
      tile->number[column + c][row + r] = total;
    }
}

static void TYPED(score_tile)(row_tile *tile, const real *weights, int columns) {
  for (int row = 0; row < DENSE_TILE_ROWS; row += CELL_GROUP) {
    int column = 0;
    for (; column + COLUMN_GROUP <= columns; column += COLUMN_GROUP)
      TYPED(score_group)(tile, row, weights, column, COLUMN_GROUP);
    if (columns - column == 2) TYPED(score_group)(tile, row, weights, column, 2);
    if (columns - column == 1) TYPED(score_group)(tile, row, weights, column, 1);
  }
}

/* Adds multiples of all the rows to `span` vectors, from cell `j`, of `count` columns of the copy. */
PORTABLE void TYPED(spread_group)(row_tile *tile, int64_t j, int span, real *copy, int column, int count) {
  lanes sum[COLUMN_GROUP][CELL_GROUP] = {0};
  for (int row = 0; row < DENSE_TILE_ROWS; row++) {
    const lanes *cells = (const lanes *)(tile->cells + row * tile->pitch + j);
    for (int v = 0; v < span; v++)
      for (int c = 0; c < count; c++) sum[c][v] += tile->number[column + c][row] * cells[v];
  }
  for (int c = 0; c < count; c++)
    for (int v = 0; v < span; v++) ((lanes *)(copy + (column + c) * tile->pitch + j))[v] += sum[c][v];
}

PORTABLE void TYPED(spread_span)(row_tile *tile, int64_t j, int span, real *copy, int columns) {
  int column = 0;
  for (; column + COLUMN_GROUP <= columns; column += COLUMN_GROUP)
    TYPED(spread_group)(tile, j, span, copy, column, COLUMN_GROUP);
  if (columns - column == 2) TYPED(spread_group)(tile, j, span, copy, column, 2);
  if (columns - column == 1) TYPED(spread_group)(tile, j, span, copy, column, 1);
}

static void TYPED(spread_tile)(row_tile *tile, real *copy, int columns) {
  enum { SPAN_CELLS = CELL_GROUP * LANES };
  int64_t j = 0;
  for (; j + SPAN_CELLS <= tile->pitch; j += SPAN_CELLS) TYPED(spread_span)(tile, j, CELL_GROUP, copy, columns);
  for (; j < tile->pitch; j += LANES) TYPED(spread_span)(tile, j, 1, copy, columns);
}

/* The tile's cells: in place when they are stored as wanted, otherwise written to `room`. */
static const real *TYPED(tile_cells)(const cpu_matrix *x, int64_t first, bool squared, real *room) {
  const real *cells = room;
  if (x->cells.data && x->cells.type == REAL_TYPE)
    cells = (const real *)x->cells.data + first * x->pitch;
  else
    expand_tile(x, first, REAL_TYPE, room);
  if (!squared) return cells;
#pragma omp simd
  for (int64_t i = 0; i < DENSE_TILE_ROWS * x->pitch; i++) room[i] = cells[i] * cells[i];
  return room;
}

static void TYPED(multiply_tile)(const cpu_matrix *x, const product *job, const real *weights, int64_t first,
                                 real *room, real *copy) {
  int columns = job->columns.count;
  int64_t rows = least(DENSE_TILE_ROWS, x->base.rows - first);
  row_tile tile;
  tile.cells = TYPED(tile_cells)(x, first, job->kind == PRODUCT_DIAGONAL, room);
  tile.pitch = x->pitch;

  if (product_reads_weights(job)) TYPED(score_tile)(&tile, weights, columns);
  vectors along = job->kind == PRODUCT_PLAIN ? job->out : job->kind == PRODUCT_NORMAL ? job->middle : job->in;
  for (int c = 0; c < columns; c++) {
    real *number = tile.number[c], *given = (real *)vectors_column(along, job->columns.member[c]) + first;
    if (job->kind == PRODUCT_PLAIN && job->blend)
      for (int row = 0; row < rows; row++) put_blended(*job->blend, given, row, REAL_TYPE, number[row]);
    else if (job->kind == PRODUCT_PLAIN)
      memcpy(given, number, (size_t)rows * sizeof(real));
    else if (job->kind == PRODUCT_NORMAL)
      for (int row = 0; row < rows; row++) number[row] *= given[row];
    else
      memcpy(number, given, (size_t)rows * sizeof(real));
    for (int64_t row = rows; row < DENSE_TILE_ROWS; row++) number[row] = 0;
  }
  if (job->kind != PRODUCT_PLAIN) TYPED(spread_tile)(&tile, copy, columns);
}

/* The caller's vectors have no padding of their own. */
static void TYPED(pad_weights)(const cpu_matrix *x, const product *job, real *weights) {
  for (int c = 0; c < job->columns.count; c++, weights += x->pitch) {
    memcpy(weights, vectors_column(job->in, job->columns.member[c]), (size_t)x->base.columns * sizeof(real));
    for (int64_t j = x->base.columns; j < x->pitch; j++) weights[j] = 0;
  }
}

static bool TYPED(multiply_dense)(cpu_matrix *x, const product *job, int threads) {
  int columns = job->columns.count;
  bool needs_room = x->source.data || job->kind == PRODUCT_DIAGONAL;
  int64_t tiles = divide_up(x->base.rows, DENSE_TILE_ROWS), block = columns * x->pitch;
  int64_t stride = block + (needs_room ? DENSE_TILE_ROWS * x->pitch : 0);
  threads = threads_for((int)least(threads, tiles), x->base.rows * block / LANES, PRODUCT_GRAIN);
  real *weights = cpu_scratch(x, (size_t)(block + threads * stride) * sizeof(real));
  if (!weights) return false;
  if (product_reads_weights(job)) TYPED(pad_weights)(x, job, weights);
  real *copies = weights + block;
#pragma omp parallel num_threads(threads)
  {
    real *copy = copies + omp_get_thread_num() * stride;
    memset(copy, 0, (size_t)block * sizeof(real));
#pragma omp for schedule(static)
    for (int64_t tile = 0; tile < tiles; tile++)
      TYPED(multiply_tile)(x, job, weights, tile * DENSE_TILE_ROWS, copy + block, copy);

    int64_t summed = job->kind == PRODUCT_PLAIN ? 0 : x->base.columns;
#pragma omp for collapse(2)
    for (int c = 0; c < columns; c++)
      for (int64_t j = 0; j < summed; j++) {
        real total = 0;
        for (int thread = 0; thread < omp_get_num_threads(); thread++)
          total += copies[thread * stride + c * x->pitch + j];
        put_blended(blend_of(job), vectors_column(job->out, job->columns.member[c]), j, REAL_TYPE, total);
      }
  }
  return true;
}
