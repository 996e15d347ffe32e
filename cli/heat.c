/* treadle heat: temperatures in a rod, a plate or a block. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "heat_report.h"
#include "heat_request.h"
#include "interrupt.h"
#include "progress.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { RESCUE_SECONDS = 2 }; /* after which the library saves a run that is cancelled */

static bool saves_the_state(const char *key) { return strcmp(key, "checkpoint") == 0 || strcmp(key, "rescue") == 0; }

static bool names_an_output(const char *key) {
  return strcmp(key, "output") == 0 || strcmp(key, "history") == 0 || saves_the_state(key);
}

static bool names_an_array(const char *value) {
  const char *ending = strrchr(value, '.');
  return ending && strcasecmp(ending, ".npy") == 0;
}

/* As "plate-003.png" is of "plate.png". */
static bool is_snapshot_of(const char *path, const char *output) {
  const char *ending = strrchr(output, '.');
  size_t stem = ending ? (size_t)(ending - output) : 0;
  if (!ending || strncmp(path, output, stem) != 0 || path[stem] != '-') return false;
  size_t digits = strspn(path + stem + 1, "0123456789");
  return digits > 0 && strcmp(path + stem + 1 + digits, ending) == 0;
}

/* A checkpoint may replace the one that the run started from. */
static void require_inputs_spared(const heat_request *request, const char *output_key, const char *output) {
  const char *key = NULL, *value = NULL;
  if (request->line.files[0]) require_distinct(request->line.files[0], output);
  for (int i = 0; treadle_heat_case_setting(request->problem, i, &key, &value, NULL); i++) {
    bool is_input = strcmp(key, "restart") == 0 ? !saves_the_state(output_key) : names_an_array(value);
    if (is_input && !names_an_output(key)) require_distinct(value, output);
  }
}

/* A file that has a snapshot's name may be a link to an input. */
static void require_inputs_spared_by_snapshots(const heat_request *request, const char *output) {
  char path[2 * PATH_MAX];
  int folder_length = (int)(base_name(output) - output);
  snprintf(path, sizeof path, "%.*s.", folder_length, output);
  DIR *folder = opendir(path);
  for (const struct dirent *file = NULL; folder && (file = readdir(folder));) {
    snprintf(path, sizeof path, "%.*s%s", folder_length, output, file->d_name);
    if (is_snapshot_of(path, output)) require_inputs_spared(request, "output", path);
  }
  if (folder) closedir(folder);
}

static void require_other_files_spared(const heat_request *request, const char *output_key, const char *output) {
  const char *key = NULL, *value = NULL;
  full_path written = resolve_path(output);
  bool has_snapshots = strcmp(output_key, "output") == 0 && heat_setting(request->problem, "snapshots");
  for (int i = 0; treadle_heat_case_setting(request->problem, i, &key, &value, NULL); i++) {
    bool is_file = names_an_output(key) || names_an_array(value) || strcmp(key, "restart") == 0;
    if (is_file && has_snapshots && is_snapshot_of(resolve_path(value).text, written.text))
      fail("%s: a snapshot of %s could overwrite it", value, output);
    bool is_rival = strcmp(key, output_key) != 0 && !(saves_the_state(key) && saves_the_state(output_key));
    if (names_an_output(key) && is_rival && outputs_collide(value, output))
      fail("%s is named as both the %s and the %s", output, output_key, key);
  }
  require_inputs_spared(request, output_key, output);
  if (has_snapshots) require_inputs_spared_by_snapshots(request, output);
}

/* Returns where the report goes. */
static FILE *check_outputs(treadle_context *context, const heat_request *request) {
  FILE *report = stdout;
  const char *key = NULL, *path = NULL;
  for (int i = 0; treadle_heat_case_setting(request->problem, i, &key, &path, NULL); i++) {
    if (!names_an_output(key)) continue;
    if (strcmp(key, "history") == 0 && heat_setting(request->problem, "restart") && !is_standard_stream(path) &&
        input_bytes(path) > 0)
      fail("%s: a restarted history would replace its rows, so give it a new name", path);
    require_writable(context, path);
    require_other_files_spared(request, key, path);
    if (report_stream(path, request->line.json) != stdout) report = stderr;
  }
  return report;
}

/* Gives an interrupted run somewhere to keep its work, under a name that nothing has. */
static void choose_rescue(treadle_context *context, treadle_heat_case *problem) {
  if (heat_setting(problem, "rescue")) return;
  char path[64] = "heat.checkpoint";
  struct stat taken;
  for (int number = 2; lstat(path, &taken) == 0; number++) snprintf(path, sizeof path, "heat-%d.checkpoint", number);
  require(context, treadle_heat_case_set(context, problem, "rescue", path));
}

void run_heat(treadle_context *context, char **words) {
  heat_request request = read_heat_request(context, words);
  FILE *stream = check_outputs(context, &request);
  choose_rescue(context, request.problem);
  progress_follow(context, request.quiet);
  progress_forecast("solve");
  if (heat_setting(request.problem, "checkpoint"))
    progress_protect("solve", 0);
  else if (heat_setting(request.problem, "time") || heat_setting(request.problem, "steps"))
    progress_protect("solve", RESCUE_SECONDS);
  interrupt_defer();

  treadle_heat_result *result = NULL;
  require(context, treadle_heat_run(context, request.problem, &result));
  heat_outcome outcome = {request.problem, result, TREADLE_HEAT_REPORT_INIT};
  treadle_heat_result_report(result, &outcome.report);
  if (request.line.json)
    print_heat_json(&outcome);
  else if (!request.quiet)
    print_heat_summary(stream, &outcome);
  else if (stream == stdout)
    print_heat_probes(&outcome);
  if (!outcome.report.converged) finish_out_of_tolerance("not converged: %s", outcome.report.reason);
}
