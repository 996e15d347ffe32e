/* The points of a shifted lattice, folded and mapped into a box, and the sums of their samples. Both back ends compile
 * this.
 *
 * Along an axis, a point is at the phase shift + position * multiplier, in units of 2^-64 of a circle. The circle has
 * LATTICE_CELLS cells: the map carries one half of them up the axis and the other half back, so that any integrand is
 * periodic. A block is LATTICE_CELLS points whose positions are a cell apart. Multipliers are odd, so a block has one
 * point in each cell, all the same fraction of the way through. With the cells stored in the order that a block visits
 * them, neighbouring points read neighbouring entries, and neither back end has to gather. */
#ifndef TREADLE_BACKEND_LATTICE_H
#define TREADLE_BACKEND_LATTICE_H

#include "base/integers.h"

#include <math.h>

enum { LATTICE_CELL_BITS = 8, LATTICE_CELLS = 1 << LATTICE_CELL_BITS, LATTICE_CELL_SHIFT = 64 - LATTICE_CELL_BITS };

/* Slopes are relative to the width, which is negative on the way back. */
typedef struct {
  double start, width, first_slope, last_slope;
} lattice_cell;

/* Entry k is cell k * multiplier. */
typedef struct {
  double start[LATTICE_CELLS], width[LATTICE_CELLS], first_slope[LATTICE_CELLS], last_slope[LATTICE_CELLS];
  double lowest, highest; /* just inside the faces */
  uint64_t multiplier;
  uint64_t inverse; /* of the multiplier, modulo LATTICE_CELLS */
} lattice_axis;

typedef struct {
  int entry;       /* of the block's first point; the others follow, wrapping round */
  double fraction; /* strictly between 0 and 1 */
} lattice_phase;

typedef struct {
  double place, jacobian;
} lattice_coordinate;

PORTABLE lattice_phase lattice_block_phase(const lattice_axis *axis, uint64_t shift, uint64_t position) {
  const uint64_t phase = shift + position * axis->multiplier;
  const lattice_phase split = {(int)((phase >> LATTICE_CELL_SHIFT) * axis->inverse % LATTICE_CELLS),
                               (double)(int64_t)(phase << LATTICE_CELL_BITS >> 11 | 1) * 0x1p-53};
  return split;
}

/* A ratio of quadratics. It is monotone whatever the slopes, so the Jacobian can be continuous even between cells of
 * very different widths. */
PORTABLE lattice_coordinate lattice_cell_map(lattice_cell cell, double t) {
  const double before = (1 - t) * (1 - t), between = t * (1 - t), after = t * t;
  const double scale = 1 / (before + after + (cell.first_slope + cell.last_slope) * between);
  const double slope = (cell.first_slope * before + cell.last_slope * after + 2 * between) * scale * scale;
  const lattice_coordinate mapped = {cell.start + cell.width * scale * (after + cell.first_slope * between),
                                     fabs(cell.width) * (0.5 * LATTICE_CELLS) * slope};
  return mapped;
}

PORTABLE lattice_coordinate lattice_map(const lattice_axis *axis, int entry, double t) {
  const lattice_cell cell = {axis->start[entry], axis->width[entry], axis->first_slope[entry], axis->last_slope[entry]};
  lattice_coordinate mapped = lattice_cell_map(cell, t);
  mapped.place = mapped.place > axis->lowest ? mapped.place : axis->lowest;
  mapped.place = mapped.place < axis->highest ? mapped.place : axis->highest;
  return mapped;
}

/* Samples are numbered from 1 within a task's replicate, so a tally starts zeroed. A fault is a sample that is not
 * finite; it adds nothing to the sums. */
typedef struct {
  double sum, lost; /* the second is what rounding took from the first */
  double magnitude, largest;
  int64_t largest_number, faults, first_fault_number;
} sample_tally;

PORTABLE void tally_accumulate(sample_tally *tally, double term) {
  const double sum = tally->sum + term, taken = sum - tally->sum;
  tally->lost += (tally->sum - (sum - taken)) + (term - taken);
  tally->sum = sum;
}

PORTABLE void tally_add(sample_tally *tally, double sample, int64_t number) {
  if (!isfinite(sample)) {
    if (!tally->faults++) tally->first_fault_number = number;
    return;
  }
  tally_accumulate(tally, sample);
  tally->magnitude += fabs(sample);
  if (fabs(sample) > tally->largest) {
    tally->largest = fabs(sample);
    tally->largest_number = number;
  }
}

PORTABLE void tally_merge(sample_tally *tally, const sample_tally *more) {
  tally_accumulate(tally, more->sum);
  tally->lost += more->lost;
  tally->magnitude += more->magnitude;
  if (more->largest > tally->largest) {
    tally->largest = more->largest;
    tally->largest_number = more->largest_number;
  }
  if (!tally->faults) tally->first_fault_number = more->first_fault_number;
  tally->faults += more->faults;
}

#endif
