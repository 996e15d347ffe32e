/* Sorts and prefix sums, by CUB. A radix pass reads and writes every item once, and takes 8 bits of the key. */
#include "backend/cuda/launch.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

template <class T> static void take_order(cub::DoubleBuffer<T> buffers, T *&sorted, T *&spare) {
  sorted = buffers.Current();
  spare = buffers.Alternate();
}

template <class real>
static cudaError_t sort_valued(cudaStream_t stream, void *work, size_t *work_bytes, cub::DoubleBuffer<uint64_t> &keys,
                               entry_list *entries, entry_list *spare, int first, int last) {
  cub::DoubleBuffer<real> values(static_cast<real *>(entries->value), static_cast<real *>(spare->value));
  cudaError_t error =
      cub::DeviceRadixSort::SortPairs(work, *work_bytes, keys, values, entries->count, first, last, stream);
  entries->value = values.Current();
  spare->value = values.Alternate();
  return error;
}

cudaError_t launch_sort_entries(cudaStream_t stream, void *work, size_t *work_bytes, entry_list *entries,
                                entry_list *spare, key_half half, int bits) {
  cub::DoubleBuffer<uint64_t> keys(entries->key, spare->key);
  auto with_values = entries->type == FLOAT64 ? sort_valued<double> : sort_valued<float>;
  cudaError_t error = entries->value ? with_values(stream, work, work_bytes, keys, entries, spare, half, half + bits)
                                     : cub::DeviceRadixSort::SortKeys(work, *work_bytes, keys, entries->count, half,
                                                                      half + bits, stream);
  take_order(keys, entries->key, spare->key);
  return error;
}

cudaError_t launch_sort_pairs(cudaStream_t stream, void *work, size_t *work_bytes, uint32_t *key[2], uint32_t *value[2],
                              int64_t count, int bits) {
  cub::DoubleBuffer<uint32_t> keys(key[0], key[1]), values(value[0], value[1]);
  cudaError_t error =
      cub::DeviceRadixSort::SortPairs(work, *work_bytes, keys, values, uint32_t(count), 0, bits, stream);
  take_order(keys, key[0], key[1]);
  take_order(values, value[0], value[1]);
  return error;
}

cudaError_t launch_prefix_sums(cudaStream_t stream, void *work, size_t *work_bytes, int64_t *numbers, int64_t count) {
  return cub::DeviceScan::ExclusiveSum(work, *work_bytes, numbers, numbers, int(count), stream);
}
