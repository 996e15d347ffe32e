#include "train/select/folds.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this, dealing the rows of all ranks would take too much memory, and each deals its own. */
enum { MOST_ROWS_DEALT_BY_ALL = 1 << 24 };

/* LIBLINEAR shuffles with an unseeded rand(). This is glibc's: each word is the sum of those 31 and 3 before it. */
enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED_DRAWS = 310, SEED_MULTIPLIER = 16807 };

typedef struct {
  uint32_t word[LONG_LAG];
  int next;
} lagged_generator;

static int64_t draw(lagged_generator *g) {
  uint32_t sum = g->word[(g->next + SHORT_LAG) % LONG_LAG] += g->word[g->next];
  g->next = (g->next + 1) % LONG_LAG;
  return sum >> 1;
}

static lagged_generator unseeded_generator(void) {
  lagged_generator g = {.word = {1}};
  for (int i = 1; i < LONG_LAG; i++) g.word[i] = (uint32_t)((int64_t)g.word[i - 1] * SEED_MULTIPLIER % INT32_MAX);
  for (int i = 0; i < DISCARDED_DRAWS; i++) draw(&g);
  return g;
}

static void shuffle(int32_t *order, int64_t count) {
  lagged_generator g = unseeded_generator();
  for (int64_t i = 0; i < count; i++) order[i] = (int32_t)i;
  for (int64_t i = 0; i < count; i++) {
    int64_t j = i + draw(&g) % (count - i);
    int32_t moved = order[j];
    order[j] = order[i];
    order[i] = moved;
  }
}

static void limit_folds(treadle_context *context, int64_t items, const char *noun, int *count) {
  if (*count <= items) return;
  notify(context, TREADLE_WARNING, "there are %d folds but only %" PRId64 " %ss, so each %s is left out in turn",
         *count, items, noun, noun);
  *count = (int)items;
}

static void cut_into_runs(const int32_t *order, int64_t items, int count, int32_t *fold_of) {
  for (int64_t fold = 0; fold < count; fold++)
    for (int64_t i = fold * items / count; i < (fold + 1) * items / count; i++) fold_of[order[i]] = (int32_t)fold + 1;
}

/* Sorts by group, then by label, then by place in the shuffled order. */
typedef struct {
  int64_t group;
  double label;
  int32_t place, row;
} sorted_row;

static int compare_sorted_rows(const void *first, const void *second) {
  const sorted_row *a = first, *b = second;
  if (a->group != b->group) return a->group < b->group ? -1 : 1;
  if (a->label != b->label) return a->label < b->label ? -1 : 1;
  return a->place - b->place;
}

/* The rows that are dealt together. */
typedef struct {
  int64_t rows;
  const double *labels; /* needed only to stratify */
  const int64_t *groups;
  int32_t *folds;
} deck;

static sorted_row *sort_rows(const deck *cards, const int32_t *order) {
  int64_t rows = cards->rows;
  sorted_row *sorted = allocate(rows, sizeof *sorted);
  if (!sorted) return NULL;
  for (int32_t i = 0; i < rows; i++)
    sorted[i] = (sorted_row){cards->groups ? cards->groups[order[i]] : 0, cards->labels[order[i]], i, order[i]};
  qsort(sorted, (size_t)rows, sizeof *sorted, compare_sorted_rows);
  return sorted;
}

static bool starts_group(const sorted_row *sorted, int64_t i) {
  return i == 0 || sorted[i].group != sorted[i - 1].group;
}

/* Groups are shuffled and cut as rows are otherwise. */
static treadle_status deal_groups(treadle_context *context, const deck *cards, const sorted_row *sorted, int *count) {
  int64_t rows = cards->rows, groups = 0;
  for (int64_t i = 0; i < rows; i++) groups += starts_group(sorted, i);
  limit_folds(context, groups, "group", count);
  int32_t *order = allocate_zeroed(2 * groups, sizeof *order);
  if (!order) return OUT_OF_MEMORY(context);
  int32_t *fold_of = order + groups;
  shuffle(order, groups);
  cut_into_runs(order, groups, *count, fold_of);
  for (int64_t i = 0, group = -1; i < rows; i++) {
    group += starts_group(sorted, i);
    cards->folds[sorted[i].row] = fold_of[group];
  }
  free(order);
  return TREADLE_OK;
}

static bool has_several_groups(const train_problem *problem) {
  for (int64_t i = 1; problem->groups && i < problem->data->rows; i++)
    if (problem->groups[i] != problem->groups[0]) return true;
  return false;
}

static treadle_status deal(treadle_context *context, const deck *cards, bool by_group, bool stratifies, int *count,
                           int32_t *order) {
  shuffle(order, cards->rows);
  if (!by_group && !stratifies) {
    cut_into_runs(order, cards->rows, *count, cards->folds);
    return TREADLE_OK;
  }
  sorted_row *sorted = sort_rows(cards, order);
  if (!sorted) return OUT_OF_MEMORY(context);
  treadle_status status = by_group ? deal_groups(context, cards, sorted, count) : TREADLE_OK;
  for (int64_t i = 0; !by_group && i < cards->rows; i++) cards->folds[sorted[i].row] = (int32_t)(i % *count) + 1;
  free(sorted);
  return status;
}

/* Every rank deals the rows of all, and keeps its own, so the folds are those of one process. */
static treadle_status deal_all_ranks(treadle_context *context, const train_problem *problem, bool stratifies,
                                     int *count, int32_t *order) {
  int64_t own = problem->data->rows, bytes = 0;
  void *labels = NULL;
  int32_t *folds = allocate(problem->all.rows, sizeof *folds);
  treadle_status status = folds ? TREADLE_OK : OUT_OF_MEMORY(context);
  if (status == TREADLE_OK && stratifies)
    status = ranks_gather(context, problem->labels, own * (int64_t)sizeof(double), &labels, &bytes);
  if (status == TREADLE_OK)
    status = deal(context, &(deck){problem->all.rows, labels, NULL, folds}, false, stratifies, count, order);
  if (status == TREADLE_OK) memcpy(problem->folds, folds + problem->all.first_row, (size_t)own * sizeof *folds);
  free(folds);
  free(labels);
  return status;
}

treadle_status folds_deal(treadle_context *context, train_problem *problem, bool stratifies, int *count,
                          row_order *order) {
  int64_t own = problem->data->rows, all = problem->all.rows;
  if (all < 2) return FAIL(context, TREADLE_ERROR_INPUT, "cross-validation needs at least 2 rows, and there is 1");
  bool deals_all = ranks_are_many(context) && all <= MOST_ROWS_DEALT_BY_ALL, by_group = has_several_groups(problem);
  *order = deals_all ? (row_order){0, all, NULL} : (row_order){problem->all.first_row, own, NULL};
  order->row = allocate(order->count, sizeof *order->row);
  problem->folds = allocate(own, sizeof *problem->folds);
  if (!order->row || !problem->folds) return OUT_OF_MEMORY(context);
  if (!by_group) limit_folds(context, all, "row", count);
  if (deals_all) return deal_all_ranks(context, problem, stratifies, count, order->row);
  return deal(context, &(deck){own, problem->labels, problem->groups, problem->folds}, by_group, stratifies, count,
              order->row);
}

typedef struct {
  int64_t rows, *start, *group;
  int32_t *column;
  double *value, *label;
} gathered_rows;

static void gather_row(const row_block *block, int64_t row, gathered_rows *kept) {
  int64_t end = kept->start[kept->rows];
  for (int64_t entry = block->start[row]; entry < block->start[row + 1]; entry++, end++) {
    kept->column[end] = block->column[entry];
    kept->value[end] = block->value ? block->value[entry] : 1;
  }
  if (kept->group) kept->group[kept->rows] = block->group[row];
  kept->label[kept->rows++] = block->label[row];
  kept->start[kept->rows] = end;
}

treadle_status folds_copy_outside(treadle_context *context, const train_problem *problem, int fold,
                                  treadle_dataset **data, double **labels, int64_t **groups) {
  const treadle_dataset *all = problem->data;
  gathered_rows kept = {.start = allocate_zeroed(all->rows + 1, sizeof *kept.start),
                        .group = problem->groups ? allocate(all->rows, sizeof *kept.group) : NULL,
                        .column = allocate(all->entries, sizeof *kept.column),
                        .value = allocate(all->entries, sizeof *kept.value),
                        .label = allocate(all->rows, sizeof *kept.label)};
  bool fits = kept.start && kept.column && kept.value && kept.label && (kept.group || !problem->groups);
  for (const row_block *block = all->blocks; fits && block < all->blocks + all->block_count; block++)
    for (int64_t row = 0; row < block->rows; row++)
      if (problem->folds[block->first_row + row] != fold) gather_row(block, row, &kept);
  treadle_status status = fits ? treadle_dataset_from_csr(context, kept.rows, all->columns, kept.start, kept.column,
                                                          kept.value, kept.label, data)
                               : OUT_OF_MEMORY(context);
  *labels = kept.label;
  *groups = kept.group;
  free(kept.start);
  free(kept.column);
  free(kept.value);
  return status;
}
