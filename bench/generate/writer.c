/* Threads draw and format blocks freely, and take turns only to reserve each block's place in the files. */
#include "writer.h"

#include "base/integers.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT, START, INDEX, VALUE, LABEL, FILES };
static const char *const SUFFIXES[FILES] = {"", ".start", ".index", ".value", ".label"};

typedef struct output {
  char path[PATH_MAX];
  int descriptor;
  atomic_int error; /* the errno of a failure, or 0 */
} output;

/* Where a block goes. */
typedef struct position {
  int64_t row, entry, byte;
} position;

static void output_open(output *file, const char *stem, const char *suffix) {
  const bool fits = snprintf(file->path, sizeof file->path, "%s%s", stem, suffix) < (int)sizeof file->path;
  file->descriptor = fits ? open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
  if (file->descriptor < 0) file->error = fits ? errno : ENAMETOOLONG;
}

/* Writes items `first` to first + count - 1 of a file of items of `size` bytes. */
static void output_write(output *file, const void *items, size_t size, int64_t first, int64_t count) {
  const size_t bytes = size * count;
  for (size_t done = 0; done < bytes && !file->error;) {
    const ssize_t written =
        pwrite(file->descriptor, (const char *)items + done, bytes - done, (off_t)(size * first + done));
    if (written < 0) file->error = errno;
    done += written;
  }
}

static bool output_close(output *file) {
  if (file->descriptor >= 0 && close(file->descriptor) != 0) file->error = errno;
  if (file->error) fprintf(stderr, "treadle-generate: %s: %s\n", file->path, strerror(file->error));
  return !file->error;
}

static bool any_failed(const output *files) {
  for (int kind = 0; kind < FILES; kind++)
    if (files[kind].error) return true;
  return false;
}

static void write_arrays(output *files, const row_block *block, position place) {
  const int32_t entries = block->start[block->rows];
  if (place.entry + entries > INT32_MAX) files[START].error = EOVERFLOW;
  int32_t ends[BLOCK_ROWS];
  for (int32_t i = 0; i < block->rows; i++) ends[i] = (int32_t)(place.entry + block->start[i + 1]);
  output_write(&files[START], ends, sizeof(int32_t), place.row + 1, block->rows); /* the gap before them reads as 0 */
  output_write(&files[INDEX], block->column, sizeof(int32_t), place.entry, entries);
  output_write(&files[VALUE], block->value, sizeof(float), place.entry, entries);
  output_write(&files[LABEL], block->label, sizeof(float), place.row, block->rows);
}

static void write_blocks(const population *source, int64_t first_row, int64_t rows, output *files, bool arrays) {
  position end = {0};
#pragma omp parallel for ordered schedule(dynamic)
  for (int64_t row = 0; row < rows; row += BLOCK_ROWS) {
    if (any_failed(files)) continue;
    row_block block;
    size_t bytes = 0;
    const bool drawn = population_draw(source, first_row + row, (int32_t)least(BLOCK_ROWS, rows - row), &block);
    char *text = drawn ? text_of_block(&block, &bytes) : NULL;
    if (!text) files[TEXT].error = ENOMEM;

    position place;
#pragma omp ordered
    {
      place = end;
      end = (position){end.row + block.rows, end.entry + block.start[block.rows], end.byte + (int64_t)bytes};
    }
    if (text) output_write(&files[TEXT], text, 1, place.byte, (int64_t)bytes);
    if (text && arrays) write_arrays(files, &block, place);
    free(text);
    row_block_release(&block);
  }
}

bool write_set(const population *source, int64_t first_row, int64_t rows, const char *path, const char *prefix) {
  output files[FILES] = {0};
  const int count = prefix ? FILES : 1;
  for (int kind = 0; kind < count; kind++) output_open(&files[kind], kind == TEXT ? path : prefix, SUFFIXES[kind]);
  write_blocks(source, first_row, rows, files, prefix != NULL);
  bool written = true;
  for (int kind = 0; kind < count; kind++) written &= output_close(&files[kind]);
  return written;
}
