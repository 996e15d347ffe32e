/* Heapsort, which needs no memory and so cannot fail on a parser's thread. */
#include "data/entry_order.h"

static void swap_entries(int32_t *column, double *value, int64_t first, int64_t second) {
  const int32_t held_column = column[first];
  column[first] = column[second];
  column[second] = held_column;
  if (!value) return;
  const double held_value = value[first];
  value[first] = value[second];
  value[second] = held_value;
}

static void sift_down(int64_t count, int32_t *column, double *value, int64_t parent) {
  for (int64_t child = 2 * parent + 1; child < count; parent = child, child = 2 * parent + 1) {
    child += child + 1 < count && column[child + 1] > column[child];
    if (column[parent] >= column[child]) return;
    swap_entries(column, value, parent, child);
  }
}

static int64_t first_not_rising(int64_t count, const int32_t *column) {
  for (int64_t i = 1; i < count; i++)
    if (column[i] <= column[i - 1]) return i;
  return -1;
}

int64_t entries_sort(int64_t count, int32_t *column, double *value) {
  if (first_not_rising(count, column) < 0) return -1;
  for (int64_t parent = count / 2 - 1; parent >= 0; parent--) sift_down(count, column, value, parent);
  for (int64_t last = count - 1; last > 0; last--) {
    swap_entries(column, value, 0, last);
    sift_down(last, column, value, 0);
  }
  return first_not_rising(count, column);
}
