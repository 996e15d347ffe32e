/* The kernels of one vector level. The file that includes this defines LEVEL_TABLE, LEVEL_NAME and VECTOR_BYTES, and
 * is compiled for that level's instructions. */
#include "backend/cpu/kernels.h"
#include "backend/own_loss.h"
#include "backend/sweep_elements.h"
#include "backend/sweep_operands.h"
#include "backend/values.h"
#include "base/threads.h"

#include <omp.h>

#ifdef TREADLE_HAS_LIBMVEC
/* glibc announces its vector functions only under -ffast-math, though they do not need it. */
double exp(double) __attribute__((simd("notinbranch")));
double log(double) __attribute__((simd("notinbranch")));
#endif

#define SWEEP_FUNCTION PORTABLE

SWEEP_FUNCTION sweep_sums sweep_loop(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *column,
                                     int64_t first, int64_t last) {
  double first_sum = 0, second_sum = 0, third_sum = 0;
#pragma omp simd reduction(+ : first_sum, second_sum, third_sum)
  for (int64_t i = first; i < last; i++) {
    const sweep_sums term = sweep_element(kind, loss, type, column, i);
    first_sum += term.first;
    second_sum += term.second;
    third_sum += term.third;
  }
  return terms(first_sum, second_sum, third_sum);
}

#include "backend/cpu/operands.inc"

typedef sweep_sums sweep_entry(const sweep *job, int column, int64_t first, int64_t last);
#define SWEEP_ENTRY(name, kind, loss)                                                                                  \
  static sweep_sums name(const sweep *job, int column, int64_t first, int64_t last) {                                  \
    return sweep_typed(kind, loss, job, column, first, last);                                                          \
  }

#include "backend/sweep_dispatch.h"

static sweep_sums sweep_range(const sweep *job, int column, int64_t first, int64_t last) {
  return sweep_entry_for(job)(job, column, first, last);
}

#include "backend/cpu/own_sweep.inc"

#define real float
#define REAL_TYPE FLOAT32
#define TYPED(name) name##_float
#include "backend/cpu/dense.inc"
#include "backend/cpu/heat_rows.inc"
#include "backend/cpu/sparse.inc"
#undef real
#undef REAL_TYPE
#undef TYPED

#define real double
#define REAL_TYPE FLOAT64
#define TYPED(name) name##_double
#include "backend/cpu/dense.inc"
#include "backend/cpu/heat_rows.inc"
#include "backend/cpu/sparse.inc"

#include "backend/cpu/lattice.inc"
#include "backend/cpu/planes.inc"
#include "backend/cpu/strips.inc"

const cpu_kernels LEVEL_TABLE = {LEVEL_NAME,
                                 sweep_range,
                                 sweep_own_range,
                                 {multiply_sparse_float, multiply_sparse_double},
                                 {multiply_dense_float, multiply_dense_double},
                                 add_plane,
                                 fill_strip,
                                 sum_strip,
                                 place_block,
                                 tally_block,
                                 {step_box_float, step_box_double},
                                 {drive_patch_float, drive_patch_double},
                                 VECTOR_BYTES};
