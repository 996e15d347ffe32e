/* What the parser takes, what it refuses and how, and that no text can upset it. */
#include "formulas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void texts_mean_what_the_grammar_says(void) {
  const struct {
    const char *text;
    double value; /* at x = 3, y = 4 */
  } cases[] = {{"-x^2", -9},
               {"2^x**2", 512},
               {"2^-y*x", 0.1875},
               {"x-y-1", -2},
               {"x/y/2", 0.375},
               {"1+x*-y", -11},
               {" .5e1+2.\t+1E-1*10\n", 8},
               {"0.1", 0.1},
               {"x+1>=y", 1},
               {"1<x<2", 0},
               {"5>y>x>2", 1},
               {"x==3||y==3&&x==4", 1},
               {"!x+!!y", 1},
               {"min(9,y,x,5)+max(1,2,y)", 7},
               {"mod(-x,y)", 1},
               {"pi-e+1/inf", M_PI - M_E},
               {"r=sqrt(x^2+y^2); r_2=2*r; r+r_2;", 15},
               {"e=e*0+x; gamma=y; e*gamma", 12}};
  for (int i = 0; i < COUNT(cases); i++)
    check_close(__FILE__, __LINE__, cases[i].text, text_at(cases[i].text, 3, 4), cases[i].value, 0);
}

static void check_refused(const char *text, const formula_names *names, treadle_status status, const char *message) {
  treadle_context *context = cpu_context(1);
  formula *f = NULL;
  CHECK_STATUS(context, formula_parse(context, text, names, &f), status);
  CHECK_CONTAINS(treadle_context_message(context), message);
  CHECK(f == NULL);
  treadle_context_destroy(context);
}

static void faults_name_their_column_and_cause(void) {
  const char *const cases[][2] = {{"", "column 1: expected a number, a name or '(', but the formula ends"},
                                  {"x+*y", "column 3: expected a number, a name or '(', not '*'"},
                                  {"2x", "column 2: expected an operator, not 'x'"},
                                  {"0x10", "column 2: expected an operator"},
                                  {"(x+1", "column 5: expected an operator or ')'"},
                                  {"x)", "column 2: expected an operator, not ')'"},
                                  {"x + z", "column 5: unknown name 'z'"},
                                  {"1+sine(x)", "column 3: unknown function 'sine'"},
                                  {"sin x", "column 1: the function 'sin' needs arguments"},
                                  {"2*sin(x,y,1,2,3)", "column 3: sin takes 1 argument, not 5"},
                                  {"max(x)", "column 1: max takes at least 2 arguments, not 1"},
                                  {"gamma=2; gamma(x)", "column 10: 'gamma' is a value, not a function"},
                                  {"x=1", "column 1: 'x' is already defined"},
                                  {"r=r+1; r", "column 3: unknown name 'r'"},
                                  {"r=1", "column 4: expected an operator or ';'"},
                                  {"x; y", "column 4: expected nothing after the result"},
                                  {"x+1e999", "column 3: 1e999 is too large"},
                                  {"x & y", "column 3: unexpected '&'"},
                                  {"x+.", "column 3: unexpected '.'"},
                                  {"2*\xCF\x80", "column 3: unexpected byte 0xCF"}};
  for (int i = 0; i < COUNT(cases); i++) check_refused(cases[i][0], &USUAL_NAMES, TREADLE_ERROR_INPUT, cases[i][1]);
}

static void the_callers_names_are_checked_and_hide_ours(void) {
  const char *const names[] = {"e", "gamma", "e", "2x"};
  check_refused("1", &(formula_names){names, 2, names + 2, 1}, TREADLE_ERROR_ARGUMENT, "'e' is given twice");
  check_refused("1", &(formula_names){.variables = names + 3, 1}, TREADLE_ERROR_ARGUMENT, "'2x' is not a name");
  treadle_context *context = cpu_context(1);
  formula *parsed = NULL;
  CHECK_OK(context, formula_parse(context, "e*gamma", &(formula_names){names, 1, names + 1, 1}, &parsed));
  test_formula f = adopt_formula(parsed, 5);
  CHECK_CLOSE(formula_at(f, 3, 0), 15, 0);
  close_formula(f);
  treadle_context_destroy(context);
}

/* `piece` that many times, with the count so far in place of any '#', and then x. */
static const char *repeated(const char *piece, int times) {
  static char text[2 * FORMULA_MOST_BYTES];
  char *at = text;
  for (int i = 0; i < times; i++)
    for (const char *from = piece; *from; from++) at += *from == '#' ? sprintf(at, "%d", i) : sprintf(at, "%c", *from);
  sprintf(at, "x");
  return text;
}

static void limits_are_kept(void) {
  const char *const nests[] = {"(", "-", "x^", "sin("};
  for (int i = 0; i < COUNT(nests); i++)
    check_refused(repeated(nests[i], FORMULA_MOST_DEPTH + 1), &USUAL_NAMES, TREADLE_ERROR_INPUT, "nested over 200");
  check_refused(repeated(" ", FORMULA_MOST_BYTES), &USUAL_NAMES, TREADLE_ERROR_INPUT, "over 65536 characters");
  check_refused(repeated("x+", FORMULA_MOST_NODES), &USUAL_NAMES, TREADLE_ERROR_INPUT, "over 8192 distinct terms");
  check_refused(repeated("a#=1;", FORMULA_MOST_NAMES), &USUAL_NAMES, TREADLE_ERROR_INPUT, "over 1024 names");
  check_refused(repeated("1", 1000), &USUAL_NAMES, TREADLE_ERROR_INPUT, "a number has over");
  CHECK_CLOSE(text_at(repeated("-", FORMULA_MOST_DEPTH), 3, 0), 3, 0);
  CHECK_CLOSE(text_at(repeated("x+", 7999), 3, 0), 24000, 0);
}

static void write_garbage(uint64_t *state, char *text) {
  static const char *const PIECES[] = {"x", "y",  "p",  "1", "2.5", "e",  "inf",  "(",    ")",   ")", "+", "-", "*",
                                       "^", "<=", "&&", "!", ",",   "r=", "sin(", "max(", "if(", ";", ".", " ", "r"};
  for (int count = 1 + random_below(state, 8); count > 0; count--)
    text += random_below(state, 30) ? sprintf(text, "%s", PIECES[random_below(state, COUNT(PIECES))])
                                    : sprintf(text, "%c", random_below(state, 256));
}

static void garbage_is_refused_or_works(void) {
  treadle_context *context = cpu_context(1);
  uint64_t state = 5;
  int accepted = 0;
  for (int round = 0; round < 20000; round++) {
    char buffer[64];
    write_garbage(&state, buffer);
    char *text = strdup(buffer); /* of the exact size, so that a sanitiser sees any read past its end */
    CHECK(text != NULL);
    formula *parsed = NULL;
    if (formula_parse(context, text, &USUAL_NAMES, &parsed) == TREADLE_OK) {
      test_formula f = adopt_formula(parsed, 2);
      interval bounds = formula_bound(f.evaluator, (interval[]){point(0.3), point(0.7)});
      CHECK(bounds.maybe_undefined || contains(bounds, formula_at(f, 0.3, 0.7)));
      close_formula(f);
      accepted++;
    } else {
      long column = strtol(treadle_context_message(context) + strlen("column"), NULL, 10);
      CHECK(column >= 1 && column <= (long)strlen(text) + 1);
    }
    free(text);
  }
  CHECK(accepted > 500);
  treadle_context_destroy(context);
}

int main(void) {
  RUN(texts_mean_what_the_grammar_says);
  RUN(faults_name_their_column_and_cause);
  RUN(the_callers_names_are_checked_and_hide_ours);
  RUN(limits_are_kept);
  RUN(garbage_is_refused_or_works);
  return 0;
}
