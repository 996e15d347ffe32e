#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

void check_skip(const char *reason) {
  printf("skipped: %s\n", reason);
  exit(EXIT_SKIPPED);
}

void check_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void check_equal(const char *file, int line, const char *name, int64_t actual, int64_t expected) {
  if (actual != expected) check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, name, actual, expected);
}

void check_close(const char *file, int line, const char *name, double actual, double expected, double tolerance) {
  double error = fabs(actual - expected);
  if (isfinite(error) && error <= tolerance) return;
  check_fail(file, line, "%s is %.17g, not within %g of %.17g", name, actual, tolerance, expected);
}

void check_contains(const char *file, int line, const char *text, const char *part) {
  if (!strstr(text, part)) check_fail(file, line, "\"%s\" lacks \"%s\"", text, part);
}

void check_status(const char *file, int line, const treadle_context *context, const char *call, treadle_status actual,
                  treadle_status expected) {
  if (actual == expected) return;
  check_fail(file, line, "%s gave status %d, not %d: %s", call, (int)actual, (int)expected,
             actual == TREADLE_OK ? "it succeeded" : treadle_context_message(context));
}

void check_run(const char *name, void (*test)(void)) {
  printf("%s\n", name);
  fflush(stdout); /* so that a crash or a fork comes after the name */
  test();
}
