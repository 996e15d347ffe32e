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
#include "io/model_schema.h"
#include "io/output_file.h"
#include "io/pipeline.h"

#include <inttypes.h>
#include <stdlib.h>

/* About 170 kB of text: long enough for one write(), and still in cache when that comes. */
enum { RUN_WEIGHTS = 8192 };

typedef struct {
  OWN_CACHE_LINE char *text;
  int64_t length;
  double *spread; /* room for a run of the full array, where the model does not hold that */
} formatted_run;

typedef struct {
  const treadle_model *model;
  bool is_listed; /* only the model's own rows are written, each after its index */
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

static bool append_labels(buffer *text, const treadle_model *model) {
  bool fits = append_text(text, "\nlabel");
  for (int i = 0; fits && i < model->classes; i++) fits = append_item(text, " ", model->labels[i]);
  return fits;
}

/* In the fewest digits, so that it reads as it was typed. */
static bool append_parameter(buffer *text, double parameter) {
  char number[NUMBER_BYTES];
  return append_text(text, " ") &&
         buffer_append(text, number, format_shortest_number(number, sizeof number, parameter) - number);
}

static bool append_version(buffer *text, const treadle_model *model, bool is_listed) {
  const bool needs_latest = is_listed || !schema_is_plain(&model->schema);
  if (!needs_latest && model->kind.solver != TREADLE_NO_SOLVER) return true;
  return append_item(text, "treadle_format ", needs_latest ? MODEL_FORMAT : FIRST_MODEL_FORMAT) &&
         append_text(text, "\n");
}

static bool append_kind(buffer *text, model_kind kind) {
  if (kind.solver != TREADLE_NO_SOLVER)
    return append_text(text, "solver_type ") && append_text(text, solver_numbered(kind.solver)->name);
  const loss_facts *loss = loss_numbered(kind.loss);
  return append_text(text, "task ") && append_text(text, model_task_name(kind.task)) && append_text(text, "\nloss ") &&
         append_text(text, loss->name) &&
         (loss->range == PARAMETER_NONE || append_parameter(text, kind.loss_parameter)) &&
         (kind.l1_ratio == 0 || (append_text(text, "\nl1_ratio") && append_parameter(text, kind.l1_ratio)));
}

static treadle_status write_header(const treadle_model *model, bool is_listed, output_file *output) {
  buffer text = {0};
  bool fits = append_version(&text, model, is_listed) && append_kind(&text, model->kind) &&
              append_item(&text, "\nnr_class ", model->classes) && (!model->labels || append_labels(&text, model)) &&
              append_item(&text, "\nnr_feature ", (double)treadle_model_features(model)) &&
              (!is_listed || append_item(&text, "\nnr_listed ", (double)model->features)) &&
              append_item(&text, "\nbias ", model->bias) &&
              (!model_keeps_rho(model->kind) || append_item(&text, "\nrho ", model->rho)) &&
              append_schema(&text, &model->schema) && append_text(&text, "\nw\n");
  treadle_status status = fits ? output_write(output, text.bytes, text.length) : OUT_OF_MEMORY(output->context);
  buffer_release(&text);
  return status;
}

static bool claim_run(void *job, const pipeline_task *task) {
  const model_writer *writer = job;
  return task->number * RUN_WEIGHTS < writer->weights;
}

static const double *weights_of_run(const treadle_model *model, int64_t first, int64_t count, double *spread) {
  if (!spread) return model->weights + first;
  memset(spread, 0, (size_t)count * sizeof *spread);
  model_spread_weights(model, first, count, spread);
  return spread;
}

static void format_run(void *job, const pipeline_task *task) {
  const model_writer *writer = job;
  formatted_run *run = &writer->slots[task->slot];
  int64_t first = task->number * RUN_WEIGHTS, end = least(first + RUN_WEIGHTS, writer->weights);
  int64_t columns = writer->model->columns, line_end = round_up(first + 1, columns);
  const double *weights = weights_of_run(writer->model, first, end - first, run->spread);
  char *text = run->text;
  for (int64_t i = first; i < end; i++) {
    if (writer->is_listed && i + columns == line_end) {
      text = format_number(text, (double)(model_feature_of_row(writer->model, i / columns) + 1), FULL_PRECISION);
      *text++ = ' ';
    }
    text = format_number(text, weights[i - first], FULL_PRECISION);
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

static treadle_status write_weights(treadle_context *context, const treadle_model *model, bool is_listed,
                                    output_file *output) {
  int64_t weights = (is_listed ? model_rows(model) : model_full_rows(model)) * model->columns;
  int64_t run_bytes = least(weights, RUN_WEIGHTS) * (NUMBER_BYTES + 2) * (1 + is_listed);
  int threads = threads_for(context->threads, weights, 2 * RUN_WEIGHTS), slots = pipeline_slots(threads);
  model_writer writer = {model, is_listed, weights, output, pipeline_allocate(slots, sizeof *writer.slots)};
  char *text = allocate(slots * run_bytes, 1);
  bool spreads = model_is_sparse(model) && !is_listed;
  double *spread = spreads ? allocate(slots, RUN_WEIGHTS * sizeof *spread) : NULL;
  bool fits = text && writer.slots && (spread || !spreads);
  for (int64_t slot = 0; fits && slot < slots; slot++)
    writer.slots[slot] = (formatted_run){text + slot * run_bytes, 0, spreads ? spread + slot * RUN_WEIGHTS : NULL};
  const pipeline_stages stages = {&writer, claim_run, format_run, write_run, NULL};
  treadle_status status = fits ? pipeline_run(context, threads, &stages) : OUT_OF_MEMORY(context);
  free(text);
  free(spread);
  free(writer.slots);
  return status;
}

static treadle_status write_model(treadle_context *context, const treadle_model *model, bool is_listed,
                                  const char *path) {
  output_file output;
  TRY(output_open(context, path, &output));
  treadle_status status = write_header(model, is_listed, &output);
  if (status == TREADLE_OK) status = write_weights(context, model, is_listed, &output);
  return output_finish(&output, status);
}

treadle_status model_write_in_full(treadle_context *context, const treadle_model *model, const char *path) {
  int64_t weights = treadle_model_features(model) * model->columns;
  if (weights <= MOST_MODEL_WEIGHTS) return write_model(context, model, false, path);
  return FAIL(context, TREADLE_ERROR_INPUT,
              "%s: with its zeros the model has %" PRId64 " weights, but the limit is %" PRId64, path, weights,
              MOST_MODEL_WEIGHTS);
}

treadle_status treadle_model_write(treadle_context *context, const treadle_model *model, const char *path) {
  int64_t span = treadle_model_features(model);
  bool is_listed = span > SPARSE_FILE_FEATURES && model->features * SPARSE_FILE_RATIO < span;
  return is_listed ? write_model(context, model, true, path) : model_write_in_full(context, model, path);
}
