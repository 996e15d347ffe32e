#include "train/problem.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/classes.h"
#include "train/settings.h"
#include "train/starting_model.h"

#include <stdlib.h>

static treadle_status create_model(treadle_context *context, train_problem *problem, int classes) {
  const treadle_train_options *options = &problem->options;
  model_kind kind = {options->solver, options->task, options->loss, options->loss_parameter, options->l1_ratio};
  TRY(model_create(context, kind, classes, problem->data->columns, options->bias, &problem->model));
  if (options->loss == TREADLE_LOSS_NOVELTY) problem->model->rho = options->loss_parameter;
  problem->fit_width = loss_ties_classes(options->loss) ? classes : 1;
  problem->fit_count = problem->model->columns / problem->fit_width;
  problem->fits = allocate(problem->fit_count, sizeof *problem->fits);
  return problem->fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

/* Two classes share a column and each has its own cost. With more, the rest always have the plain cost. */
static treadle_status pose_classification(treadle_context *context, train_problem *problem, class_list *classes) {
  TRY(classes_list(context, problem, classes));
  TRY(create_model(context, problem, classes->count));
  const class_record *record = classes->record;
  int64_t rows = problem->data->rows;
  for (int k = 0; k < classes->count; k++) problem->model->labels[k] = record[k].label;
  for (int k = 0; k < classes->count && k < problem->fit_count; k++) {
    double negative_cost = classes->count == 2 ? record[1].cost : problem->options.cost;
    loss_target target = {true, record[k].label, record[k].cost, negative_cost, 0, 0};
    int64_t smaller = greatest(1, least(record[k].rows, rows - record[k].rows));
    problem->fits[k] = start_fit(problem, target, (double)smaller / (double)rows);
  }
  if (!loss_ties_classes(problem->options.loss)) return TREADLE_OK;
  return classes_tabulate(context, classes, problem);
}

static treadle_status pose_without_classes(treadle_context *context, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  TRY(create_model(context, problem, 2));
  problem->fits[0] = start_fit(problem, (loss_target){false, 0, options->cost, options->cost, 0, 0}, 1);
  return TREADLE_OK;
}

static treadle_status pose_fits(treadle_context *context, train_problem *problem) {
  if (problem->options.task != TREADLE_TASK_CLASSIFICATION) return pose_without_classes(context, problem);
  class_list classes = {0};
  treadle_status status = pose_classification(context, problem, &classes);
  free(classes.record);
  return status;
}

treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem) {
  *problem = (train_problem){.data = data};
  TRY(problem_settle(context, options, problem));
  TRY(pose_fits(context, problem));
  return starting_model_take(context, problem);
}

void train_problem_release(train_problem *problem) {
  scaled_data_destroy(problem->scaled);
  own_loss_destroy(problem->own);
  free(problem->labels);
  free(problem->groups);
  free(problem->class_costs);
  free(problem->class_margins);
  free(problem->fits);
  treadle_model_destroy(problem->model);
}

sweep problem_sweep(const train_problem *problem, sweep_kind kind, const matrix *x) {
  return (sweep){.kind = kind,
                 .loss = problem->options.loss,
                 .own = problem->own,
                 .fading = problem->smoothness == LOSS_SMOOTH ? 0 : FADING_CURVATURE,
                 .length = kind < SWEEP_GRADIENT ? x->rows : x->columns};
}

void problem_trace(const train_problem *problem, const column_fit *fit, int planes) {
  if (!problem->options.trace) return;
  treadle_iteration now = {.size = sizeof now,
                           .fit = (int)(fit - problem->fits),
                           .planes = planes,
                           .iteration = fit->iterations,
                           .objective = fit->objective,
                           .lower_bound = fit->objective - fit->excess,
                           .seconds = clock_seconds() - problem->started};
  problem->options.trace(problem->options.trace_data, &now);
}
