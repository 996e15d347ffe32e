#include "integrate/qmc/warp.h"

#include "treadle/integrate.h"

static const uint64_t MULTIPLIERS[TREADLE_MOST_DIMENSIONS] = {
#include "integrate/qmc/lattice_vector.inc"
};

/* An end cell this much narrower than its neighbour is crowding towards a singularity, which a zero slope tames. */
#define CROWDING 2.5

enum { HALVINGS = 60 };

static double width_of(const warp *map, int cell) { return map->knots[cell + 1] - map->knots[cell]; }

/* At the knot between two cells, the slope is the geometric mean of their widths. */
static double slope_towards(const warp *map, int cell, int neighbour) {
  double ratio = width_of(map, neighbour) / width_of(map, cell);
  return ratio > 0 && isfinite(ratio) ? sqrt(ratio) : 1;
}

static double slope_at_face(double inner_slope) { return inner_slope * inner_slope > CROWDING ? 0 : 1 / inner_slope; }

static lattice_cell cell_of(const warp *map, int k) {
  lattice_cell cell = {map->knots[k], width_of(map, k), 0, 0};
  if (k > 0) cell.first_slope = slope_towards(map, k, k - 1);
  cell.last_slope = k < WARP_CELLS - 1 ? slope_towards(map, k, k + 1) : slope_at_face(cell.first_slope);
  if (k == 0) cell.first_slope = slope_at_face(cell.last_slope);
  return cell;
}

/* Makes the map into itself after another, which takes each inner knot k to cells[k], counted in cells. */
static void compose(warp *map, const double *cells) {
  const warp old = *map;
  for (int k = 1; k < WARP_CELLS; k++) {
    int cell = (int)fmin(cells[k], WARP_CELLS - 1);
    double place = lattice_cell_map(cell_of(&old, cell), cells[k] - cell).place;
    map->knots[k] = fmin(fmax(place, map->knots[k - 1]), map->knots[WARP_CELLS]);
  }
}

void warp_uniform(warp *map, double lower, double upper) {
  for (int k = 0; k < WARP_CELLS; k++) map->knots[k] = lower + (upper - lower) / WARP_CELLS * k;
  map->knots[WARP_CELLS] = upper;
}

/* The distribution of Student's t with two degrees of freedom, but for a shift and a factor. */
static double bell_rise(const warp_bell *bell, double x) {
  if (isinf(bell->scale)) return x;
  double z = (x - bell->centre) / bell->scale;
  return z / sqrt(2 + z * z);
}

static double share_below(const warp_bell *bells, int count, double lower, double upper, double x) {
  double share = 0;
  for (const warp_bell *bell = bells; bell < bells + count; bell++) {
    double first = bell_rise(bell, lower);
    share += bell->share * (bell_rise(bell, x) - first) / (bell_rise(bell, upper) - first);
  }
  return share;
}

void warp_around(warp *map, double lower, double upper, const warp_bell *bells, int count) {
  warp_uniform(map, lower, upper);
  if (count == 1 && isinf(bells->scale)) return;
  double whole = share_below(bells, count, lower, upper, upper);
  for (int k = 1; k < WARP_CELLS; k++) {
    double low = map->knots[k - 1], high = upper;
    for (int i = 0; i < HALVINGS; i++) {
      double middle = low + (high - low) / 2;
      *(share_below(bells, count, lower, upper, middle) < whole * k / WARP_CELLS ? &low : &high) = middle;
    }
    map->knots[k] = high;
  }
}

void warp_taper(warp *map, double strength) {
  const double turn = 2 * M_PI / WARP_CELLS;
  double cells[WARP_CELLS];
  for (int k = 0; k < WARP_CELLS; k++) cells[k] = k - strength * sin(turn * k) / turn;
  compose(map, cells);
}

/* Cells beyond an end are those that the fold comes back through. */
static int folded(int cell) {
  cell = (cell + LATTICE_CELLS) % LATTICE_CELLS;
  return cell < WARP_CELLS ? cell : LATTICE_CELLS - 1 - cell;
}

static void smooth(const double *rough, int blur, double *smoothed) {
  for (int k = 0; k < WARP_CELLS; k++) smoothed[k] = 0;
  for (int offset = -5 * blur; offset <= 5 * blur; offset++) {
    double weight = exp(-0.5 * offset * offset / (blur * blur));
    for (int k = 0; k < WARP_CELLS; k++) smoothed[k] += weight * rough[folded(k + offset)];
  }
}

/* The density of least variance goes as the root of the mean square. */
void warp_refine(warp *map, const double *squares, int blur, double caution) {
  double shares[WARP_CELLS], cells[WARP_CELLS], total = 0;
  smooth(squares, blur, shares);
  for (int k = 0; k < WARP_CELLS; k++) total += shares[k] = sqrt(shares[k]);
  if (!(total > 0)) return;
  for (int k = 0; k < WARP_CELLS; k++) shares[k] = caution + (1 - caution) * WARP_CELLS * shares[k] / total;
  double below = 0;
  for (int k = 0, cell = 0; k < WARP_CELLS; k++) {
    while (cell < WARP_CELLS - 1 && below + shares[cell] <= k) below += shares[cell++];
    cells[k] = cell + (k - below) / shares[cell];
  }
  compose(map, cells);
}

double warp_jacobian(const warp *map, double place) {
  int k = 0;
  for (int step = WARP_CELLS / 2; step; step /= 2)
    if (map->knots[k + step] <= place) k += step;
  const lattice_cell cell = cell_of(map, k);
  /* With r = t / (1 - t), the cell's map is inverted by (1 - y) r^2 + b r - y = 0. */
  double y = fmin(fmax((place - cell.start) / cell.width, DBL_EPSILON), 1 - DBL_EPSILON);
  double b = cell.first_slope - y * (cell.first_slope + cell.last_slope), root = sqrt(b * b + 4 * y * (1 - y));
  double r = b > 0 ? 2 * y / (b + root) : (root - b) / (2 * (1 - y));
  return lattice_cell_map(cell, r / (1 + r)).jacobian;
}

static int circle_cell(const lattice_axis *axis, int entry) {
  return (int)((uint64_t)entry * axis->multiplier % LATTICE_CELLS);
}

int warp_cell_of_entry(const lattice_axis *axis, int entry) { return folded(circle_cell(axis, entry)); }

void warp_tabulate(const warp *map, int number, lattice_axis *axis) {
  double lower = map->knots[0], upper = map->knots[WARP_CELLS];
  axis->lowest = lower + axis_resolution(lower, upper);
  axis->highest = upper - axis_resolution(lower, upper);
  axis->multiplier = MULTIPLIERS[number];
  for (int entry = 0; entry < LATTICE_CELLS; entry++) {
    int k = warp_cell_of_entry(axis, entry);
    lattice_cell cell = cell_of(map, k);
    if (circle_cell(axis, entry) == 1) axis->inverse = (uint64_t)entry;
    if (circle_cell(axis, entry) >= WARP_CELLS)
      cell = (lattice_cell){map->knots[k + 1], -cell.width, cell.last_slope, cell.first_slope};
    axis->start[entry] = cell.start;
    axis->width[entry] = cell.width;
    axis->first_slope[entry] = cell.first_slope;
    axis->last_slope[entry] = cell.last_slope;
  }
}
