/* The binary files that a heat run starts from: checkpoints, and fields as .npy. */
#include "harness.h"
#include "io/checkpoint.h"
#include "io/field_file.h"

#include <stdlib.h>
#include <string.h>

/* See docs/formats.md. */
enum { HEADER_START = 24, HEADER_BYTES = 248, VALUES_START = HEADER_START + HEADER_BYTES + sizeof(digest) };

static treadle_status read_checkpoint(treadle_context *context, const char *path, digester *contents) {
  heat_progress progress;
  field temperatures;
  treadle_status status = checkpoint_read(context, path, &progress, &temperatures);
  if (status != TREADLE_OK) return status;
  ADD_VALUE(contents, progress.steps);
  ADD_VALUE(contents, progress.time);
  ADD_VALUE(contents, progress.ledger);
  ADD_VALUE(contents, temperatures.grid.cells);
  add_array(contents, temperatures.values, mesh_cells(&temperatures.grid), field_item_bytes(&temperatures));
  free(temperatures.values);
  return TREADLE_OK;
}

static void check_checkpoint(treadle_context *context, fuzz_input input) {
  const char *path = file_holding(input), *copy = empty_file();
  heat_progress progress;
  field temperatures;
  if (!is_accepted(context, checkpoint_read(context, path, &progress, &temperatures), path)) return;
  CHECK_OK(context, checkpoint_write(context, copy, &progress, &temperatures));
  free(temperatures.values);
  check_same_contents(context, read_checkpoint, path, copy);
}

static void seal(char *bytes, size_t count) {
  digester running = digest_start();
  digest_add(&running, bytes, count);
  memcpy(bytes + count, digest_finish(&running).bytes, sizeof(digest));
}

/* No change survives the digests, so they are put right. */
static void check_sealed_checkpoint(treadle_context *context, fuzz_input input) {
  if (input.size < VALUES_START + sizeof(digest)) return;
  char *bytes = malloc(input.size);
  CHECK(bytes);
  memcpy(bytes, input.bytes, input.size);
  seal(bytes + HEADER_START, HEADER_BYTES);
  seal(bytes + VALUES_START, input.size - VALUES_START - sizeof(digest));
  check_checkpoint(context, (fuzz_input){bytes, input.size});
  free(bytes);
}

static void check_field(treadle_context *context, const char *path, mesh grid) {
  double *cells = malloc((size_t)mesh_cells(&grid) * sizeof *cells);
  CHECK(cells);
  is_accepted(context, field_read_npy(context, path, &grid, cells), path);
  free(cells);
}

void fuzz(treadle_context *context, fuzz_input input) {
  check_checkpoint(context, input);
  check_sealed_checkpoint(context, input);
  const char *path = file_holding(input);
  check_field(context, path, (mesh){1, .cells = {4, 1, 1}});
  check_field(context, path, (mesh){2, .cells = {3, 2, 1}});
  check_field(context, path, (mesh){3, .cells = {2, 3, 2}});
}
