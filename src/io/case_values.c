#include "io/case_values.h"

#include "base/text.h"
#include "formula/formula.h"
#include "io/tokens.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *trim_blanks(char *text) {
  text += skip_blanks(text) - text;
  char *end = text + strlen(text);
  while (end > text && is_blank(end[-1])) end--;
  *end = '\0';
  return text;
}

void *grow_by_one(void *items, int count, size_t item_bytes) {
  bool is_full = (count & (count - 1)) == 0; /* the room is a power of two */
  return is_full ? reallocarray(items, count ? 2 * (size_t)count : 1, item_bytes) : items;
}

/* Cuts off the text up to the first comma outside brackets. After the last item, `rest` is NULL. */
static char *take_item(char **rest) {
  char *item = *rest, *end = item;
  for (int depth = 0; *end && (*end != ',' || depth > 0); end++) depth += (*end == '(') - (*end == ')');
  *rest = *end ? end + 1 : NULL;
  *end = '\0';
  return trim_blanks(item);
}

/* Numbers */

static treadle_status read_finite(const case_reader *reader, const char *text, double *number) {
  formula *parsed = NULL;
  treadle_status status = formula_parse(reader->context, text, &(formula_names){0}, &parsed);
  if (status == TREADLE_ERROR_MEMORY) return status;
  *number = status == TREADLE_OK ? formula_scalar(parsed, NULL) : NAN;
  formula_destroy(parsed);
  if (isfinite(*number)) return TREADLE_OK;
  return REFUSE_VALUE(reader, "expected a finite number, such as 0.25, 1e6 or 2*pi, not %s", quote_text(text).text);
}

static treadle_status read_within(const case_reader *reader, const char *text, double lowest, double highest,
                                  const char *range, double *target) {
  double number = 0;
  TRY(read_finite(reader, text, &number));
  if (number < lowest || number > highest)
    return REFUSE_VALUE(reader, "must be %s, not %s", range, quote_text(text).text);
  *target = number;
  return TREADLE_OK;
}

static treadle_status read_whole(const case_reader *reader, const char *text, int lowest, int64_t *count) {
  double number = 0;
  TRY(read_finite(reader, text, &number));
  if (number < lowest || number > 0x1p53 || number != floor(number))
    return REFUSE_VALUE(reader, "must be a whole number from %d to 2^53, not %s", lowest, quote_text(text).text);
  *count = (int64_t)number;
  return TREADLE_OK;
}

static treadle_status read_duration(const case_reader *reader, char *text, void *member) {
  return read_within(reader, text, 0, INFINITY, "0 or more", member);
}

static treadle_status read_positive(const case_reader *reader, char *text, void *member) {
  return read_within(reader, text, nextafter(0, 1), INFINITY, "positive", member);
}

static treadle_status read_tolerance(const case_reader *reader, char *text, void *member) {
  return read_within(reader, text, nextafter(0, 1), nextafter(1, 0), "above 0 and below 1", member);
}

static treadle_status read_count(const case_reader *reader, char *text, void *member) {
  return read_whole(reader, text, 0, member);
}

static void clear_number(treadle_heat_case *problem, void *member) { (void)problem, *(double *)member = NAN; }
static void clear_count(treadle_heat_case *problem, void *member) { (void)problem, *(int64_t *)member = -1; }

const value_kind AS_DURATION = {read_duration, clear_number, false};
const value_kind AS_POSITIVE = {read_positive, clear_number, false};
const value_kind AS_TOLERANCE = {read_tolerance, clear_number, false};
const value_kind AS_COUNT = {read_count, clear_count, false};

/* A number for each axis */

static treadle_status split_axes(const case_reader *reader, char *text, char *items[AXES], int *count) {
  for (*count = 0; text && *count < AXES; ++*count) items[*count] = take_item(&text);
  return text ? REFUSE_VALUE(reader, "takes at most %d numbers, for x, y and z", AXES) : TREADLE_OK;
}

static treadle_status read_size(const case_reader *reader, char *text, void *member) {
  char *items[AXES];
  int count = 0;
  TRY(split_axes(reader, text, items, &count));
  for (int axis = 0; axis < count; axis++) TRY(read_positive(reader, items[axis], (double *)member + axis));
  reader->problem->size_count = count;
  return TREADLE_OK;
}

static treadle_status read_cell_counts(const case_reader *reader, char *text, void *member) {
  char *items[AXES];
  int count = 0;
  TRY(split_axes(reader, text, items, &count));
  for (int axis = 0; axis < count; axis++) TRY(read_whole(reader, items[axis], 1, (int64_t *)member + axis));
  reader->problem->cells_count = count;
  return TREADLE_OK;
}

static treadle_status read_probe(const case_reader *reader, char *text, void *member) {
  char *items[AXES];
  case_probe probe = {0}, **list = member;
  TRY(split_axes(reader, text, items, &probe.coordinates));
  for (int axis = 0; axis < probe.coordinates; axis++) TRY(read_finite(reader, items[axis], &probe.place[axis]));
  case_probe *grown = grow_by_one(*list, reader->problem->probe_count, sizeof probe);
  if (grown) *list = grown, probe.origin = strdup(reader->origin);
  if (!probe.origin) return OUT_OF_MEMORY(reader->context);
  grown[reader->problem->probe_count++] = probe;
  return TREADLE_OK;
}

static void clear_size(treadle_heat_case *problem, void *member) {
  problem->size_count = 0;
  for (int axis = 0; axis < AXES; axis++) clear_number(problem, (double *)member + axis);
}

static void clear_cell_counts(treadle_heat_case *problem, void *member) {
  problem->cells_count = 0;
  for (int axis = 0; axis < AXES; axis++) clear_count(problem, (int64_t *)member + axis);
}

static void clear_probes(treadle_heat_case *problem, void *member) {
  (void)member;
  while (problem->probe_count > 0) free(problem->probes[--problem->probe_count].origin);
  free(problem->probes);
  problem->probes = NULL;
}

const value_kind AS_SIZE = {read_size, clear_size, false};
const value_kind AS_CELLS = {read_cell_counts, clear_cell_counts, false};
const value_kind AS_PROBE = {read_probe, clear_probes, true};

/* Times */

static treadle_status read_schedule(const case_reader *reader, char *text, void *member) {
  static const char EVERY[] = "every:";
  case_schedule *schedule = member;
  if (same_letters_within(text, EVERY, strlen(EVERY)))
    return read_positive(reader, trim_blanks(text + strlen(EVERY)), &schedule->every);
  while (text) {
    double time = 0;
    char *item = take_item(&text);
    TRY(read_duration(reader, item, &time));
    if (schedule->count > 0 && time <= schedule->times[schedule->count - 1])
      return REFUSE_VALUE(reader, "the times must rise, but %s does not", quote_text(item).text);
    double *grown = grow_by_one(schedule->times, schedule->count, sizeof time);
    if (!grown) return OUT_OF_MEMORY(reader->context);
    schedule->times = grown;
    grown[schedule->count++] = time;
  }
  return TREADLE_OK;
}

static void clear_schedule(treadle_heat_case *problem, void *member) {
  case_schedule *schedule = member;
  free(schedule->times);
  *schedule = (case_schedule){0};
  clear_number(problem, &schedule->every);
}

const value_kind AS_SCHEDULE = {read_schedule, clear_schedule, false};

/* Choices */

/* `words` ends with NULL. */
static treadle_status read_choice(const case_reader *reader, const char *text, const char *const *words,
                                  const char *advice, int *choice) {
  for (*choice = 0; words[*choice]; ++*choice)
    if (same_letters(text, words[*choice])) return TREADLE_OK;
  return REFUSE_VALUE(reader, "must be %s, not %s", advice, quote_text(text).text);
}

static treadle_status read_switch(const case_reader *reader, char *text, void *member) {
  static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
  int choice = 0;
  TRY(read_choice(reader, text, WORDS, "true or false", &choice));
  *(bool *)member = choice % 2;
  return TREADLE_OK;
}

static treadle_status read_precision(const case_reader *reader, char *text, void *member) {
  int choice = 0;
  TRY(read_choice(reader, text, (const char *[]){"double", "float", "single", NULL}, "double or float", &choice));
  *(bool *)member = choice > 0;
  return TREADLE_OK;
}

static treadle_status read_method(const case_reader *reader, char *text, void *member) {
  static const char *const WORDS[] = {
      [HEAT_AUTO] = "auto", [HEAT_EXPLICIT] = "explicit", [HEAT_IMPLICIT] = "implicit", NULL};
  int choice = 0;
  TRY(read_choice(reader, text, WORDS, "auto, explicit or implicit", &choice));
  *(heat_method *)member = (heat_method)choice;
  return TREADLE_OK;
}

static treadle_status read_unit(const case_reader *reader, char *text, void *member) {
  int choice = 0;
  TRY(read_choice(reader, text, (const char *[]){"K", "C", "\u00B0C", NULL}, "C or K", &choice));
  *(temperature_unit *)member = choice == 0 ? UNIT_KELVIN : UNIT_CELSIUS;
  return TREADLE_OK;
}

static void clear_switch(treadle_heat_case *problem, void *member) { (void)problem, *(bool *)member = false; }
static void clear_method(treadle_heat_case *problem, void *member) { (void)member, problem->method = HEAT_AUTO; }
static void clear_unit(treadle_heat_case *problem, void *member) { (void)member, problem->unit = UNIT_UNSTATED; }

const value_kind AS_SWITCH = {read_switch, clear_switch, false};
const value_kind AS_PRECISION = {read_precision, clear_switch, false};
const value_kind AS_METHOD = {read_method, clear_method, false};
const value_kind AS_UNIT = {read_unit, clear_unit, false};

/* Files */

static treadle_status read_path(const case_reader *reader, char *text, void *member) {
  char **path = member;
  *path = strdup(text);
  return *path ? TREADLE_OK : OUT_OF_MEMORY(reader->context);
}

static treadle_status read_output(const case_reader *reader, char *text, void *member) {
  char ***list = member, **grown = grow_by_one(*list, reader->problem->output_count, sizeof *grown);
  if (!grown) return OUT_OF_MEMORY(reader->context);
  *list = grown;
  TRY(read_path(reader, text, &grown[reader->problem->output_count]));
  reader->problem->output_count++;
  return TREADLE_OK;
}

static void clear_path(treadle_heat_case *problem, void *member) {
  (void)problem;
  free(*(char **)member);
  *(char **)member = NULL;
}

static void clear_outputs(treadle_heat_case *problem, void *member) {
  (void)member;
  while (problem->output_count > 0) free(problem->outputs[--problem->output_count]);
  free(problem->outputs);
  problem->outputs = NULL;
}

const value_kind AS_PATH = {read_path, clear_path, false};
const value_kind AS_OUTPUT = {read_output, clear_outputs, true};
