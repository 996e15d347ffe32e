#include "io/field_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/field_formats.h"
#include "io/file_error.h"
#include "io/picture/png_file.h"
#include "io/table_write.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  RUN_VALUES = 1 << 15,     /* still in cache when write() copies them */
  PROGRESS_VALUES = 1 << 23 /* a smaller file is written too soon to be worth a report */
};

typedef struct {
  const char *ending;
  field_writer *write; /* NULL for CSV, which is a table */
} field_format;

static const field_format FORMATS[] = {
    {".npy", npy_write}, {".csv", NULL}, {".vtk", vtk_write_legacy}, {".vti", vtk_write_image}, {".png", picture_write},
};

bool path_ends_with(const char *path, const char *ending) {
  size_t length = strlen(path), tail = strlen(ending);
  return length >= tail && same_letters(path + length - tail, ending);
}

static treadle_status find_format(treadle_context *context, const char *path, const field_format **format) {
  for (*format = FORMATS; *format < FORMATS + sizeof FORMATS / sizeof *FORMATS; ++*format)
    if (path_ends_with(path, (*format)->ending)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s: unknown format: end the name with .npy, .csv, .vtk, .vti or .png",
              path);
}

treadle_status field_file_check(treadle_context *context, const char *path) {
  const field_format *format = NULL;
  TRY(find_format(context, path, &format));
  if (format->write == picture_write) TRY(png_file_check(context, path));
  return treadle_output_check(context, path);
}

static treadle_status write_runs(output_file *output, const field *temperatures, bool swaps, uint64_t *run) {
  int64_t cells = mesh_cells(&temperatures->grid);
  for (int64_t first = 0; first < cells; first += RUN_VALUES) {
    int64_t count = least(RUN_VALUES, cells - first);
    for (int64_t i = 0; i < count; i++) {
      double value = field_at(temperatures, first + i);
      memcpy(&run[i], &value, sizeof value);
      if (swaps) run[i] = __builtin_bswap64(run[i]);
    }
    TRY(output_write(output, (const char *)run, count * (int64_t)sizeof *run));
    if (first > 0 && first % PROGRESS_VALUES == 0)
      TRY(report_progress(output->context, "write", (double)first / (double)cells));
  }
  return TREADLE_OK;
}

treadle_status field_write_doubles(output_file *output, const field *temperatures, bool big_endian) {
  uint64_t *run = allocate(RUN_VALUES, sizeof *run);
  if (!run) return OUT_OF_MEMORY(output->context);
  treadle_status status = write_runs(output, temperatures, big_endian != HOST_IS_BIG_ENDIAN, run);
  free(run);
  return status;
}

/* The coordinates of a cell's centre, and then its temperature. */
static double csv_cell(const void *source, int64_t cell, int column) {
  const field *temperatures = source;
  const mesh *grid = &temperatures->grid;
  if (column == grid->dimensions) return field_at(temperatures, cell);
  for (int axis = 0; axis < column; axis++) cell /= grid->cells[axis];
  return ((double)(cell % grid->cells[column]) + 0.5) * grid->lengths[column] / (double)grid->cells[column];
}

static treadle_status write_csv(treadle_context *context, const char *path, const field *temperatures) {
  const mesh *grid = &temperatures->grid;
  treadle_column columns[AXES + 1] = {{.name = "x"}, {.name = "y"}, {.name = "z"}};
  columns[grid->dimensions].name = "temperature";
  return table_write_by_rule(context, columns, grid->dimensions + 1, mesh_cells(grid), csv_cell, temperatures, path);
}

treadle_status field_write(treadle_context *context, const char *path, const field *temperatures,
                           const field_caption *caption) {
  const field_format *format = NULL;
  TRY(find_format(context, path, &format));
  if (!format->write) return write_csv(context, path, temperatures);
  output_file output;
  TRY(output_open(context, path, &output));
  return output_finish(&output, format->write(&output, temperatures, caption));
}

char *snapshot_path(const char *path, int64_t number, int64_t count) {
  const char *ending = strrchr(path, '.');
  if (!ending || strchr(ending, '/')) ending = path + strlen(path);
  int digits = (int)greatest(3, snprintf(NULL, 0, "%" PRId64, count));
  char *numbered = NULL;
  int length = asprintf(&numbered, "%.*s-%0*" PRId64 "%s", (int)(ending - path), path, digits, number, ending);
  return length < 0 ? NULL : numbered;
}
