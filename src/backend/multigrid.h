/* What a back end does for steady solutions and implicit steps: it runs passes. A pass applies one function of
 * multigrid_passes.h to every node of a level, and leaves totals in the back end's memory for later passes to use. */
#ifndef TREADLE_BACKEND_MULTIGRID_H
#define TREADLE_BACKEND_MULTIGRID_H

#include "backend/backend.h"
#include "backend/multigrid_balance.h"

/* Each kind, with the number of its totals. */
#define MULTIGRID_LEVEL_PASSES(PASS)                                                                                   \
  PASS(PASS_WEIGH, 0) /* these four run over the nodes of the next level */                                            \
  PASS(PASS_COARSEN, 0)                                                                                                \
  PASS(PASS_RESTRICT, 0)                                                                                               \
  PASS(PASS_PROLONG, 0)                                                                                                \
  PASS(PASS_INVERT, 0)                                                                                                 \
  PASS(PASS_BEGIN, 0)                                                                                                  \
  PASS(PASS_BEGIN_PAIR, 0)                                                                                             \
  PASS(PASS_RELAX, 0)

/* These are for the first level alone. Its load is the residual, and its value is first the preconditioned residual
 * and then the matrix times the direction. */
#define MULTIGRID_BODY_PASSES(PASS)                                                                                    \
  PASS(PASS_FINISH, 1)    /* the last relaxation of a cycle; load . value */                                           \
  PASS(PASS_DIRECT, 0)    /* turns the direction, by `factor` times the usual amount */                                \
  PASS(PASS_MULTIPLY, 1)  /* direction . value */                                                                      \
  PASS(PASS_ADVANCE, 1)   /* moves `target` along the direction; load . load */                                        \
  PASS(PASS_JOIN, 0)      /* sets the links */                                                                         \
  PASS(PASS_GROUND, 0)    /* sets the grounds */                                                                       \
  PASS(PASS_RESIDUAL, 3)  /* sets the load; the squares of cell_residual's members */                                  \
  PASS(PASS_LEVEL, 4)     /* if all were at `factor`, their heat h and its fall f a degree: h, hh, hf, ff */           \
  PASS(PASS_MEAN, 2)      /* the free cells' temperatures, and their number */                                         \
  PASS(PASS_RATES, FLOWS) /* mixes the heat into `known` and `estimate`; the heat entering in each way */              \
  PASS(PASS_FILL, 0)      /* target = factor, in the free cells */                                                     \
  PASS(PASS_BLEND, 1)     /* target = origin + factor * (target - origin); target . target */                          \
  PASS(PASS_RANGE, 3)     /* not sums but the greatest: of start and temperature, of their negatives, of |target| */

#define MULTIGRID_PASSES(PASS) MULTIGRID_LEVEL_PASSES(PASS) MULTIGRID_BODY_PASSES(PASS)

#define PASS_NAME(kind, totals) kind,
typedef enum { MULTIGRID_PASSES(PASS_NAME) } pass_kind;
#undef PASS_NAME

typedef struct {
  double item[FLOWS];
} pass_totals;

/* Where totals are left. The two products of load and value, the newest and the one before, take turns. */
enum { TOTALS_WORK, TOTALS_OTHER_WORK, TOTALS_CURVATURE, TOTALS_RESULT, TOTALS_SLOTS };

typedef struct {
  uint8_t kind, level;
  uint8_t colour; /* to relax */
  uint8_t slot;   /* for its totals */
} multigrid_pass;

/* sum = keep * sum + add * heat. A `keep` of 0 forgets even NaN. */
typedef struct {
  double keep, add;
} rate_mix;

/* The most parts in which a back end makes a pass's totals. */
enum { MOST_PASS_PARTS = 2048 };

/* All that passes work on. The pointers are to the back end's memory, but for `levels`. */
typedef struct {
  int dimensions;
  const network *levels, *stored_levels;
  heat_balance balance;
  pass_totals *totals, *parts;

  double *direction, *target;
  const double *origin;
  double factor;
  int newest_work; /* a slot */
  rate_mix known, estimate;
} multigrid_job;

typedef struct {
  bool shares_host_memory;
  /* In order. It may return before they finish, but has then taken its own copy of the job and the list. */
  treadle_status (*run)(backend *self, const multigrid_job *job, const multigrid_pass *passes, int count);
} multigrid_table;

extern const multigrid_table cpu_multigrid;

/* Starts the GPU, or fails with the reason. */
treadle_status gpu_open_multigrid(treadle_context *context, backend **opened, const multigrid_table **table);

#endif
