#include "train/select/held_out.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"
#include "train/predict_row.h"

#include <stdlib.h>

/* The decision value against a class that a model never saw. As a probability it is the rounding error of 1, which
 * keeps the log loss finite. */
#define CERTAIN_SCORE 36.0

column_source column_source_in(const treadle_model *part, const treadle_model *whole, int column) {
  if (!whole->labels) return (column_source){.sign = 1};
  int place = 0;
  while (place < part->classes && part->labels[place] != whole->labels[column]) place++;
  if (place == part->classes) return (column_source){.shift = -CERTAIN_SCORE};
  if (part->classes == 1) return (column_source){.shift = CERTAIN_SCORE};
  return part->columns == 1 ? (column_source){.sign = place == 0 ? 1 : -1}
                            : (column_source){.column = place, .sign = 1};
}

/* The bus is about as fast as the host's memory, so a product pays if its result is smaller than the rows. */
static bool product_pays(const trainer *t, const fit_tile *tile, const treadle_dataset *rows) {
  bool is_resident = t->x && t->x->owner != &t->place.cpu.base && !t->x->streamed_entries && tile->problem.folds;
  return is_resident && rows->rows * tile->problem.model->columns <= rows->entries;
}

static treadle_status multiply_columns(const weight_map *map, vectors weight, vectors score, double *sums) {
  int width = map->model->columns;
  TRY(weights_load(map, 0, width, weight));
  TRY(matrix_multiply_all(map->x, PRODUCT_PLAIN, weight, score, width));
  return vectors_download(map->x->owner, sums, score, 0, score.stride * width);
}

static bool has_room_for_sums(held_out_scorer *scorer, int64_t count) {
  if (count <= scorer->room) return true;
  free(scorer->sums);
  scorer->sums = allocate(count, sizeof *scorer->sums);
  scorer->room = scorer->sums ? count : 0;
  return scorer->sums != NULL;
}

/* Sets `stride` to the distance between the sums' columns. It stays 0 if either memory is too small for them. */
static treadle_status sum_on_device(const trainer *t, held_out_scorer *scorer, const fit_tile *tile, int64_t *stride) {
  const weight_map map = {tile->problem.model, t->x, t->source_column};
  int width = map.model->columns;
  vectors weight, score;
  const vectors_request blocks[] = {{&weight, t->x->columns, width}, {&score, t->x->rows, width}};
  void *memory = NULL;
  treadle_status status = vectors_create(t->x->owner, FLOAT64, blocks, COUNT_OF(blocks), &memory);
  if (status == TREADLE_OK && has_room_for_sums(scorer, score.stride * width)) {
    status = multiply_columns(&map, weight, score, scorer->sums);
    if (status == TREADLE_OK) *stride = score.stride;
  }
  vectors_release(t->x->owner, &memory);
  return status == TREADLE_ERROR_DEVICE_MEMORY || status == TREADLE_ERROR_MEMORY ? TREADLE_OK : status;
}

typedef struct {
  const held_out_scorer *scorer;
  const fit_tile *tile;
  const int32_t *fold_of;
  int64_t stride;         /* of the scorer's sums; 0 to sum on the host */
  column_source *sources; /* for each of the tile's folds, one for each column of the plan's model */
} tile_scoring;

static double predict_held_out(const tile_scoring *job, const tile_member *member, const row_block *block, int64_t row,
                               double *scores) {
  int64_t first = block->start[row];
  if (job->stride == 0)
    return treadle_predict_row(member->model, block->start[row + 1] - first, block->column + first,
                               block->value ? block->value + first : NULL, scores);
  for (int c = 0; c < member->model->columns; c++)
    scores[c] = job->scorer->sums[(member->first_column + c) * job->stride + block->first_row + row];
  return predict_from_sums(member->model, scores);
}

static bool score_block(const tile_scoring *job, const row_block *block, int cost, metric_tally *part) {
  const metric_plan *plan = &job->scorer->plan;
  int64_t columns = plan->model->columns;
  double *scores = allocate(2 * columns, sizeof *scores), prediction = 0;
  bool fits = scores != NULL;
  for (int64_t row = 0; fits && row < block->rows; row++) {
    int fold = job->fold_of ? job->fold_of[block->first_row + row] - job->tile->tracks->fold : 0;
    if (fold < 0 || fold >= job->tile->folds) continue;
    prediction = predict_held_out(job, tile_member_at(job->tile, fold, cost), block, row, scores);
    const column_source *source = job->sources + fold * columns;
    double *decisions = scores + columns;
    for (int c = 0; c < columns; c++) decisions[c] = source[c].sign * scores[source[c].column] + source[c].shift;
    const scored_rows one = {1, block->label + row, &prediction, decisions, block->group ? block->group + row : NULL};
    fits = metric_tally_add(plan, part, &one);
  }
  free(scores);
  return fits;
}

/* Each block has tallies of its own, which are absorbed in order, so the thread count does not change the result. */
static bool score_blocks(const treadle_context *context, const tile_scoring *job, const treadle_dataset *rows,
                         metric_tally *tallies) {
  int costs = job->tile->costs;
  int64_t count = rows->block_count * costs;
  metric_tally *parts = allocate_zeroed(count, sizeof *parts);
  if (!parts) return false;
  bool fits = true;
#pragma omp parallel for num_threads(threads_for(context->threads, rows->block_count, 1)) schedule(dynamic) reduction(&& : fits)
  for (int64_t b = 0; b < rows->block_count; b++)
    for (int cost = 0; cost < costs; cost++)
      fits = fits && score_block(job, &rows->blocks[b], cost, &parts[b * costs + cost]);
  for (int64_t i = 0; i < count; i++) {
    fits = fits && metric_tally_absorb(&job->scorer->plan, &tallies[i % costs], &parts[i]);
    metric_tally_release(&parts[i]);
  }
  free(parts);
  return fits;
}

treadle_status held_out_score(trainer *t, held_out_scorer *scorer, const fit_tile *tile, const treadle_dataset *rows,
                              const int32_t *fold_of, metric_tally *tallies) {
  const treadle_model *whole = scorer->plan.model;
  tile_scoring job = {scorer, tile, fold_of, 0, NULL};
  if (product_pays(t, tile, rows)) TRY(sum_on_device(t, scorer, tile, &job.stride));
  job.sources = allocate((int64_t)tile->folds * whole->columns, sizeof *job.sources);
  for (int i = 0; job.sources && i < tile->folds * whole->columns; i++)
    job.sources[i] = column_source_in(tile_member_at(tile, i / whole->columns, 0)->model, whole, i % whole->columns);
  bool fits = job.sources && score_blocks(t->place.context, &job, rows, tallies);
  free(job.sources);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(t->place.context);
}
