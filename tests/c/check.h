/* Checks for the C tests. The first that fails prints its place and ends the program. */
#ifndef TREADLE_TESTS_CHECK_H
#define TREADLE_TESTS_CHECK_H

#include "treadle/context.h"

#include <stdint.h>

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, "%s is false", #condition))
#define CHECK_EQUAL(actual, expected) check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

/* Passes if |actual - expected| <= tolerance, which no NaN or infinity does. */
#define CHECK_CLOSE(actual, expected, tolerance) check_close(__FILE__, __LINE__, #actual, actual, expected, tolerance)

/* On failure, these show the context's message. */
#define CHECK_STATUS(context, call, expected) check_status(__FILE__, __LINE__, context, #call, call, expected)
#define CHECK_OK(context, call) CHECK_STATUS(context, call, TREADLE_OK)

/* Runs a `void test(void)` and prints its name. */
#define RUN(test) check_run(#test, test)

/* Ends the program with the status that CTest counts as skipped. */
_Noreturn void check_skip(const char *reason);

_Noreturn void check_fail(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_equal(const char *file, int line, const char *name, int64_t actual, int64_t expected);
void check_close(const char *file, int line, const char *name, double actual, double expected, double tolerance);
void check_contains(const char *file, int line, const char *text, const char *part);
void check_status(const char *file, int line, const treadle_context *context, const char *call, treadle_status actual,
                  treadle_status expected);
void check_run(const char *name, void (*test)(void));

#endif
