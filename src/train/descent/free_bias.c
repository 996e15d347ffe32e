/* A bias without a penalty, under which the dual asks that the coefficients sum to 0.
 *
 * Sweeps tie it to an anchor by a spring, which makes it one more column. Moving the anchor to it before each sweep is
 * the method of multipliers. A spring as weak as the rows are long suits data of any scale. */
#include "train/descent/conjugate.h"
#include "train/descent/dual.h"

void free_bias_attach(dual_state *dual) {
  int64_t rows = dual->run->lines->count;
  double mean_square = 0;
  for (int64_t i = 0; i < rows; i++) mean_square += dual->row[i].square / (double)rows;
  dual->bias.square = mean_square > 0 ? mean_square : 1;
  for (int64_t i = 0; i < rows; i++) dual->row[i].square += dual->bias.square;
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
