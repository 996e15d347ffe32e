/* A heat case as the user gave it: each key's text is taken apart and its numbers are read, but formulas are still text
 * and nothing is checked against anything else. */
#ifndef TREADLE_DATA_HEAT_CASE_H
#define TREADLE_DATA_HEAT_CASE_H

#include "data/field.h"
#include "treadle/heat.h"

/* `origin` is for messages, as in "conductivity" or "plate.case, line 4: conductivity". NULL if it was not given. */
typedef struct {
  char *origin;
  char *formula; /* this, */
  char *path;    /* or a .npy file, */
  double *cells; /* or an array */
  int64_t cell_count;
} case_value;

typedef enum { WALL_INSULATED, WALL_FIXED, WALL_FLUX, WALL_CONVECTION, WALL_RADIATION, WALL_PERIODIC } wall_kind;

/* fixed:T and flux:Q have one value; convection:H:T and radiation:EMISSIVITY:T have two. */
typedef struct {
  char *origin;
  wall_kind kind;
  char *formulas[2];
} case_wall;

typedef struct {
  case_wall *items;
  int count;
} case_walls;

typedef struct {
  char *origin, *region, *temperature;
} case_hold;

typedef struct {
  char *origin;
  int coordinates;
  double place[AXES];
} case_probe;

/* Rising times: a list, or every so many seconds, or none. */
typedef struct {
  double *times, every;
  int count;
} case_schedule;

typedef enum { HEAT_AUTO, HEAT_EXPLICIT, HEAT_IMPLICIT } heat_method;
typedef enum { UNIT_UNSTATED, UNIT_CELSIUS, UNIT_KELVIN } temperature_unit;

/* A key and its value as they were written. A file's `line` counts from 1; it is 0 for what a call has set. */
typedef struct {
  const struct case_key *key;
  char *value;
  int64_t line;
} case_setting;

/* A number that was not given is NaN, a count -1, and a text NULL. */
struct treadle_heat_case {
  int size_count, cells_count; /* how many axes each was given for; 0 if it was not */
  double size[AXES];
  int64_t cells[AXES];

  case_value conductivity, density, heat_capacity, diffusivity, initial, source;
  case_walls walls[FACES], all_faces; /* a face with none of its own takes the second */
  case_hold *holds;                   /* a later one wins */
  int hold_count;
  temperature_unit unit;

  bool steady;
  double time, dt, rtol;
  int64_t steps;
  heat_method method;
  bool is_float;
  bool estimates_error;

  case_probe *probes;
  int probe_count;
  char **outputs; /* each is also the pattern for its snapshots */
  int output_count;
  case_schedule snapshots, history_times;
  char *history; /* the probes over time, as CSV */

  char *checkpoint, *restart;
  double checkpoint_every; /* seconds of the clock */
  char *rescue;            /* takes the checkpoint of a cancelled run, if `checkpoint` is NULL */

  case_setting *settings; /* those in force, in the order given */
  int setting_count;
  uint64_t yielding_keys; /* a bit for each key whose values give way to new ones, as a file's do */
};

#endif
