/* Weights are worked out in long double, so that they are good to the last place of a double. */
#include "integrate/fixed_rules.h"

/* A run that passes through the middle is cut there, so that the middle is hit exactly: it is often a special place. */
static void add_run(axis_rule *rule, double first, double step, int64_t count, double weight, double coarse_weight) {
  if (count == 0) return;
  double before = (rule->divisions / 2 - first) / step;
  bool is_exact = 2 * first == floor(2 * first); /* or `before` might be whole only by rounding */
  if (is_exact && before > 0 && before < (double)count && before == floor(before)) {
    add_run(rule, first, step, (int64_t)before, weight, coarse_weight);
    first = rule->divisions / 2, count -= (int64_t)before;
  }
  rule->runs[rule->run_count++] = (grid_run){first, step, count, weight, coarse_weight, 0, 0};
}

static void add_node(axis_rule *rule, double position, double weight, double coarse_weight) {
  add_run(rule, position, 1, 1, weight, coarse_weight);
}

/* Richardson's extrapolation of the trapezoid rules whose steps are 2^finest to 2^coarsest divisions. Just one of them
 * is the trapezoid rule itself, and two give Simpson's. There is no rule if finest > coarsest. */
typedef struct {
  int finest, coarsest;
} extrapolation;

static const extrapolation NO_RULE = {1, 0};

/* Of an inner node that is in the rules up to `level`. A rule's share is Lagrange's, in the squared step, at 0. */
static double node_weight(extrapolation of, int level) {
  long double weight = 0;
  for (int j = of.finest; j <= of.coarsest && j <= level; j++) {
    long double term = ldexpl(1, j);
    for (int i = of.finest; i <= of.coarsest; i++)
      if (i != j) term /= 1 - ldexpl(1, 2 * (j - i));
    weight += term;
  }
  return (double)weight;
}

/* Over the first `intervals` divisions. The last run is the upper end. */
static void add_closed_rule(axis_rule *rule, int64_t intervals, extrapolation fine, extrapolation coarse) {
  int top = (int)greatest(fine.coarsest, coarse.coarsest);
  double top_step = ldexp(1, top), weight = node_weight(fine, top), coarse_weight = node_weight(coarse, top);
  add_node(rule, 0, weight / 2, coarse_weight / 2);
  for (int level = 0; level < top; level++)
    add_run(rule, ldexp(1, level), ldexp(2, level), intervals >> (level + 1), node_weight(fine, level),
            node_weight(coarse, level));
  add_run(rule, top_step, top_step, (intervals >> top) - 1, weight, coarse_weight);
  add_node(rule, (double)intervals, weight / 2, coarse_weight / 2);
}

static bool build_trapezoid(int64_t n, axis_rule *rule) {
  add_closed_rule(rule, n, (extrapolation){0, 0}, n % 2 == 0 ? (extrapolation){1, 1} : NO_RULE);
  return n % 2 == 0;
}

static bool build_simpson(int64_t n, axis_rule *rule) {
  int64_t paired = n % 2 == 0 ? n : n - 3;
  if (paired > 0)
    add_closed_rule(rule, paired, (extrapolation){0, 1}, n % 4 == 0 ? (extrapolation){1, 2} : NO_RULE);
  else
    add_node(rule, 0, 0, 0);
  if (paired < n) {
    rule->runs[rule->run_count - 1].weight += 3.0 / 8;
    add_run(rule, (double)paired + 1, 1, 2, 9.0 / 8, 0);
    add_node(rule, (double)n, 3.0 / 8, 0);
  }
  return n % 4 == 0;
}

static bool build_romberg(int64_t n, axis_rule *rule) {
  int halvings = __builtin_ctzll((uint64_t)n);
  add_closed_rule(rule, n, (extrapolation){0, halvings}, (extrapolation){1, halvings});
  return true;
}

/* The Legendre polynomial, by its recurrence. */
static long double legendre(int order, long double x, long double *slope) {
  long double value = x, previous = 1;
  for (int k = 2; k <= order; k++) {
    long double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
    previous = value, value = next;
  }
  *slope = order * (previous - x * value) / (1 - x * x);
  return value;
}

static void build_gauss(int64_t n, axis_rule *rule) {
  enum { NEWTON_STEPS = 5 }; /* the first guess has two digits, and each step doubles them */
  int64_t panels = divide_up(n, MOST_GAUSS_ORDER);
  int order = (int)divide_up(n, panels);
  rule->divisions = (double)panels;
  for (int i = 0; 2 * i < order; i++) {
    bool is_middle = 2 * i + 1 == order;
    long double root = is_middle ? 0 : cos(M_PI * (i + 0.75) / (order + 0.5)), slope = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      long double value = legendre(order, root, &slope);
      root -= value / slope;
    }
    double weight = (double)(1 / ((1 - root * root) * slope * slope));
    add_run(rule, (double)((1 - root) / 2), 1, panels, weight, 0);
    if (!is_middle) add_run(rule, (double)((1 + root) / 2), 1, panels, weight, 0);
  }
}

bool fixed_rule_build(treadle_rule kind, int64_t n, axis_rule *rule) {
  rule->divisions = (double)n;
  rule->run_count = 0;
  switch (kind) {
  case TREADLE_RULE_TRAPEZOID: return build_trapezoid(n, rule);
  case TREADLE_RULE_SIMPSON: return build_simpson(n, rule);
  case TREADLE_RULE_ROMBERG: return build_romberg(n, rule);
  case TREADLE_RULE_GAUSS: build_gauss(n, rule); return false;
  default: add_run(rule, 0.5, 1, n, 1, 0); return false;
  }
}
