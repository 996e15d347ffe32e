/* The values of a heat case that hold formulas, which stay as text until the case is run. */
#include "io/case_values.h"

#include "base/text.h"
#include "io/field_file.h"
#include "io/tokens.h"

#include <stdio.h>
#include <stdlib.h>

/* A value for each cell */

/* A relative path in a case file starts from that file's folder. */
static char *path_beside(const char *file, const char *path) {
  const char *slash = file && *path != '/' ? strrchr(file, '/') : NULL;
  char *joined = NULL;
  if (!slash) return strdup(path);
  return asprintf(&joined, "%.*s%s", (int)(slash + 1 - file), file, path) < 0 ? NULL : joined;
}

static treadle_status read_cell_values(const case_reader *reader, char *text, void *member) {
  case_value *value = member;
  value->origin = strdup(reader->origin);
  if (path_ends_with(text, ".npy"))
    value->path = path_beside(reader->file, text);
  else
    value->formula = strdup(text);
  return value->origin && (value->path || value->formula) ? TREADLE_OK : OUT_OF_MEMORY(reader->context);
}

static void clear_cell_values(treadle_heat_case *problem, void *member) {
  (void)problem;
  case_value *value = member;
  free(value->origin);
  free(value->formula);
  free(value->path);
  free(value->cells);
  *value = (case_value){0};
}

const value_kind AS_CELL_VALUES = {read_cell_values, clear_cell_values, false};

/* Cuts the text at its colons, which no formula has. False unless that gives `count` parts, and none is empty. */
static bool split_at_colons(char *text, char **parts, int count) {
  for (int i = 0; i < count; i++) {
    if (!text) return false;
    parts[i] = trim_blanks(strsep(&text, ":"));
    if (!*parts[i]) return false;
  }
  return !text;
}

/* Faces */

static const struct {
  const char *name, *form;
  int values;
  bool adds_up;
} WALL_FORMS[] = {
    [WALL_INSULATED] = {"insulated", "insulated", 0, false},
    [WALL_FIXED] = {"fixed", "fixed:T", 1, false},
    [WALL_FLUX] = {"flux", "flux:Q", 1, true},
    [WALL_CONVECTION] = {"convection", "convection:H:T", 2, true},
    [WALL_RADIATION] = {"radiation", "radiation:EMISSIVITY:T", 2, true},
    [WALL_PERIODIC] = {"periodic", "periodic", 0, false},
};

/* Whether the text starts with the name of a kind, and then has a colon, another wall or nothing. */
static bool starts_wall(const char *text, wall_kind *kind) {
  text = skip_blanks(text);
  for (*kind = WALL_INSULATED; *kind <= WALL_PERIODIC; ++*kind) {
    size_t length = strlen(WALL_FORMS[*kind].name);
    if (!same_letters_within(text, WALL_FORMS[*kind].name, length)) continue;
    char next = *skip_blanks(text + length);
    return next == ':' || next == '+' || next == '\0';
  }
  return false;
}

/* Cuts off the text up to a plus that joins two walls. After the last, `rest` is NULL. */
static char *take_wall(char **rest) {
  char *text = *rest, *plus = strchr(text, '+');
  wall_kind kind = WALL_INSULATED;
  while (plus && !starts_wall(plus + 1, &kind)) plus = strchr(plus + 1, '+');
  *rest = plus ? plus + 1 : NULL;
  if (plus) *plus = '\0';
  return trim_blanks(text);
}

static void release_wall(case_wall *wall) {
  free(wall->origin);
  free(wall->formulas[0]);
  free(wall->formulas[1]);
}

static treadle_status add_wall(const case_reader *reader, char *text, case_walls *walls) {
  quotation given = quote_text(text);
  wall_kind kind = WALL_INSULATED;
  char *parts[3] = {0};
  if (!starts_wall(text, &kind))
    return REFUSE_VALUE(
        reader, "must be fixed:T, flux:Q, insulated, convection:H:T, radiation:EMISSIVITY:T or periodic, not %s",
        given.text);
  if (!split_at_colons(text, parts, 1 + WALL_FORMS[kind].values))
    return REFUSE_VALUE(reader, "expected %s, not %s", WALL_FORMS[kind].form, given.text);
  if (walls->count > 0 && !(WALL_FORMS[kind].adds_up && WALL_FORMS[walls->items[0].kind].adds_up))
    return REFUSE_VALUE(reader, "%s cannot be added to %s: only flux, convection and radiation add up",
                        WALL_FORMS[kind].name, WALL_FORMS[walls->items[0].kind].name);

  case_wall *grown = grow_by_one(walls->items, walls->count, sizeof *grown);
  if (!grown) return OUT_OF_MEMORY(reader->context);
  walls->items = grown;
  case_wall wall = {.origin = strdup(reader->origin), .kind = kind};
  bool fits = wall.origin != NULL;
  for (int i = 0; i < 2 && parts[1 + i]; i++) {
    wall.formulas[i] = strdup(parts[1 + i]);
    fits = fits && wall.formulas[i];
  }
  if (fits) grown[walls->count++] = wall;
  if (!fits) release_wall(&wall);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(reader->context);
}

static treadle_status read_walls(const case_reader *reader, char *text, void *member) {
  case_walls *walls = member;
  int before = walls->count;
  treadle_status status = TREADLE_OK;
  while (text && status == TREADLE_OK) status = add_wall(reader, take_wall(&text), walls);
  while (status != TREADLE_OK && walls->count > before) release_wall(&walls->items[--walls->count]);
  return status;
}

static void clear_walls(treadle_heat_case *problem, void *member) {
  (void)problem;
  case_walls *walls = member;
  while (walls->count > 0) release_wall(&walls->items[--walls->count]);
  free(walls->items);
  walls->items = NULL;
}

const value_kind AS_WALLS = {read_walls, clear_walls, true};

/* Held regions */

static void release_hold(case_hold *hold) {
  free(hold->origin);
  free(hold->region);
  free(hold->temperature);
}

static treadle_status read_hold(const case_reader *reader, char *text, void *member) {
  quotation given = quote_text(text);
  char *parts[2];
  if (!split_at_colons(text, parts, 2))
    return REFUSE_VALUE(reader, "expected REGION:T, such as x<0.1:100, not %s", given.text);
  case_hold **list = member, *grown = grow_by_one(*list, reader->problem->hold_count, sizeof *grown);
  if (!grown) return OUT_OF_MEMORY(reader->context);
  *list = grown;
  case_hold hold = {strdup(reader->origin), strdup(parts[0]), strdup(parts[1])};
  if (!hold.origin || !hold.region || !hold.temperature) {
    release_hold(&hold);
    return OUT_OF_MEMORY(reader->context);
  }
  grown[reader->problem->hold_count++] = hold;
  return TREADLE_OK;
}

static void clear_holds(treadle_heat_case *problem, void *member) {
  (void)member;
  while (problem->hold_count > 0) release_hold(&problem->holds[--problem->hold_count]);
  free(problem->holds);
  problem->holds = NULL;
}

const value_kind AS_HOLD = {read_hold, clear_holds, true};
