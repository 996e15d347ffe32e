/* Reading data from compressed files, archives and arrays. */
#include "files.h"
#include "small_jobs.h"

#include <stdio.h>
#include <stdlib.h>

static void write_array(const char *path, const char *type, const char *shape, const void *items, size_t bytes) {
  enum { HEADER_BYTES = 118 };
  char header[HEADER_BYTES];
  snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", type, shape);
  FILE *file = fopen(path, "wb");
  CHECK(file && fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES, 0, HEADER_BYTES - 1, header) > 0);
  CHECK(fwrite(items, 1, bytes, file) == bytes && fclose(file) == 0);
}

/* Two labelled rows, dense and as SciPy's sparse arrays. */
static void write_arrays(void) {
  static const double VALUES[] = {1, 0.5, -1, 2.25};
  static const int32_t SHAPE[] = {2, 3}, STARTS[] = {0, 2, 4}, COLUMNS[] = {0, 1, 0, 2};
  write_array("rows.npy", "<f8", "2, 2", VALUES, sizeof VALUES);
  write_array("format.npy", "|S3", "", "csr", 3);
  write_array("shape.npy", "<i4", "2,", SHAPE, sizeof SHAPE);
  write_array("indptr.npy", "<i4", "3,", STARTS, sizeof STARTS);
  write_array("indices.npy", "<i4", "4,", COLUMNS, sizeof COLUMNS);
  write_array("data.npy", "<f8", "4,", VALUES, sizeof VALUES);
}

/* Leaves a job out if its packer, or the library that unpacks it, is not installed. */
const small_job *archive_jobs(void) {
  static const struct {
    const char *command;
    small_job job;
  } ARCHIVES[] = {{"gzip <short.svm >short.gz", {"read gzip", read_data_job, "short.gz", {0}, 0}},
                  {"bzip2 -1 <short.svm >short.bz2", {"read bzip2", read_data_job, "short.bz2", {0}, 0}},
                  {"xz -0 <short.svm >short.xz", {"read xz", read_data_job, "short.xz", {0}, 0}},
                  {"zstd <short.svm >short.zst", {"read zstd", read_data_job, "short.zst", {0}, 0}},
                  {"tar cf - short.svm | gzip >short.tgz", {"read tar", read_data_job, "short.tgz", {0}, 0}},
                  {"python3 -m zipfile -c rows.npz format.npy shape.npy indptr.npy indices.npy data.npy",
                   {"read .npz", read_data_job, "rows.npz", {0}, 0}}};
  enum { COUNT = sizeof ARCHIVES / sizeof *ARCHIVES };
  static small_job jobs[COUNT + 2] = {{"read .npy", read_data_job, "rows.npy", {0}, 0}};
  write_arrays();
  treadle_context *context = cpu_context(1);
  for (int i = 0, kept = 1; i < COUNT; i++) {
    const small_job *job = &ARCHIVES[i].job;
    double figure = 0;
    if (system(ARCHIVES[i].command) == 0 && job->run(context, job, &figure) == TREADLE_OK) /* NOLINT(cert-env33-c) */
      jobs[kept++] = *job;
    else
      printf("left out: %s %s\n", job->name, treadle_context_message(context));
  }
  treadle_context_destroy(context);
  return jobs;
}
