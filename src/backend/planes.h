/* The cutting planes of the bundle method. Plane j says that the risk at w is at least height[j] + slope[j]'w.
 * They and their Gram matrix stay in the back end's memory; the host reads one small summary an iteration. */
#ifndef TREADLE_BACKEND_PLANES_H
#define TREADLE_BACKEND_PLANES_H

#include "backend/sweeps.h"

#include <float.h>

enum {
  MOST_PLANES = 512, /* the inner solver's work goes as the square of their number */
  IDLE_LIMIT = 50,   /* iterations without a share, after which a plane gives up its slot */
  MOST_PLANE_PARTS = 64
};

/* Of the terms of a plane's value: more than a long sum's rounding, and far less than a contradiction worth the name.
 */
#define PLANE_ROUNDING 1e-9

/* The place of each plane is a slot. Zeros are an empty bundle. */
typedef struct {
  int count;   /* of slots that have been used */
  int vacancy; /* the slot for the next plane */
  /* To make that room, `merged` takes this share of its slope from the plane that was there; otherwise 0. */
  int merged;
  double merged_share;

  double free_slope;  /* their slopes by the free bias, weighted by their shares */
  double height;      /* the planes' heights, weighted by their shares */
  double highest;     /* the greatest value of any plane at the weights, less what rounding could add */
  sweep_sums squares; /* with m the model's minimiser, w the weights and s the step from w to m: m'm, w's and s's */
} plane_summary;

/* What the inner solver keeps from one iteration to the next. */
typedef struct {
  plane_summary summary;
  double *slope[MOST_PLANES];
  double height[MOST_PLANES];
  double share[MOST_PLANES]; /* the dual variables: not negative, with a sum of 1 */
  int idle[MOST_PLANES];
  int directions; /* rows of the basis */
} plane_book;

/* Takes in the plane whose slope was written at the vacancy, minimises w'w / 2 + the highest plane, sets the step that
 * leads there, and chooses the next vacancy. All the pointers are to the back end's memory. */
typedef struct {
  plane_book *book;
  double *gram, *basis; /* `pitch` rows of `pitch` numbers each */
  double *parts;        /* room for 2 MOST_PLANE_PARTS numbers a slot */
  int pitch;
  int count, capacity; /* slots in use, counting the new plane's, and slots that have memory */
  int64_t length;      /* of a slope: a multiple of VECTOR_PITCH */
  const sweep_sums *tangent;
  const double *weight;
  /* The place of a free bias, or -1. Its penalty is centred `push` beyond where it stands, and is not in the summary.
   */
  int64_t bias;
  double push;
  vectors step;
  double tolerance; /* of the inner problem's own duality gap */
} plane_job;

/* The rest serves both back ends. */

/* One part of a plane's product with the new slope (0) or with the weights (1). */
PORTABLE double *plane_part(const plane_job *task, int part, int plane, int with) {
  return task->parts + (ptrdiff_t)(2 * part + with) * task->pitch + plane;
}

/* A search for the least key. Of equal keys the first index wins, so the result does not depend on the order. */
typedef struct {
  double key;
  int index;
} nominee;

PORTABLE nominee no_nominee(void) {
  nominee none = {INFINITY, 0};
  return none;
}

PORTABLE nominee nominate(nominee best, double key, int index) {
  nominee other = {key, index};
  return key < best.key || (key == best.key && index < best.index) ? other : best;
}

PORTABLE void plane_merge_element(const plane_book *book, int64_t i) {
  const plane_summary *summary = &book->summary;
  double *kept = book->slope[summary->merged];
  kept[i] += summary->merged_share * (book->slope[summary->vacancy][i] - kept[i]);
}

/* `mixed` is the element of the slopes, weighted by their shares. */
PORTABLE sweep_sums plane_step_element(const plane_job *task, number_type type, int64_t i, double mixed) {
  double weight = i == task->bias ? -task->push : task->weight[i], step = put(task->step, i, type, -mixed - weight);
  if (i != task->bias) return terms(mixed * mixed, weight * step, step * step);
  task->book->summary.free_slope = mixed;
  return terms(0, 0, 0);
}

#endif
