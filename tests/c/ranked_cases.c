#include "ranked_cases.h"

#include "base/compensated.h"
#include "check.h"
#include "files.h"
#include "ranked_judge.h"

#include <stdlib.h>

#define ROUNDING 1e-11
#define SHORT_KEY_ERROR 1e-6
#define STEP_LENGTH 0.5

enum { ALL_DISTINCT = 1 << 30, MANY_ROWS = 270001 /* more than the GPU's threads */ };

typedef struct {
  treadle_loss loss;
  int rows;
  double above_zero; /* the share of labels */
  int levels;        /* of those labels; 0 for 1 */
  int groups;        /* with their rows scattered; 0 for no array */
  double beta;
} label_recipe;

typedef enum { SPREAD, ZERO, WHOLE, TINY, HUGE_SPREAD, OFFSET, OUTLIERS, SCORE_KINDS } score_kind;

typedef struct {
  ranked_task task;
  ranked_risk *risk;
  ranked_tangent at;
  double *label, *score, *change, *slope; /* the score is after the step */
  int64_t *group;
} trial;

static backend *tested;
static uint64_t seed = 1;

static double signed_unit(void) { return random_below(&seed, 1 << 30) * 0x1p-29 - 1; }

static void *host_numbers(int64_t count) {
  void *numbers = calloc((size_t)count, sizeof(double));
  CHECK(numbers);
  return numbers;
}

static void *device_numbers(int64_t count) {
  void *numbers = NULL;
  CHECK_OK(tested->context, tested->table->allocate(tested, (size_t)count * sizeof(double), &numbers));
  return numbers;
}

/* The first two rows always make a pair. */
static trial open_trial(label_recipe recipe) {
  int rows = recipe.rows;
  trial t = {.label = host_numbers(rows),
             .score = host_numbers(rows),
             .change = host_numbers(rows),
             .slope = host_numbers(rows),
             .group = host_numbers(rows)};
  t.label[0] = 0.25;
  for (int i = 2; i < rows; i++) {
    if (fabs(signed_unit()) < recipe.above_zero)
      t.label[i] = 0.25 * (1 + (recipe.levels ? random_below(&seed, recipe.levels) : 0));
    if (recipe.groups) t.group[i] = random_below(&seed, recipe.groups) * -(INT64_C(1) << 33);
  }
  t.task = (ranked_task){recipe.loss, 0.7, recipe.beta, rows, t.label, recipe.groups ? t.group : NULL};
  CHECK_OK(tested->context, ranked_risk_create(tested, &t.task, &t.risk));
  t.at = (ranked_tangent){.score = {device_numbers(rows), rows, FLOAT64},
                          .slope = {device_numbers(rows), rows, FLOAT64},
                          .change = {device_numbers(rows), rows, FLOAT64},
                          .length = STEP_LENGTH,
                          .sums = device_numbers(3)};
  return t;
}

static void close_trial(trial *t) {
  ranked_risk_destroy(t->risk);
  void *device[] = {t->at.score.data, t->at.slope.data, t->at.change.data, t->at.sums};
  void *host[] = {t->label, t->score, t->change, t->slope, t->group};
  for (size_t i = 0; i < sizeof device / sizeof *device; i++) tested->table->release(tested, device[i]);
  for (size_t i = 0; i < sizeof host / sizeof *host; i++) free(host[i]);
}

static double draw_score(score_kind kind, int64_t row, double label) {
  double ordinary = signed_unit() + signed_unit() + (label > 0 ? 0.6 : -0.6);
  switch (kind) {
  case ZERO: return 0;
  case WHOLE: return round(ordinary); /* ties, and pairs on the margin */
  case TINY: return 1e-5 * ordinary;
  case HUGE_SPREAD: return 1e7 * ordinary;
  case OFFSET: return 1e9 + ordinary;
  case OUTLIERS: return row == 0 ? 1e15 : row == 1 ? -1e12 : ordinary;
  default: return ordinary;
  }
}

/* Uploads a start and a change that step to the trial's scores, as they are then rounded. */
static void upload_step(trial *t, number_type type) {
  size_t rows = (size_t)t->task.rows;
  double *start = host_numbers(t->task.rows);
  vectors change = {host_numbers(t->task.rows), t->task.rows, type};
  for (int64_t i = 0; i < t->task.rows; i++) {
    t->change[i] = put(change, i, type, random_below(&seed, 9) - 4);
    start[i] = t->score[i] - STEP_LENGTH * t->change[i];
    t->score[i] = start[i] + STEP_LENGTH * t->change[i];
  }
  t->at.change.type = type;
  CHECK_OK(tested->context, tested->table->upload(tested, t->at.score.data, start, rows * sizeof *start));
  CHECK_OK(tested->context, tested->table->upload(tested, t->at.change.data, change.data, rows * number_bytes(type)));
  free(start);
  free(change.data);
}

static void draw_scores(trial *t, score_kind kind) {
  for (int64_t i = 0; i < t->task.rows; i++) t->score[i] = draw_score(kind, i, t->label[i]);
  upload_step(t, kind % 2 ? FLOAT32 : FLOAT64);
}

static sweep_sums take_tangent(trial *t, bool exactly) {
  sweep_sums sums;
  t->at.exact = exactly;
  CHECK_OK(tested->context, ranked_risk_tangent(t->risk, &t->at));
  CHECK_OK(tested->context, tested->table->download(tested, &sums, t->at.sums, sizeof sums));
  CHECK_OK(tested->context,
           tested->table->download(tested, t->slope, t->at.slope.data, (size_t)t->task.rows * sizeof *t->slope));
  return sums;
}

/* The slopes times `x`, and how far rounding could move that. */
static double slopes_times(const trial *t, const double *x, double *doubt) {
  compensated sum = {0};
  *doubt = 0;
  for (int64_t i = 0; i < t->task.rows; i++) {
    compensated_add(&sum, t->slope[i] * x[i]);
    *doubt += ROUNDING * (1 + fabs(t->slope[i] * x[i]));
  }
  return compensated_value(sum);
}

/* Near the scores, a wrong slope shows. Far from them, so does a plane that is no tangent. */
static void check_plane_is_below(const trial *t, double height, int probes) {
  double *other = host_numbers(t->task.rows), doubt = 0;
  for (int probe = 0; probe < probes; probe++) {
    for (int64_t i = 0; i < t->task.rows; i++) other[i] = t->score[i] + pow(100, probe - 2) * signed_unit();
    double plane = height + slopes_times(t, other, &doubt);
    CHECK(plane <= judge_ranked(&t->task, other) + doubt);
  }
  free(other);
}

static void check_tangent(trial *t, bool exactly, double risk, int probes) {
  sweep_sums sums = take_tangent(t, exactly), again = take_tangent(t, exactly);
  CHECK(sums.first == again.first && sums.second == again.second && sums.third == again.third);
  double rounding = ROUNDING * (1 + risk), doubt = 0;
  CHECK_CLOSE(sums.first, risk, rounding + (exactly ? 0 : SHORT_KEY_ERROR * risk));
  CHECK(sums.first <= risk + rounding);
  double along = slopes_times(t, t->change, &doubt);
  CHECK_CLOSE(sums.second, along, doubt);
  double rise = slopes_times(t, t->score, &doubt);
  CHECK_CLOSE(sums.third + rise, sums.first, doubt);
  check_plane_is_below(t, sums.third, probes);
}

static void check_recipe(label_recipe recipe, int kinds, int probes) {
  trial t = open_trial(recipe);
  for (int kind = 0; kind < kinds; kind++) {
    draw_scores(&t, (score_kind)kind);
    double risk = judge_ranked(&t.task, t.score);
    check_tangent(&t, true, risk, probes);
    check_tangent(&t, false, risk, probes);
  }
  close_trial(&t);
}

static void small_risks_match_brute_force(void) {
  static const label_recipe recipes[] = {
      {TREADLE_LOSS_ROC_AREA, .rows = 2},
      {TREADLE_LOSS_ROC_AREA, 700, .above_zero = 0.5},
      {TREADLE_LOSS_ROC_AREA, 1025, .above_zero = 0.02},
      {TREADLE_LOSS_RANKING, 2, .groups = 1},
      {TREADLE_LOSS_RANKING, 300, .above_zero = 0.5},
      {TREADLE_LOSS_RANKING, 500, 0.8, .levels = 4},
      {TREADLE_LOSS_RANKING, 513, 1, .levels = ALL_DISTINCT},
      {TREADLE_LOSS_RANKING, 600, 0.3, 2, .groups = 20},
      {TREADLE_LOSS_RANKING, 600, 1, ALL_DISTINCT, .groups = 7},
      {TREADLE_LOSS_RANKING, 1200, 0.6, 5, .groups = 500},
      {TREADLE_LOSS_F_BETA, 2, .beta = 1},
      {TREADLE_LOSS_F_BETA, 600, 0.5, .beta = 1},
      {TREADLE_LOSS_F_BETA, 900, 0.03, .beta = 2},
      {TREADLE_LOSS_F_BETA, 400, 0.9, .beta = 0.3},
  };
  for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) check_recipe(recipes[i], SCORE_KINDS, 4);
}

/* One class is rare, which brute force can afford. */
static void large_risks_match_brute_force(void) {
  check_recipe((label_recipe){TREADLE_LOSS_ROC_AREA, MANY_ROWS, .above_zero = 1e-4}, WHOLE, 0);
  check_recipe((label_recipe){TREADLE_LOSS_RANKING, MANY_ROWS, 2e-4, 3, .groups = 5}, ZERO, 0);
  check_recipe((label_recipe){TREADLE_LOSS_F_BETA, MANY_ROWS, 5e-5, .beta = 1}, ZERO, 0);
  check_recipe((label_recipe){TREADLE_LOSS_F_BETA, MANY_ROWS, 1 - 5e-5, .beta = 0.01}, ZERO, 0);
}

/* At scores of 0 every pair has a loss of 1. */
static void pair_counts_pass_32_bits(void) {
  trial t = open_trial((label_recipe){TREADLE_LOSS_RANKING, 140000, 0.7, .levels = 3});
  draw_scores(&t, ZERO);
  sweep_sums sums = take_tangent(&t, false);
  double risk = t.task.cost * (double)t.task.rows;
  CHECK_CLOSE(sums.first, risk, ROUNDING * risk);
  CHECK_CLOSE(sums.third, risk, ROUNDING * risk);
  close_trial(&t);
}

static void scores_that_are_not_finite_spoil_the_value(void) {
  const double spoilers[] = {NAN, INFINITY, -INFINITY};
  for (treadle_loss loss = TREADLE_LOSS_ROC_AREA; loss <= TREADLE_LOSS_F_BETA; loss++) {
    trial t = open_trial((label_recipe){loss, 300, 0.4, .beta = 1});
    for (int k = 0; k < 6; k++) {
      draw_scores(&t, SPREAD);
      for (int i = 0; i < (k < 3 ? 1 : 200); i++) t.score[i] = spoilers[k % 3];
      upload_step(&t, FLOAT64);
      CHECK(!isfinite(take_tangent(&t, true).first));
      CHECK(!isfinite(take_tangent(&t, false).first));
    }
    close_trial(&t);
  }
}

static void labels_without_a_pair_are_refused(void) {
  const double same[] = {1, 1, 1}, different[] = {1, 2, 2};
  const int64_t group[] = {5, 4, 4};
  for (treadle_loss loss = TREADLE_LOSS_ROC_AREA; loss <= TREADLE_LOSS_F_BETA; loss++) {
    bool ranking = loss == TREADLE_LOSS_RANKING;
    ranked_task task = {loss, 1, 1, 3, ranking ? different : same, ranking ? group : NULL};
    ranked_risk *risk = NULL;
    CHECK_STATUS(tested->context, ranked_risk_create(tested, &task, &risk), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(tested->context), ranking ? "no group has two rows" : "two classes");
    ranked_risk_destroy(risk);
  }
}

void check_ranked(backend *given) {
  tested = given;
  RUN(small_risks_match_brute_force);
  RUN(large_risks_match_brute_force);
  RUN(pair_counts_pass_32_bits);
  RUN(scores_that_are_not_finite_spoil_the_value);
  RUN(labels_without_a_pair_are_refused);
}
