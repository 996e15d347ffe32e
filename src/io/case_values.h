/* The kinds of value that a key of a heat case may have: how each is read, and what stands for none. */
#ifndef TREADLE_IO_CASE_VALUES_H
#define TREADLE_IO_CASE_VALUES_H

#include "base/error.h"
#include "data/heat_case.h"

typedef struct {
  treadle_context *context;
  treadle_heat_case *problem;
  const char *origin; /* begins every message */
  const char *file;   /* the case file that is being read, or NULL */
} case_reader;

#define REFUSE_VALUE(reader, format, ...)                                                                              \
  FAIL((reader)->context, (reader)->file ? TREADLE_ERROR_INPUT : TREADLE_ERROR_ARGUMENT, "%s: " format,                \
       (reader)->origin, __VA_ARGS__)

/* `member` is where in the case the value goes. A list whose count is a member too is found through the case. */
typedef struct {
  treadle_status (*read)(const case_reader *reader, char *text, void *member); /* may cut the text up */
  void (*clear)(treadle_heat_case *problem, void *member);
  bool repeats;
} value_kind;

extern const value_kind AS_SIZE, AS_CELLS, AS_CELL_VALUES, AS_WALLS, AS_HOLD, AS_UNIT, AS_SWITCH, AS_DURATION,
    AS_POSITIVE, AS_TOLERANCE, AS_COUNT, AS_METHOD, AS_PRECISION, AS_PROBE, AS_OUTPUT, AS_SCHEDULE, AS_PATH;

/* Cuts the blanks from both ends. */
char *trim_blanks(char *text);

/* Makes room for item number `count` in an array that has only ever grown this way. NULL without memory. */
void *grow_by_one(void *items, int count, size_t item_bytes);

#endif
