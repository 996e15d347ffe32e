/* In several dimensions the rule is a fully symmetric interpolatory one, after Genz (1986). Interpolating the even part
 * of f in Newton's form, on squares of the generators, makes it a sum of products of one-dimensional differences. Those
 * of total order up to m give degree 2m + 1, and each order by itself is a null rule. */
#include "integrate/region_rules.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

enum { KRONROD_PAIRS = 10, KRONROD_POINTS = 2 * KRONROD_PAIRS + 1, MOST_ORDER = 7 };

static const double KRONROD_NODES[] = {0,
                                       0.1488743389816312109,
                                       0.2943928627014601981,
                                       0.4333953941292471908,
                                       0.5627571346686046833,
                                       0.6794095682990244062,
                                       0.7808177265864168971,
                                       0.8650633666889845107,
                                       0.930157491355708226,
                                       0.9739065285171717201,
                                       0.9956571630258080807};
static const double KRONROD_WEIGHTS[] = {0.07472277700145845283, 0.07386955245066924569, 0.0713879692885300404,
                                         0.06735460865573666296, 0.06174598813103292554, 0.05469357940114882095,
                                         0.04656272729184880277, 0.03751983740545997638, 0.02737794828717599802,
                                         0.01627908115398236374, 0.005847319433685937139};

/* Each lies far from those before it, which keeps the weights small. None is special enough to void an order. */
static const double GENERATORS[MOST_ORDER + 1] = {0, 0.93, 0.62, 0.34, 0.81, 0.99, 0.48, 0.16};

/* By dimension: the order that takes the least time over smooth integrands. */
static const int ORDERS[MOST_RULE_DIMENSIONS + 1] = {0, 0, 7, 6, 6, 5, 5, 5, 5, 4, 4};

#define GUARD (1 - 0x1p-36)

static treadle_status allocate_rule(treadle_context *context, int dimensions, int points, region_rule *rule) {
  *rule = (region_rule){.dimensions = dimensions, .points = points};
  rule->offsets = allocate_zeroed((int64_t)points * (2 * dimensions + COLUMN_AXES), sizeof(double));
  if (!rule->offsets) return OUT_OF_MEMORY(context);
  rule->weights = rule->offsets + (int64_t)points * dimensions;
  return TREADLE_OK;
}

void region_rule_release(region_rule *rule) { free(rule->offsets); }

/* The null rules are the top three even polynomials that are orthonormal under the weights, by Stieltjes' recurrence.
 * The highest is the difference between the Kronrod rule and the Gauss rule inside it. */
static void fill_kronrod(region_rule *rule) {
  double previous[KRONROD_POINTS] = {0}, current[KRONROD_POINTS], norm = 0;
  for (int i = 0; i < KRONROD_POINTS; i++) {
    rule->offsets[i] = copysign(KRONROD_NODES[abs(i - KRONROD_PAIRS)], i - KRONROD_PAIRS);
    rule->weights[i] = KRONROD_WEIGHTS[abs(i - KRONROD_PAIRS)];
    current[i] = 1;
  }
  for (int degree = 1; degree < KRONROD_POINTS; degree++) {
    double squares = 0;
    for (int i = 0; i < KRONROD_POINTS; i++) {
      double next = rule->offsets[i] * current[i] - norm * previous[i];
      previous[i] = current[i];
      current[i] = next;
      squares += rule->weights[i] * next * next;
    }
    norm = sqrt(squares);
    for (int i = 0; i < KRONROD_POINTS; i++) current[i] /= norm;
    if (degree < 16 || degree % 2) continue;
    const int columns[] = {COLUMN_LOWEST, COLUMN_LOWER, COLUMN_AXES};
    double *column = rule->weights + (int64_t)columns[degree / 2 - 8] * rule->points;
    for (int i = 0; i < KRONROD_POINTS; i++) column[i] = rule->weights[i] * current[i];
  }
}

/* terms[k][j] is the weight of generator j in the k-th term of Newton's form, under some functional. */
typedef struct {
  long double terms[MOST_ORDER + 1][MOST_ORDER + 1];
} newton_form;

#define CORNER_SQUARED                                                                                                 \
  (1.0L / 3) /* of the two-point Gauss rule, where interpolation errs about as integration does                        \
              */

static long double squared_generator(int j) { return (long double)GENERATORS[j] * GENERATORS[j]; }

typedef enum { INTEGRATED, FOR_ERRORS, AT_CORNER } functional;

/* A term whose integral happens to be small beside its size would leave its null rule blind. */
#define LEAST_MOMENT 0.15L

static long double apply_functional(functional kind, const long double *basis, int degree) {
  long double moment = 0, square = 0;
  for (int i = 0; i <= degree; i++) {
    moment += basis[i] * (kind == AT_CORNER ? powl(CORNER_SQUARED, i) : 1.0L / (2 * i + 1));
    for (int j = 0; j <= degree; j++) square += basis[i] * basis[j] / (2 * (i + j) + 1);
  }
  return kind == FOR_ERRORS ? copysignl(fmaxl(fabsl(moment), LEAST_MOMENT * sqrtl(square)), moment) : moment;
}

static newton_form newton_terms(functional kind) {
  newton_form form = {0};
  long double basis[MOST_ORDER + 2] = {1}; /* coefficients, in powers of x^2 */
  for (int k = 0; k <= MOST_ORDER; k++) {
    long double moment = apply_functional(kind, basis, k);
    for (int j = 0; j <= k; j++) {
      form.terms[k][j] = j ? moment / 2 : moment; /* a point on each side */
      for (int i = 0; i <= k; i++) form.terms[k][j] /= i == j ? 1 : squared_generator(j) - squared_generator(i);
    }
    for (int i = k + 1; i >= 0; i--) basis[i] = (i ? basis[i - 1] : 0) - squared_generator(k) * basis[i];
  }
  return form;
}

/* A point's weight in the terms of each total order. With `counted` an axis, each term is multiplied by its order on
 * it. */
static void weigh_point(const newton_form *form, const int *generators, int dimensions, int counted,
                        long double *by_order) {
  for (int order = 0; order <= MOST_ORDER; order++) by_order[order] = order == 0;
  for (int axis = 0; axis < dimensions; axis++)
    for (int order = ORDERS[dimensions]; order >= 0; order--) {
      long double sum = 0;
      for (int k = generators[axis]; k <= order; k++)
        sum += by_order[order - k] * form->terms[k][generators[axis]] * (axis == counted ? k : 1);
      by_order[order] = sum;
    }
}

typedef struct {
  region_rule *rule; /* its weights are NULL while the points are only counted */
  newton_form integrated, for_errors, at_corner;
  int generators[MOST_RULE_DIMENSIONS], count;
} rule_builder;

static void weigh_orbit(const rule_builder *build, double *weights) {
  int dimensions = build->rule->dimensions, top = ORDERS[dimensions];
  long double integrated[MOST_ORDER + 1], at_corner[MOST_ORDER + 1], value = 0, corner = 0;
  weigh_point(&build->integrated, build->generators, dimensions, -1, integrated);
  weigh_point(&build->at_corner, build->generators, dimensions, -1, at_corner);
  for (int order = 0; order <= top; order++) value += integrated[order], corner -= at_corner[order];
  weights[COLUMN_VALUE] = (double)value;
  weigh_point(&build->for_errors, build->generators, dimensions, -1, integrated);
  weights[COLUMN_LOWER] = (double)integrated[top - 1];
  weights[COLUMN_LOWEST] = (double)integrated[top - 2];
  weights[COLUMN_CORNER] = (double)corner;
  for (int axis = 0; axis < dimensions; axis++) {
    weigh_point(&build->for_errors, build->generators, dimensions, axis, integrated);
    weights[COLUMN_AXES + axis] = (double)(integrated[top] / top);
  }
}

/* Adds a point and its reflections in the axes. */
static void add_orbit(rule_builder *build, const double *place, const double *weights) {
  region_rule *rule = build->rule;
  unsigned movable = 0, signs = 0;
  for (int axis = 0; axis < rule->dimensions; axis++) movable |= (unsigned)(place[axis] != 0) << axis;
  do {
    for (int axis = 0; rule->weights && axis < rule->dimensions; axis++)
      rule->offsets[axis * rule->points + build->count] = signs >> axis & 1 ? -place[axis] : place[axis];
    for (int column = 0; rule->weights && column < COLUMN_AXES + rule->dimensions; column++)
      rule->weights[column * rule->points + build->count] = weights[column];
    build->count++;
    signs = (signs - movable) & movable; /* the next subset */
  } while (signs);
}

static void add_orbits(rule_builder *build, int axis, int order_left) {
  if (axis == build->rule->dimensions) {
    double place[MOST_RULE_DIMENSIONS] = {0}, weights[MOST_RULE_COLUMNS] = {0};
    for (int i = 0; i < axis; i++) place[i] = GENERATORS[build->generators[i]];
    if (build->rule->weights) weigh_orbit(build, weights);
    add_orbit(build, place, weights);
    return;
  }
  for (int j = 0; j <= order_left; j++) {
    build->generators[axis] = j;
    add_orbits(build, axis + 1, order_left - j);
  }
}

/* Returns the number of points. */
static int fill_symmetric(region_rule *rule) {
  rule_builder build = {.rule = rule,
                        .integrated = newton_terms(INTEGRATED),
                        .for_errors = newton_terms(FOR_ERRORS),
                        .at_corner = newton_terms(AT_CORNER)};
  add_orbits(&build, 0, ORDERS[rule->dimensions]);
  double corner[MOST_RULE_DIMENSIONS], weights[MOST_RULE_COLUMNS] = {[COLUMN_CORNER] = ldexp(1, -rule->dimensions)};
  for (int axis = 0; axis < MOST_RULE_DIMENSIONS; axis++) corner[axis] = (double)sqrtl(CORNER_SQUARED);
  add_orbit(&build, corner, weights);
  return build.count;
}

static bool is_on_axis(const region_rule *rule, int point, int axis) {
  for (int other = 0; other < rule->dimensions; other++)
    if (other != axis && rule->offsets[other * rule->points + point] != 0) return false;
  return true;
}

/* Adds to the axis's null rule the difference between a guard and the polynomial through the axis's own points,
 * weighted by the gap that the guard watches. The first `inner` points are the rule's own. */
static void add_guard(region_rule *rule, int inner, int axis, int guard, double place) {
  double *offsets = rule->offsets + (int64_t)axis * rule->points, outermost = 0;
  double *column = rule->weights + (int64_t)(COLUMN_AXES + axis) * rule->points;
  for (int i = 0; i < inner; i++) outermost = fmax(outermost, offsets[i]);
  offsets[guard] = place;
  column[guard] = (1 - outermost) / 2;
  for (int i = 0; i < inner; i++) {
    if (!is_on_axis(rule, i, axis)) continue;
    long double lagrange = 1;
    for (int j = 0; j < inner; j++)
      if (j != i && is_on_axis(rule, j, axis))
        lagrange *= ((long double)place - offsets[j]) / (offsets[i] - offsets[j]);
    column[i] -= (double)(column[guard] * lagrange);
  }
}

treadle_status region_rule_create(treadle_context *context, int dimensions, bool guards_faces, region_rule *rule) {
  *rule = (region_rule){.dimensions = dimensions};
  int inner = dimensions == 1 ? KRONROD_POINTS : fill_symmetric(rule), guards = guards_faces ? 2 * dimensions : 0;
  TRY(allocate_rule(context, dimensions, inner + guards, rule));
  if (dimensions == 1)
    fill_kronrod(rule);
  else
    fill_symmetric(rule);
  for (int face = 0; face < guards; face++) add_guard(rule, inner, face / 2, inner + face, face % 2 ? GUARD : -GUARD);
  for (int i = 0; i < rule->points; i++) {
    rule->amplitude += fabs(rule->weights[i]);
    rule->norm += rule->weights[i] * rule->weights[i];
  }
  rule->norm = sqrt(rule->norm);
  return TREADLE_OK;
}
