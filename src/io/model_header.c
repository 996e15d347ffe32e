#include "io/model_header.h"

#include "data/dataset.h"
#include "data/losses.h"
#include "data/solvers.h"
#include "io/file_error.h"
#include "io/model_schema.h"
#include "io/parse_number.h"
#include "io/tokens.h"

#include <limits.h>
#include <stdlib.h>

typedef enum {
  KEY_FORMAT,
  KEY_SOLVER,
  KEY_TASK,
  KEY_LOSS,
  KEY_L1_RATIO,
  KEY_CLASSES,
  KEY_LABELS,
  KEY_FEATURES,
  KEY_LISTED,
  KEY_BIAS,
  KEY_RHO,
  KEY_WEIGHTS,
  KEY_COUNT
} header_key;

static const char *const KEY_NAMES[KEY_COUNT] = {[KEY_FORMAT] = "treadle_format",
                                                 [KEY_SOLVER] = "solver_type",
                                                 [KEY_TASK] = "task",
                                                 [KEY_LOSS] = "loss",
                                                 [KEY_L1_RATIO] = "l1_ratio",
                                                 [KEY_CLASSES] = "nr_class",
                                                 [KEY_LABELS] = "label",
                                                 [KEY_FEATURES] = "nr_feature",
                                                 [KEY_LISTED] = "nr_listed",
                                                 [KEY_BIAS] = "bias",
                                                 [KEY_RHO] = "rho",
                                                 [KEY_WEIGHTS] = "w"};

static const char *const TASK_NAMES[] = {[TREADLE_TASK_CLASSIFICATION] = "classification",
                                         [TREADLE_TASK_REGRESSION] = "regression",
                                         [TREADLE_TASK_ONE_CLASS] = "one-class",
                                         [TREADLE_TASK_RANKING] = "ranking"};

const char *model_task_name(treadle_task task) { return TASK_NAMES[task]; }

typedef struct {
  input_file *input;
  buffer line;
  int64_t line_of[KEY_COUNT]; /* 0 until the key is seen */
  model_kind kind;
  double version, classes, features, listed, bias, rho;
  buffer labels; /* of int */
  schema_reader schema;
} model_header;

#define REFUSE_AT(header, line, ...) FAIL_AT_LINE((header)->input->context, (header)->input->name, line, __VA_ARGS__)
#define REFUSE(header, ...) REFUSE_AT(header, (header)->input->lines, __VA_ARGS__)

static treadle_status read_number(model_header *header, header_key key, token word, double *value) {
  if (parse_number(word.begin, value) == word.end) return TREADLE_OK;
  return REFUSE(header, "%s %s: %s", KEY_NAMES[key], number_fault(word), quote(word).text);
}

static treadle_status read_whole_number(model_header *header, header_key key, token word, int lowest, int highest,
                                        double *value) {
  TRY(read_number(header, key, word, value));
  if (*value >= lowest && *value <= highest && *value == (int)*value) return TREADLE_OK;
  return REFUSE(header, "%s is not a whole number from %d to %d: %s", KEY_NAMES[key], lowest, highest,
                quote(word).text);
}

static treadle_status read_labels(model_header *header, token word) {
  for (; !token_is_empty(word); word = token_at(word.end)) {
    double value = 0;
    TRY(read_whole_number(header, KEY_LABELS, word, INT_MIN, INT_MAX, &value));
    if (!buffer_append(&header->labels, &(int){(int)value}, sizeof(int))) return OUT_OF_MEMORY(header->input->context);
  }
  return TREADLE_OK;
}

static treadle_status check_line_ends(model_header *header, header_key key, const char *rest) {
  token extra = token_at(rest);
  return token_is_empty(extra) ? TREADLE_OK
                               : REFUSE(header, "unexpected %s after %s", quote(extra).text, KEY_NAMES[key]);
}

static treadle_status read_format(model_header *header, token word) {
  TRY(read_whole_number(header, KEY_FORMAT, word, 1, INT_MAX, &header->version));
  if (header->version <= MODEL_FORMAT) return check_line_ends(header, KEY_FORMAT, word.end);
  return REFUSE(header, "this model has format %d, and Treadle %s reads up to format %d: use a later Treadle",
                (int)header->version, TREADLE_VERSION, MODEL_FORMAT);
}

static treadle_status read_solver(model_header *header, token word) {
  const solver_facts *solver = solver_named(word.begin, (size_t)(word.end - word.begin));
  if (!solver) return REFUSE(header, "unknown solver %s", quote(word).text);
  header->kind = model_kind_of_solver(solver->number);
  return TREADLE_OK;
}

static treadle_status read_task(model_header *header, token word) {
  for (size_t task = TREADLE_TASK_CLASSIFICATION; task < sizeof TASK_NAMES / sizeof *TASK_NAMES; task++) {
    if (!token_equals(word, TASK_NAMES[task])) continue;
    header->kind.task = (treadle_task)task;
    return TREADLE_OK;
  }
  return REFUSE(header, "unknown task %s", quote(word).text);
}

static bool is_in_range(parameter_range range, double parameter) {
  if (range == PARAMETER_TUBE) return parameter >= 0;
  return parameter > 0 && (range != PARAMETER_FRACTION || parameter < 1);
}

/* A name, then the parameter if that loss has one. */
static treadle_status read_loss(model_header *header, token word) {
  treadle_loss loss = TREADLE_LOSS_OF_SOLVER + 1;
  while (loss_numbered(loss) && !token_equals(word, loss_numbered(loss)->name)) loss++;
  const loss_facts *facts = loss_numbered(loss);
  if (!facts) return REFUSE(header, "unknown loss %s", quote(word).text);
  header->kind.loss = loss;
  if (facts->range == PARAMETER_NONE) return check_line_ends(header, KEY_LOSS, word.end);

  token parameter = token_at(word.end);
  if (token_is_empty(parameter)) return REFUSE(header, "the loss %s lacks its parameter", facts->name);
  TRY(read_number(header, KEY_LOSS, parameter, &header->kind.loss_parameter));
  if (!is_in_range(facts->range, header->kind.loss_parameter))
    return REFUSE(header, "the loss %s cannot have the parameter %s", facts->name, quote(parameter).text);
  return check_line_ends(header, KEY_LOSS, parameter.end);
}

static treadle_status read_l1_ratio(model_header *header, token word) {
  TRY(read_number(header, KEY_L1_RATIO, word, &header->kind.l1_ratio));
  if (header->kind.l1_ratio >= 0 && header->kind.l1_ratio <= 1) return TREADLE_OK;
  return REFUSE(header, "l1_ratio is not a number from 0 to 1: %s", quote(word).text);
}

/* `word` is the first after the key. */
static treadle_status read_value(model_header *header, header_key key, token word) {
  if (key == KEY_WEIGHTS) return check_line_ends(header, key, word.begin);
  if (token_is_empty(word)) return REFUSE(header, "%s has no value", KEY_NAMES[key]);
  if (key == KEY_FORMAT) return read_format(header, word);
  if (key == KEY_LOSS) return read_loss(header, word);
  if (key == KEY_LABELS) return read_labels(header, word);
  TRY(check_line_ends(header, key, word.end));
  switch (key) {
  case KEY_SOLVER: return read_solver(header, word);
  case KEY_TASK: return read_task(header, word);
  case KEY_L1_RATIO: return read_l1_ratio(header, word);
  case KEY_CLASSES: return read_whole_number(header, key, word, 1, MOST_CLASSES, &header->classes);
  case KEY_FEATURES: return read_whole_number(header, key, word, 0, MOST_COLUMNS, &header->features);
  case KEY_LISTED: return read_whole_number(header, key, word, 0, MOST_COLUMNS, &header->listed);
  case KEY_BIAS: return read_number(header, key, word, &header->bias);
  case KEY_RHO: return read_number(header, key, word, &header->rho);
  default: return TREADLE_OK;
  }
}

static bool is_treadles(const model_header *header) { return header->line_of[KEY_FORMAT] != 0; }

static treadle_status read_line(model_header *header) {
  text_piece line;
  int error = input_take(header->input, 1, &header->line, &line);
  if (error) return input_fail(header->input, error);
  if (line.begin < line.end) header->input->lines++;
  if (line.begin == line.end || (line.lacked_line_end && !token_equals(token_at(line.begin), "w")))
    return REFUSE(header, "the file is cut off before the line '%s' and the weights", KEY_NAMES[KEY_WEIGHTS]);

  token word = token_at(line.begin);
  if (token_is_empty(word)) return TREADLE_OK;
  if (is_schema_key(word)) return schema_read_line(&header->schema, word);
  header_key key = 0;
  while (key < KEY_COUNT && !token_equals(word, KEY_NAMES[key])) key++;
  if (key == KEY_COUNT)
    return REFUSE(header, "unknown key %s%s", quote(word).text,
                  is_treadles(header) || header->line_of[KEY_SOLVER]
                      ? ""
                      : ": this is not a LIBLINEAR model, nor one of Treadle's");
  if (header->line_of[key]) return REFUSE(header, "%s appears twice", KEY_NAMES[key]);
  header->line_of[key] = header->input->lines;
  return read_value(header, key, token_at(word.end));
}

/* For messages. */
static const char *kind_name(model_kind kind) {
  return kind.solver == TREADLE_NO_SOLVER ? treadle_loss_name(kind.loss) : solver_numbered(kind.solver)->name;
}

/* The keys that say what kind of model it is. */
static treadle_status check_kind(model_header *header) {
  const int64_t *line_of = header->line_of;
  bool names_solver = !is_treadles(header) || (header->version > FIRST_MODEL_FORMAT && line_of[KEY_SOLVER]);
  for (header_key key = KEY_SOLVER; key <= KEY_L1_RATIO; key++) {
    bool wanted = (key == KEY_SOLVER) == names_solver;
    if (wanted && !line_of[key] && key != KEY_L1_RATIO)
      return REFUSE(header, "%s is missing before the weights", KEY_NAMES[key]);
    if (!wanted && line_of[key])
      return REFUSE_AT(header, line_of[key], "%s has no place in a model %s %s", KEY_NAMES[key],
                       is_treadles(header) ? "with" : "without",
                       KEY_NAMES[names_solver && is_treadles(header) ? KEY_SOLVER : KEY_FORMAT]);
  }
  model_kind kind = header->kind;
  bool suits = loss_is_own(kind.loss) ? kind.task == TREADLE_TASK_CLASSIFICATION || kind.task == TREADLE_TASK_REGRESSION
                                      : kind.task == loss_numbered(kind.loss)->task;
  if (suits) return TREADLE_OK;
  return REFUSE_AT(header, line_of[KEY_TASK], "the loss %s is not for the task %s", kind_name(kind),
                   TASK_NAMES[kind.task]);
}

static treadle_status check_keys(model_header *header) {
  for (header_key key = KEY_CLASSES; key < KEY_WEIGHTS; key++) {
    if (key == KEY_LISTED) continue;
    bool wanted = (key != KEY_LABELS || header->kind.task == TREADLE_TASK_CLASSIFICATION) &&
                  (key != KEY_RHO || model_keeps_rho(header->kind));
    if (wanted && !header->line_of[key]) return REFUSE(header, "%s is missing before the weights", KEY_NAMES[key]);
    if (!wanted && header->line_of[key])
      return REFUSE_AT(header, header->line_of[key], "%s has no place in a model of %s", KEY_NAMES[key],
                       kind_name(header->kind));
  }
  return TREADLE_OK;
}

static treadle_status check_classes(model_header *header) {
  int64_t labels = header->labels.length / (int64_t)sizeof(int);
  int classes = (int)header->classes;
  if (labels == 0 && classes != 2)
    return REFUSE_AT(header, header->line_of[KEY_CLASSES], "nr_class must be 2 in a model of %s",
                     kind_name(header->kind));
  if (labels > 0 && labels != classes)
    return REFUSE_AT(header, header->line_of[KEY_LABELS], "%" PRId64 " labels, but nr_class is %d", labels, classes);
  return TREADLE_OK;
}

static treadle_status check_listed(model_header *header) {
  int64_t line = header->line_of[KEY_LISTED];
  if (line && header->version <= FIRST_MODEL_FORMAT)
    return REFUSE_AT(header, line, "nr_listed has no place in a model without %s 2", KEY_NAMES[KEY_FORMAT]);
  return header->listed <= header->features ? TREADLE_OK
                                            : REFUSE_AT(header, line, "nr_listed is above %s", KEY_NAMES[KEY_FEATURES]);
}

/* A damaged size must not be reported as a lack of memory. A file that is short by less is refused where it ends. */
static treadle_status check_size(model_header *header) {
  enum { HARMLESS_WEIGHTS = 1 << 20 };
  header_key key = header->listed < 0 ? KEY_FEATURES : KEY_LISTED;
  int64_t rows = (int64_t)(key == KEY_LISTED ? header->listed : header->features);
  int64_t weights = rows * model_columns_for(header->kind.loss, (int)header->classes);
  int64_t bytes = input_remaining(header->input);
  if (weights > MOST_MODEL_WEIGHTS)
    return REFUSE_AT(header, header->line_of[key], "%s calls for %" PRId64 " weights, but the limit is %" PRId64,
                     KEY_NAMES[key], weights, MOST_MODEL_WEIGHTS);
  if (bytes < 0 || weights <= bytes + HARMLESS_WEIGHTS) return TREADLE_OK;
  return REFUSE_AT(header, header->line_of[key],
                   "%s calls for %" PRId64 " weights, but only %" PRId64 " bytes follow: it is wrong, or the "
                   "file is cut off",
                   KEY_NAMES[key], weights, bytes);
}

static int compare_labels(const void *first, const void *second) {
  int a = *(const int *)first, b = *(const int *)second;
  return (a > b) - (a < b);
}

static treadle_status move_labels(model_header *header, treadle_model *model) {
  int *labels = (int *)header->labels.bytes;
  if (!labels) return TREADLE_OK;
  memcpy(model->labels, labels, (size_t)header->labels.length);
  qsort(labels, (size_t)model->classes, sizeof *labels, compare_labels);
  for (int i = 1; i < model->classes; i++)
    if (labels[i] == labels[i - 1])
      return REFUSE_AT(header, header->line_of[KEY_LABELS], "label %d appears twice", labels[i]);
  return TREADLE_OK;
}

static treadle_status read_header(model_header *header, treadle_model **model) {
  while (!header->line_of[KEY_WEIGHTS]) TRY(read_line(header));
  TRY(check_kind(header));
  TRY(check_keys(header));
  TRY(check_classes(header));
  TRY(check_listed(header));
  TRY(check_size(header));
  TRY(model_create(header->input->context, header->kind, (int)header->classes, 0, header->bias, model));
  (*model)->rho = header->rho;
  TRY(move_labels(header, *model));
  return schema_reader_finish(&header->schema, (int)header->version, (int64_t)header->features, *model);
}

treadle_status model_header_read(input_file *input, treadle_model **model, weight_lines *lines) {
  model_header header = {.input = input, .kind.solver = TREADLE_NO_SOLVER, .listed = -1, .schema.input = input};
  treadle_status status = read_header(&header, model);
  if (status == TREADLE_OK) *lines = (weight_lines){(int64_t)header.features, (int64_t)header.listed};
  buffer_release(&header.line);
  buffer_release(&header.labels);
  schema_reader_release(&header.schema);
  return status;
}
