/* A linear wall's part of an explicit step, in the types of heat_rows.inc. In a small body, a third of the cells lie
 * behind a wall. Arithmetic bounds it: lines along the rows go in whole vectors, and lines across them a cell at a
 * time. */

static double TYPED(drive_patch)(const linear_wall *wall, const stencil_step *step, const item_patch *patch) {
  typedef double line_sums __attribute__((vector_size(ROW_LANES * sizeof(double))));
  const real gain = (real)wall->gain, transfer = (real)wall->transfer, to_change = (real)wall->to_change;
  const int64_t length = patch->length, along = patch->strides.along, across = patch->strides.across;
  const real *old = (const real *)step->old + patch->strides.first;
  real *next = (real *)step->next + patch->strides.first;
  double sum = 0;
  if (along != 1) {
    for (int64_t lines = patch->lines; lines > 0; lines--, old += across, next += across) {
      real line_sum = 0;
#pragma GCC unroll 1
      for (int64_t i = 0; i < length * along; i += along) {
        const real drive = gain - transfer * old[i];
        next[i] += to_change * drive;
        line_sum += drive;
      }
      sum += line_sum;
    }
    return sum;
  }

  row_mask in_last; /* the lanes of a line's last vector that are cells */
  for (int lane = 0; lane < ROW_LANES; lane++) in_last[lane] = lane <= (length - 1) % ROW_LANES ? -1 : 0;
  line_sums sums = {0};
  for (int64_t lines = patch->lines; lines > 0; lines--, old += across, next += across) {
    row_vector drive = {0}, before_last = {0};
#pragma GCC unroll 1
    for (int64_t i = 0; i < length; i += ROW_LANES) {
      before_last += drive;
      drive = gain - transfer * ROW_LOAD(old, i);
      *(row_vector *)(next + i) += to_change * drive;
    }
    sums += __builtin_convertvector(before_last + (row_vector)((row_mask)drive & in_last), line_sums);
  }
  for (int lane = 0; lane < ROW_LANES; lane++) sum += sums[lane];
  return sum;
}
