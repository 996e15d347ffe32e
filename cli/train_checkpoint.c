#include "train_checkpoint.h"

#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "progress.h"
#include "team.h"

#include <errno.h>
#include <sys/stat.h>

void settle_checkpoint(const train_request *request) {
  const char *restart = request->restart_path;
  if (request->options.checkpoint_seconds > 0 && !request->options.checkpoint)
    fail("--checkpoint-every needs a --checkpoint");
  if (restart && selection_is_wanted(&request->selection))
    fail("--restart is for one fit, and not for -v, -C or --validate");
  if (restart && (!*restart || is_standard_stream(restart))) fail("--restart needs the name of a file");
}

/* Each writing must replace the last, where a stream would hold them all. A folder is refused like any other output. */
static void require_replaceable(const char *path) {
  struct stat file;
  bool is_special = stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
  if (is_special || is_standard_stream(path) || outputs_collide(path, "-"))
    fail("%s: --checkpoint needs a file, and not a stream or a device", path);
}

static void require_apart(const char *path, const char *noun, const char *output) {
  if (path && output && outputs_collide(path, output))
    fail("%s: the checkpoint and the %s cannot go to the same place", path, noun);
}

void check_checkpoint_files(treadle_context *context, const train_request *request) {
  const char *path = request->options.checkpoint;
  require_apart(request->restart_path, "trace", request->trace_path);
  if (!path) return;
  require_replaceable(path);
  const char *inputs[] = {request->data_path, request->costs_path, request->weights_path, request->start_path};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
    if (inputs[i]) require_distinct(inputs[i], path);
  require_apart(path, "model", request->model_path);
  require_apart(path, "trace", request->trace_path);
  if (team_leads()) require_writable(context, path);
}

/* Only absence means a first run. Any other fault is the reader's to report, or the work so far would be overwritten.
 */
void choose_restart(train_request *request) {
  struct stat file;
  if (!request->restart_path) return;
  if (stat(request->restart_path, &file) == 0 || errno != ENOENT)
    request->start_path = request->restart_path;
  else
    print_note("%s does not exist yet, so the fit begins %s", request->restart_path,
               request->start_path ? "from --start" : "afresh");
}

/* Among ranks a signal saves nothing, so there is nothing to wait for. */
void protect_checkpoint(const train_request *request) {
  if (!request->options.checkpoint) return;
  if (team_size() == 1) progress_protect("solve", 0);
  interrupt_defer();
}
