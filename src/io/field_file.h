/* Fields to and from files. The ending of a path chooses the format: .npy, .csv, .vtk, .vti or .png. */
#ifndef TREADLE_IO_FIELD_FILE_H
#define TREADLE_IO_FIELD_FILE_H

#include "base/context.h"
#include "data/field.h"

typedef struct {
  double time;      /* NaN for a steady solution */
  const char *unit; /* "C", "K", or "" if it was not stated */
} field_caption;

/* In capitals or not. */
bool path_ends_with(const char *path, const char *ending);

/* Fails if the format is unknown or was left out of the build, or the path plainly cannot be written. */
treadle_status field_file_check(treadle_context *context, const char *path);

treadle_status field_write(treadle_context *context, const char *path, const field *temperatures,
                           const field_caption *caption);

/* The path of one of `count` snapshots: "plate.png" gives "plate-003.png". Release it with free(); NULL without memory.
 */
char *snapshot_path(const char *path, int64_t number, int64_t count);

/* Reads a .npy array of any real type and of the shape (nx,), (ny, nx) or (nz, ny, nx), into a double for each cell. */
treadle_status field_read_npy(treadle_context *context, const char *path, const mesh *grid, double *cells);

#endif
