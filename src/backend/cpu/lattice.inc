/* A block of lattice points, and its samples. Placing is bound by arithmetic: a division and about 17 other operations
 * a coordinate, on four numbers from the second cache. */

static inline void place_run(const lattice_axis *restrict axis, int entry, double fraction, int count,
                             double *restrict places, double *restrict weights) {
#pragma omp simd
  for (int i = 0; i < count; i++) {
    const lattice_coordinate mapped = lattice_map(axis, entry + i, fraction);
    places[i] = mapped.place;
    weights[i] *= mapped.jacobian;
  }
}

static void place_block(const lattice_axis *axes, const uint64_t *shifts, int dimensions, uint64_t position,
                        double *places, double *weights) {
  for (int i = 0; i < LATTICE_CELLS; i++) weights[i] = 1;
  for (int v = 0; v < dimensions; v++, places += LATTICE_CELLS) {
    lattice_phase phase = lattice_block_phase(&axes[v], shifts[v], position);
    int wrap = LATTICE_CELLS - phase.entry;
    place_run(&axes[v], phase.entry, phase.fraction, wrap, places, weights);
    place_run(&axes[v], 0, phase.fraction, phase.entry, places + wrap, weights + wrap);
  }
}

static void tally_block(double *restrict values, const double *restrict weights, int64_t first_number,
                        sample_tally *tally) {
  double sum = 0, magnitude = 0, largest = 0;
#pragma omp simd reduction(+ : sum, magnitude) reduction(max : largest)
  for (int i = 0; i < LATTICE_CELLS; i++) {
    const double sample = values[i] *= weights[i];
    sum += sample;
    magnitude += fabs(sample);
    largest = fabs(sample) > largest ? fabs(sample) : largest;
  }
  if (isfinite(magnitude) && largest <= tally->largest) {
    tally_accumulate(tally, sum);
    tally->magnitude += magnitude;
    return;
  }
  /* Few blocks have a sample whose number is wanted. */
  for (int i = 0; i < LATTICE_CELLS; i++) tally_add(tally, values[i], first_number + i);
}
