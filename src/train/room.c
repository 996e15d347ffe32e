#include "train/room.h"

#include "train/methods.h"

/* What a method keeps for each row and each column of the data, for one column of the model. */
typedef struct {
  int exact, working; /* doubles, and numbers in the precision of its steps */
} vector_count;

static const vector_count NEWTON_ROW = {4, 2}, NEWTON_COLUMN = {3, 6}, BUNDLE_ROW = {2, 1}, RANKED_ROW = {16, 1},
                          BUNDLE_COLUMN = {1, 2}, RANKS_COLUMN = {2, 2};

enum {
  FEWEST_PLANES = 4,
  AMPLE_PLANES = 32,
  LEAST_RETREAT = 8,           /* a room must shrink by one part in so many, or it would fail again */
  SUNDRY_BYTES = 8 << 20,      /* small arrays, a bundle's tables, and rounding to pages */
  STREAMING_BYTES = 256 << 20, /* with which chunks are large enough to keep the bus busy */

  /* One part in so many of the memory: */
  DRIVER_SHARE = 64,     /* stays free, for kernels that have yet to be loaded */
  FAIR_MATRIX_SHARE = 3, /* goes to the matrix before the vectors get more than they need at first */
  LEAST_MATRIX_SHARE = 8 /* goes to it in any case, unless it can stream well with less */
};

static int64_t bytes_of(vector_count count, number_type type) {
  return count.exact * (int64_t)sizeof(double) + count.working * (int64_t)number_bytes(type);
}

/* At most, with the bias. */
static int64_t columns_used(const train_problem *problem) {
  return least(problem->data->columns, problem->all.entries) + 1;
}

static int64_t vector_bytes(const train_problem *problem, int fits, number_type type, int planes) {
  const treadle_train_options *options = &problem->options;
  bool is_bundle = method_is_bundle(options->method);
  int64_t rows = problem->data->rows, columns = columns_used(problem);
  int64_t row_bytes = bytes_of(loss_is_ranked(options->loss) ? RANKED_ROW : is_bundle ? BUNDLE_ROW : NEWTON_ROW, type);
  int64_t column_bytes = bytes_of(is_bundle ? BUNDLE_COLUMN : NEWTON_COLUMN, type);
  if (is_bundle) column_bytes += planes * (int64_t)sizeof(double);
  if (problem->all.ranks > 1) column_bytes += bytes_of(RANKS_COLUMN, type);
  int64_t shared_bytes = (1 + (options->row_weights != NULL) + (problem->folds != NULL)) * (int64_t)sizeof(double);
  return rows * shared_bytes + (rows * row_bytes + columns * column_bytes) * fits * problem->fit_width + SUNDRY_BYTES;
}

static int widest_block(const train_problem *problem, int block_width) {
  return (int)least(block_width, problem->fit_count);
}

int64_t room_for_vectors(const train_problem *problem, int block_width) {
  int fits = problem->all.ranks > 1 ? widest_block(problem, block_width) : 1;
  number_type type = problem->options.precision == TREADLE_PRECISION_DOUBLE ? FLOAT64 : FLOAT32;
  return vector_bytes(problem, fits, type, FEWEST_PLANES);
}

/* Vectors are ample if a fit can go on in double. The fits of a block share each pass over the bus, so they may have up
 * to half the memory; on ranks, which get no second try, they have what they want. If the estimate proves too low, the
 * vectors get all that the matrix can spare. */
int64_t room_for_matrix(const train_problem *problem, const room_request *request) {
  int64_t unused = request->unused, usable = unused - unused / DRIVER_SHARE;
  int64_t numbering_bytes = columns_used(problem) * (int64_t)sizeof(int32_t);
  int64_t least_room = least(unused / LEAST_MATRIX_SHARE, STREAMING_BYTES + numbering_bytes);
  int64_t needed = room_for_vectors(problem, request->block_width);
  if (least_room <= 0 || (needed > unused - least_room && !request->is_demanded)) return 0;
  if (request->failed) return least_room < request->failed - request->failed / LEAST_RETREAT ? least_room : 0;

  int64_t block = vector_bytes(problem, widest_block(problem, request->block_width), FLOAT64, AMPLE_PLANES);
  if (problem->all.ranks > 1) return greatest(least_room, usable - block);
  int64_t ample = greatest(vector_bytes(problem, 1, FLOAT64, AMPLE_PLANES), least(block, unused / 2));
  return greatest(greatest(least_room, usable - ample), least(usable - needed, unused / FAIR_MATRIX_SHARE));
}
