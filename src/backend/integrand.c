#include "backend/integrand.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"

#include <stdlib.h>

enum { CALLBACK_POINTS = 4096 }; /* enough to hide the cost of calling into Python */

/* A cut along a switch is only as exact as its bounds, so a face is given this margin, relative to its place. */
#define CUT_MARGIN 0x1p-44

struct integrand_worker {
  formula_evaluator *weighted;
  /* Only the first worker has these. */
  formula_evaluator **coordinates;
  double (*mapped)[CALLBACK_POINTS]; /* with a callback: each of the user's variables, then the weights */
};

static void release_worker(integrand_worker *worker, int dimensions) {
  formula_evaluator_destroy(worker->weighted);
  for (int v = 0; worker->coordinates && v < dimensions; v++) formula_evaluator_destroy(worker->coordinates[v]);
  free(worker->coordinates);
  free(worker->mapped);
}

void integrand_release(integrand *f) {
  for (int i = 0; i < f->worker_count; i++) release_worker(&f->workers[i], f->dimensions);
  for (int v = 0; f->coordinates && v < f->dimensions; v++) formula_destroy(f->coordinates[v]);
  formula_destroy(f->weighted);
  free(f->coordinates);
  free(f->workers);
  *f = (integrand){0};
}

static treadle_status equip_worker(treadle_context *context, const integrand *f, integrand_worker *worker) {
  TRY(formula_evaluator_create(context, f->weighted, f->parameters, &worker->weighted));
  if (worker != f->workers) return TREADLE_OK;
  worker->coordinates = allocate_zeroed(f->dimensions, sizeof(formula_evaluator *));
  worker->mapped = f->callback ? allocate(f->dimensions + 1, sizeof *worker->mapped) : NULL;
  if (!worker->coordinates || (f->callback && !worker->mapped)) return OUT_OF_MEMORY(context);
  for (int v = 0; v < f->dimensions; v++)
    TRY(formula_evaluator_create(context, f->coordinates[v], f->parameters, &worker->coordinates[v]));
  return TREADLE_OK;
}

treadle_status integrand_prepare(treadle_context *context, integrand *f, int threads) {
  if (threads <= f->worker_count) return TREADLE_OK;
  integrand_worker *workers = realloc(f->workers, (size_t)threads * sizeof *workers);
  if (!workers) return OUT_OF_MEMORY(context);
  for (f->workers = workers; f->worker_count < threads; f->worker_count++) {
    integrand_worker *worker = &workers[f->worker_count];
    *worker = (integrand_worker){0};
    treadle_status status = equip_worker(context, f, worker);
    if (status == TREADLE_OK) continue;
    release_worker(worker, f->dimensions);
    return status;
  }
  return TREADLE_OK;
}

void integrand_set_parameters(integrand *f, const double *parameters) {
  f->parameters = parameters;
  for (int i = 0; i < f->worker_count; i++) formula_set_parameters(f->workers[i].weighted, parameters);
  for (int v = 0; f->worker_count && v < f->dimensions; v++)
    formula_set_parameters(f->workers->coordinates[v], parameters);
}

static bool call_back(const integrand *f, const double *const *variables, int64_t first, int count, double *values) {
  const integrand_worker *worker = f->workers;
  const double *given[TREADLE_MOST_DIMENSIONS], *mapped[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < f->dimensions; v++) given[v] = variables[v] ? variables[v] + first : NULL;
  for (int v = 0; v < f->dimensions; v++) {
    formula_evaluate(worker->coordinates[v], given, count, worker->mapped[v]);
    mapped[v] = worker->mapped[v];
  }
  if (!f->callback(f->user, mapped, f->parameters, count, values)) return false;
  double *weights = worker->mapped[f->dimensions];
  formula_evaluate(worker->weighted, given, count, weights);
  for (int i = 0; i < count; i++) values[i] *= weights[i];
  return true;
}

bool integrand_evaluate(const integrand *f, int thread, const double *const *variables, int64_t count, double *values) {
  if (!f->callback) formula_evaluate(f->workers[thread].weighted, variables, count, values);
  for (int64_t first = 0; f->callback && first < count; first += CALLBACK_POINTS)
    if (!call_back(f, variables, first, (int)least(CALLBACK_POINTS, count - first), values + first)) return false;
  return true;
}

formula_evaluator *integrand_evaluator(const integrand *f, int thread) { return f->workers[thread].weighted; }

outline integrand_outline(const integrand *f, int thread, const double *box) {
  formula_evaluator *evaluator = f->workers[thread].weighted;
  outline whole = formula_outline(evaluator, box, box + f->dimensions, false);
  if (f->dimensions == 1 || !whole.switched || !whole.breaks || whole.singular) return whole;
  double lower[MOST_OUTLINE_VARIABLES], upper[MOST_OUTLINE_VARIABLES];
  for (int v = 0; v < f->dimensions; v++) {
    interval side = between(box[v], box[f->dimensions + v]);
    double margin = CUT_MARGIN * magnitude(side) < width(side) / 1024 ? CUT_MARGIN * magnitude(side) : 0;
    lower[v] = side.low + margin;
    upper[v] = side.high - margin;
  }
  return formula_outline(evaluator, lower, upper, false);
}

void integrand_locate(const integrand *f, const double *point, double *place) {
  const double *variables[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < f->dimensions; v++) variables[v] = &point[v];
  for (int v = 0; v < f->dimensions; v++) formula_evaluate(f->workers->coordinates[v], variables, 1, &place[v]);
}
