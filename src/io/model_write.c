/* A model to text. All threads format runs of weights, while the calling one also writes them in order. */
#include "io/model_write.h"

#include "base/charconv.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "data/losses.h"
#include "data/solvers.h"
#include "io/format_number.h"
#include "io/model_header.h"
#include "io/output_file.h"
#include "io/pipeline.h"

#include <stdlib.h>

/* About 170 kB of text: long enough for one write(), and still in cache when that comes. */
enum { RUN_WEIGHTS = 8192 };

typedef struct {
  OWN_CACHE_LINE char *text;
  int64_t length;
} formatted_run;

typedef struct {
  const treadle_model *model;
  int64_t weights;
  output_file *output;
  formatted_run *slots;
} model_writer;

static bool append_text(buffer *text, const char *more) { return buffer_append(text, more, (int64_t)strlen(more)); }

/* Whole numbers up to 10^17 come out as "%d" would print them. */
static bool append_item(buffer *text, const char *before, double value) {
  char number[NUMBER_BYTES];
  return append_text(text, before) &&
         buffer_append(text, number, format_number(number, value, FULL_PRECISION) - number);
}

bool append_labels(buffer *text, const char *key, const treadle_model *model) {
  bool fits = append_text(text, key);
  for (int i = 0; fits && i < model->classes; i++) fits = append_item(text, " ", model->labels[i]);
  return fits;
}

/* In the fewest digits, so that it reads as it was typed. */
static bool append_parameter(buffer *text, double parameter) {
  char number[NUMBER_BYTES];
  return append_text(text, " ") &&
         buffer_append(text, number, format_shortest_number(number, sizeof number, parameter) - number);
}

static bool append_kind(buffer *text, model_kind kind) {
  if (kind.solver != TREADLE_NO_SOLVER)
    return append_text(text, "solver_type ") && append_text(text, solver_numbered(kind.solver)->name);
  const loss_facts *loss = loss_numbered(kind.loss);
  return append_item(text, "treadle_format ", MODEL_FORMAT) && append_text(text, "\ntask ") &&
         append_text(text, model_task_name(kind.task)) && append_text(text, "\nloss ") &&
         append_text(text, loss->name) &&
         (loss->range == PARAMETER_NONE || append_parameter(text, kind.loss_parameter)) &&
         (kind.l1_ratio == 0 || (append_text(text, "\nl1_ratio") && append_parameter(text, kind.l1_ratio)));
}

static treadle_status write_header(const treadle_model *model, output_file *output) {
  buffer text = {0};
  bool fits =
      append_kind(&text, model->kind) && append_item(&text, "\nnr_class ", model->classes) &&
      (!model->labels || append_labels(&text, "\nlabel", model)) &&
      append_item(&text, "\nnr_feature ", (double)model->features) && append_item(&text, "\nbias ", model->bias) &&
      (!model_keeps_rho(model->kind) || append_item(&text, "\nrho ", model->rho)) && append_text(&text, "\nw\n");
  treadle_status status = fits ? output_write(output, text.bytes, text.length) : OUT_OF_MEMORY(output->context);
  buffer_release(&text);
  return status;
}

static bool claim_run(void *job, const pipeline_task *task) {
  const model_writer *writer = job;
  return task->number * RUN_WEIGHTS < writer->weights;
}

static void format_run(void *job, const pipeline_task *task) {
  const model_writer *writer = job;
  formatted_run *run = &writer->slots[task->slot];
  const double *weights = writer->model->weights;
  int64_t first = task->number * RUN_WEIGHTS, end = least(first + RUN_WEIGHTS, writer->weights);
  int64_t columns = writer->model->columns, line_end = round_up(first + 1, columns);
  char *text = run->text;
  for (int64_t i = first; i < end; i++) {
    text = format_number(text, weights[i], FULL_PRECISION);
    *text++ = ' ';
    if (i + 1 < line_end) continue;
    *text++ = '\n';
    line_end += columns;
  }
  run->length = text - run->text;
}

static treadle_status write_run(void *job, int64_t number, int slot) {
  const model_writer *writer = job;
  TRY(output_write(writer->output, writer->slots[slot].text, writer->slots[slot].length));
  int64_t done = least((number + 1) * RUN_WEIGHTS, writer->weights);
  return report_progress(writer->output->context, "write", (double)done / (double)writer->weights);
}

static treadle_status write_weights(treadle_context *context, const treadle_model *model, output_file *output) {
  int64_t weights = model_rows(model) * model->columns;
  int64_t run_bytes = least(weights, RUN_WEIGHTS) * (NUMBER_BYTES + 2);
  int threads = threads_for(context->threads, weights, 2 * RUN_WEIGHTS), slots = pipeline_slots(threads);
  model_writer writer = {model, weights, output, pipeline_allocate(slots, sizeof *writer.slots)};
  char *text = allocate(slots * run_bytes, 1);
  for (int slot = 0; text && writer.slots && slot < slots; slot++) writer.slots[slot].text = text + slot * run_bytes;
  const pipeline_stages stages = {&writer, claim_run, format_run, write_run};
  treadle_status status = text && writer.slots ? pipeline_run(context, threads, &stages) : OUT_OF_MEMORY(context);
  free(text);
  free(writer.slots);
  return status;
}

treadle_status treadle_model_write(treadle_context *context, const treadle_model *model, const char *path) {
  output_file output;
  TRY(output_open(context, path, &output));
  treadle_status status = write_header(model, &output);
  if (status == TREADLE_OK) status = write_weights(context, model, &output);
  return output_finish(&output, status);
}
