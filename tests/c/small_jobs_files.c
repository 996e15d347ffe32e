/* Reading data, tables and models, writing them, and predicting. */
#include "base/error.h"
#include "data/dataset.h"
#include "files.h"
#include "small_jobs.h"

#include <stdio.h>

static double figure_of_dataset(const treadle_dataset *dataset) {
  double sum = (double)dataset->columns;
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++)
    sum += figure_of(block->label, block->rows) + (block->value ? figure_of(block->value, block_entries(block)) : 0);
  return sum;
}

treadle_status read_data_job(treadle_context *context, const small_job *job, double *figure) {
  treadle_dataset *dataset = NULL;
  treadle_status status = treadle_dataset_read(context, job->details, &dataset);
  if (status == TREADLE_OK) *figure = figure_of_dataset(dataset);
  treadle_dataset_destroy(dataset);
  return status;
}

static treadle_read_options options_for_people(void) {
  static const char *const IGNORED[] = {"id"}, *const CATEGORICAL[] = {"town"};
  return (treadle_read_options){.size = sizeof(treadle_read_options),
                                .label = "kind",
                                .ignored = IGNORED,
                                .ignored_count = 1,
                                .categorical = CATEGORICAL,
                                .categorical_count = 1,
                                .missing = TREADLE_MISSING_MEAN};
}

/* Reads the table, and then again as held-out rows would be. */
static treadle_status read_people(treadle_context *context, const small_job *job, double *figure) {
  treadle_dataset *first = NULL, *second = NULL;
  treadle_read_options options = options_for_people();
  treadle_status status = treadle_dataset_read_with(context, job->details, &options, &first);
  options.like = first;
  if (status == TREADLE_OK) status = treadle_dataset_read_with(context, job->details, &options, &second);
  if (status == TREADLE_OK) *figure = figure_of_dataset(first) + figure_of_dataset(second);
  treadle_dataset_destroy(second);
  treadle_dataset_destroy(first);
  return status;
}

typedef struct {
  const char *data;
  bool is_of_people;
} model_source;

/* The model takes over how its data were read. */
static treadle_status make_model(treadle_context *context, const model_source *source, treadle_loss loss,
                                 const char *path) {
  treadle_dataset *dataset = NULL;
  treadle_model *model = NULL;
  const treadle_read_options people = options_for_people();
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = loss;
  options.method = TREADLE_METHOD_NEWTON;
  options.bias = 0.5;
  treadle_status status =
      treadle_dataset_read_with(context, source->data, source->is_of_people ? &people : NULL, &dataset);
  if (status == TREADLE_OK) status = treadle_train(context, dataset, &options, &model, NULL);
  if (status == TREADLE_OK) status = treadle_model_write(context, model, path);
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
  return status;
}

static treadle_status train_on_file(treadle_context *context, const small_job *job, double *figure) {
  *figure = 0; /* the result is the file */
  return make_model(context, job->details, TREADLE_LOSS_LOGISTIC, job->outputs[0]);
}

static treadle_status describe(treadle_context *context, const small_job *job, double *figure) {
  treadle_description found = TREADLE_DESCRIPTION_INIT;
  TRY(treadle_data_describe(context, job->details, NULL, &found));
  *figure = figure_of_dataset(found.dataset) + found.finding_count + found.class_count + found.greatest_scale;
  treadle_description_release(&found);
  return TREADLE_OK;
}

static treadle_status copy_rows(treadle_context *context, const small_job *job, double *figure) {
  (void)job;
  treadle_dataset *dataset = NULL;
  treadle_status status = treadle_dataset_from_grouped_csr(context, 2, 3, (const int64_t[]){0, 2, 3},
                                                           (const int32_t[]){0, 2, 1}, (const double[]){0.5, 2, 3},
                                                           (const double[]){1, -1}, (const int64_t[]){7, 8}, &dataset);
  if (status == TREADLE_OK) *figure = figure_of_dataset(dataset);
  treadle_dataset_destroy(dataset);
  return status;
}

static treadle_status copy_table(treadle_context *context, const small_job *job, double *figure) {
  treadle_table *table = NULL;
  const double *numbers = NULL;
  treadle_status status = treadle_table_read(context, job->details, &table);
  if (status == TREADLE_OK) status = treadle_table_numbers(context, table, 1, &numbers);
  if (status == TREADLE_OK) {
    *figure = figure_of(numbers, treadle_table_rows(table));
    const treadle_column column = {treadle_table_name(table, 1), numbers, sizeof *numbers, NULL};
    status = treadle_table_write(context, &column, 1, treadle_table_rows(table), job->outputs[0]);
  }
  treadle_table_destroy(table);
  return status;
}

static treadle_status copy_model(treadle_context *context, const small_job *job, double *figure) {
  treadle_model *model = NULL;
  treadle_status status = treadle_model_read(context, job->details, &model);
  if (status == TREADLE_OK) *figure = treadle_model_bias(model);
  if (status == TREADLE_OK) status = treadle_model_write(context, model, job->outputs[0]);
  if (status == TREADLE_OK && job->outputs[1]) status = treadle_model_write_liblinear(context, model, job->outputs[1]);
  treadle_model_destroy(model);
  return status;
}

typedef struct {
  const char *data, *model;
  bool probabilities;
  treadle_metric metrics[2];
} prediction;

static treadle_status predict(treadle_context *context, const small_job *job, double *figure) {
  const prediction *wanted = job->details;
  treadle_predict_options options = TREADLE_PREDICT_OPTIONS_INIT;
  treadle_predict_report report = TREADLE_PREDICT_REPORT_INIT;
  options.probabilities = wanted->probabilities;
  options.decision_values = !wanted->probabilities;
  options.metrics = wanted->metrics;
  options.metric_count = 2;
  treadle_model *model = NULL;
  treadle_status status = treadle_model_read(context, wanted->model, &model);
  if (status == TREADLE_OK)
    status = treadle_predict_file(context, model, wanted->data, job->outputs[0], &options, &report);
  *figure = report.measured[0].value + report.measured[1].value;
  treadle_model_destroy(model);
  return status;
}

/* Enough for several threads, and for a data set of several blocks. */
static void write_long_file(const char *path) {
  enum { ROWS = 9000, ENTRIES = 16 };
  FILE *file = fopen(path, "w");
  CHECK(file);
  for (int row = 0; row < ROWS; row++) {
    fprintf(file, "%d", row % 3);
    for (int entry = 1; entry <= ENTRIES; entry++) fprintf(file, " %d:0.%d", entry * 7 + row % 7, 1 + row % 977);
    fputc('\n', file);
  }
  CHECK(fclose(file) == 0);
}

static const model_source PEOPLE = {"people.csv", true}, HASHED = {"hashed.svm", false};

static void write_models(void) {
  treadle_context *context = cpu_context(1);
  CHECK_OK(context, make_model(context, &(model_source){"short.svm", false}, TREADLE_LOSS_LOGISTIC, "logistic.model"));
  CHECK_OK(context, make_model(context, &(model_source){"groups.svm", false}, TREADLE_LOSS_HUBER, "huber.model"));
  CHECK_OK(context, make_model(context, &PEOPLE, TREADLE_LOSS_LOGISTIC, "people.model"));
  CHECK_OK(context, make_model(context, &HASHED, TREADLE_LOSS_LOGISTIC, "hashed.model"));
  treadle_context_destroy(context);
}

const small_job *file_jobs(void) {
  static const prediction PROBABILITIES = {
      "short.svm", "logistic.model", true, {{TREADLE_METRIC_AUC, 0}, {TREADLE_METRIC_LOG_LOSS, 0}}};
  static const prediction RANKS = {
      "groups.svm", "huber.model", false, {{TREADLE_METRIC_NDCG, 2}, {TREADLE_METRIC_MAE, 0}}};
  static const prediction NAMES = {
      "people.csv", "people.model", true, {{TREADLE_METRIC_AUC, 0}, {TREADLE_METRIC_F1, 0}}};
  static const prediction SPARSELY = {
      "hashed.svm", "hashed.model", false, {{TREADLE_METRIC_AUC, 0}, {TREADLE_METRIC_F1, 0}}};
  static const small_job JOBS[] = {
      {"read LIBSVM", read_data_job, "short.svm", {0}, 0},
      {"read LIBSVM with groups", read_data_job, "groups.svm", {0}, 0},
      {"read LIBSVM on threads", read_data_job, "long.svm", {0}, 0},
      {"read CSV", read_people, "people.csv", {0}, 0},
      {"train on CSV", train_on_file, &PEOPLE, {"people-new.model"}, 0},
      {"train on hashed features", train_on_file, &HASHED, {"hashed-new.model"}, 0},
      {"predict names", predict, &NAMES, {"names.txt"}, 0},
      {"predict with a sparse model", predict, &SPARSELY, {"sparsely.txt"}, 0},
      {"describe LIBSVM", describe, "groups.svm", {0}, 0},
      {"describe a table that needs options", describe, "people.csv", {0}, 0},
      {"copy rows", copy_rows, NULL, {0}, 0},
      {"read and write a table", copy_table, "table.csv", {"table-copy.csv"}, 0},
      {"read and write LIBLINEAR's model", copy_model, "logistic.model", {"logistic-copy.model"}, 0},
      {"read and write Treadle's model", copy_model, "huber.model", {"huber-copy.model", "huber-export.model"}, 0},
      {"predict probabilities", predict, &PROBABILITIES, {"probabilities.txt"}, 0},
      {"predict ranks", predict, &RANKS, {"ranks.txt"}, 0},
      {0}};
  write_text("short.svm", "+1 1:0.5 3:+1.25e1\n-1 2:0x1.8p0\n1 1:1 2:0.1234567890123456789012\n-1 3:-2.5\n");
  write_text("groups.svm", "2 qid:1 1:0.5\n0 qid:1 2:1.5\n1.5 qid:2 1:0.25 3:1\n0 qid:2 3:2\n");
  write_text("table.csv", "when,\"how much\"\nMonday,1.5\nTuesday,-2.25e-9\n");
  write_long_file("long.svm");
  write_text("hashed.svm", "1 2000000000:0.5 0:1\r\n-1 7:1.5 # a comment\r\n");
  write_text("people.csv", "A survey\nid;height;town;kind\n1;1,75;Izmir;\"a;b\"\n2;;Bonn;IDLE\n3;1,5;Izmir;IDLE\n");
  write_models();
  return JOBS;
}
