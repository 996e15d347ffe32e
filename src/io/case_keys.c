#include "io/case_keys.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/case_values.h"
#include "io/tokens.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Keys that cannot stand together. */
enum {
  MATERIAL = 1 << 0,
  DIFFUSIVITY = 1 << 1,
  STEADY = 1 << 2,
  BY_TIME = 1 << 3,
  BY_STEPS = 1 << 4,
  TRANSIENT = 1 << 5,
  TOLERANCE = 1 << 6
};

typedef struct case_key {
  const char *name;
  const value_kind *kind;
  size_t offset;
  const char *unit;
  unsigned group, displaces; /* a key displaces the groups that a file gave before it */
} case_key;

static const char TEMPERATURE[] = "degrees"; /* stands for the case's own unit, if it has one */

#define AT(member) offsetof(treadle_heat_case, member)

static const case_key KEYS[] = {
    {"size", &AS_SIZE, AT(size), .unit = "m"},
    {"cells", &AS_CELLS, AT(cells), .unit = ""},
    {"conductivity", &AS_CELL_VALUES, AT(conductivity), "W/(m K)", MATERIAL, DIFFUSIVITY},
    {"density", &AS_CELL_VALUES, AT(density), "kg/m^3", MATERIAL, DIFFUSIVITY},
    {"heat-capacity", &AS_CELL_VALUES, AT(heat_capacity), "J/(kg K)", MATERIAL, DIFFUSIVITY},
    {"diffusivity", &AS_CELL_VALUES, AT(diffusivity), "m^2/s", DIFFUSIVITY, MATERIAL},
    {"initial", &AS_CELL_VALUES, AT(initial), .unit = TEMPERATURE},
    {"source", &AS_CELL_VALUES, AT(source), .unit = "W/m^3"},
    {"xmin", &AS_WALLS, AT(walls[0]), .unit = ""},
    {"xmax", &AS_WALLS, AT(walls[1]), .unit = ""},
    {"ymin", &AS_WALLS, AT(walls[2]), .unit = ""},
    {"ymax", &AS_WALLS, AT(walls[3]), .unit = ""},
    {"zmin", &AS_WALLS, AT(walls[4]), .unit = ""},
    {"zmax", &AS_WALLS, AT(walls[5]), .unit = ""},
    {"faces", &AS_WALLS, AT(all_faces), .unit = ""},
    {"hold", &AS_HOLD, AT(holds), .unit = TEMPERATURE},
    {"temperature-unit", &AS_UNIT, AT(unit), .unit = ""},
    {"steady", &AS_SWITCH, AT(steady), "", STEADY, BY_TIME | BY_STEPS | TRANSIENT | TOLERANCE},
    {"time", &AS_DURATION, AT(time), "s", BY_TIME, STEADY | BY_STEPS},
    {"steps", &AS_COUNT, AT(steps), "", BY_STEPS, STEADY | BY_TIME | TOLERANCE},
    {"dt", &AS_POSITIVE, AT(dt), "s", TRANSIENT, TOLERANCE},
    {"method", &AS_METHOD, AT(method), "", TRANSIENT, 0},
    {"rtol", &AS_TOLERANCE, AT(rtol), "", TOLERANCE, 0},
    {"precision", &AS_PRECISION, AT(is_float), "", TRANSIENT, 0},
    {"estimate-error", &AS_SWITCH, AT(estimates_error), .unit = ""},
    {"probe", &AS_PROBE, AT(probes), .unit = "m"},
    {"output", &AS_OUTPUT, AT(outputs), .unit = ""},
    {"snapshots", &AS_SCHEDULE, AT(snapshots), "s", TRANSIENT, 0},
    {"history", &AS_PATH, AT(history), "", TRANSIENT, 0},
    {"history-times", &AS_SCHEDULE, AT(history_times), "s", TRANSIENT, 0},
    {"checkpoint", &AS_PATH, AT(checkpoint), "", TRANSIENT, 0},
    {"checkpoint-every", &AS_POSITIVE, AT(checkpoint_every), "s", TRANSIENT, 0},
    {"restart", &AS_PATH, AT(restart), "", TRANSIENT, 0},
    {"rescue", &AS_PATH, AT(rescue), .unit = ""},
};

enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS, LONGEST_KEY = 16 };
_Static_assert(KEY_COUNT <= 64, "each key needs a bit of yielding_keys");

static void *member_for(const treadle_heat_case *problem, const case_key *key) { return (char *)problem + key->offset; }
static uint64_t bit_for(const case_key *key) { return UINT64_C(1) << (key - KEYS); }

static const case_key *key_named(const char *name) {
  for (const case_key *key = KEYS; key < KEYS + KEY_COUNT; key++)
    if (strcmp(name, key->name) == 0) return key;
  return NULL;
}

/* Levenshtein's distance, in thirds: a letter left out costs less, so that a short form finds its long one. */
static int64_t spelling_distance(const char *typed, const char *key) {
  enum { OMITTED = 1, WRONG = 3 };
  int64_t length = (int64_t)strnlen(key, LONGEST_KEY), row[LONGEST_KEY + 1];
  for (int j = 0; j <= length; j++) row[j] = j * OMITTED;
  for (; *typed; typed++) {
    int64_t diagonal = row[0];
    row[0] += WRONG;
    for (int j = 1; j <= length; j++) {
      int64_t matched = diagonal + (lower_case(*typed) == key[j - 1] ? 0 : WRONG);
      diagonal = row[j];
      row[j] = least(matched, least(row[j] + WRONG, row[j - 1] + OMITTED));
    }
  }
  return row[length];
}

static treadle_status refuse_key(treadle_context *context, const char *place, const char *name) {
  const case_key *nearest = KEYS;
  for (const case_key *key = KEYS; key < KEYS + KEY_COUNT; key++)
    if (spelling_distance(name, key->name) < spelling_distance(name, nearest->name)) nearest = key;
  return FAIL(context, *place ? TREADLE_ERROR_INPUT : TREADLE_ERROR_ARGUMENT, "%sunknown key %s: the nearest is '%s'",
              place, quote_text(name).text, nearest->name);
}

static void unset(treadle_heat_case *problem, const case_key *key) {
  key->kind->clear(problem, member_for(problem, key));
  int kept = 0;
  for (int i = 0; i < problem->setting_count; i++) {
    if (problem->settings[i].key == key)
      free(problem->settings[i].value);
    else
      problem->settings[kept++] = problem->settings[i];
  }
  problem->setting_count = kept;
}

/* Removes the values that a new one replaces. In a file, two for one key are more likely a mistake. */
static treadle_status make_way(const case_reader *reader, const case_key *key) {
  treadle_heat_case *problem = reader->problem;
  bool yields = problem->yielding_keys & bit_for(key);
  problem->yielding_keys &= ~bit_for(key);
  if (key->kind->repeats && !yields) return TREADLE_OK;
  for (int i = 0; reader->file && !yields && i < problem->setting_count; i++)
    if (problem->settings[i].key == key)
      return REFUSE_VALUE(reader, "it was already given on line %" PRId64, problem->settings[i].line);
  unset(problem, key);
  return TREADLE_OK;
}

static void displace_rivals(treadle_heat_case *problem, const case_key *key) {
  if (key->group == STEADY && !problem->steady) return;
  for (const case_key *rival = KEYS; rival < KEYS + KEY_COUNT; rival++)
    if ((rival->group & key->displaces) && (problem->yielding_keys & bit_for(rival))) unset(problem, rival);
}

/* Fills in the setting's value. `text` may be cut up. */
static treadle_status read_setting(const case_reader *reader, char *text, case_setting *setting) {
  const case_key *key = setting->key;
  char on[] = "true";
  if (!*text && key->kind != &AS_SWITCH) return REFUSE_VALUE(reader, "%s", "needs a value");
  if (!*text) text = on;
  TRY(make_way(reader, key));
  treadle_heat_case *problem = reader->problem;
  case_setting *grown = grow_by_one(problem->settings, problem->setting_count, sizeof *grown);
  if (grown) problem->settings = grown, setting->value = strdup(text);
  if (!setting->value) return OUT_OF_MEMORY(reader->context);
  treadle_status status = key->kind->read(reader, text, member_for(problem, key));
  if (status != TREADLE_OK && !key->kind->repeats) unset(problem, key);
  return status;
}

treadle_status case_assign(treadle_context *context, treadle_heat_case *problem, const char *file, int64_t line,
                           const char *name, const char *value) {
  char origin[MESSAGE_BYTES] = "";
  if (file) snprintf(origin, sizeof origin - LONGEST_KEY, "%s: line %" PRId64 ": ", file, line);
  case_setting setting = {.key = key_named(name), .line = line};
  if (!setting.key) return refuse_key(context, origin, name);
  strncat(origin, name, LONGEST_KEY);

  char *text = strdup(value);
  if (!text) return OUT_OF_MEMORY(context);
  treadle_status status = read_setting(&(case_reader){context, problem, origin, file}, trim_blanks(text), &setting);
  free(text);
  if (status != TREADLE_OK) {
    free(setting.value);
    return status;
  }
  problem->settings[problem->setting_count++] = setting;
  displace_rivals(problem, setting.key);
  return TREADLE_OK;
}

static void unset_all(treadle_heat_case *problem) {
  for (const case_key *key = KEYS; key < KEYS + KEY_COUNT; key++) unset(problem, key);
}

treadle_status treadle_heat_case_create(treadle_context *context, treadle_heat_case **problem) {
  *problem = allocate_zeroed(1, sizeof **problem);
  if (!*problem) return OUT_OF_MEMORY(context);
  unset_all(*problem);
  return TREADLE_OK;
}

void treadle_heat_case_destroy(treadle_heat_case *problem) {
  if (!problem) return;
  unset_all(problem);
  free(problem->settings);
  free(problem);
}

treadle_status treadle_heat_case_set(treadle_context *context, treadle_heat_case *problem, const char *key,
                                     const char *value) {
  if (!key || !value) return FAIL(context, TREADLE_ERROR_ARGUMENT, "a setting needs a key and a value");
  return case_assign(context, problem, NULL, 0, key, value);
}

treadle_status treadle_heat_case_set_cells(treadle_context *context, treadle_heat_case *problem, const char *key,
                                           const double *values, int64_t count) {
  if (!key || !values || count < 1) return FAIL(context, TREADLE_ERROR_ARGUMENT, "a setting needs a key and values");
  const case_key *known = key_named(key);
  if (!known) return refuse_key(context, "", key);
  if (known->kind != &AS_CELL_VALUES) return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s: cannot be an array", key);
  double *cells = allocate(count, sizeof *cells);
  if (!cells) return OUT_OF_MEMORY(context);

  /* It is set as a formula, which the cells then replace, so that it is listed and displaces others as one would. */
  treadle_status status = case_assign(context, problem, NULL, 0, key, "an array");
  if (status != TREADLE_OK) {
    free(cells);
    return status;
  }
  case_value *value = member_for(problem, known);
  free(value->formula);
  memcpy(cells, values, (size_t)count * sizeof *cells);
  *value = (case_value){.origin = value->origin, .cells = cells, .cell_count = count};
  return TREADLE_OK;
}

static const char *wall_unit(const char *value) {
  bool has_flux = contains_letters(value, "flux"), has_convection = contains_letters(value, "convection");
  if (has_flux) return has_convection ? "(Q in W/m^2, H in W/(m^2 K))" : "(Q in W/m^2)";
  return has_convection ? "(H in W/(m^2 K))" : "";
}

static const char *unit_of(const treadle_heat_case *problem, const case_setting *setting) {
  const case_key *key = setting->key;
  if (key->kind == &AS_WALLS) return wall_unit(setting->value);
  if (key->unit != TEMPERATURE || problem->unit == UNIT_UNSTATED) return key->unit;
  return problem->unit == UNIT_KELVIN ? "K" : "C";
}

bool treadle_heat_case_setting(const treadle_heat_case *problem, int index, const char **key, const char **value,
                               const char **unit) {
  if (index < 0 || index >= problem->setting_count) return false;
  const case_setting *setting = &problem->settings[index];
  const case_value *cells = setting->key->kind == &AS_CELL_VALUES ? member_for(problem, setting->key) : NULL;
  if (key) *key = setting->key->name;
  if (value) *value = cells && cells->path ? cells->path : setting->value;
  if (unit) *unit = unit_of(problem, setting);
  return true;
}
