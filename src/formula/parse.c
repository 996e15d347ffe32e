/* Recursive descent over the grammar in formula.h. Each rule adds its nodes to the graph, and gives the last. */
#include "formula/graph.h"
#include "formula/scanner.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  token name;
  int value;
} binding;

typedef struct {
  scanner tokens;
  int depth, binding_count;
  binding bindings[FORMULA_MOST_NAMES];
  graph nodes;
} parser;

typedef enum { EITHER, BOTH, COMPARISON, SUM, PRODUCT, UNARY } precedence;

typedef struct {
  const char *symbol;
  precedence level;
  operation kind;
  bool is_reversed;
} infix;

static const infix INFIXES[] = {
    {"||", EITHER, OPERATION_IF, false},        {"&&", BOTH, OPERATION_IF, false},
    {"<", COMPARISON, OPERATION_LESS, false},   {"<=", COMPARISON, OPERATION_AT_MOST, false},
    {">", COMPARISON, OPERATION_LESS, true},    {">=", COMPARISON, OPERATION_AT_MOST, true},
    {"==", COMPARISON, OPERATION_EQUAL, false}, {"!=", COMPARISON, OPERATION_UNEQUAL, false},
    {"+", SUM, OPERATION_ADD, false},           {"-", SUM, OPERATION_SUBTRACT, false},
    {"*", PRODUCT, OPERATION_MULTIPLY, false},  {"/", PRODUCT, OPERATION_DIVIDE, false}};

static const struct {
  const char *name;
  double value;
} CONSTANTS[] = {{"pi", M_PI}, {"e", M_E}, {"inf", INFINITY}};

static treadle_status parse_level(parser *p, precedence level, int *result);

static bool next_is(const parser *p, const char *symbol) { return token_is(p->tokens.next, symbol); }

/* Every token is taken through here, so a graph that has filled is noticed at once. */
static treadle_status advance(parser *p) {
  if (!p->nodes.is_full) return scanner_advance(&p->tokens);
  return FAIL_AT(&p->tokens, p->tokens.next, "the formula has over %d distinct terms", FORMULA_MOST_NODES);
}

static treadle_status expected(const parser *p, const char *wanted) {
  token found = p->tokens.next;
  if (found.kind == TOKEN_END) return FAIL_AT(&p->tokens, found, "expected %s, but the formula ends", wanted);
  return FAIL_AT(&p->tokens, found, "expected %s, not '%.*s'", wanted, SHOWN(found));
}

static treadle_status take(parser *p, const char *symbol, const char *wanted) {
  return next_is(p, symbol) ? advance(p) : expected(p, wanted);
}

static int find_binding(const parser *p, token name) {
  for (int i = 0; i < p->binding_count; i++) {
    token known = p->bindings[i].name;
    if (known.length == name.length && !memcmp(known.start, name.start, (size_t)name.length))
      return p->bindings[i].value;
  }
  return NO_NODE;
}

static int find_value(parser *p, token name) {
  int value = find_binding(p, name);
  for (size_t i = 0; value == NO_NODE && i < sizeof CONSTANTS / sizeof *CONSTANTS; i++)
    if (token_is(name, CONSTANTS[i].name)) value = graph_constant(&p->nodes, CONSTANTS[i].value);
  return value;
}

/* OPERATION_COUNT if there is none. */
static operation find_function(token name) {
  int kind = 0;
  while (kind < OPERATION_COUNT && !token_is(name, OPERATIONS[kind].spelling)) kind++;
  return (operation)kind;
}

static const infix *find_infix(const parser *p, precedence level) {
  for (size_t i = 0; i < sizeof INFIXES / sizeof *INFIXES; i++)
    if (INFIXES[i].level == level && next_is(p, INFIXES[i].symbol)) return &INFIXES[i];
  return NULL;
}

/* min and max take any number of arguments from two up. */
static treadle_status parse_call(parser *p, token name, operation kind, int *result) {
  bool takes_more = kind == OPERATION_MIN || kind == OPERATION_MAX;
  int operands[MOST_OPERANDS] = {0}, count = 0, wanted = operand_count(kind);
  do {
    TRY(advance(p));
    if (takes_more && count == wanted) {
      operands[0] = graph_apply(&p->nodes, kind, operands);
      count = 1;
    }
    TRY(parse_level(p, EITHER, &operands[count < wanted ? count : 0]));
    count++;
  } while (next_is(p, ","));
  TRY(take(p, ")", "an operator, ',' or ')'"));
  if (count != wanted)
    return FAIL_AT(&p->tokens, name, "%.*s takes %s%d argument%s, not %d", SHOWN(name), takes_more ? "at least " : "",
                   wanted, wanted == 1 ? "" : "s", count);
  *result = graph_apply(&p->nodes, kind, operands);
  return TREADLE_OK;
}

static treadle_status parse_name(parser *p, int *result) {
  token name = p->tokens.next;
  TRY(advance(p));
  bool is_call = next_is(p, "(");
  *result = find_value(p, name);
  if (*result != NO_NODE)
    return is_call ? FAIL_AT(&p->tokens, name, "'%.*s' is a value, not a function", SHOWN(name)) : TREADLE_OK;
  operation kind = find_function(name);
  if (kind == OPERATION_COUNT)
    return FAIL_AT(&p->tokens, name, "unknown %s '%.*s'", is_call ? "function" : "name", SHOWN(name));
  if (!is_call) return FAIL_AT(&p->tokens, name, "the function '%.*s' needs arguments in brackets", SHOWN(name));
  return parse_call(p, name, kind, result);
}

static treadle_status parse_primary(parser *p, int *result) {
  if (p->tokens.next.kind == TOKEN_NAME) return parse_name(p, result);
  if (p->tokens.next.kind == TOKEN_NUMBER) {
    *result = graph_constant(&p->nodes, p->tokens.next.number);
    return advance(p);
  }
  TRY(take(p, "(", "a number, a name or '('"));
  TRY(parse_level(p, EITHER, result));
  return take(p, ")", "an operator or ')'");
}

static treadle_status parse_power(parser *p, int *result) {
  TRY(parse_primary(p, result));
  if (!next_is(p, "^") && !next_is(p, "**")) return TREADLE_OK;
  int exponent = 0;
  TRY(advance(p));
  TRY(parse_level(p, UNARY, &exponent));
  *result = graph_binary(&p->nodes, OPERATION_POWER, *result, exponent);
  return TREADLE_OK;
}

static treadle_status parse_unary(parser *p, int *result) {
  bool negates = next_is(p, "-"), denies = next_is(p, "!");
  if (!negates && !denies && !next_is(p, "+")) return parse_power(p, result);
  TRY(advance(p));
  TRY(parse_level(p, UNARY, result));
  if (negates) *result = graph_unary(&p->nodes, OPERATION_NEGATE, *result);
  if (denies) *result = graph_binary(&p->nodes, OPERATION_EQUAL, *result, graph_constant(&p->nodes, 0));
  return TREADLE_OK;
}

/* Every cycle in the grammar passes through a unary, so this bounds the stack. */
static treadle_status parse_nested(parser *p, int *result) {
  if (p->depth > FORMULA_MOST_DEPTH)
    return FAIL_AT(&p->tokens, p->tokens.next, "the formula is nested over %d deep", FORMULA_MOST_DEPTH);
  p->depth++;
  TRY(parse_unary(p, result));
  p->depth--;
  return TREADLE_OK;
}

/* a && b is if(a, b != 0, 0), and a || b is if(a, 1, b != 0). */
static int join_logic(graph *g, bool is_either, int left, int right) {
  int truth = graph_binary(g, OPERATION_UNEQUAL, right, graph_constant(g, 0));
  if (is_either) return graph_apply(g, OPERATION_IF, (int[]){left, graph_constant(g, 1), truth});
  return graph_apply(g, OPERATION_IF, (int[]){left, truth, graph_constant(g, 0)});
}

static int join(graph *g, const infix *rule, int left, int right) {
  if (rule->kind == OPERATION_IF) return join_logic(g, rule->level == EITHER, left, right);
  return rule->is_reversed ? graph_binary(g, rule->kind, right, left) : graph_binary(g, rule->kind, left, right);
}

static treadle_status parse_level(parser *p, precedence level, int *result) {
  if (level == UNARY) return parse_nested(p, result);
  TRY(parse_level(p, level + 1, result));
  int previous = NO_NODE; /* the right operand of the last operator, from which a chain of comparisons goes on */
  for (const infix *rule = find_infix(p, level); rule; rule = find_infix(p, level)) {
    int right = 0;
    TRY(advance(p));
    TRY(parse_level(p, level + 1, &right));
    if (level == COMPARISON && previous != NO_NODE)
      *result = join_logic(&p->nodes, false, *result, join(&p->nodes, rule, previous, right));
    else
      *result = join(&p->nodes, rule, *result, right);
    previous = right;
  }
  return TREADLE_OK;
}

static bool at_definition(const parser *p) {
  scanner ahead = p->tokens;
  return ahead.next.kind == TOKEN_NAME && scanner_advance(&ahead) == TREADLE_OK && token_is(ahead.next, "=");
}

static treadle_status parse_definition(parser *p) {
  binding defined = {.name = p->tokens.next};
  if (find_binding(p, defined.name) != NO_NODE)
    return FAIL_AT(&p->tokens, defined.name, "'%.*s' is already defined; to compare, write ==", SHOWN(defined.name));
  if (p->binding_count == FORMULA_MOST_NAMES)
    return FAIL_AT(&p->tokens, defined.name, "the formula has over %d names", FORMULA_MOST_NAMES);
  TRY(advance(p));
  TRY(take(p, "=", "'='"));
  TRY(parse_level(p, EITHER, &defined.value));
  p->bindings[p->binding_count++] = defined;
  return take(p, ";", "an operator or ';'");
}

static treadle_status bind_inputs(parser *p, operation leaf, const char *const *names, int count) {
  treadle_context *context = p->tokens.context;
  if (count > FORMULA_MOST_NAMES - p->binding_count)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "there are over %d variables and parameters", FORMULA_MOST_NAMES);
  for (int i = 0; i < count; i++) {
    token name = {.kind = TOKEN_NAME, .start = names[i], .length = name_length(names[i])};
    if (name.length == 0 || names[i][name.length])
      return FAIL(context, TREADLE_ERROR_ARGUMENT, "'%s' is not a name: use a letter, then letters, digits or _",
                  names[i]);
    if (find_binding(p, name) != NO_NODE)
      return FAIL(context, TREADLE_ERROR_ARGUMENT, "the name '%s' is given twice", names[i]);
    p->bindings[p->binding_count++] = (binding){name, graph_input(&p->nodes, leaf, i)};
  }
  return TREADLE_OK;
}

static treadle_status parse_formula(parser *p, const formula_names *names, formula **result) {
  TRY(bind_inputs(p, LEAF_VARIABLE, names->variables, names->variable_count));
  TRY(bind_inputs(p, LEAF_PARAMETER, names->parameters, names->parameter_count));
  TRY(advance(p));
  while (at_definition(p)) TRY(parse_definition(p));
  int root = 0;
  TRY(parse_level(p, EITHER, &root));
  bool is_closed = next_is(p, ";");
  if (is_closed) TRY(advance(p));
  if (p->tokens.next.kind != TOKEN_END) return expected(p, is_closed ? "nothing after the result" : "an operator");
  TRY(advance(p));
  return graph_finish(p->tokens.context, &p->nodes, root, result);
}

treadle_status formula_parse(treadle_context *context, const char *text, const formula_names *names, formula **result) {
  *result = NULL;
  scanner tokens = {.context = context, .text = text, .next.start = text};
  if (strnlen(text, FORMULA_MOST_BYTES + 1) > FORMULA_MOST_BYTES)
    return FAIL_AT(&tokens, (token){.start = text + FORMULA_MOST_BYTES}, "the formula has over %d characters",
                   FORMULA_MOST_BYTES);
  parser *p = allocate(1, sizeof *p); /* zeroing all of it would take longer than parsing */
  if (!p) return OUT_OF_MEMORY(context);
  p->tokens = tokens;
  p->depth = p->binding_count = 0;
  graph_clear(&p->nodes);
  treadle_status status = parse_formula(p, names, result);
  free(p);
  return status;
}
