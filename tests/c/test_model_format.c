/* Treadle's own model files, and their recasting in LIBLINEAR's format.
 * The files here are version 1 as users hold it: they must read for ever, so add to them but do not change them. */
#include "data/model.h"
#include "files.h"

#define FORMAT "treadle_format 1\n"
#define ROC FORMAT "task classification\nloss roc-area\n"
#define NO_CLASSES "nr_class 2\nnr_feature 1\n"
#define TWO_CLASSES "nr_class 2\nlabel 1 -1\nnr_feature 1\n"
#define THREE_CLASSES "nr_class 3\nlabel 3 1 2\nnr_feature 1\n"
#define ONE_WEIGHT "bias -1\nw\n0.10000000000000001 \n"

typedef struct {
  const char *text;
  treadle_task task;
  treadle_loss loss;
  double parameter, rho;
  const char *for_liblinear, *warning;
} stored_model;

static const stored_model MODELS[] = {
    {FORMAT "task regression\nloss quantile 0.9\n" NO_CLASSES ONE_WEIGHT, TREADLE_TASK_REGRESSION,
     TREADLE_LOSS_QUANTILE, 0.9, 0, "solver_type L2R_L1LOSS_SVR_DUAL\n" NO_CLASSES ONE_WEIGHT, NULL},
    {FORMAT "task regression\nloss poisson\n" NO_CLASSES ONE_WEIGHT, TREADLE_TASK_REGRESSION, TREADLE_LOSS_POISSON, 0,
     0, "solver_type L2R_L2LOSS_SVR\n" NO_CLASSES ONE_WEIGHT, "the log of the mean"},
    {FORMAT "task regression\nloss callback\n" NO_CLASSES ONE_WEIGHT, TREADLE_TASK_REGRESSION, TREADLE_LOSS_CALLBACK, 0,
     0, "solver_type L2R_L1LOSS_SVR_DUAL\n" NO_CLASSES ONE_WEIGHT, NULL},
    {FORMAT "task ranking\nloss ranking\n" NO_CLASSES ONE_WEIGHT, TREADLE_TASK_RANKING, TREADLE_LOSS_RANKING, 0, 0,
     "solver_type L2R_L1LOSS_SVR_DUAL\n" NO_CLASSES ONE_WEIGHT, NULL},
    {FORMAT "task one-class\nloss novelty 2\n" NO_CLASSES "bias -1\nrho 2\nw\n3 \n", TREADLE_TASK_ONE_CLASS,
     TREADLE_LOSS_NOVELTY, 2, 2, "solver_type ONECLASS_SVM\n" NO_CLASSES "bias -1\nrho 2\nw\n3 \n", NULL},
    {FORMAT "task classification\nloss huber-hinge 0.3333333333333333\n" THREE_CLASSES "bias -1\nw\n1 2 -0 \n",
     TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_HUBER_HINGE, 1.0 / 3, 0,
     "solver_type L2R_L2LOSS_SVC\n" THREE_CLASSES "bias -1\nw\n1 2 -0 \n", NULL},
    {FORMAT "task classification\nloss formula\n" TWO_CLASSES ONE_WEIGHT, TREADLE_TASK_CLASSIFICATION,
     TREADLE_LOSS_FORMULA, 0, 0, "solver_type L2R_L1LOSS_SVC_DUAL\n" TWO_CLASSES ONE_WEIGHT, NULL},
    {FORMAT "task classification\nloss multiclass-hinge\n" TWO_CLASSES "bias -1\nw\n1 4 \n",
     TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_MULTICLASS_HINGE, 0, 0,
     "solver_type MCSVM_CS\n" TWO_CLASSES "bias -1\nw\n-1.5 1.5 \n", NULL},
    {FORMAT "task classification\nloss softmax\n" TWO_CLASSES "bias -1\nw\n1 4 \n", TREADLE_TASK_CLASSIFICATION,
     TREADLE_LOSS_SOFTMAX, 0, 0, "solver_type L2R_LR\n" TWO_CLASSES "bias -1\nw\n-3 \n", NULL},
    {FORMAT "task classification\nloss softmax\nl1_ratio 0.1\n" THREE_CLASSES "bias -1\nw\n1 2 0 \n",
     TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_SOFTMAX, 0, 0,
     "solver_type L2R_LR\n" THREE_CLASSES "bias -1\nw\n1 2 0 \n", "probabilities"},
    {FORMAT "task regression\nloss squared\nl1_ratio 1\n" NO_CLASSES ONE_WEIGHT, TREADLE_TASK_REGRESSION,
     TREADLE_LOSS_SQUARED, 0, 0, "solver_type L2R_L2LOSS_SVR\n" NO_CLASSES ONE_WEIGHT, NULL},
    {ROC TWO_CLASSES "bias 2\nrho -0.5\nw\n3 \n1 \n", TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_ROC_AREA, 0, -0.5,
     "solver_type L2R_L1LOSS_SVC_DUAL\n" TWO_CLASSES "bias 2\nw\n3 \n1.25 \n", NULL},
    {ROC TWO_CLASSES "bias 0\nrho -0.5\nw\n3 \n0 \n", TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_ROC_AREA, 0, -0.5,
     "solver_type L2R_L1LOSS_SVC_DUAL\n" TWO_CLASSES "bias 0\nw\n3 \n0 \n", "threshold, -0.5,"},
    {ROC TWO_CLASSES "bias -1\nrho 4\nw\n3 \n", TREADLE_TASK_CLASSIFICATION, TREADLE_LOSS_ROC_AREA, 0, 4,
     "solver_type L2R_L1LOSS_SVC_DUAL\n" TWO_CLASSES "bias -1\nw\n3 \n", "threshold, 4,"},
};

enum { MODEL_COUNT = sizeof MODELS / sizeof *MODELS };

static treadle_context *context;

static treadle_model *read_stored(const char *text) {
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_model_read(context, pipe_text(text), &model));
  return model;
}

static void reads_and_rewrites_version_1(void) {
  for (const stored_model *stored = MODELS; stored < MODELS + MODEL_COUNT; stored++) {
    treadle_model *model = read_stored(stored->text);
    CHECK_EQUAL(treadle_model_solver(model), TREADLE_NO_SOLVER);
    CHECK_EQUAL(treadle_model_task(model), stored->task);
    CHECK_EQUAL(treadle_model_loss(model), stored->loss);
    CHECK(model->kind.loss_parameter == stored->parameter && model->rho == stored->rho);
    CHECK_OK(context, treadle_model_write(context, model, "copy"));
    check_file_holds("copy", stored->text);
    treadle_model_destroy(model);
  }
}

/* `user` points at the warning that is due, which this crosses off. */
static void expect_warning(void *user, treadle_notice_level level, const char *text) {
  const char **due = user;
  CHECK(*due && level == TREADLE_WARNING);
  CHECK_CONTAINS(text, *due);
  *due = NULL;
}

static void check_export(const char *text, const char *expected, const char *warning) {
  treadle_model *model = read_stored(text);
  treadle_context_on_notice(context, expect_warning, &warning);
  CHECK_OK(context, treadle_model_write_liblinear(context, model, "theirs"));
  treadle_context_on_notice(context, NULL, NULL);
  CHECK(!warning);
  check_file_holds("theirs", expected);
  treadle_model_destroy(model);
}

static void recasts_for_liblinear(void) {
  for (const stored_model *stored = MODELS; stored < MODELS + MODEL_COUNT; stored++) {
    check_export(stored->text, stored->for_liblinear, stored->warning);
    check_export(stored->for_liblinear, stored->for_liblinear, NULL);
  }
}

static void names_the_damage(void) {
  static const char *const CASES[][2] = {
      {"treadle_format 3\npenalty l1\n", "line 1: this model has format 3"},
      {"treadle_format 0\n", "line 1: treadle_format is not a whole number from 1"},
      {FORMAT "penalty l1\n", "line 2: unknown key 'penalty'"},
      {FORMAT "l1_ratio 2\n", "line 2: l1_ratio is not a number from 0 to 1"},
      {"solver_type L2R_LR\nl1_ratio 1\nw\n", "line 2: l1_ratio has no place"},
      {FORMAT "task sorting\n", "line 2: unknown task 'sorting'"},
      {FORMAT "loss ramp\n", "line 2: unknown loss 'ramp'"},
      {FORMAT "loss quantile\n", "line 2: the loss quantile lacks its parameter"},
      {FORMAT "loss quantile 1.5\n", "line 2: the loss quantile cannot have the parameter '1.5'"},
      {FORMAT "loss huber nan\n", "line 2: loss is NaN"},
      {FORMAT "loss huber 1 2\n", "line 2: unexpected '2'"},
      {FORMAT "loss poisson 1\n", "line 2: unexpected '1'"},
      {FORMAT "loss poisson\nw\n", "line 3: task is missing"},
      {FORMAT "task ranking\nw\n", "line 3: loss is missing"},
      {FORMAT "task ranking\nloss poisson\nw\n", "line 2: the loss poisson is not for the task ranking"},
      {FORMAT "task one-class\nloss formula\nw\n", "line 2: the loss formula is not for the task one-class"},
      {ROC "solver_type L2R_LR\nw\n", "line 4: solver_type has no place in a model with treadle_format"},
      {"solver_type L2R_LR\nloss poisson\nw\n", "line 2: loss has no place in a model without treadle_format"},
      {ROC TWO_CLASSES ONE_WEIGHT, "line 8: rho is missing"},
      {FORMAT "task regression\nloss poisson\n" TWO_CLASSES ONE_WEIGHT,
       "line 5: label has no place in a model of poisson"},
  };
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    treadle_model *model = NULL;
    CHECK_STATUS(context, treadle_model_read(context, pipe_text(CASES[i][0]), &model), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), CASES[i][1]);
  }
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(2);
  RUN(reads_and_rewrites_version_1);
  RUN(recasts_for_liblinear);
  RUN(names_the_damage);
  treadle_context_destroy(context);
  return 0;
}
