#include "integrate_problem.h"

#include "console.h"
#include "formulas.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *assigned_name(const char *word, const char **rest) {
  const char *name = word + strspn(word, " "), *end = name;
  while (isalnum((unsigned char)*end) || *end == '_') end++;
  const char *equals = end + strspn(end, " ");
  if (end == name || equals[0] != '=' || equals[1] == '=') return NULL;
  *rest = equals + 1;
  return memcpy(require_memory(end - name + 1, 1), name, (size_t)(end - name));
}

static treadle_range read_range(const char *name, const char *text) {
  word_list limits = split_word(text, ':');
  if (limits.count > 2)
    fail("the range of %s is LOWER:UPPER, not '%s'; to vary a parameter, put --sweep before it", name, text);
  return (treadle_range){.name = name, .lower_formula = limits.words[0], .upper_formula = limits.words[1]};
}

/* A formula may also start with NAME=, but a semicolon then ends that definition, and it never has a colon. */
integrate_problem read_integrate_problem(treadle_context *context, const word_list *words) {
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  treadle_range *ranges = require_memory(words->count, sizeof *ranges);
  word_list names = {0}, values = {0};
  for (int i = 0; i < words->count; i++) {
    const char *word = words->words[i], *rest = "", *name = assigned_name(word, &rest);
    char mark = rest[strcspn(rest, ":;")];
    if (name && mark == ':') {
      ranges[integral.dimensions++] = read_range(name, rest);
    } else if (name && mark != ';') {
      word_list_append(&names, name);
      word_list_append(&values, rest);
    } else if (integral.formula) {
      fail("there are two formulas, '%.40s' and '%.40s': quote the formula, and write a range as x=0:1",
           integral.formula, word);
    } else {
      integral.formula = word;
    }
  }
  if (!integral.formula) fail("integrate needs a FORMULA, or --samples FILE (see 'treadle integrate --help')");
  if (!integral.dimensions) fail("integrate needs a range, such as x=0:1 (see 'treadle integrate --help')");

  integral.ranges = ranges;
  integral.parameter_names = names.words;
  integral.parameter_count = names.count;
  double *parameters = require_memory(names.count, sizeof *parameters);
  for (int i = 0; i < names.count; i++) parameters[i] = constant_value(context, names.words[i], values.words[i]);
  return (integrate_problem){integral, parameters};
}

static void fail_if_limit_is_bad(const char *message, const char *side, const char *name, const char *formula) {
  char *subject = NULL;
  int length = asprintf(&subject, "%s limit of %s", side, name);
  if (length < 0) fail("out of memory");
  if (strncmp(message, subject, (size_t)length) == 0 && strncmp(message + length, ": ", 2) == 0)
    fail_if_syntax_error(subject, message + length + 2, formula);
}

void require_integral(const treadle_context *context, treadle_status status, const treadle_integral *integral) {
  if (status == TREADLE_ERROR_INPUT) {
    const char *message = treadle_context_message(context);
    fail_if_syntax_error("", message, integral->formula);
    for (const treadle_range *range = integral->ranges; range < integral->ranges + integral->dimensions; range++) {
      fail_if_limit_is_bad(message, "lower", range->name, range->lower_formula);
      fail_if_limit_is_bad(message, "upper", range->name, range->upper_formula);
    }
  }
  require(context, status);
}
