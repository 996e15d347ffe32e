#include "train/problem.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/classes.h"
#include "train/settings.h"
#include "train/starting_model.h"

#include <stdlib.h>

treadle_status problem_create_model(treadle_context *context, const train_problem *problem, const class_list *classes,
                                    treadle_model **model) {
  const treadle_train_options *options = &problem->options;
  model_kind kind = {options->solver, options->task, options->loss, options->loss_parameter, options->l1_ratio};
  TRY(model_create(context, kind, classes->count, problem->data->columns, options->bias, model));
  if (options->loss == TREADLE_LOSS_NOVELTY) (*model)->rho = options->loss_parameter;
  for (int k = 0; k < classes->count; k++) (*model)->labels[k] = classes->record[k].label;
  return TREADLE_OK;
}

/* Two classes share a column and each has its own cost. With more, the rest always have the plain cost. */
column_fit problem_pose_fit(const train_problem *problem, const class_list *classes, int fit, double cost) {
  if (classes->count == 0) return start_fit(problem, (loss_target){.positive_cost = cost, .negative_cost = cost}, 1);
  const class_record *own = &classes->record[fit];
  loss_target target = {.classifies = true,
                        .positive_label = own->label,
                        .positive_cost = cost * own->factor,
                        .negative_cost = classes->count == 2 ? cost * classes->record[1].factor : cost};
  int64_t smaller = greatest(1, least(own->rows, classes->rows - own->rows));
  return start_fit(problem, target, (double)smaller / (double)classes->rows);
}

treadle_status problem_pose(treadle_context *context, train_problem *problem) {
  for (int k = 0; k < problem->fit_count; k++)
    problem->fits[k] = problem_pose_fit(problem, &problem->classes, k, problem->options.cost);
  return loss_ties_classes(problem->options.loss) ? classes_tabulate(context, &problem->classes, problem) : TREADLE_OK;
}

treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem) {
  *problem = (train_problem){.data = data, .schema = &data->schema};
  TRY(problem_settle(context, options, problem));
  if (problem->options.task == TREADLE_TASK_CLASSIFICATION) TRY(classes_list(context, problem));
  TRY(problem_create_model(context, problem, &problem->classes, &problem->model));
  if (!schema_is_plain(problem->schema)) TRY(schema_copy(context, problem->schema, &problem->model->schema));
  problem->fit_width = loss_ties_classes(problem->options.loss) ? problem->classes.count : 1;
  problem->fit_count = problem->model->columns / problem->fit_width;
  problem->fits = allocate(problem->fit_count, sizeof *problem->fits);
  if (!problem->fits) return OUT_OF_MEMORY(context);
  TRY(problem_pose(context, problem));
  return starting_model_take(context, problem);
}

void train_problem_release(train_problem *problem) {
  scaled_data_destroy(problem->scaled);
  compact_data_destroy(problem->compact);
  free(problem->widened);
  numbering_release(&problem->used);
  own_loss_destroy(problem->own);
  free(problem->labels);
  free(problem->folds);
  free(problem->groups);
  free(problem->classes.record);
  free(problem->class_costs);
  free(problem->class_margins);
  free(problem->fits);
  treadle_model_destroy(problem->model);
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
