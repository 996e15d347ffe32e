/* A bias without a penalty, under which the dual asks that the coefficients sum to 0.
 *
 * Sweeps tie it to an anchor by a spring, which makes it one more column. Moving the anchor to it before each sweep is
 * the method of multipliers. A stiff spring holds the bias back, and a weak one makes all the rows alike. So it is as
 * weak as the rows are long, and in any case weak beside the losses, whose pull on the bias is about the sum of the
 * costs. */
#include "train/descent/conjugate.h"
#include "train/descent/dual.h"

/* The losses outpull the spring by this times the root of the number of rows: together they move the bias far in a
 * sweep, while one of many hardly does. */
#define LEAST_PULL 3.0

/* A loss of bounded slope pulls no harder from afar, so a regression starts at its labels' nearer end, not at 0. */
static double first_anchor(const dual_state *dual) {
  if (dual->run->problem->options.task != TREADLE_TASK_REGRESSION) return 0;
  double lowest = INFINITY, highest = -INFINITY;
  for (int64_t i = 0; i < dual->run->lines->count; i++) {
    if (dual->row[i].cost == 0) continue;
    lowest = smaller_of(lowest, dual->row[i].y);
    highest = larger_of(highest, dual->row[i].y);
  }
  return lowest <= highest ? smaller_of(highest, larger_of(lowest, 0)) : 0;
}

void free_bias_attach(dual_state *dual) {
  int64_t rows = dual->run->lines->count;
  double mean_square = 0, cost = 0;
  for (int64_t i = 0; i < rows; i++) {
    mean_square += dual->row[i].square / (double)rows;
    cost += dual->row[i].cost;
  }
  double by_losses = LEAST_PULL * sqrt((double)rows) / cost;
  dual->bias.square = mean_square + (isnormal(by_losses) ? by_losses : 1);
  for (int64_t i = 0; i < rows; i++) dual->row[i].square += dual->bias.square;
  if (!dual->run->fit->is_warm) dual->bias.value = dual->bias.anchor = first_anchor(dual);
}

void free_bias_move_anchor(dual_state *dual) {
  double stretch = dual->bias.value - dual->bias.anchor, fall = stretch * stretch / dual->bias.square;
  dual->bias.anchor = dual->bias.value;
  dual->bias.value += stretch;
  dual->dual_objective -= fall;
  dual->previous_objective -= fall;
}

/* A coefficient stays feasible on its way to 0, so those of the heavier sign are shrunk. */
void free_bias_balance(dual_state *dual) {
  int64_t rows = dual->run->lines->count;
  double up = 0, down = 0;
  for (int64_t i = 0; i < rows; i++) {
    up += larger_of(0, dual->coefficient[i]);
    down += larger_of(0, -dual->coefficient[i]);
  }
  dual->bias.anchor = dual->bias.value;
  if (up == down) return;
  double share = fmin(up, down) / fmax(up, down);
#pragma omp parallel for num_threads(dual->run->threads)
  for (int64_t i = 0; i < rows; i++) {
    if (dual->coefficient[i] * (up - down) <= 0) continue;
    dual_row *row = &dual->row[i];
    row->worth = row_worth(dual->loss, dual->coefficient[i] *= share, row->y, dual->parameter, row->cost);
  }
}
