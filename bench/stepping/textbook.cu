/* Each step reads and writes every cell, so these are bound by memory, and on a small grid by their launches. */
#include "textbook.h"

template <class real, int DIMENSIONS>
__global__ void one_material(const real *u, real *v, int nx, int ny, int nz, real rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = DIMENSIONS > 1 ? blockIdx.y * blockDim.y + threadIdx.y : 0,
            z = DIMENSIONS > 2 ? blockIdx.z * blockDim.z + threadIdx.z : 0;
  if (x >= nx || y >= ny || z >= nz) return;
  const int i = (z * ny + y) * nx + x;
  real around = u[i - (x > 0)] + u[i + (x < nx - 1)];
  if (DIMENSIONS > 1) around += u[y > 0 ? i - nx : i] + u[y < ny - 1 ? i + nx : i];
  if (DIMENSIONS > 2) around += u[z > 0 ? i - nx * ny : i] + u[z < nz - 1 ? i + nx * ny : i];
  v[i] = x == 0 ? u[i] : fma(rate, around, (1 - 2 * DIMENSIONS * rate) * u[i]);
}

template <class real>
__global__ void several_materials(const real *__restrict__ u, real *__restrict__ v, int nx, int ny, const real *rates,
                                  const real *east, const real *north, const real *losses, real ambient) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= nx || y >= ny) return;
  const int i = y * nx + x, west = i - (x > 0), south = y > 0 ? i - nx : i;
  const real here = u[i];
  real gain = east[west] * (u[west] - here) + east[i] * (u[i + (x < nx - 1)] - here) +
              north[south] * (u[south] - here) + north[i] * (u[y < ny - 1 ? i + nx : i] - here);
  if (y == 0) gain += losses[x] * (ambient - here);
  if (y == ny - 1) gain += losses[nx + x] * (ambient - here);
  if (x == 0) gain += losses[2 * nx + y] * (ambient - here);
  if (x == nx - 1) gain += losses[2 * nx + ny + y] * (ambient - here);
  v[i] = fma(rates[i], gain, here);
}

template <class real> static cudaError_t step(const textbook_body &b, const real *from, real *to) {
  const dim3 shapes[] = {{512}, {64, 4}, {64, 2, 2}}, block = shapes[b.dimensions - 1];
  const int nx = b.cells[0], ny = b.cells[1], nz = b.cells[2];
  const dim3 blocks((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y, (nz + block.z - 1) / block.z);
  const auto typed = [](const void *array) { return static_cast<const real *>(array); };
  const decltype(&one_material<real, 1>) kernels[] = {one_material<real, 1>, one_material<real, 2>,
                                                      one_material<real, 3>};
  if (b.rates)
    several_materials<<<blocks, block>>>(from, to, nx, ny, typed(b.rates), typed(b.east), typed(b.north),
                                         typed(b.losses), real(b.ambient));
  else
    kernels[b.dimensions - 1]<<<blocks, block>>>(from, to, nx, ny, nz, real(b.rate));
  return cudaGetLastError();
}

cudaError_t launch_textbook_step(const textbook_body *body, const void *from, void *to) {
  return body->is_float ? step(*body, static_cast<const float *>(from), static_cast<float *>(to))
                        : step(*body, static_cast<const double *>(from), static_cast<double *>(to));
}
