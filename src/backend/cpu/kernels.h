/* The CPU's leaf kernels. One source, level.inc, is compiled for each vector level, and the best that the processor
 * has is chosen at run time. */
#ifndef TREADLE_BACKEND_CPU_KERNELS_H
#define TREADLE_BACKEND_CPU_KERNELS_H

#include "backend/cpu/heat_walls.h"
#include "backend/cpu/matrix.h"
#include "backend/grid_layout.h"
#include "backend/lattice.h"

typedef struct cpu_kernels {
  const char *name;
  sweep_sums (*sweep_range)(const sweep *job, int column, int64_t first, int64_t last);
  /* Likewise with the user's loss, on that thread's evaluators. False if the callback cancels. */
  bool (*sweep_own_range)(const sweep *job, int column, int64_t first, int64_t last, int thread, sweep_sums *sums);
  /* By number_type. They return false if memory runs out. */
  bool (*multiply_sparse[2])(cpu_matrix *x, const product *job, int threads);
  bool (*multiply_dense[2])(cpu_matrix *x, const product *job, int threads);
  void (*add_plane)(const plane_job *job, int threads);
  /* The abscissae of a strip of a grid; and the sum of its values, with that of their sizes. */
  void (*fill_strip)(const grid_piece *strip, double spacing, double *x);
  double (*sum_strip)(const double *values, int count, double *mass);
  /* A block of a lattice: its places, an axis after another, and their weights; and what becomes of its values. */
  void (*place_block)(const lattice_axis *axes, const uint64_t *shifts, int dimensions, uint64_t position,
                      double *places, double *weights);
  void (*tally_block)(double *values, const double *weights, int64_t first_number, sample_tally *tally);
  /* By number_type: an explicit step of a box. Returns what is conducted into its held cells, in the stencil's unit. */
  double (*step_box[2])(const heat_stencil *stencil, const stencil_step *step, const cell_box *box);
  patch_driver *drive_patch[2]; /* and what a linear wall adds to it */
  int vector_bytes;
} cpu_kernels;

extern const cpu_kernels kernels_plain, kernels_avx2, kernels_avx512;
const cpu_kernels *cpu_best_kernels(void);

/* Multiply-adds that pay for waking a thread. */
enum { PRODUCT_GRAIN = 1 << 15 };

/* Dense kernels keep 4 x 3 vectors of sums in registers, which with their operands fills AVX2's sixteen. */
enum { CELL_GROUP = 4, COLUMN_GROUP = 3 };

/* Whether the input has a number for each column of the matrix, rather than for each row. */
PORTABLE bool product_reads_weights(const product *job) {
  return job->kind == PRODUCT_PLAIN || job->kind == PRODUCT_NORMAL;
}

/* Writes one number of a product's output. */
PORTABLE void put_blended(product_blend blend, void *out, int64_t i, number_type type, double result) {
  vectors column = {out, 0, type};
  put(column, i, type,
      blend.kept == 0 ? blend.times * result : blend.times * result + blend.kept * get(column, i, type));
}

#endif
