#include "rank_cases.h"

#include "random_numbers.h"
#include "thread_ranks.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 90, ENTRIES = 4, BAND = 5, HASH_STRIDE = 40000000, RANKS = 4 };

#define GAP 1e-6

/* Rank 1 has no rows. Rank 0 has only one class, only values of 1, and fewer columns. */
static const int64_t FIRST_ROW[RANKS + 1] = {0, 7, 7, 50, ROWS};

typedef struct {
  const char *name;
  int classes; /* 0 for counts */
  treadle_loss loss;
  double l1_ratio;
  treadle_method method;
  bool is_hashed, frees_bias, is_adorned; /* with weights, scaling, lambda and a balance of classes */
  bool stratifies, searches, holds_out;
  treadle_metric_kind metric;
} rank_case;

typedef struct {
  treadle_status status;
  char message[200];
  treadle_train_report fit;
  treadle_validate_report validation;
  double scores[ROWS]; /* of the model's first column */
} outcome;

typedef struct {
  const rank_case *asked;
  bool validates;
  const treadle_model *start;
  int failing_rank, reports_left; /* before that rank cancels */
  double most_seconds;
  int64_t start_of[ROWS + 1];
  int32_t column[ROWS * ENTRIES];
  double value[ROWS * ENTRIES], label[ROWS], weight[ROWS];
  outcome outcomes[RANKS];
} trial;

static void make_rows(trial *t) {
  uint64_t state = 3;
  for (int row = 0; row < ROWS; row++) {
    bool is_plain = row < FIRST_ROW[1];
    double sum = 2 * random_share(&state);
    for (int k = row * ENTRIES; k < (row + 1) * ENTRIES; k++) {
      int place = k % ENTRIES * BAND + random_below(&state, is_plain ? 2 : BAND);
      t->column[k] = t->asked->is_hashed ? place * HASH_STRIDE : place;
      t->value[k] = is_plain ? 1 : 3 * random_share(&state);
      sum += place % 3 ? 0 : t->value[k];
    }
    t->start_of[row + 1] = t->start_of[row] + ENTRIES;
    t->label[row] = is_plain ? 1 : t->asked->classes ? fmin(floor(sum / 2), t->asked->classes - 1) : floor(sum);
    if (t->asked->loss == TREADLE_LOSS_FORMULA && t->asked->classes) t->label[row] = 2 * t->label[row] - 1;
    t->weight[row] = random_below(&state, 4);
  }
}

static treadle_dataset *take_rows(treadle_context *context, const trial *t, int64_t first, int64_t end) {
  int32_t last_column = -1;
  for (int64_t k = t->start_of[first]; k < t->start_of[end]; k++)
    if (t->column[k] > last_column) last_column = t->column[k];
  treadle_dataset *data = NULL;
  CHECK_OK(context, treadle_dataset_from_csr(context, end - first, last_column + 1, t->start_of + first, t->column,
                                             t->value, t->label + first, &data));
  return data;
}

static treadle_train_options options_of(const trial *t, int64_t first_row) {
  const rank_case *asked = t->asked;
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = asked->loss, options.l1_ratio = asked->l1_ratio, options.method = asked->method;
  options.formula = asked->loss != TREADLE_LOSS_FORMULA ? NULL : asked->classes ? "log(1+exp(-2*y*f))" : "abs(f-y)";
  options.gap = GAP, options.most_seconds = t->most_seconds, options.start = t->start;
  options.bias = asked->loss == TREADLE_LOSS_ONE_CLASS ? -1 : 1, options.free_bias = asked->frees_bias;
  if (!asked->is_adorned) return options;
  options.row_weights = t->weight + first_row;
  options.scales = options.balances_classes = true;
  options.lambda = 0.02;
  return options;
}

static treadle_status validate(treadle_context *context, const trial *t, const treadle_dataset *data,
                               const treadle_train_options *training, outcome *found, treadle_model **model) {
  treadle_validate_options options = TREADLE_VALIDATE_OPTIONS_INIT;
  options.folds = 3, options.stratifies = t->asked->stratifies, options.searches = t->asked->searches;
  options.metric.kind = t->asked->metric;
  options.held_out = t->asked->holds_out ? data : NULL;
  return treadle_validate(context, data, training, &options, &found->validation, model, &found->fit);
}

static treadle_model *solve_rows(treadle_context *context, const trial *t, int64_t first, int64_t end, outcome *found) {
  *found = (outcome){.fit = TREADLE_TRAIN_REPORT_INIT, .validation = TREADLE_VALIDATE_REPORT_INIT};
  treadle_dataset *data = take_rows(context, t, first, end);
  treadle_train_options options = options_of(t, first);
  treadle_model *model = NULL;
  found->status = t->validates ? validate(context, t, data, &options, found, &model)
                               : treadle_train(context, data, &options, &model, &found->fit);
  snprintf(found->message, sizeof found->message, "%.199s", treadle_context_message(context));
  CHECK_EQUAL(model != NULL, found->status == TREADLE_OK);
  for (int row = 0; model && row < ROWS; row++) {
    double scores[RANKS];
    treadle_predict_row(model, ENTRIES, t->column + t->start_of[row], t->value + t->start_of[row], scores);
    found->scores[row] = scores[0];
  }
  treadle_dataset_destroy(data);
  return model;
}

static bool count_down(void *user, const char *stage, double fraction) {
  (void)stage, (void)fraction;
  return ((trial *)user)->reports_left-- > 0;
}

static void solve_part(treadle_context *context, int rank, void *data) {
  trial *t = data;
  if (t->failing_rank == rank) treadle_context_on_progress(context, count_down, t);
  treadle_model_destroy(solve_rows(context, t, FIRST_ROW[rank], FIRST_ROW[rank + 1], &t->outcomes[rank]));
  CHECK_OK(context, treadle_ranks_agree(context, TREADLE_OK, NULL)); /* they are still in step */
}

static void check_outcome(const outcome *found, const outcome *first, const outcome *alone) {
  if (found->status != TREADLE_OK) check_fail(__FILE__, __LINE__, "%s", found->message);
  CHECK(found->fit.converged);
  CHECK_CLOSE(found->fit.objective, first->fit.objective, 0);
  CHECK_CLOSE(found->fit.objective, alone->fit.objective, 2 * GAP * fabs(alone->fit.objective));
  CHECK_CLOSE(found->validation.cost, alone->validation.cost, 0);
  CHECK_EQUAL(found->validation.points > 1, alone->validation.points > 1);
  CHECK_CLOSE(found->validation.score, alone->validation.score, 2e-3 * fabs(alone->validation.score));
  for (int row = 0; row < ROWS; row++) {
    CHECK_CLOSE(found->scores[row], first->scores[row], 1e-9);
    CHECK_CLOSE(found->scores[row], alone->scores[row], 0.1);
  }
}

/* A fit is then started again from where it ended. */
static void check_case(const rank_case *asked, bool validates, const char *first_device) {
  printf("  %s\n", asked->name);
  trial t = {asked, validates, .failing_rank = -1};
  outcome alone;
  make_rows(&t);
  treadle_context *context = cpu_context(1);
  treadle_model *model = solve_rows(context, &t, 0, ROWS, &alone);
  CHECK_OK(context, alone.status);
  for (int round = 0; round < (validates ? 1 : 2); round++, t.start = model) {
    run_as_ranks(RANKS, first_device, solve_part, &t);
    for (int rank = 0; rank < RANKS; rank++) check_outcome(&t.outcomes[rank], t.outcomes, &alone);
  }
  treadle_model_destroy(model);
  treadle_context_destroy(context);
}

static const rank_case FITS[] = {
    {"logistic", 2, .loss = TREADLE_LOSS_LOGISTIC},
    {"one class against the rest", 4, TREADLE_LOSS_SQUARED_HINGE, .frees_bias = true, .is_adorned = true},
    {"hashed columns", 2, TREADLE_LOSS_LOGISTIC, .is_hashed = true, .is_adorned = true},
    {"L1", 3, TREADLE_LOSS_LOGISTIC, .l1_ratio = 1},
    {"hinge", 2, TREADLE_LOSS_HINGE, .frees_bias = true},
    {"softmax", 3, TREADLE_LOSS_SOFTMAX, .frees_bias = true},
    {"multiclass hinge", 3, TREADLE_LOSS_MULTICLASS_HINGE, .is_adorned = true},
    {"one-class", 2, .loss = TREADLE_LOSS_ONE_CLASS},
    {"Poisson under L1", 0, TREADLE_LOSS_POISSON, .l1_ratio = 1},
    {"quantile", 0, .loss = TREADLE_LOSS_QUANTILE},
    {"bundle", 2, TREADLE_LOSS_HINGE, .method = TREADLE_METHOD_BUNDLE, .frees_bias = true},
    {"plain bundle", 3, TREADLE_LOSS_LOGISTIC, .method = TREADLE_METHOD_PLAIN_BUNDLE},
    {"smooth formula", 2, .loss = TREADLE_LOSS_FORMULA},
    {"kinked formula", 0, .loss = TREADLE_LOSS_FORMULA},
};

static const rank_case VALIDATIONS[] = {
    {"folds", 3, TREADLE_LOSS_LOGISTIC, .is_adorned = true, .metric = TREADLE_METRIC_LOG_LOSS},
    {"stratified folds", 3, TREADLE_LOSS_SOFTMAX, .stratifies = true, .metric = TREADLE_METRIC_F1},
    {"held-out rows", 2, TREADLE_LOSS_LOGISTIC, .is_hashed = true, .holds_out = true, .metric = TREADLE_METRIC_AUC},
    {"search under L1", 3, TREADLE_LOSS_LOGISTIC, 0.5, .searches = true, .metric = TREADLE_METRIC_LOG_LOSS},
    {"search of a regression", 0, TREADLE_LOSS_SQUARED, .searches = true},
};

void check_shared_fits(const char *first_device) {
  for (size_t i = 0; i < sizeof FITS / sizeof *FITS; i++) check_case(&FITS[i], false, first_device);
}

void check_shared_validations(const char *first_device) {
  for (size_t i = 0; i < sizeof VALIDATIONS / sizeof *VALIDATIONS; i++) check_case(&VALIDATIONS[i], true, first_device);
}

static void check_all_end(trial *t, treadle_status status, const char *cause) {
  run_as_ranks(RANKS, "cpu", solve_part, t);
  for (const outcome *found = t->outcomes; found < t->outcomes + RANKS; found++) {
    CHECK_EQUAL(found->status, status);
    CHECK_CONTAINS(found->message, cause);
    CHECK(!found->fit.converged);
  }
}

void failures_end_every_rank(void) {
  trial t = {FITS, .failing_rank = -1};
  make_rows(&t);
  for (int reports = 0; reports < 12; reports++) {
    t.validates = reports % 2, t.failing_rank = reports % RANKS, t.reports_left = reports / 2;
    check_all_end(&t, TREADLE_CANCELLED, "cancel");
  }
  t.validates = false, t.failing_rank = -1, t.most_seconds = 1e-9;
  check_all_end(&t, TREADLE_OK, "");
  t.label[FIRST_ROW[2] + 1] = 0.5, t.label[FIRST_ROW[3]] = 0.25;
  check_all_end(&t, TREADLE_ERROR_INPUT, "label 0.5 is not a class");
  t.asked = &(rank_case){.loss = TREADLE_LOSS_ROC_AREA};
  check_all_end(&t, TREADLE_ERROR_ARGUMENT, "the roc-area loss is not a sum over rows");
  t.asked = &(rank_case){.loss = TREADLE_LOSS_HINGE, .method = TREADLE_METHOD_DESCENT};
  check_all_end(&t, TREADLE_ERROR_ARGUMENT, "coordinate descent");
}
