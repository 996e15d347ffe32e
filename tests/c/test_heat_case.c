/* Building a heat case through calls. The command's tests cover each key's text. */
#include "files.h"

#include "data/heat_case.h"

#include <math.h>
#include <string.h>

static treadle_context *context;

static treadle_heat_case *new_case(void) {
  treadle_heat_case *problem = NULL;
  CHECK_OK(context, treadle_heat_case_create(context, &problem));
  return problem;
}

static void check_setting(const treadle_heat_case *problem, int index, const char *key, const char *value,
                          const char *unit) {
  const char *found[3] = {0};
  CHECK(treadle_heat_case_setting(problem, index, &found[0], &found[1], &found[2]));
  CHECK(strcmp(found[0], key) == 0 && strcmp(found[1], value) == 0 && strcmp(found[2], unit) == 0);
}

static void test_each_file_and_call_wins_over_the_files_before_it(void) {
  treadle_heat_case *problem = new_case();
  CHECK_OK(context, treadle_heat_case_read(context, problem, write_text("a", "probe = 1\nhold = x<1:5\ntime = 2\n")));
  CHECK_OK(context, treadle_heat_case_read(context, problem, write_text("b", "probe = 2\nsteps = 7\n")));
  CHECK(problem->probe_count == 1 && problem->probes[0].place[0] == 2 && isnan(problem->time));
  CHECK_OK(context, treadle_heat_case_set(context, problem, "probe", "3"));
  CHECK_OK(context, treadle_heat_case_set(context, problem, "probe", " 4 "));
  CHECK_OK(context, treadle_heat_case_set(context, problem, "temperature-unit", "k"));
  check_setting(problem, 0, "hold", "x<1:5", "K");
  check_setting(problem, 1, "steps", "7", "");
  check_setting(problem, 2, "probe", "3", "m");
  check_setting(problem, 3, "probe", "4", "m");
  CHECK(!treadle_heat_case_setting(problem, 5, NULL, NULL, NULL));
  CHECK(!treadle_heat_case_setting(problem, -1, NULL, NULL, NULL));
  treadle_heat_case_destroy(problem);
}

static void test_a_refused_value_leaves_no_part_behind(void) {
  treadle_heat_case *problem = new_case();
  CHECK_OK(context, treadle_heat_case_set(context, problem, "xmin", "flux:1"));
  CHECK_STATUS(context, treadle_heat_case_set(context, problem, "xmin", "flux:2+fixed:3"), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_heat_case_set(context, problem, "snapshots", "1,2,2"), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_heat_case_set(context, problem, "size", "1,-1"), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_heat_case_set(context, problem, "size", NULL), TREADLE_ERROR_ARGUMENT);
  CHECK(problem->walls[0].count == 1 && problem->snapshots.count == 0 && problem->size_count == 0);
  CHECK_EQUAL(problem->setting_count, 1);
  treadle_heat_case_destroy(problem);
}

static void test_lists_grow_and_start_again(void) {
  treadle_heat_case *problem = new_case();
  for (int round = 0; round < 2; round++) {
    CHECK_OK(context, treadle_heat_case_read(context, problem, write_text("a", "output = a.npy\ndt = 1\n")));
    for (int i = 0; i < 100; i++) CHECK_OK(context, treadle_heat_case_set(context, problem, "output", "b.npy"));
    CHECK(problem->output_count == 100 && problem->setting_count == 101);
  }
  treadle_heat_case_destroy(problem);
}

static void test_cells_are_copied(void) {
  double given[] = {1, 2, 4}, found[3] = {0};
  treadle_heat_case *problem = new_case();
  treadle_heat_result *result = NULL;
  CHECK_OK(context, treadle_heat_case_read(context, problem, write_text("a", "size=3\ncells=3\ninitial=9\nsteps=0")));
  CHECK_STATUS(context, treadle_heat_case_set_cells(context, problem, "size", given, 3), TREADLE_ERROR_ARGUMENT);
  CHECK_OK(context, treadle_heat_case_set_cells(context, problem, "initial", given, 2));
  CHECK(treadle_heat_run(context, problem, &result) != TREADLE_OK);
  CHECK_CONTAINS(treadle_context_message(context), "initial");
  CHECK_OK(context, treadle_heat_case_set_cells(context, problem, "initial", given, 3));
  given[0] = NAN;
  CHECK_OK(context, treadle_heat_run(context, problem, &result));
  treadle_heat_result_cells(result, found);
  CHECK(found[0] == 1 && found[1] == 2 && found[2] == 4);
  treadle_heat_result_destroy(result);
  treadle_heat_case_destroy(problem);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(1);
  RUN(test_each_file_and_call_wins_over_the_files_before_it);
  RUN(test_a_refused_value_leaves_no_part_behind);
  RUN(test_lists_grow_and_start_again);
  RUN(test_cells_are_copied);
  treadle_context_destroy(context);
}
