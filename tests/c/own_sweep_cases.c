#include "own_sweep_cases.h"

#include "backend/own_loss.h"
#include "formulas.h"
#include "linalg/vectors.h"
#include "train/own_loss.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 3, FEW_ROWS = 5, MANY_ROWS = 20011 };

typedef struct {
  const char *text;
  treadle_loss loss;
  double parameter;
  bool classifies;
} twin_loss;

static const twin_loss TWINS[] = {{"log(1 + exp(-y*f))", TREADLE_LOSS_LOGISTIC, 0, true},
                                  {"max(0, 1 - y*f)^2", TREADLE_LOSS_SQUARED_HINGE, 0, true},
                                  {"max(0.9*(y - f), 0.1*(f - y))", TREADLE_LOSS_QUANTILE, 0.9, false},
                                  {"exp(f) - y*f", TREADLE_LOSS_POISSON, 0, false}};

typedef struct {
  backend *device;
  sweep job;
  vectors sums; /* of the sweep, then the numerators and denominators of its factors */
  void *memory[2];
} sweep_fixture;

/* Uniform up to `size` on either side, or whole numbers from 0 if the size is 0. */
static void fill(const sweep_fixture *t, vectors block, int width, int64_t length, double size, uint64_t *state) {
  vectors host = {malloc((size_t)length * sizeof(double)), 0, block.type};
  CHECK(host.data);
  for (int column = 0; column < width; column++) {
    for (int64_t i = 0; i < length; i++)
      put(host, i, block.type, size > 0 ? size * ((double)random_bits(state) * 0x1p-63 - 1) : random_below(state, 3));
    CHECK_OK(t->device->context, vectors_upload(t->device, block, column, host.data, length));
  }
  free(host.data);
}

static sweep_fixture open_fixture(backend *device, const twin_loss *twin, sweep_kind kind, number_type type,
                                  int64_t rows) {
  sweep_fixture t = {.device = device,
                     .job = {.kind = kind, .loss = twin->loss, .length = rows, .columns = {2, {0, 2}}}};
  sweep_vectors *v = &t.job.vector;
  const vectors_request exact_ones[] = {{&v->label, rows, 1},
                                        {&v->score, rows, WIDTH},
                                        {&v->trial_score, rows, WIDTH},
                                        {&v->slope, rows, WIDTH},
                                        {&t.sums, 3 * (int64_t)WIDTH, 3}};
  const vectors_request working[] = {{&v->curvature, rows, WIDTH}, {&v->change, rows, WIDTH}, {&v->step, 1, 1}};
  CHECK_OK(device->context, vectors_create(device, FLOAT64, exact_ones, COUNT(exact_ones), &t.memory[0]));
  CHECK_OK(device->context, vectors_create(device, type, working, COUNT(working), &t.memory[1]));
  uint64_t state = 7;
  fill(&t, v->label, 1, rows, 0, &state);
  const vectors others[] = {v->score, v->trial_score, v->slope, v->curvature, v->change};
  for (int i = 0; i < COUNT(others); i++) fill(&t, others[i], WIDTH, rows, 3, &state);

  for (int column = 0; column < WIDTH; column++) {
    t.job.target[column] = (loss_target){twin->classifies, column, twin->classifies ? 2 : 0.5, 0.5, twin->parameter, 0};
    t.job.factor[column] = 0.25 * (column + 1);
  }
  t.job.sums = t.sums.data;
  t.job.fading = FADING_CURVATURE;
  t.job.blur = 0.3;
  if (type == FLOAT32) return t;
  const sweep_sums ratios[2][WIDTH] = {{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, {{7, 0, 0}, {6, 0, 0}, {5, 0, 0}}};
  for (int k = 0; k < 2; k++)
    CHECK_OK(device->context, vectors_upload(device, t.sums, k + 1, ratios[k], 3 * (int64_t)WIDTH));
  t.job.numerator = vectors_column(t.sums, 1);
  t.job.denominator = vectors_column(t.sums, 2);
  return t;
}

static void close_fixture(sweep_fixture *t) {
  for (int k = 0; k < 2; k++) vectors_release(t->device, &t->memory[k]);
}

static void check_same_column(backend *device, vectors actual, vectors expected, int column, int64_t length) {
  vectors host[] = {{calloc((size_t)length, sizeof(double)), 0, actual.type},
                    {calloc((size_t)length, sizeof(double)), 0, actual.type}};
  CHECK(host[0].data && host[1].data);
  CHECK_OK(device->context, vectors_download(device, host[0].data, actual, column, length));
  CHECK_OK(device->context, vectors_download(device, host[1].data, expected, column, length));
  for (int64_t i = 0; i < length; i++) {
    double wanted = get(host[1], i, actual.type);
    CHECK_CLOSE(get(host[0], i, actual.type), wanted, (actual.type == FLOAT32 ? 1e-6 : 1e-9) * (1 + fabs(wanted)));
  }
  free(host[0].data), free(host[1].data);
}

static void check_twin(backend *device, sweep_runner *run, const twin_loss *twin, const own_loss *own, sweep_kind kind,
                       number_type type, int64_t rows) {
  sweep_fixture actual = open_fixture(device, twin, kind, type, rows);
  sweep_fixture expected = open_fixture(device, twin, kind, type, rows);
  sweep job = actual.job;
  job.own = own;
  job.loss = own->callback ? TREADLE_LOSS_CALLBACK : TREADLE_LOSS_FORMULA;
  if (sweep_is_tangent(kind)) job.vector.curvature = job.vector.trial_score = (vectors){0};
  CHECK_OK(device->context, run(device, &job));
  CHECK_OK(device->context, device->table->run_sweep(device, &expected.job));

  check_same_column(device, actual.sums, expected.sums, 0, 3 * (int64_t)WIDTH);
  for (int column = 0; column < WIDTH; column++) {
    check_same_column(device, actual.job.vector.slope, expected.job.vector.slope, column, rows);
    check_same_column(device, actual.job.vector.curvature, expected.job.vector.curvature, column, rows);
  }
  close_fixture(&actual), close_fixture(&expected);
}

static void check_every_sweep(backend *device, sweep_runner *run, const twin_loss *twin, const own_loss *own) {
  for (sweep_kind kind = SWEEP_LOSS; sweep_has_loss(kind); kind++)
    for (number_type type = FLOAT32; type <= FLOAT64; type++) {
      bool is_kinked = loss_numbered(twin->loss)->smoothness == LOSS_KINKED;
      if (is_kinked ? !sweep_is_tangent(kind) : kind == SWEEP_BLUNT_TANGENT) continue;
      check_twin(device, run, twin, own, kind, type, FEW_ROWS);
      check_twin(device, run, twin, own, kind, type, MANY_ROWS);
    }
}

static own_loss *create_loss(backend *device, const char *text, treadle_loss_function *callback, void *data) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = text ? TREADLE_LOSS_FORMULA : TREADLE_LOSS_CALLBACK;
  options.formula = text, options.callback = callback, options.callback_data = data;
  own_loss *own = NULL;
  CHECK_OK(device->context, own_loss_create(device->context, &options, &own));
  return own;
}

static void check_undefined_is_infinite(backend *device) {
  sweep_fixture t = open_fixture(device, &TWINS[0], SWEEP_TANGENT, FLOAT32, MANY_ROWS);
  own_loss *own = create_loss(device, "-log(1 + y*f)", NULL, NULL);
  t.job.own = own;
  CHECK_OK(device->context, device->table->run_sweep(device, &t.job));
  double total = 0;
  CHECK_OK(device->context, vectors_download(device, &total, t.sums, 0, 1));
  CHECK(total == INFINITY);
  own_loss_destroy(own);
  close_fixture(&t);
}

void check_formula_sweeps(backend *device) {
  for (const twin_loss *twin = TWINS; twin < TWINS + COUNT(TWINS); twin++) {
    printf("  %s\n", twin->text);
    own_loss *own = create_loss(device, twin->text, NULL, NULL);
    check_every_sweep(device, device->table->run_sweep, twin, own);
    own_loss_destroy(own);
  }
  check_undefined_is_infinite(device);
}

typedef struct {
  pthread_t caller;
  int64_t calls_left;
} call_budget;

static bool hinge_callback(void *data, int64_t count, const double *scores, const double *labels, double *values,
                           double *slopes) {
  call_budget *budget = data;
  CHECK(pthread_equal(pthread_self(), budget->caller) && budget->calls_left > 0);
  for (int64_t i = 0; i < count; i++) {
    values[i] = fmax(0, 1 - labels[i] * scores[i]);
    slopes[i] = values[i] > 0 ? -labels[i] : 0;
  }
  return --budget->calls_left > 0;
}

void check_callback_sweeps(backend *device, sweep_runner *run) {
  const twin_loss hinge = {NULL, TREADLE_LOSS_HINGE, 0, true};
  call_budget budget = {pthread_self(), INT64_MAX};
  own_loss *own = create_loss(device, NULL, hinge_callback, &budget);
  check_every_sweep(device, run, &hinge, own);
  check_twin(device, run, &hinge, own, SWEEP_TANGENT, FLOAT32, STAGED_ROWS + FEW_ROWS);

  sweep_fixture t = open_fixture(device, &hinge, SWEEP_TANGENT, FLOAT32, MANY_ROWS);
  t.job.own = own;
  budget.calls_left = 3;
  CHECK_STATUS(device->context, run(device, &t.job), TREADLE_CANCELLED);
  close_fixture(&t);
  own_loss_destroy(own);
}
