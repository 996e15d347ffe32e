/* What the options leave open until the data are known: the cost, the penalty, the method and when to stop. */
#ifndef TREADLE_TRAIN_SETTINGS_H
#define TREADLE_TRAIN_SETTINGS_H

#include "train/problem.h"

/* Gives a problem that has only its data everything but its model and its fits. */
treadle_status problem_settle(treadle_context *context, const treadle_train_options *given, train_problem *problem);

/* LIBLINEAR's default for -e. */
double usual_tolerance(treadle_solver solver);

/* `balance` is the share of the rows that are in the smaller class, by which LIBLINEAR scales its gradient rule. */
column_fit start_fit(const train_problem *problem, loss_target target, double balance);

/* Says when solving began, from which the trace counts and the limit on time runs. */
treadle_status problem_start_clock(treadle_context *context, train_problem *problem, double started);

/* Turns weights as they were solved for into a model for the user's data. Call it once for each model. */
void problem_finish_model(const train_problem *problem, treadle_model *model);

#endif
