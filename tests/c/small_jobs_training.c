/* A fit by each method and for each family of loss, cross-validation, and the search for a cost. */
#include "files.h"
#include "product_check.h"
#include "small_jobs.h"

#include <stdio.h>
#include <unistd.h>

enum { ROWS = 24, ENTRIES = 3, SPARSE_COLUMNS = 48 };

#define GAP 0.01 /* for few iterations, since each job is run hundreds of times */

typedef enum { TWO_CLASSES, THREE_CLASSES, GRADES, DENSE, WIDE, SAMPLES } sample_kind;

/* They last as long as the program, as does a model to start from. */
static treadle_dataset *samples[SAMPLES];
static treadle_model *starting_model;

typedef struct {
  sample_kind sample;
  treadle_solver solver;
  treadle_loss loss;
  treadle_method method;
  bool is_adorned; /* with a bias, weights, scaling and a start */
  int folds;
  bool searches, holds_out;
} fit_details;

static treadle_dataset *make_sample(treadle_context *context, sample_kind kind) {
  int64_t starts[ROWS + 1] = {0}, groups[ROWS], width = kind == DENSE ? 1 : SPARSE_COLUMNS / ENTRIES;
  int32_t columns[ROWS * ENTRIES];
  double values[ROWS * ENTRIES], labels[ROWS];
  uint64_t state = 1;
  for (int row = 0; row < ROWS; row++) {
    for (int entry = 0; entry < ENTRIES; entry++) {
      columns[row * ENTRIES + entry] = (int32_t)(entry * width + random_below(&state, (int)width));
      values[row * ENTRIES + entry] = random_double(&state, -2, 0);
    }
    starts[row + 1] = starts[row] + ENTRIES;
    groups[row] = row % 4;
    labels[row] = kind == THREE_CLASSES ? row % 3 : kind == GRADES ? row % 5 : row % 3 ? 1 : -1;
  }
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, treadle_dataset_from_grouped_csr(context, ROWS, width * ENTRIES, starts, columns, values, labels,
                                                     groups, &dataset));
  return dataset;
}

static bool squared_loss(void *data, int64_t count, const double *scores, const double *labels, double *values,
                         double *slopes) {
  (void)data;
  for (int64_t i = 0; i < count; i++) {
    values[i] = (scores[i] - labels[i]) * (scores[i] - labels[i]);
    slopes[i] = 2 * (scores[i] - labels[i]);
  }
  return true;
}

static treadle_train_options options_for(const fit_details *fit) {
  static const double ROW_WEIGHTS[ROWS] = {1, 2, 0.5, 1, 0, 1, 3, 1, 1, 1, 2, 1, 1};
  static const treadle_class_weight CLASS_WEIGHT = {1, 1.5};
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = fit->solver;
  options.loss = fit->loss;
  options.method = fit->method;
  options.gap = GAP;
  if (fit->loss == TREADLE_LOSS_FORMULA) options.formula = "log(1 + exp(-1.5*y*f))";
  if (fit->loss == TREADLE_LOSS_CALLBACK) options.callback = squared_loss;
  if (!fit->is_adorned) return options;
  options.bias = 1;
  options.free_bias = options.scales = options.balances_classes = true;
  options.row_weights = ROW_WEIGHTS;
  options.class_weights = &CLASS_WEIGHT;
  options.class_weight_count = 1;
  options.start = starting_model;
  return options;
}

static treadle_status train(treadle_context *context, const small_job *job, double *figure) {
  const fit_details *fit = job->details;
  const treadle_train_options options = options_for(fit);
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *model = NULL;
  treadle_status status = treadle_train(context, samples[fit->sample], &options, &model, &report);
  *figure = report.objective;
  treadle_model_destroy(model);
  return status;
}

/* A checkpoint that cannot be written only warns, so the second fit may find an older one, or none. */
static treadle_status resume(treadle_context *context, const small_job *job, double *figure) {
  const fit_details *fit = job->details;
  char path[64];
  snprintf(path, sizeof path, "checkpoint-%p", (void *)context); /* another thread may be running this job */
  treadle_train_options first = options_for(fit), second = first;
  first.checkpoint = path, first.checkpoint_seconds = 1e-12, first.most_iterations = 2;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *unfinished = NULL, *saved = NULL, *model = NULL;
  treadle_status status = treadle_train(context, samples[fit->sample], &first, &unfinished, NULL);
  if (status == TREADLE_OK && access(path, F_OK) == 0) status = treadle_model_read(context, path, &saved);
  second.start = saved;
  if (status == TREADLE_OK) status = treadle_train(context, samples[fit->sample], &second, &model, &report);
  *figure = report.objective;
  unlink(path);
  treadle_model_destroy(unfinished);
  treadle_model_destroy(saved);
  treadle_model_destroy(model);
  return status;
}

static treadle_status validate(treadle_context *context, const small_job *job, double *figure) {
  const fit_details *fit = job->details;
  treadle_train_options training = options_for(fit);
  /* Newton takes over from a descent that lacks memory, and within a loose gap the two may class a row differently. */
  if (!fit->loss && !fit->searches) training.gap = 1e-9;
  treadle_validate_options options = TREADLE_VALIDATE_OPTIONS_INIT;
  options.folds = fit->folds;
  options.stratifies = fit->sample == THREE_CLASSES;
  options.searches = fit->searches;
  if (fit->searches) options.first_cost = 128; /* near the last */
  if (fit->holds_out) options.held_out = samples[fit->sample], options.metric.kind = TREADLE_METRIC_AUC;
  treadle_validate_report report = TREADLE_VALIDATE_REPORT_INIT;
  treadle_train_report refit = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *model = NULL;
  treadle_status status = treadle_validate(context, samples[fit->sample], &training, &options, &report,
                                           fit->searches ? &model : NULL, &refit);
  *figure = report.score + refit.objective;
  treadle_model_destroy(model);
  return status;
}

/* What a binding calls: a model from its own numbers, and a fit on arrays that need arranging. */
static treadle_status train_on_arrays(treadle_context *context, const small_job *job, double *figure) {
  (void)job;
  const int32_t rows[] = {2, 0, 1, 0, 2}, columns[] = {1, 1, 0, 1, 0};
  const double labels[] = {1, 2, 1}, weights[] = {0.5, -1};
  const char *const names[] = {"oak", "ash"};
  const treadle_model_parts parts = {.size = sizeof parts, .features = 2, weights, .classes = 2, .class_names = names};
  treadle_matrix_arrays arrays = {sizeof arrays, TREADLE_COO, .rows = 3, .columns = 2, .entries = 5};
  arrays.row_of = rows, arrays.column_of = columns;
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_dataset *dataset = NULL;
  treadle_model *named = NULL, *model = NULL;
  treadle_status status = treadle_model_assemble(context, &options, &parts, &named);
  if (status == TREADLE_OK) status = treadle_dataset_from_arrays(context, &arrays, labels, NULL, &dataset);
  if (status == TREADLE_OK) status = treadle_train(context, dataset, &options, &model, &report);
  *figure = report.objective;
  treadle_model_destroy(model);
  treadle_model_destroy(named);
  treadle_dataset_destroy(dataset);
  return status;
}

/* A card under this cap keeps a part of the rows, and streams the others. */
static treadle_status train_under_a_cap(treadle_context *context, const small_job *job, double *figure) {
  enum { CAP_BYTES = 600 << 10 };
  CHECK_OK(context, treadle_context_set_gpu_memory(context, CAP_BYTES));
  treadle_status status = train(context, job, figure);
  CHECK_OK(context, treadle_context_set_gpu_memory(context, 0));
  return status;
}

#define FIT(name, run, ...)                                                                                            \
  { name, run, &(const fit_details){__VA_ARGS__}, {0}, 2 * GAP }

static const small_job JOBS[] = {
    FIT("Newton", train, .method = TREADLE_METHOD_NEWTON),
    FIT("Newton on dense rows", train, DENSE, .method = TREADLE_METHOD_NEWTON),
    FIT("Newton under a cap", train_under_a_cap, WIDE, .method = TREADLE_METHOD_NEWTON),
    FIT("Newton with every option", train, .is_adorned = true),
    FIT("one class against the rest", train, THREE_CLASSES, .method = TREADLE_METHOD_NEWTON),
    FIT("softmax", train, THREE_CLASSES, .loss = TREADLE_LOSS_SOFTMAX),
    FIT("L1 penalty", train, .solver = TREADLE_L1R_LR),
    FIT("augmented Lagrangian", train, .loss = TREADLE_LOSS_HINGE, .method = TREADLE_METHOD_LAGRANGIAN),
    FIT("dual descent", train, .loss = TREADLE_LOSS_HINGE, .method = TREADLE_METHOD_DESCENT),
    FIT("dual descent with every option", train, .method = TREADLE_METHOD_DESCENT, .is_adorned = true),
    FIT("primal descent", train, .solver = TREADLE_L1R_L2LOSS_SVC, .method = TREADLE_METHOD_DESCENT),
    FIT("multiclass hinge", train, THREE_CLASSES, .solver = TREADLE_MCSVM_CS),
    FIT("one-class SVM", train, .solver = TREADLE_ONECLASS_SVM),
    FIT("bundle", train, GRADES, .loss = TREADLE_LOSS_QUANTILE, .method = TREADLE_METHOD_BUNDLE),
    FIT("plain bundle", train, DENSE, .loss = TREADLE_LOSS_HINGE, .method = TREADLE_METHOD_PLAIN_BUNDLE),
    FIT("ROC area", train, DENSE, .loss = TREADLE_LOSS_ROC_AREA),
    FIT("ranking", train, GRADES, .loss = TREADLE_LOSS_RANKING),
    FIT("F score", train, DENSE, .loss = TREADLE_LOSS_F_BETA),
    FIT("loss formula", train, .loss = TREADLE_LOSS_FORMULA),
    FIT("loss callback", train, DENSE, .loss = TREADLE_LOSS_CALLBACK),
    FIT("checkpoints of Newton", resume, .solver = TREADLE_L1R_LR, .method = TREADLE_METHOD_NEWTON),
    FIT("checkpoints of a bundle", resume, DENSE, .loss = TREADLE_LOSS_ROC_AREA),
    FIT("cross-validation", validate, THREE_CLASSES, .folds = 2),
    FIT("cross-validation of a ranked loss", validate, DENSE, .loss = TREADLE_LOSS_ROC_AREA, .folds = 2),
    FIT("held-out rows", validate, .folds = 2, .holds_out = true),
    FIT("search for a cost", validate, DENSE, .folds = 2, .searches = true),
    {"the caller's arrays", train_on_arrays, NULL, {0}, 2 * GAP},
    {0}};

const small_job *training_jobs(void) {
  treadle_context *context = cpu_context(1);
  for (int kind = 0; kind < WIDE; kind++) samples[kind] = make_sample(context, (sample_kind)kind);
  samples[WIDE] = recipe_make(context, &(matrix_recipe){400, 500, 0.2, VALUES_ONES, .bias = -1});
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.bias = 1;
  CHECK_OK(context, treadle_train(context, samples[TWO_CLASSES], &options, &starting_model, NULL));
  treadle_context_destroy(context);
  return JOBS;
}
