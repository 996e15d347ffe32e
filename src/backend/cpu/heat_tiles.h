/* The order in which a trip through memory visits cells and steps. No cell is computed twice, and two arrays suffice.
 *
 * Threads share one axis. Each first takes a piece that narrows with every step, and then a seam that widens.
 * Within either, it takes tiles that lean back, so that all the steps of a tile find it in the cache.
 *
 *   step 2   0 0 1 1 1 1 2 s s s s s s 0 1 1 1 1 2 2 2
 *   step 1   0 0 0 1 1 1 1 2 s s s s 0 0 0 1 1 1 1 2 2
 *   step 0   0 0 0 0 1 1 1 1 2 s s 0 0 0 0 0 1 1 1 1 2
 *
 * Along rows, the unit is a vector. A periodic axis that is not shared starts one unit later at each step, and runs
 * on round its end. */
#ifndef TREADLE_BACKEND_CPU_HEAT_TILES_H
#define TREADLE_BACKEND_CPU_HEAT_TILES_H

#include "backend/cpu/heat_layout.h"

enum { MOST_TRIP_STEPS = 256 };

typedef struct {
  const padded_layout *layout;
  int64_t units[AXES], widths[AXES]; /* of the grid and of a tile */
  int shared_axis;
  int steps;            /* the most that a trip should take */
  int64_t thread_grain; /* the fewest cell updates that a thread is given */
} tiling;

/* `arrays` are read or written for each cell. */
tiling tiling_of(const padded_layout *layout, int arrays);

/* `steps` may be fewer than were wanted. */
typedef struct {
  int steps, pieces, seams;
} trip_plan;

trip_plan tiling_plan(const tiling *tiles, int wanted_steps, int threads);

typedef void box_visitor(void *user, int step, const cell_box *box);

/* All the pieces may be visited at once, and after them all the seams. */
void tiling_visit_piece(const tiling *tiles, const trip_plan *plan, int piece, box_visitor *visit, void *user);
void tiling_visit_seam(const tiling *tiles, const trip_plan *plan, int seam, box_visitor *visit, void *user);

#endif
