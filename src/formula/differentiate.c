/* Differentiates a node at a time, operands first.
 *
 * Every kink is taken from the same side, the variable's right, because the chain rule holds for one-sided derivatives
 * but not for subgradients: max(x, 0) - abs(x) / 2 is straight, and at 0 any other choice could give it a wrong slope.
 * So a tie is broken by the slopes, and a comparison counts as what it is about to become. */
#include "formula/calculus.h"

#include "base/error.h"
#include "base/memory.h"
#include "formula/graph.h"

#include <stdlib.h>

/* Rules are formulas themselves: of the operands a, b and c, their slopes da, db and dc, and the result r. */
enum { SLOPES_AT = MOST_OPERANDS, RESULT_AT = 2 * MOST_OPERANDS, RULE_INPUTS };
static const char *const RULE_NAMES[RULE_INPUTS] = {"a", "b", "c", "da", "db", "dc", "r"};

typedef struct {
  const char *terms[2]; /* of the slope, one for each operand. That of an operand with no slope is left out */
  const char *whole;    /* or the slope, where it is no such sum */
  bool is_step;         /* or it has none */
  const char *limit;    /* a step's value just to the right; NULL to take it as it is */
} slope_rule;

/* A root is infinitely steep at 0, but flat wherever its operand is, as in sqrt(max(0, x)^3). */
/* clang-format off */
static const slope_rule RULES[OPERATION_COUNT] = {
    [OPERATION_ADD]      = {{"da", "db"}},
    [OPERATION_SUBTRACT] = {{"da", "-db"}},
    [OPERATION_MULTIPLY] = {{"da * b", "a * db"}},
    [OPERATION_DIVIDE]   = {{"da / b", "-r * (db / b)"}},
    [OPERATION_NEGATE]   = {{"-da"}},
    [OPERATION_SQUARE]   = {{"2 * a * da"}},
    [OPERATION_CUBE]     = {{"3 * a^2 * da"}},
    [OPERATION_POWER]    = {{"if(da, b * a^(b - 1) * da, 0)", "if(r, r * log(a) * db, 0)"}},

    [OPERATION_LESS]     = {.is_step = true, .limit = "if(a == b, da < db, r)"},
    [OPERATION_AT_MOST]  = {.is_step = true, .limit = "if(a == b, da <= db, r)"},
    [OPERATION_EQUAL]    = {.is_step = true},
    [OPERATION_UNEQUAL]  = {.is_step = true},
    [OPERATION_IF]       = {.whole = "if(a, db, dc)"},
    [OPERATION_MIN]      = {.whole = "if(a == b, min(da, db), if(a < b, da, db))"},
    [OPERATION_MAX]      = {.whole = "if(a == b, max(da, db), if(a < b, db, da))"},
    [OPERATION_ABS]      = {{"sign(if(a, a, da)) * da"}},
    [OPERATION_SIGN]     = {.is_step = true, .limit = "sign(if(a, a, da))"},
    [OPERATION_FLOOR]    = {.is_step = true, .limit = "r - (a == r && da < 0)"},
    [OPERATION_CEIL]     = {.is_step = true, .limit = "r + (a == r && da > 0)"},
    [OPERATION_ROUND]    = {.is_step = true},
    [OPERATION_MOD]      = {{"da", "round((r - a) / b) * db"}},

    [OPERATION_SQRT]     = {{"if(da, da / (2 * r), 0)"}},
    [OPERATION_CBRT]     = {{"if(da, da / (3 * r^2), 0)"}},
    [OPERATION_HYPOT]    = {.whole = "if(r, a / r * da + b / r * db, hypot(da, db))"},
    [OPERATION_EXP]      = {{"r * da"}},
    [OPERATION_EXP2]     = {{"log(2) * r * da"}},
    [OPERATION_EXPM1]    = {{"exp(a) * da"}},
    [OPERATION_LOG]      = {{"da / a"}},
    [OPERATION_LOG2]     = {{"da / (log(2) * a)"}},
    [OPERATION_LOG10]    = {{"da / (log(10) * a)"}},
    [OPERATION_LOG1P]    = {{"da / (1 + a)"}},

    [OPERATION_SIN]      = {{"cos(a) * da"}},
    [OPERATION_COS]      = {{"-sin(a) * da"}},
    [OPERATION_TAN]      = {{"(1 + r^2) * da"}},
    [OPERATION_ASIN]     = {{"da / sqrt((1 - a) * (1 + a))"}},
    [OPERATION_ACOS]     = {{"-da / sqrt((1 - a) * (1 + a))"}},
    [OPERATION_ATAN]     = {{"da / (1 + a^2)"}},
    [OPERATION_ATAN2]    = {{"b * da / (a^2 + b^2)", "-a * db / (a^2 + b^2)"}},
    [OPERATION_SINH]     = {{"cosh(a) * da"}},
    [OPERATION_COSH]     = {{"sinh(a) * da"}},
    [OPERATION_TANH]     = {{"(1 - r^2) * da"}},
    [OPERATION_ASINH]    = {{"da / hypot(a, 1)"}},
    [OPERATION_ACOSH]    = {{"da / sqrt((a - 1) * (a + 1))"}},
    [OPERATION_ATANH]    = {{"da / ((1 - a) * (1 + a))"}},

    [OPERATION_ERF]      = {{"2 / sqrt(pi) * exp(-a^2) * da"}},
    [OPERATION_ERFC]     = {{"-2 / sqrt(pi) * exp(-a^2) * da"}},
    /* gamma and lgamma would need the digamma function. */
    [OPERATION_J0]       = {{"-j1(a) * da"}},
    [OPERATION_J1]       = {{"(j0(a) - besselj(2, a)) / 2 * da"}},
    [OPERATION_Y0]       = {{"-y1(a) * da"}},
    [OPERATION_Y1]       = {{"(y0(a) - r / a) * da"}},
    [OPERATION_BESSEL_J] = {{NULL, "if(a, (besselj(a - 1, b) - besselj(a + 1, b)) / 2, -j1(b)) * db"}},
    [OPERATION_BESSEL_Y] = {{NULL, "if(a, bessely(a - 1, b) - a / b * r, -y1(b)) * db"}},
    [OPERATION_BESSEL_I] = {{NULL, "(besseli(abs(a - 1), b) + besseli(a + 1, b)) / 2 * db"}},
    [OPERATION_BESSEL_K] = {{NULL, "-(besselk(abs(a - 1), b) + a / b * r) * db"}},
};
/* clang-format on */

/* What a node of the old formula has become in the new graph. */
typedef struct {
  int value; /* just to the right */
  int slope; /* NO_NODE if it is 0 everywhere, which keeps 0 * NaN out of the result */
} derivative;

typedef struct {
  treadle_context *context;
  int variable;
  const char *name;
  graph nodes;
  derivative of[FORMULA_MOST_NODES];
} differentiation;

static treadle_status apply_rule(differentiation *d, const char *text, const int *inputs, int *result) {
  static const formula_names names = {.variables = RULE_NAMES, .variable_count = RULE_INPUTS};
  formula *rule = NULL;
  TRY(formula_parse(d->context, text, &names, &rule));
  *result = graph_import(&d->nodes, rule, inputs);
  formula_destroy(rule);
  return TREADLE_OK;
}

static treadle_status add_terms(differentiation *d, const node *n, const int *inputs, int *sum) {
  for (int k = 0; k < operand_count(n->kind); k++) {
    if (d->of[n->operands[k]].slope == NO_NODE) continue;
    const char *text = RULES[n->kind].terms[k];
    if (!text)
      return FAIL(d->context, TREADLE_ERROR_INPUT, "%s() cannot be differentiated, so its %s must not depend on %s",
                  OPERATIONS[n->kind].spelling, operand_count(n->kind) == 1 ? "argument" : "order", d->name);
    int term = 0;
    TRY(apply_rule(d, text, inputs, &term));
    *sum = *sum == NO_NODE ? term : graph_binary(&d->nodes, OPERATION_ADD, *sum, term);
  }
  return TREADLE_OK;
}

static treadle_status differentiate_node(differentiation *d, const node *n, derivative *result) {
  graph *g = &d->nodes;
  if (operand_count(n->kind) == 0) {
    bool is_chosen = n->kind == LEAF_VARIABLE && n->input == d->variable;
    *result = (derivative){graph_intern(g, *n), is_chosen ? graph_constant(g, 1) : NO_NODE};
    return TREADLE_OK;
  }
  int inputs[RULE_INPUTS];
  bool moves = false;
  for (int k = 0; k < MOST_OPERANDS; k++) {
    derivative operand = d->of[n->operands[k]];
    inputs[k] = operand.value;
    inputs[SLOPES_AT + k] = operand.slope == NO_NODE ? graph_constant(g, 0) : operand.slope;
    moves |= operand.slope != NO_NODE;
  }
  inputs[RESULT_AT] = graph_apply(g, n->kind, inputs);
  *result = (derivative){inputs[RESULT_AT], NO_NODE};
  if (!moves) return TREADLE_OK;

  const slope_rule *rule = &RULES[n->kind];
  if (rule->is_step) return rule->limit ? apply_rule(d, rule->limit, inputs, &result->value) : TREADLE_OK;
  return rule->whole ? apply_rule(d, rule->whole, inputs, &result->slope) : add_terms(d, n, inputs, &result->slope);
}

static treadle_status differentiate(differentiation *d, const formula *f, formula **result) {
  int slope = NO_NODE;
  for (int i = 0; i < f->node_count; i++) {
    TRY(differentiate_node(d, &f->nodes[i], &d->of[i]));
    slope = d->of[i].slope;
  }
  return graph_finish(d->context, &d->nodes, slope == NO_NODE ? graph_constant(&d->nodes, 0) : slope, result);
}

treadle_status formula_differentiate(treadle_context *context, const formula *f, int variable, const char *name,
                                     formula **result) {
  *result = NULL;
  differentiation *d = allocate(1, sizeof *d);
  if (!d) return OUT_OF_MEMORY(context);
  d->context = context;
  d->variable = variable;
  d->name = name;
  graph_clear(&d->nodes);
  treadle_status status = differentiate(d, f, result);
  free(d);
  return status;
}
