#include "whole_job.h"

#include "files.h"

#include <stdio.h>

/* The label leans on the first column, and the others are noise. Small values make the fit short. */
static void write_row(FILE *file, int row) {
  enum { ENTRIES = 20, COLUMNS_EACH = 97 };
  int leaning = row % 11 - 5;
  fprintf(file, "%d 1:%de-1", leaning + row % 7 > 3 ? 1 : -1, leaning);
  for (int entry = 0; entry < ENTRIES; entry++)
    fprintf(file, " %d:0.0%d", 2 + entry * COLUMNS_EACH + row * (entry + 1) % COLUMNS_EACH, 1 + (row + entry) % 13);
  fputc('\n', file);
}

void whole_job_set_up(void) {
  enter_scratch_folder();
  FILE *file = fopen("data", "w");
  CHECK(file);
  for (int row = 0; row < WHOLE_JOB_ROWS; row++) write_row(file, row);
  CHECK(fclose(file) == 0);
}

treadle_context *whole_job_context(void) { return cpu_context(3); }

treadle_status whole_job_run(treadle_context *context, treadle_train_report *report) {
  treadle_dataset *dataset = NULL;
  treadle_model *model = NULL;
  treadle_status status = treadle_dataset_read(context, "data", &dataset);
  if (status == TREADLE_OK) status = treadle_train(context, dataset, NULL, &model, report);
  if (status == TREADLE_OK) status = treadle_model_write(context, model, "model");
  if (status == TREADLE_OK) status = treadle_predict_file(context, model, "data", "output", NULL, NULL);
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
  return status;
}
