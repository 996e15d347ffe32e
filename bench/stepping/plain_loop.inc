/* The plain two-array loop for the type `real`: the cells at x = 0 are held, and the other faces are insulated. */
static __attribute__((noinline)) void TYPED(plain_step)(const mesh *grid, const real *u, real *v, real rate) {
  const int64_t nx = grid->cells[0], ny = grid->cells[1], nz = grid->cells[2];
  const real keep = 1 - (real)(2 * grid->dimensions) * rate;
  for (int64_t z = 0; z < nz; z++)
    for (int64_t y = 0; y < ny; y++, u += nx, v += nx) {
      const real *south = y > 0 ? u - nx : u, *north = y < ny - 1 ? u + nx : u;
      const real *below = z > 0 ? u - nx * ny : u, *above = z < nz - 1 ? u + nx * ny : u;
      const int64_t last = nx - 1;
      real around_last = u[last - 1] + u[last];
      if (grid->dimensions > 1) around_last += south[last] + north[last];
      if (grid->dimensions > 2) around_last += below[last] + above[last];
      v[last] = keep * u[last] + rate * around_last;

      if (grid->dimensions == 1)
        for (int64_t x = 1; x < last; x++) v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1]);
      else if (grid->dimensions == 2)
        for (int64_t x = 1; x < last; x++) v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1] + south[x] + north[x]);
      else
        for (int64_t x = 1; x < last; x++)
          v[x] = keep * u[x] + rate * (u[x - 1] + u[x + 1] + south[x] + north[x] + below[x] + above[x]);
    }
}
