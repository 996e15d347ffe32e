/* Integrals of formulas and of callbacks, each with an estimate of its error and a verdict. */
#ifndef TREADLE_INTEGRATE_H
#define TREADLE_INTEGRATE_H

#include "treadle/context.h"

#include <stddef.h>
#include <stdint.h>

enum { TREADLE_MOST_DIMENSIONS = 128 };

/* A limit may be infinite, and `lower` may exceed `upper`. */
typedef struct treadle_range {
  const char *name;
  double lower, upper;
  /* One that is not NULL replaces its number: a formula of the parameters and of the variables of earlier ranges. */
  const char *lower_formula, *upper_formula;
} treadle_range;

/* Sets values[i] to the integrand where each variable v is variables[v][i]. It runs on the thread that called the
 * library. Return false to cancel. */
typedef bool treadle_integrand(void *user, const double *const *variables, const double *parameters, int64_t count,
                               double *values);

typedef struct treadle_integral {
  size_t size;
  const char *formula;         /* give this, */
  treadle_integrand *callback; /* or this, which has no bounds and runs on the CPU */
  void *user;
  const treadle_range *ranges; /* from the outermost in */
  int dimensions;
  const char *const *parameter_names;
  int parameter_count;
} treadle_integral;

#define TREADLE_INTEGRAL_INIT                                                                                          \
  { sizeof(treadle_integral), NULL, NULL, NULL, NULL, 0, NULL, 0 }

typedef enum treadle_rule {
  TREADLE_RULE_AUTO = 0,     /* adaptive up to 8 dimensions; quasi-Monte Carlo above, and where that fails */
  TREADLE_RULE_ADAPTIVE = 1, /* Gauss-Kronrod in one dimension, cubature in more */
  TREADLE_RULE_QMC = 2,      /* randomised quasi-Monte Carlo with importance sampling */
  /* The fixed rules, which take a number of intervals and no tolerance. */
  TREADLE_RULE_TRAPEZOID = 3,
  TREADLE_RULE_MIDPOINT = 4,
  TREADLE_RULE_SIMPSON = 5,
  TREADLE_RULE_ROMBERG = 6,
  TREADLE_RULE_GAUSS = 7
} treadle_rule;

/* The goal is an error of at most max(absolute_tolerance, relative_tolerance * |value|). */
typedef struct treadle_integrate_options {
  size_t size;
  treadle_rule rule;
  int64_t intervals;         /* of a fixed rule, along each axis */
  double relative_tolerance; /* negative for the default: 1e-10 in one dimension, 1e-6 in more */
  double absolute_tolerance;
  int64_t most_evaluations; /* for each integral; 0 for no limit */
  double most_seconds;      /* for each integral; 0 for no limit. A fixed rule ignores both limits */
  uint64_t seed;
} treadle_integrate_options;

#define TREADLE_INTEGRATE_OPTIONS_INIT                                                                                 \
  { sizeof(treadle_integrate_options), TREADLE_RULE_AUTO, 0, -1, 0, 0, 9, 0 }

typedef enum treadle_verdict {
  TREADLE_CONVERGED = 0,        /* within tolerance; or about 0, and within rounding of the integral of |f| */
  TREADLE_ESTIMATED = 1,        /* by a fixed rule, which has no tolerance to meet */
  TREADLE_EVALUATION_LIMIT = 2, /* this and the rest are not within tolerance */
  TREADLE_TIME_LIMIT = 3,
  TREADLE_ROUNDING = 4,   /* double precision cannot give the accuracy asked for */
  TREADLE_UNRESOLVED = 5, /* the integrand has a feature that the method could not pin down */
  TREADLE_DIVERGENT = 6,
  TREADLE_NOT_FINITE = 7 /* the integrand is NaN or infinite somewhere that matters */
} treadle_verdict;

typedef struct treadle_integral_report {
  size_t size;
  double value, error; /* NaN and infinity where there is none to give */
  treadle_verdict verdict;
  int64_t evaluations;
  bool statistical; /* the error is a confidence limit, from random points */
  bool bounded;     /* the formula's bounds were searched for what the samples missed */
  char method[24];  /* "gauss-kronrod", "cubature", "qmc", or the name of a fixed rule */
  char device[16];  /* where the work ended: "cpu" or "gpu:N" */
  char reason[512]; /* why it is not within tolerance, and where; otherwise empty */
} treadle_integral_report;

#define TREADLE_INTEGRAL_REPORT_INIT                                                                                   \
  { sizeof(treadle_integral_report), 0, 0, TREADLE_CONVERGED, 0, false, false, "", "", "" }

/* "converged", "estimated", "evaluation-limit", "time-limit", "rounding", "unresolved", "divergent" or "not-finite". */
TREADLE_API const char *treadle_verdict_name(treadle_verdict verdict);

/* An integral that is not within tolerance still succeeds: read the verdict. `parameters` has a value for each name.
 * `options` may be NULL. The progress callback sees the stage "integrate". */
TREADLE_API treadle_status treadle_integrate(treadle_context *context, const treadle_integral *integral,
                                             const double *parameters, const treadle_integrate_options *options,
                                             treadle_integral_report *report);

typedef struct treadle_sweep_row {
  double value, error;
  int64_t evaluations;
  treadle_verdict verdict;
  bool statistical;
} treadle_sweep_row;

/* One integral for each of `rows` rows of `parameters`, which holds them one after another. The report is that of the
 * first row that is not within tolerance, or else of the last, with the evaluations of all. */
TREADLE_API treadle_status treadle_integrate_sweep(treadle_context *context, const treadle_integral *integral,
                                                   const double *parameters, int64_t rows,
                                                   const treadle_integrate_options *options, treadle_sweep_row *results,
                                                   treadle_integral_report *report);

/* The value of a formula without variables, such as "pi/2". */
TREADLE_API treadle_status treadle_formula_value(treadle_context *context, const char *formula, double *value);

#endif
