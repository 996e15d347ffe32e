/* Case files. What one sets must be accepted again, and mean the same, when it is set by calls. */
#include "harness.h"
#include "treadle/heat.h"

#include <string.h>

static void check_settings_repeat(treadle_context *context, const treadle_heat_case *problem) {
  treadle_heat_case *copy = NULL;
  const char *key = NULL, *value = NULL, *unit = NULL, *copied_key = NULL, *copied_value = NULL, *copied_unit = NULL;
  CHECK_OK(context, treadle_heat_case_create(context, &copy));
  for (int i = 0; treadle_heat_case_setting(problem, i, &key, &value, NULL); i++)
    CHECK_OK(context, treadle_heat_case_set(context, copy, key, value));
  for (int i = 0; treadle_heat_case_setting(problem, i, &key, &value, &unit); i++) {
    CHECK(treadle_heat_case_setting(copy, i, &copied_key, &copied_value, &copied_unit));
    CHECK(strcmp(key, copied_key) == 0 && strcmp(value, copied_value) == 0 && strcmp(unit, copied_unit) == 0);
  }
  treadle_heat_case_destroy(copy);
}

void fuzz(treadle_context *context, fuzz_input input) {
  const char *path = file_holding(input);
  treadle_heat_case *problem = NULL;
  CHECK_OK(context, treadle_heat_case_create(context, &problem));
  if (is_accepted(context, treadle_heat_case_read(context, problem, path), path))
    check_settings_repeat(context, problem);
  treadle_heat_case_destroy(problem);
}
