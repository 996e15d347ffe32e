/* Heat diffusion in rods, plates and blocks. A case is described by the keys of docs/heat.md, which are also the
 * command's options and the keys of a case file. Units are SI. */
#ifndef TREADLE_HEAT_H
#define TREADLE_HEAT_H

#include "treadle/context.h"

#include <stddef.h>
#include <stdint.h>

typedef struct treadle_heat_case treadle_heat_case;
typedef struct treadle_heat_result treadle_heat_result;

TREADLE_API treadle_status treadle_heat_case_create(treadle_context *context, treadle_heat_case **problem);
TREADLE_API void treadle_heat_case_destroy(treadle_heat_case *problem);

/* Reads `key = value` lines. What is set afterwards wins over them. */
TREADLE_API treadle_status treadle_heat_case_read(treadle_context *context, treadle_heat_case *problem,
                                                  const char *path);

/* `key` has no dashes in front, as in "heat-capacity". A key that may be repeated adds to those set before it,
 * but replaces a file's. */
TREADLE_API treadle_status treadle_heat_case_set(treadle_context *context, treadle_heat_case *problem, const char *key,
                                                 const char *value);

/* For a key that takes a .npy file: a copy of one value for each cell, with x varying fastest. */
TREADLE_API treadle_status treadle_heat_case_set_cells(treadle_context *context, treadle_heat_case *problem,
                                                       const char *key, const double *values, int64_t count);

/* Lists what is in force, in the order given, from `index` 0 until it returns false. The texts last until the case
 * changes. `unit` is "" where there is none. Any may be NULL. */
TREADLE_API bool treadle_heat_case_setting(const treadle_heat_case *problem, int index, const char **key,
                                           const char **value, const char **unit);

/* Faces are numbered xmin, xmax, ymin, ymax, zmin, zmax. Heat is positive into the body. A rod's is for each square
 * metre of its section, and a plate's for each metre of its depth. */
enum { TREADLE_FACES = 6 };

typedef struct treadle_heat_report {
  size_t size;
  int dimensions;
  int64_t cells[3];
  double lengths[3];
  char method[16]; /* "explicit", "implicit" or "steady" */
  char device[16];
  bool converged;   /* if not, `reason` says why */
  char reason[256]; /* otherwise empty */

  double time, step;            /* at the end; the step is the last one taken */
  double stable_step;           /* the longest that an explicit step may be */
  int64_t steps;                /* since time 0 */
  int64_t iterations;           /* of conjugate gradients, in all */
  double residual;              /* of a steady solution, relative */
  double least, mean, greatest; /* of the cells' temperatures */

  /* Watts, at the end. */
  double face_flows[TREADLE_FACES], source_flow, held_flow;
  /* Joules: the sum of density x heat capacity x temperature x volume, and what has come in since time 0. */
  double energy, initial_energy;
  double face_heats[TREADLE_FACES], source_heat, held_heat;
  /* What the balance leaves unexplained, as a share of its largest term: of the joules, or for a steady run the watts.
   */
  double imbalance;

  int probe_count;
  double field_error; /* the largest in a cell, estimated from a coarser grid; NaN unless that was asked for */
  double prepare_seconds, solve_seconds, write_seconds;
} treadle_heat_report;

#define TREADLE_HEAT_REPORT_INIT                                                                                       \
  { .size = sizeof(treadle_heat_report) }

/* Solves the case, and writes the files that it names. One that does not converge still succeeds. If the progress
 * callback cancels, the checkpoint is written first. Its stages are "prepare", "solve" and "write". */
TREADLE_API treadle_status treadle_heat_run(treadle_context *context, const treadle_heat_case *problem,
                                            treadle_heat_result **result);
TREADLE_API void treadle_heat_result_destroy(treadle_heat_result *result);

TREADLE_API void treadle_heat_result_report(const treadle_heat_result *result, treadle_heat_report *report);

/* Of one of the case's probes. `place` has room for three coordinates; `error` is as `field_error`. Any may be NULL. */
TREADLE_API void treadle_heat_result_probe(const treadle_heat_result *result, int probe, double *place,
                                           double *temperature, double *error);

/* Copies the final temperature of each cell, with x varying fastest. */
TREADLE_API void treadle_heat_result_cells(const treadle_heat_result *result, double *temperatures);

#endif
