/* The levels of the multigrid, and the order of a V-cycle over them. Each level halves only the axis whose nodes lie
 * closest together, so cells of any shape become cubes, and relaxing node by node is enough. */
#include "heat/implicit/solver.h"

/* In a short step, heat does not travel far. A level whose links add up to less than this share of its ground is solved
 * well enough by relaxing it, and is the last. */
static const double WEAK_LINKS = 0.5;

static double level_spacing(const mesh *grid, const network *n, int axis) {
  return grid->lengths[axis] / (double)n->cells[axis];
}

/* -1 for a single node. A tie goes to x, whose kept nodes have one colour all along a row, and so take one branch. */
static int closest_axis(const mesh *grid, const network *n) {
  int closest = -1;
  for (int axis = 0; axis < AXES; axis++)
    if (n->cells[axis] > 1 && (closest < 0 || level_spacing(grid, n, axis) < level_spacing(grid, n, closest)))
      closest = axis;
  return closest;
}

static void choose_colours(const body *b, network *n) {
  n->colours = 2;
  for (int axis = 0; axis < AXES; axis++) {
    bool has_seam = b->faces[2 * axis].kind == FACE_PERIODIC && n->cells[axis] > 1 && n->cells[axis] % 2 == 1;
    n->seam[axis] = has_seam ? n->cells[axis] - 1 : -1;
    if (has_seam) n->colours = 3;
  }
}

int levels_plan(const body *b, network *levels) {
  /* In one material, a relaxation serves for one halving of each axis. */
  bool is_plain = !b->conductivity.cells && !b->held;
  unsigned halved_since_relaxing = ~0U;
  network n = {.cells = {b->grid.cells[0], b->grid.cells[1], b->grid.cells[2]}};
  for (int count = 1;; count++) {
    choose_colours(b, &n);
    n.halved = closest_axis(&b->grid, &n);
    n.relaxes = !is_plain || n.halved < 0 || (halved_since_relaxing >> n.halved & 1);
    levels[count - 1] = n;
    if (n.halved < 0) return count;
    halved_since_relaxing = (n.relaxes ? 0 : halved_since_relaxing) | 1U << n.halved;
    n.cells[n.halved] = divide_up(n.cells[n.halved], 2);
  }
}

/* A rod goes all the way down, which solves it exactly. */
static int last_level(const implicit_solver *solver) {
  const mesh *grid = &solver->body->grid;
  for (int l = 0; l < solver->level_count && grid->dimensions > 1 && !solver->is_steady; l++) {
    const network *n = &solver->levels[l];
    double links = 0;
    for (int axis = 0; axis < grid->dimensions; axis++)
      if (n->cells[axis] > 1) links += 2 * solver->greatest_diffusivity / pow(level_spacing(grid, n, axis), 2);
    if (n->relaxes && links < WEAK_LINKS * solver->job.balance.inertia) return l;
  }
  return solver->level_count - 1;
}

static multigrid_pass pass_on(pass_kind kind, int level, int colour) {
  return (multigrid_pass){.kind = kind, .level = (uint8_t)level, .colour = (uint8_t)colour};
}

/* The way up mirrors the way down, which makes the cycle symmetric, as conjugate gradients need. */
static int plan_cycle(const network *levels, int last, multigrid_pass *cycle) {
  int count = 0;
  for (int l = 0; l <= last; l++) {
    bool pairs = levels[l].colours == 2;
    if (levels[l].relaxes && pairs) cycle[count++] = pass_on(PASS_BEGIN_PAIR, l, 0);
    for (int colour = 0; colour < levels[l].colours && levels[l].relaxes && !pairs; colour++)
      cycle[count++] = pass_on(colour == 0 ? PASS_BEGIN : PASS_RELAX, l, colour);
    if (l < last) cycle[count++] = pass_on(PASS_RESTRICT, l, 0);
  }
  for (int l = last; l >= 0; l--) {
    if (l < last) cycle[count++] = pass_on(PASS_PROLONG, l, 0);
    for (int colour = levels[l].colours - (l < last ? 1 : 2); colour >= 0 && levels[l].relaxes; colour--)
      cycle[count++] = pass_on(l == 0 && colour == 0 ? PASS_FINISH : PASS_RELAX, l, colour);
  }
  return count;
}

treadle_status levels_refresh(implicit_solver *solver) {
  if (solver->job.balance.inertia == solver->matrix_inertia && !solver->walls_change) return TREADLE_OK;
  multigrid_pass passes[3 * MOST_LEVELS];
  int count = 0, last = last_level(solver);
  passes[count++] = pass_on(PASS_GROUND, 0, 0);
  for (int l = 0; l <= last; l++) {
    if (solver->levels[l].relaxes) passes[count++] = pass_on(PASS_INVERT, l, 0);
    if (l < last) passes[count++] = pass_on(PASS_WEIGH, l, 0), passes[count++] = pass_on(PASS_COARSEN, l, 0);
  }
  solver->cycle_length = plan_cycle(solver->levels, last, solver->cycle);
  solver->matrix_inertia = solver->job.balance.inertia;
  return solver->table->run(solver->device, &solver->job, passes, count);
}
