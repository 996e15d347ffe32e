/* The weights that a problem holds before its first step, given a model to start from. */
#include "files.h"
#include "train/problem.h"

#define CLASSIFIER(solver, classes, labels) "solver_type " solver "\nnr_class " classes "\nlabel " labels "\n"
#define LOGISTIC_7_5 CLASSIFIER("L2R_LR", "2", "7 5")
#define REGRESSOR "solver_type L2R_L2LOSS_SVR\nnr_class 2\n"
#define ONE_FEATURE "nr_feature 1\nbias -1\nw\n"
#define ONE_CLASS "solver_type ONECLASS_SVM\nnr_class 2\nrho 3\n" ONE_FEATURE "2\n"

enum { MOST_WEIGHTS = 6 };

typedef struct {
  const char *start, *data;
  treadle_loss loss;
  bool scales;
  double bias;
  double weights[MOST_WEIGHTS];
  const char *refusal;
} start_case;

/* clang-format off */
static const start_case CASES[] = {
    /* classes in any order, in one column or two */
    {LOGISTIC_7_5 ONE_FEATURE "2\n", "7 1:1\n5 1:1\n", TREADLE_LOSS_HINGE, false, -1, {2}, NULL},
    {LOGISTIC_7_5 ONE_FEATURE "2\n", "5 1:1\n7 1:1\n", TREADLE_LOSS_HINGE, false, -1, {-2}, NULL},
    {LOGISTIC_7_5 ONE_FEATURE "2\n", "5 1:1\n7 1:1\n", TREADLE_LOSS_MULTICLASS_HINGE, false, -1, {-1, 1}, NULL},
    {CLASSIFIER("MCSVM_CS", "2", "7 5") ONE_FEATURE "1 4\n", "5 1:1\n7 1:1\n", TREADLE_LOSS_HINGE, false, -1, {3}, NULL},
    {CLASSIFIER("L2R_LR", "3", "3 1 2") "nr_feature 1\nbias 1\nw\n3 1 2\n30 10 20\n", "1 1:1\n2 1:1\n3 1:1\n",
     TREADLE_LOSS_SOFTMAX, false, 1, {1, 2, 3, 10, 20, 30}, NULL},

    /* more features, fewer, and one that the data skip; another bias, and none */
    {REGRESSOR "nr_feature 4\nbias 2\nw\n1\n2\n3\n4\n5\n", "0 1:1 3:1\n", TREADLE_LOSS_SQUARED, false, 4, {1, 0, 3, 2.5}, NULL},
    {REGRESSOR "nr_feature 1\nbias 2\nw\n1\n5\n", "0 1:1 2:1\n", TREADLE_LOSS_SQUARED, false, -1, {1, 0}, NULL},
    {REGRESSOR ONE_FEATURE "1\n", "0 1:1 2:1\n", TREADLE_LOSS_SQUARED, false, 1, {1, 0, 0}, NULL},
    {REGRESSOR "nr_feature 1\nbias 2\nw\n3\n5\n", "0 1:2\n0 1:-4\n", TREADLE_LOSS_SQUARED, true, 2, {12, 5}, NULL},

    /* thresholds */
    {ONE_CLASS, "0 1:1\n", TREADLE_LOSS_ONE_CLASS, false, -1, {2, -3}, NULL},
    {ONE_CLASS, "0 1:1\n", TREADLE_LOSS_NOVELTY, false, 1, {2, 0}, NULL},
    {"treadle_format 1\ntask classification\nloss roc-area\nnr_class 2\nlabel 7 5\nrho 3\n" ONE_FEATURE "2\n",
     "5 1:1\n7 1:1\n", TREADLE_LOSS_HINGE, false, 2, {-2, 1.5}, NULL},

    {ONE_CLASS, "0 1:1\n", TREADLE_LOSS_SQUARED, false, -1, {0}, "task one-class, but this fit is for regression"},
    {LOGISTIC_7_5 ONE_FEATURE "2\n", "7 1:1\n6 1:1\n", TREADLE_LOSS_HINGE, false, -1, {0}, "lacks class 6"},
    {LOGISTIC_7_5 ONE_FEATURE "2\n", "7 1:1\n", TREADLE_LOSS_HINGE, false, -1, {0}, "has class 5"},
    {REGRESSOR ONE_FEATURE "1e100\n", "0 1:1e100\n", TREADLE_LOSS_SQUARED, true, -1, {0}, "too large"},
};
/* clang-format on */

static treadle_context *context;

static void check_problem(const start_case *expected, const train_problem *problem) {
  const treadle_model *model = problem->model;
  int64_t count = model_rows(model) * model->columns;
  CHECK(count <= MOST_WEIGHTS);
  for (int i = 0; i < MOST_WEIGHTS; i++) CHECK_CLOSE(i < count ? model->weights[i] : 0, expected->weights[i], 0);
  for (int k = 0; k < problem->fit_count; k++) CHECK(problem->fits[k].is_warm);
}

static void check_case(const start_case *expected) {
  treadle_model *start = NULL;
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, treadle_model_read(context, pipe_text(expected->start), &start));
  CHECK_OK(context, treadle_dataset_read(context, pipe_text(expected->data), &dataset));
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = expected->loss;
  options.bias = expected->bias;
  options.scales = expected->scales;
  options.start = start;

  train_problem problem;
  CHECK_STATUS(context, problem_create(context, dataset, &options, &problem),
               expected->refusal ? TREADLE_ERROR_INPUT : TREADLE_OK);
  if (expected->refusal)
    CHECK_CONTAINS(treadle_context_message(context), expected->refusal);
  else
    check_problem(expected, &problem);
  train_problem_release(&problem);
  treadle_dataset_destroy(dataset);
  treadle_model_destroy(start);
}

static void weights_are_matched_by_label_and_feature(void) {
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) check_case(&CASES[i]);
}

int main(void) {
  CHECK(treadle_context_create(&context) == TREADLE_OK);
  RUN(weights_are_matched_by_label_and_feature);
  treadle_context_destroy(context);
  return 0;
}
