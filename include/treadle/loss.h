/* The losses that a model can be trained with. docs/losses.md says when to use each.
 * Below, f is a row's score, y its label (+1 or -1 in classification), z = y f, and p the loss's parameter. */
#ifndef TREADLE_LOSS_H
#define TREADLE_LOSS_H

#include "treadle/context.h"

#include <stdint.h>

typedef enum treadle_loss {
  TREADLE_LOSS_OF_SOLVER = 0, /* the one that LIBLINEAR's solver number names */

  TREADLE_LOSS_HINGE = 1,         /* max(0, 1 - z) */
  TREADLE_LOSS_SQUARED_HINGE = 2, /* max(0, 1 - z)^2 */
  TREADLE_LOSS_HUBER_HINGE = 3,   /* the hinge, rounded where 1 - z is within p of 0 */
  TREADLE_LOSS_LOGISTIC = 4,      /* log(1 + exp(-z)) */
  TREADLE_LOSS_EXPONENTIAL = 5,   /* exp(-z) */
  TREADLE_LOSS_NOVELTY = 6,       /* max(0, p - f) */

  TREADLE_LOSS_SQUARED = 7,                      /* (f - y)^2 */
  TREADLE_LOSS_ABSOLUTE = 8,                     /* |f - y| */
  TREADLE_LOSS_EPSILON_INSENSITIVE = 9,          /* max(0, |f - y| - p) */
  TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE = 10, /* the square of that */
  TREADLE_LOSS_QUANTILE = 11,                    /* max(p (y - f), (1 - p) (f - y)) */
  TREADLE_LOSS_HUBER = 12,                       /* (f - y)^2 / 2 up to an error of p, and straight beyond */
  TREADLE_LOSS_POISSON = 13,                     /* exp(f) - y f */

  TREADLE_LOSS_MULTICLASS_HINGE = 14, /* the greatest, over classes m, of cost(y, m) + f_m - f_y */
  TREADLE_LOSS_ROC_AREA = 15,         /* a hinge on each pair of a positive and a negative row */
  TREADLE_LOSS_RANKING = 16,          /* a hinge on each pair of rows in one group whose labels differ */
  TREADLE_LOSS_F_BETA = 17,           /* a hinge on the F score of all rows together; p is beta */

  TREADLE_LOSS_FORMULA = 18,
  TREADLE_LOSS_CALLBACK = 19,

  TREADLE_LOSS_SOFTMAX = 20,  /* log(sum over classes m of exp(f_m)) - f_y */
  TREADLE_LOSS_ONE_CLASS = 21 /* max(0, rho - f) - p rho, where rho is fitted too: LIBLINEAR's -s 21, with nu as p */
} treadle_loss;

/* What a model's scores are for. */
typedef enum treadle_task {
  TREADLE_TASK_OF_LOSS = 0, /* only as an option */
  TREADLE_TASK_CLASSIFICATION = 1,
  TREADLE_TASK_REGRESSION = 2,
  TREADLE_TASK_ONE_CLASS = 3,
  TREADLE_TASK_RANKING = 4
} treadle_task;

/* A loss of the caller's, convex in the score. For each of `count` rows it sets the loss and its slope by the score; at
 * a kink, any slope between those of the two sides. A loss too large for a double is infinity. It is called only from
 * the thread that trains. Returning false cancels the fit. */
typedef bool treadle_loss_function(void *data, int64_t count, const double *scores, const double *labels,
                                   double *values, double *slopes);

/* Such as "huber-hinge". NULL for a number that is no loss, so that counting from 1 lists them all. */
TREADLE_API const char *treadle_loss_name(treadle_loss loss);

/* The loss of that name or alias (such as "auc"), or TREADLE_LOSS_OF_SOLVER if there is none. Case, hyphens and
 * underscores do not matter. */
TREADLE_API treadle_loss treadle_loss_named(const char *name);

#endif
