#include "integrate/region_list.h"

#include <stdlib.h>
#include <string.h>

/* Scores are sorted by their exponents alone, down to this many below the top. */
enum { SCORE_BANDS = 48 };

bool region_list_reserve(region_list *list, int64_t count) {
  if (count <= list->capacity) return true;
  size_t capacity = (size_t)greatest(count, 2 * list->capacity);
  region *regions = realloc(list->regions, capacity * sizeof *regions);
  if (regions) list->regions = regions;
  double *boxes = regions ? realloc(list->boxes, capacity * 2 * (size_t)list->dimensions * sizeof *boxes) : NULL;
  if (!boxes) return false;
  list->boxes = boxes;
  list->capacity = (int64_t)capacity;
  return true;
}

void region_list_release(region_list *list) {
  free(list->regions);
  free(list->boxes);
}

static void add_region(region_totals *totals, const assessment *found) {
  totals->value += found->value;
  totals->error += found->error;
  totals->variance += (long double)found->spread * found->spread;
  totals->mass += found->mass;
  totals->statistical |= found->is_sampled;
}

double region_score(const region *r, const region_census *census) {
  double spread = r->found.spread;
  if (r->is_unproven) return INFINITY;
  return r->found.error + (spread > 0 && isfinite(spread) ? spread * (spread / census->spread) : spread);
}

region_census region_list_census(const region_list *list) {
  region_totals all = list->retired;
  for (int64_t i = 0; i < list->count; i++) add_region(&all, &list->regions[i].found);
  region_census census = {.all = all, .spread = (double)sqrtl(all.variance)};
  double rounding = DBL_EPSILON * (double)all.mass, worst_score = -1;
  census.error = (double)all.error + census.spread + rounding;
  census.stuck_error = (double)list->retired.error + rounding;
  if (list->retired.variance > 0) census.stuck_error += (double)(list->retired.variance / census.spread);
  for (int64_t i = 0; i < list->count; i++) {
    const region *r = &list->regions[i];
    double score = region_score(r, &census);
    if (r->found.is_noisy && r->strikes) census.firm_noise += score;
    if (r->is_unproven) census.error = INFINITY;
    if (r->is_stalled) census.stuck_error += score;
    if (!r->is_stalled && score > census.top_score) census.top_score = score;
    if (score > worst_score) census.worst = i, worst_score = score;
  }
  return census;
}

static int exponent_of(double score) {
  uint64_t bits = 0;
  memcpy(&bits, &score, sizeof bits);
  return (int)(bits >> (DBL_MANT_DIG - 1));
}

double region_list_threshold(const region_list *list, const region_census *census, double error) {
  if (!isnormal(census->top_score)) return census->top_score;
  double bands[SCORE_BANDS] = {0};
  int top = exponent_of(census->top_score), band = SCORE_BANDS - 1;
  for (int64_t i = 0; i < list->count; i++) {
    if (list->regions[i].is_stalled) continue;
    double score = region_score(&list->regions[i], census);
    bands[least(top - exponent_of(score), SCORE_BANDS - 1)] += score;
  }
  for (double below = 0; band > 0 && below + bands[band] <= error; band--) below += bands[band];
  return ldexp(1, ilogb(census->top_score) - band);
}

void region_list_retire(region_list *list, const region_census *census, double score) {
  int64_t kept = 0;
  for (int64_t i = 0; i < list->count; i++) {
    if (region_score(&list->regions[i], census) < score) {
      add_region(&list->retired, &list->regions[i].found);
      continue;
    }
    memmove(region_box(list, kept), region_box(list, i), 2 * (size_t)list->dimensions * sizeof(double));
    list->regions[kept++] = list->regions[i];
  }
  list->count = kept;
}
