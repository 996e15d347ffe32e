/* The bundle method's inner problem: the shares a of the planes, on the simplex, that minimise a'Ga / 2 - height'a.
 *
 * It is an active-set method that goes on from the last iteration's shares. In the place of a Cholesky factor it keeps
 * a basis Z of the moves among the planes that have a share, with Z G Z' = I, so that Newton's step is -Z'Z gradient.
 * A plane enters by Gram-Schmidt and leaves by one reflection. All of that is products of a matrix and a vector,
 * with no triangular solve to keep a GPU's threads waiting on each other.
 *
 * A team of threads runs it together: a block on the GPU, and one thread on the CPU. Every thread holds the same
 * scalars and takes the same branches. A back end includes this after defining:
 *
 *   TEAM_FUNCTION, team_rank(), team_size() and team_wait()
 *   team_sum(value) and team_least(nominee)          which wait, and give all threads the result
 *   team_dots(matrix, pitch, rows, columns, x, y)    y = matrix x; it waits before and after
 *   team_mix(matrix, pitch, rows, columns, x, y)     y = matrix' x; likewise
 *   team_subtract_outer(matrix, pitch, rows, columns, scale, x, y)    matrix -= scale x y'; it waits after */

/* A share of the Gram matrix's diagonal that is added to it: above its rounding error, so that it is definite. */
#define GRAM_RIDGE 1e-14
/* Newton's step has a length of 1. When the best length is not within this factor of that, the basis is made again. */
#define MOST_BASIS_DRIFT 2.0

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i` */
#define TEAM_FOR(i, count) for (int i = team_rank(); (i) < (count); (i) += team_size())

/* Shared by the team. */
typedef struct {
  double gradient[MOST_PLANES], move[MOST_PLANES], bent[MOST_PLANES], along[MOST_PLANES];
  double height[MOST_PLANES];
  bool is_member[MOST_PLANES]; /* of the planes that the basis spans */
} inner_space;

/* Each thread has its own. */
typedef struct {
  double *gram, *basis, *share;
  int pitch, count, directions;
  inner_space *space;
} inner_problem;

TEAM_FUNCTION double *gram_row(const inner_problem *p, int plane) { return p->gram + (ptrdiff_t)plane * p->pitch; }
TEAM_FUNCTION double *basis_row(const inner_problem *p, int row) { return p->basis + (ptrdiff_t)row * p->pitch; }

TEAM_FUNCTION double inner_dot(const inner_problem *p, const double *x, const double *y) {
  double sum = 0;
  TEAM_FOR(j, p->count) sum += x[j] * y[j];
  return team_sum(sum);
}

TEAM_FUNCTION void gram_times(const inner_problem *p, const double *x, double *y) {
  team_dots(p->gram, p->pitch, p->count, p->count, x, y);
}

/* y = Z'Z x */
TEAM_FUNCTION void inverse_times(const inner_problem *p, const double *x, double *y) {
  team_dots(p->basis, p->pitch, p->directions, p->count, x, p->space->along);
  team_mix(p->basis, p->pitch, p->directions, p->count, p->space->along, y);
}

TEAM_FUNCTION int largest_member(const inner_problem *p) {
  nominee largest = no_nominee();
  TEAM_FOR(j, p->count) if (p->space->is_member[j]) largest = nominate(largest, -p->share[j], j);
  return team_least(largest).index;
}

/* Adds the move from the largest member to `plane`. Orthogonalising twice keeps the basis true to rounding. */
TEAM_FUNCTION void basis_extend(inner_problem *p, int plane) {
  double *move = p->space->move, *bent = p->space->bent;
  int from = largest_member(p);
  TEAM_FOR(j, p->count) {
    move[j] = (j == plane) - (j == from);
    bent[j] = gram_row(p, plane)[j] - gram_row(p, from)[j];
    p->space->is_member[j] |= j == plane;
  }
  for (int pass = 0; pass < 2; pass++) {
    inverse_times(p, bent, bent);
    TEAM_FOR(j, p->count) move[j] -= bent[j];
    gram_times(p, move, bent);
  }
  double least_curvature = GRAM_RIDGE * gram_row(p, plane)[plane] + DBL_MIN;
  double scale = 1 / sqrt(fmax(inner_dot(p, move, bent), least_curvature));
  TEAM_FOR(j, p->pitch) basis_row(p, p->directions)[j] = j < p->count ? scale * move[j] : 0;
  p->directions++;
  team_wait();
}

/* Keeps only the moves that change the shares of `plane` and `other` in the ratio given; with a ratio of 0, those that
 * leave `plane` alone. A reflection gathers all that breaks this rule into one row, which is then dropped. */
TEAM_FUNCTION void basis_restrict(inner_problem *p, int plane, int other, double ratio) {
  double *breach = p->space->along, *mixed = p->space->move, squares = 0;
  nominee worst = no_nominee();
  TEAM_FOR(row, p->directions) {
    breach[row] = basis_row(p, row)[plane] - ratio * basis_row(p, row)[other];
    squares += breach[row] * breach[row];
    worst = nominate(worst, -fabs(breach[row]), row);
  }
  double norm = sqrt(team_sum(squares));
  worst = team_least(worst);
  if (team_rank() == 0) breach[worst.index] += copysign(norm, breach[worst.index]);
  team_mix(p->basis, p->pitch, p->directions, p->count, breach, mixed);
  double scale = norm > 0 ? 1 / (norm * (norm - worst.key)) : 0;
  team_subtract_outer(p->basis, p->pitch, p->directions, p->count, scale, breach, mixed);

  p->directions--;
  TEAM_FOR(j, p->count) {
    basis_row(p, worst.index)[j] = basis_row(p, p->directions)[j];
    p->space->is_member[j] &= j != plane;
  }
  team_wait();
  TEAM_FOR(row, p->directions) {
    basis_row(p, row)[other] += other == plane ? 0 : basis_row(p, row)[plane];
    basis_row(p, row)[plane] = 0;
  }
  team_wait();
}

TEAM_FUNCTION void basis_rebuild(inner_problem *p) {
  int first = largest_member(p);
  TEAM_FOR(j, p->count) p->space->is_member[j] = j == first;
  p->directions = 0;
  team_wait();
  for (int j = 0; j < p->count; j++)
    if (j != first && p->share[j] > 0) basis_extend(p, j);
}

typedef enum { STEP_WHOLE, STEP_BLOCKED, STEP_ASTRAY } inner_step;

/* Newton's step among the members, as far as the shares stay positive. One that runs out leaves. */
TEAM_FUNCTION inner_step inner_descend(inner_problem *p) {
  double *gradient = p->space->gradient, *move = p->space->move, *bent = p->space->bent;
  inverse_times(p, gradient, move);
  gram_times(p, move, bent);
  double fall = inner_dot(p, gradient, move), length = fall / fmax(inner_dot(p, move, bent), 0.0);
  if (!(fall > 0)) return STEP_WHOLE;

  nominee blocker = no_nominee();
  TEAM_FOR(j, p->count) if (move[j] > 0) blocker = nominate(blocker, p->share[j] / move[j], j);
  blocker = team_least(blocker);
  bool blocked = blocker.key <= length;
  if (blocked) length = blocker.key;
  if (!isfinite(length)) return STEP_ASTRAY;
  TEAM_FOR(j, p->count) {
    p->share[j] = blocked && j == blocker.index ? 0 : fmax(0.0, p->share[j] - length * move[j]);
    gradient[j] -= length * bent[j];
  }
  team_wait();
  if (blocked) basis_restrict(p, blocker.index, blocker.index, 0);
  return blocked ? STEP_BLOCKED : length * MOST_BASIS_DRIFT < 1 || length > MOST_BASIS_DRIFT ? STEP_ASTRAY : STEP_WHOLE;
}

/* Takes the shares' mean off the gradient. Gives the plane with the least that is left, which is minus the gap. */
TEAM_FUNCTION nominee inner_steepest(const inner_problem *p) {
  double *gradient = p->space->gradient, mean = inner_dot(p, gradient, p->share);
  nominee steepest = no_nominee();
  TEAM_FOR(j, p->count) {
    gradient[j] -= mean;
    steepest = nominate(steepest, gradient[j], j);
  }
  return team_least(steepest);
}

/* Leaves as members just the planes with a share, which is how the next call knows them, and makes the sum 1. */
TEAM_FUNCTION void inner_tidy(inner_problem *p) {
  for (;;) {
    nominee empty = no_nominee();
    TEAM_FOR(j, p->count) if (p->space->is_member[j] && p->share[j] == 0) empty = nominate(empty, 0, j);
    empty = team_least(empty);
    if (empty.key != 0) break;
    basis_restrict(p, empty.index, empty.index, 0);
  }
  double total = 0;
  TEAM_FOR(j, p->count) total += p->share[j];
  total = team_sum(total);
  TEAM_FOR(j, p->count) p->share[j] /= total;
  team_wait();
}

/* The shares are on the simplex however it ends, so the bound that they give is true. */
TEAM_FUNCTION void inner_solve(inner_problem *p, double tolerance) {
  enum { MOST_INNER_STEPS = 200, MOST_REPEATS = 3 }; /* the next call goes on, and a launch stays short */
  gram_times(p, p->share, p->space->gradient);
  TEAM_FOR(j, p->count) p->space->gradient[j] -= p->space->height[j];
  inner_step last = STEP_WHOLE;
  bool rebuilt = false;
  for (int step = 0, repeats = 0; step < MOST_INNER_STEPS && repeats < MOST_REPEATS; step++) {
    nominee steepest = inner_steepest(p);
    if (!(steepest.key < -tolerance)) break;
    bool enters = last != STEP_BLOCKED && !p->space->is_member[steepest.index];
    if (enters) basis_extend(p, steepest.index);
    repeats += !enters && last != STEP_BLOCKED; /* only rounding can leave a member the steepest */
    last = inner_descend(p);
    if (last == STEP_ASTRAY && !rebuilt) basis_rebuild(p);
    rebuilt |= last == STEP_ASTRAY;
  }
  inner_tidy(p);
}
