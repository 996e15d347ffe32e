/* The sweeps and certificates of dual descent.
 *
 * The duality gap is a sum of one term a row. A sweep adds up those terms as it meets them, which costs nothing and
 * tells when a certificate is worth its two passes. */
#include "train/descent/dual.h"

#include "base/memory.h"
#include "train/descent/conjugate.h"

#include <omp.h>
#include <stdlib.h>

#define FAST_FALL 0.7 /* sweeps are fast while each cuts the gap to this share */

/* In passes. */
#define ROUND_PASSES 12  /* of slow sweeps, after which a certificate wakes the rows that should not rest */
#define SPARE_PASSES 3.5 /* of fast ones past the default aim, so that a model is no rougher than LIBLINEAR's */

enum {
  PREFETCH_ROWS = 4, /* ahead, for a row's entries; twice that for the numbers that say where they are */
  SUM_PARTS = 64     /* a certificate is summed in as many, whatever the number of threads */
};

static bool has_classes(const dual_state *dual) { return dual->loss == TREADLE_LOSS_MULTICLASS_HINGE; }
static bool has_free_bias(const dual_state *dual) { return dual->run->problem->penalty.frees_bias; }

PORTABLE void prefetch_ahead(const dual_state *dual, int64_t place) {
  if (place + 2 * PREFETCH_ROWS >= dual->awake) return;
  int64_t far = dual->order[place + 2 * PREFETCH_ROWS];
  __builtin_prefetch(&dual->row[far]);
  __builtin_prefetch(&dual->coefficient[far * dual->width]);
  line_prefetch(shared_entries(dual, &dual->row[dual->order[place + PREFETCH_ROWS]]));
}

/* Visits the rows that are awake, in a new order. Returns the sum of their gaps. The slack is the root mean square
 * of the violations: on raw counts the greatest, which is the usual choice, takes up to four times the passes. */
static double sweep_rows(dual_state *dual) {
  descent_shuffle(dual->run, dual->order, dual->awake);
  double gap = 0, squares = 0;
  int64_t kept = 0;
  for (int64_t place = 0; place < dual->awake; place++) {
    prefetch_ahead(dual, place);
    int32_t i = dual->order[place];
    row_finding found = has_classes(dual) ? class_row_visit(dual, i) : score_row_visit(dual, i);
    gap += found.gap;
    squares += found.violation > 0 ? found.violation * found.violation : 0;
    dual->dual_objective += found.gain;
    dual->order[kept] = i;
    kept += !found.rests;
  }
  dual->slack = sqrt(squares / (double)greatest(1, dual->awake));
  dual->awake = kept;
  return gap;
}

/* Nesterov's momentum, which starts again whenever the dual objective has fallen. */
static void coast(dual_state *dual) {
  if (dual->dual_objective < dual->previous_objective) dual->streak = 0;
  dual->previous_objective = dual->dual_objective;
  double momentum = momentum_after(dual->streak++);
  for (int64_t place = 0; place < dual->awake; place++) {
    prefetch_ahead(dual, place);
    int64_t i = dual->order[place];
    dual->dual_objective += has_classes(dual) ? class_row_coast(dual, i, momentum) : score_row_coast(dual, i, momentum);
  }
}

/* Sweeps until the gap seems to be met, or a certificate is due. */
static void sweep_round(dual_state *dual) {
  descent_run *run = dual->run;
  double last_pass = descent_passes(run) + ROUND_PASSES, met_at = INFINITY, before = INFINITY;
  double spare_passes = run->problem->options.gap > 0 ? 0 : SPARE_PASSES;
  column_fit hoped = *run->fit;
  for (;;) {
    if (has_free_bias(dual)) free_bias_move_anchor(dual);
    if (dual->coasts) coast(dual);
    double gap = sweep_rows(dual);
    hoped.objective = dual->dual_objective;
    bool is_fast = gap > 0 && gap < FAST_FALL * before;
    dual->coasts |= !is_fast && dual->loss != TREADLE_LOSS_LOGISTIC;
    if (gap <= fit_aim(&hoped)) met_at = fmin(met_at, descent_passes(run));
    bool is_due =
        is_fast ? descent_passes(run) >= met_at + spare_passes : isfinite(met_at) || descent_passes(run) >= last_pass;
    if (is_due || dual->awake == 0 || !descent_may_sweep(run)) return;
    before = gap;
  }
}

static sparse_line lone_entries(const dual_state *dual, int64_t i) {
  return line_between(dual->run->lines, dual->row[i].lone_start, dual->run->lines->start[i + 1], true);
}

/* Makes the weights of the shared or the lone columns afresh, which rids them of rounding and leaves exact zeros. */
static void rebuild_weights(dual_state *dual, bool of_lone) {
  const sparse_lines *lines = dual->run->lines;
  int64_t width = dual->width, first = of_lone ? dual->shared_columns : 0;
  int64_t last = of_lone ? lines->across : dual->shared_columns;
  memset(dual->weight + first * width, 0, (size_t)((last - first) * width) * sizeof *dual->weight);
  for (int64_t i = 0; i < lines->count; i++) {
    sparse_line line = of_lone ? lone_entries(dual, i) : exact_shared_entries(dual, &dual->row[i]);
    for (int64_t m = 0; m < width; m++)
      if (dual->coefficient[i * width + m] != 0)
        line_add(line, dual->coefficient[i * width + m], dual->weight + m, width);
  }
}

static double half_square(const double *numbers, int64_t count) {
  double next = 0, other = 0;
  for (int64_t j = 0; j < count; j++) add_in_turn(&next, &other, numbers[j] * numbers[j]);
  return (next + other) / 2;
}

typedef struct {
  double loss, worth, lone_penalty;
  int64_t awake, work;
} part_sums;

/* The rows that are awake are listed at the start of the part's own stretch of the order. */
static part_sums assess_rows(dual_state *dual, int64_t first, int64_t last) {
  part_sums sums = {0};
  for (int64_t i = first; i < last; i++) {
    if (dual->row[i].cost == 0) continue;
    row_finding found = has_classes(dual) ? class_row_assess(dual, i, omp_get_thread_num()) : score_row_assess(dual, i);
    sums.loss += found.loss;
    sums.worth += dual->row[i].worth;
    sums.lone_penalty += dual->row[i].lone_square * half_square(dual->coefficient + i * dual->width, dual->width);
    sums.work += line_work(shared_entries(dual, &dual->row[i]));
    if (!found.rests) dual->order[first + sums.awake++] = (int32_t)i;
  }
  return sums;
}

/* Its bound holds only if the weights are those of the coefficients. */
static certificate certify(dual_state *dual) {
  certificate found = {.penalty = half_square(dual->weight, dual->shared_columns * dual->width),
                       .subgradient = INFINITY};
  int64_t rows = dual->run->lines->count;
  part_sums sums[SUM_PARTS];
#pragma omp parallel for num_threads(dual->run->threads) schedule(dynamic)
  for (int part = 0; part < SUM_PARTS; part++)
    sums[part] = assess_rows(dual, share_start(rows, part, SUM_PARTS), share_start(rows, part + 1, SUM_PARTS));

  dual->awake = 0;
  for (int part = 0; part < SUM_PARTS; part++) {
    found.loss += sums[part].loss;
    found.penalty += sums[part].lone_penalty;
    found.bound += sums[part].worth;
    dual->run->work += sums[part].work;
    memmove(dual->order + dual->awake, dual->order + share_start(rows, part, SUM_PARTS),
            (size_t)sums[part].awake * sizeof *dual->order);
    dual->awake += sums[part].awake;
  }
  found.bound -= found.penalty;
  return found;
}

/* Unless it `parts_lone` columns from the others, all count as shared, and may have any weights. */
static void describe_rows(dual_state *dual, bool parts_lone) {
  const descent_run *run = dual->run;
  const cpu_matrix *x = run->job->x;
  dual->shared_columns = parts_lone ? x->first_lone_column : x->base.columns;
#pragma omp parallel for num_threads(run->threads)
  for (int64_t i = 0; i < run->lines->count; i++) {
    double label = run->problem->labels[i];
    dual_row *row = &dual->row[i];
    *row = (dual_row){.y = has_classes(dual) ? label : target_y(run->fit->target, label),
                      .cost = fit_row_cost(run->problem, run->fit, i),
                      .first = run->lines->start[i],
                      .lone_start = parts_lone ? x->lone_start[i] : run->lines->start[i + 1]};
    row->lone_square = line_square(lone_entries(dual, i));
    row->square = line_square(shared_entries(dual, row)) + row->lone_square;
  }
}

/* Weights say too little about coefficients, so those of a warm fit serve only as the ones to beat. */
static void start(dual_state *dual) {
  descent_run *run = dual->run;
  describe_rows(dual, !run->fit->is_warm);
  if (run->fit->is_warm) descent_load(run, dual->weight);
  if (run->fit->is_warm && has_free_bias(dual)) dual->bias.value = dual->bias.anchor = descent_load_bias(run);
  certificate found = certify(dual);
  found.bound = 0;
  descent_review_start(run, found);
  if (!run->fit->is_warm) return;
  describe_rows(dual, true);
  rebuild_weights(dual, false);
}

static void minimise(dual_state *dual) {
  descent_run *run = dual->run;
  start(dual);
  if (has_free_bias(dual)) free_bias_attach(dual);
  while (descent_goes_on(run)) {
    sweep_round(dual);
    if (has_free_bias(dual)) free_bias_balance(dual);
    rebuild_weights(dual, false);
    certificate found = certify(dual);
    dual->dual_objective = found.bound;
    bool is_best = found.loss + found.penalty <= run->fit->objective;
    if (is_best) {
      rebuild_weights(dual, true);
      descent_store(run, dual->weight);
      if (has_free_bias(dual)) descent_store_bias(run, dual->bias.value);
    }
    descent_review(run, found, is_best);
  }
}

bool dual_descend(descent_run *run) {
  int64_t rows = run->lines->count, width = run->problem->fit_width;
  dual_state dual = {.run = run,
                     .loss = run->problem->options.loss,
                     .parameter = run->fit->target.parameter,
                     .width = (int)width,
                     .row = allocate(rows, sizeof *dual.row),
                     .coefficient = allocate_zeroed(rows * width, sizeof *dual.coefficient),
                     .previous = allocate_zeroed(rows * width, sizeof *dual.previous),
                     .weight = allocate_zeroed(run->lines->across * width, sizeof *dual.weight),
                     .is_resting = allocate_zeroed(rows * width, sizeof *dual.is_resting),
                     .slack = INFINITY,
                     .bidders = allocate(run->threads * width, sizeof *dual.bidders),
                     .order = allocate(rows, sizeof *dual.order)};
  bool has_memory =
      dual.row && dual.coefficient && dual.previous && dual.weight && dual.is_resting && dual.bidders && dual.order;
  if (has_memory) minimise(&dual);
  free(dual.row);
  free(dual.coefficient);
  free(dual.previous);
  free(dual.weight);
  free(dual.is_resting);
  free(dual.bidders);
  free(dual.order);
  return has_memory;
}
