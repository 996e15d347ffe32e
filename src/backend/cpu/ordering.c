#include "backend/cpu/ordering.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum {
  WINDOW_LINES = 4096, /* sorted together: enough for runs of each length, while their numbers stay in cache */
  LONG_LINE = 512,     /* from this length, a wrong guess costs little */
  FEW_LINES = 512      /* whose lengths the processor learns by heart */
};

static int length_class(const int64_t *start, int64_t line) {
  return (int)least(start[line + 1] - start[line], LONG_LINE);
}

static bool lengths_keep_changing(const sparse_lines *lines) {
  int64_t changes = 0;
  for (int64_t line = 1; line < lines->count; line++)
    changes += length_class(lines->start, line) != length_class(lines->start, line - 1);
  return lines->count > FEW_LINES && changes > lines->count / 4;
}

/* A counting sort. The window's entries keep their range, so its first start stays as it is. */
static void sort_window(const sparse_lines *lines, int64_t first, int64_t last, int64_t *position) {
  int32_t next[LONG_LINE + 2] = {0};
  for (int64_t line = first; line < last; line++) next[length_class(lines->start, line) + 1]++;
  for (int length = 0; length < LONG_LINE; length++) next[length + 1] += next[length];
  for (int64_t line = first; line < last; line++)
    lines->owner[first + next[length_class(lines->start, line)]++] = (int32_t)line;
  for (int64_t place = first, at = lines->start[first]; place < last; place++) {
    int32_t line = lines->owner[place];
    position[line] = at;
    at += lines->start[line + 1] - lines->start[line];
  }
  for (int64_t place = first + 1; place < last; place++) lines->start[place] = position[lines->owner[place]];
}

int64_t *order_lines_by_length(sparse_lines *lines, int threads) {
  int64_t *position = allocate(lines->count, sizeof *position);
  if (!position) return NULL;
  if (!lengths_keep_changing(lines)) return memcpy(position, lines->start, (size_t)lines->count * sizeof *position);
  lines->owner = allocate(lines->count, sizeof *lines->owner);
  if (!lines->owner) {
    free(position);
    return NULL;
  }
#pragma omp parallel for num_threads(threads_for(threads, lines->count, PREPARE_GRAIN))
  for (int64_t first = 0; first < lines->count; first += WINDOW_LINES)
    sort_window(lines, first, least(first + WINDOW_LINES, lines->count), position);
  return position;
}
