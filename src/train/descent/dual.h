/* Dual descent takes a row at a time, and gives its coefficients their best values while the others stand still. */
#ifndef TREADLE_TRAIN_DESCENT_DUAL_H
#define TREADLE_TRAIN_DESCENT_DUAL_H

#include "train/descent/run.h"

typedef struct {
  _Alignas(64) double y; /* or the number of its class */
  double cost;
  double square; /* its squared length */
  double worth;  /* see conjugate.h */
  /* A column that no other row has adds this row's coefficient times its squared value to the score. So the fit needs
   * only the sum of those squares, and leaves such weights, which are most of those of a text, out of the cache. */
  double lone_square;
  int64_t first, lone_start; /* of its entries */
} dual_row;

/* A class that is in play in the row at hand. */
typedef struct {
  int number;
  double bid;   /* its score plus its margin */
  double share; /* of the row's cost */
} class_bidder;

typedef struct {
  descent_run *run;
  treadle_loss loss;
  double parameter;
  int width;              /* of a row's coefficients and a column's weights */
  int64_t shared_columns; /* which come first */
  dual_row *row;          /* all of them */
  double *coefficient;    /* rows x width */
  double *previous;       /* the coefficients after the sweep before */
  double *weight;         /* columns x width: X' times the coefficients */
  bool *is_resting;       /* rows x width: held at a bound, and left out of sweeps until the next certificate */
  double slack;           /* by how much the scores must hold a coefficient at its bound for it to rest */
  class_bidder *bidders;  /* `width` for each thread */
  struct {
    double value, anchor; /* as parts of a score */
    double square;        /* what it adds to each row's */
  } bias;                 /* a free one, which is not among the columns; otherwise all 0 */

  int32_t *order; /* the rows that do not rest */
  int64_t awake;
  double dual_objective; /* kept up through the sweeps */
  bool coasts;           /* since sweeps alone have become slow */
  double previous_objective;
  int64_t streak; /* of sweeps that raised it */
} dual_state;

/* A row's entries in the columns that others have too: as sweeps take them, and as certificates do. */
PORTABLE sparse_line shared_entries(const dual_state *dual, const dual_row *row) {
  return line_between(dual->run->lines, row->first, row->lone_start, dual->run->is_exact);
}

PORTABLE sparse_line exact_shared_entries(const dual_state *dual, const dual_row *row) {
  return line_between(dual->run->lines, row->first, row->lone_start, true);
}

/* Sets one of a row's coefficients, and the weights with it. Returns the rise in half their square. */
PORTABLE double move_coefficient(dual_state *dual, int64_t i, int column, double to) {
  const dual_row *row = &dual->row[i];
  double *coefficient = &dual->coefficient[i * dual->width + column], from = *coefficient, step = to - from;
  if (step == 0) return 0;
  *coefficient = to;
  double score = line_dot_and_add(shared_entries(dual, row), step, dual->weight + column, dual->width);
  score += dual->bias.value;
  dual->bias.value += step * dual->bias.square;
  return step * (score + from * row->lone_square + step * row->square / 2);
}

/* A row as it was found. */
typedef struct {
  double loss;      /* times its cost; only from an assessment */
  double gap;       /* its term of the duality gap */
  double violation; /* the steepest rise of the dual objective that is open to it */
  double gain;      /* in the dual objective; only from a visit */
  bool rests;
} row_finding;

/* A visit improves a row. An assessment finds its exact loss and worth, and decides afresh whether it rests; any
 * thread may make one. */
row_finding score_row_visit(dual_state *dual, int64_t i);
row_finding score_row_assess(dual_state *dual, int64_t i);
row_finding class_row_visit(dual_state *dual, int64_t i);
row_finding class_row_assess(dual_state *dual, int64_t i, int thread);

/* Carry a row on by a share of its last move, as far as that is feasible. They return the gain, which may be negative.
 */
double score_row_coast(dual_state *dual, int64_t i, double momentum);
double class_row_coast(dual_state *dual, int64_t i, double momentum);

/* Once the rows are described; before each sweep; and before each certificate, which needs a sum of 0. */
void free_bias_attach(dual_state *dual);
void free_bias_move_anchor(dual_state *dual);
void free_bias_balance(dual_state *dual);

#endif
