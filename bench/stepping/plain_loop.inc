/* The plain two-array loop for the type `real`: the cells at x = 0 are held, and the other faces are insulated. */

/* `beside` are the rows below and above `u`, along y and then z. */
static inline void TYPED(plain_row)(int dimensions, int64_t last, const real *u, const real *const *beside, real *v,
                                    real rate) {
  const real *south = beside[0], *north = beside[1], *below = beside[2], *above = beside[3];
  const real keep = 1 - (real)(2 * dimensions) * rate;
  if (dimensions == 1)
    for (int64_t x = 1; x < last; x++) v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1]);
  else if (dimensions == 2)
    for (int64_t x = 1; x < last; x++) v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1] + south[x] + north[x]);
  else
    for (int64_t x = 1; x < last; x++)
      v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1] + south[x] + north[x] + below[x] + above[x]);

  real around = u[last - 1] + u[last];
  for (int i = 0; i < 2 * (dimensions - 1); i++) around += beside[i][last];
  v[last] = keep * u[last] + rate * around;
}

static __attribute__((noinline)) void TYPED(plain_step)(const mesh *grid, const real *u, real *v, real rate) {
  const int64_t nx = grid->cells[0], ny = grid->cells[1], nz = grid->cells[2];
  for (int64_t z = 0; z < nz; z++)
    for (int64_t y = 0; y < ny; y++, u += nx, v += nx) {
      const real *const beside[] = {y > 0 ? u - nx : u, y < ny - 1 ? u + nx : u, z > 0 ? u - nx * ny : u,
                                    z < nz - 1 ? u + nx * ny : u};
      TYPED(plain_row)(grid->dimensions, nx - 1, u, beside, v, rate);
    }
}
