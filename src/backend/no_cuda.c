/* Takes the place of cuda/ in a build without it. */
#include "backend/gpu.h"
#include "backend/integration.h"
#include "backend/multigrid.h"
#include "backend/scorer.h"
#include "backend/stepping.h"
#include "base/error.h"

#include <math.h>

static treadle_status refuse(treadle_context *context) {
  return FAIL(context, TREADLE_ERROR_DEVICE,
              "cannot use a GPU: Treadle was built without CUDA; build it again with nvcc on the path");
}

void gpu_start(treadle_context *context) { (void)context; }

treadle_status gpu_open(treadle_context *context, backend **opened) {
  *opened = NULL;
  return refuse(context);
}

treadle_status gpu_switch_stream(treadle_context *context, void *const *stream) {
  (void)stream;
  return refuse(context);
}

treadle_status gpu_wait(treadle_context *context) {
  (void)context;
  return TREADLE_OK;
}

treadle_status gpu_expect_card_memory(treadle_context *context, const char *name, const void *pointer) {
  (void)name, (void)pointer;
  return refuse(context);
}

treadle_status gpu_survey_dataset(treadle_context *context, treadle_dataset *data) {
  (void)data;
  return refuse(context);
}

treadle_status gpu_free_bytes(treadle_context *context, int64_t *bytes) {
  *bytes = 0;
  return refuse(context);
}

double gpu_split_seconds(const treadle_context *context, const matrix_source *source, number_type type, int width) {
  (void)context, (void)source, (void)type, (void)width;
  return INFINITY;
}

treadle_status gpu_expect_room(treadle_context *context, int64_t bytes) {
  (void)bytes;
  return refuse(context);
}

treadle_status gpu_open_integration(treadle_context *context, const integration_table **table) {
  *table = NULL;
  return refuse(context);
}

treadle_status gpu_open_stepping(treadle_context *context, const stepping_table **table) {
  *table = NULL;
  return refuse(context);
}

treadle_status gpu_open_multigrid(treadle_context *context, backend **opened, const multigrid_table **table) {
  *opened = NULL, *table = NULL;
  return refuse(context);
}

treadle_status gpu_load_own_loss(treadle_context *context, const struct own_loss *own, bool is_newton) {
  (void)own, (void)is_newton;
  return refuse(context);
}

treadle_status gpu_count(treadle_context *context, int *count) {
  *count = 0;
  return refuse(context);
}

treadle_status gpu_describe(treadle_context *context, int number, treadle_device_info *info) {
  (void)number, (void)info;
  return refuse(context);
}

treadle_status gpu_scorer_create(treadle_context *context, const treadle_model *model, gpu_scorer **scorer) {
  (void)model;
  *scorer = NULL;
  return refuse(context);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is the interface's */
treadle_status gpu_scorer_run(gpu_scorer *scorer, const row_block *block, double *scores) {
  (void)scorer, (void)block, (void)scores;
  return TREADLE_ERROR_DEVICE;
}

void gpu_scorer_destroy(gpu_scorer *scorer) { (void)scorer; }
