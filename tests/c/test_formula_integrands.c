/* Every integrand and limit in the table of reference integrals parses, and has a value within its bounds. */
#include "formulas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DIMENSIONS = 32 };

static double limit_value(const char *text) {
  CHECK(text != NULL);
  return text_at(text, NAN, NAN);
}

/* `ranges` is like "x=0:1 y=-inf:pi". */
static void check_integrand(treadle_context *context, const char *text, char *ranges) {
  const char *names[MOST_DIMENSIONS];
  const double *columns[MOST_DIMENSIONS];
  double place[MOST_DIMENSIONS], value = NAN;
  interval box[MOST_DIMENSIONS];
  int count = 0;
  for (; ranges && count < MOST_DIMENSIONS; count++) {
    names[count] = strsep(&ranges, "=");
    double low = limit_value(strsep(&ranges, ":")), high = limit_value(strsep(&ranges, " "));
    CHECK(low < high);
    box[count] = between(low, high);
    place[count] = 0.6 * fmax(low, -10) + 0.4 * fmin(high, 10);
    columns[count] = &place[count];
  }
  formula *parsed = NULL;
  CHECK_OK(context, formula_parse(context, text, &(formula_names){.variables = names, count}, &parsed));
  test_formula f = adopt_formula(parsed, 0);
  formula_evaluate(f.evaluator, columns, 1, &value);
  CHECK(isfinite(value) && contains(formula_bound(f.evaluator, box), value));
  close_formula(f);
}

static void every_row_parses(void) {
  const char *shared = getenv("TREADLE_SHARED");
  char path[4096];
  snprintf(path, sizeof path, "%s/cases/integrals.tsv", shared ? shared : DEFAULT_SHARED);
  if (access(path, R_OK) != 0) check_skip("the reference files are absent: TREADLE_SHARED names their folder");
  treadle_context *context = cpu_context(1);
  char *table = read_text(path), *rest = table;
  int rows = 0;
  CHECK_CONTAINS(strsep(&rest, "\n"), "name\tformula\tranges");
  for (; rest && *rest; rows++) {
    char *row = strsep(&rest, "\n");
    strsep(&row, "\t");
    const char *text = strsep(&row, "\t");
    check_integrand(context, text, strsep(&row, "\t"));
  }
  CHECK(rows > 0);
  free(table);
  treadle_context_destroy(context);
}

int main(void) {
  RUN(every_row_parses);
  return 0;
}
