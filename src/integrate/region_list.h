/* The regions of an adaptive integration, and the choice of those to split. */
#ifndef TREADLE_INTEGRATE_REGION_LIST_H
#define TREADLE_INTEGRATE_REGION_LIST_H

#include "backend/regions.h"

typedef struct {
  assessment found;
  double reference_mass; /* at a pole: that of the last ancestor whose mass had halved */
  double peak_error;     /* and the most that any had */
  bool is_unproven;      /* its error has yet to fall from that, so the pole may be one that diverges */
  int16_t strikes;       /* generations in which splitting has not helped */
  bool is_stalled;       /* it is not to be split again */
} region;

typedef struct {
  long double value, error, variance, mass;
  bool statistical;
} region_totals;

/* Start from {.dimensions = ...}. */
typedef struct {
  int dimensions;
  int64_t count, capacity;
  region *regions;
  double *boxes;
  region_totals retired; /* those dropped to make room */
} region_list;

/* A region's score is its share of the whole error. */
typedef struct {
  region_totals all;
  double spread, error;
  double stuck_error; /* the part that no splitting can remove */
  double firm_noise;  /* the part in noisy regions that a split has not made quieter */
  double top_score;   /* among the regions that may be split */
  int64_t worst;      /* among all */
} region_census;

static inline double *region_box(const region_list *list, int64_t index) {
  return list->boxes + index * 2 * list->dimensions;
}

/* False if memory ran out. */
bool region_list_reserve(region_list *list, int64_t count);
void region_list_release(region_list *list);

region_census region_list_census(const region_list *list);
double region_score(const region *r, const region_census *census);

/* A score such that the regions below it that may be split hold at most `error` between them. */
double region_list_threshold(const region_list *list, const region_census *census, double error);

/* Drops the regions below that score, keeping their sums. */
void region_list_retire(region_list *list, const region_census *census, double score);

#endif
