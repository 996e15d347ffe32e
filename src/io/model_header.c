#include "io/model_header.h"

#include "data/dataset.h"
#include "data/solvers.h"
#include "io/file_error.h"
#include "io/parse_number.h"
#include "io/tokens.h"

#include <limits.h>
#include <stdlib.h>

typedef enum {
  KEY_SOLVER,
  KEY_CLASSES,
  KEY_LABELS,
  KEY_FEATURES,
  KEY_BIAS,
  KEY_RHO,
  KEY_WEIGHTS,
  KEY_COUNT
} header_key;

static const char *const KEY_NAMES[KEY_COUNT] = {"solver_type", "nr_class", "label", "nr_feature", "bias", "rho", "w"};

typedef struct {
  input_file *input;
  buffer line;
  int64_t line_of[KEY_COUNT]; /* 0 until the key is seen */
  const solver_facts *solver;
  double classes, features, bias, rho;
  buffer labels; /* of int */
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

/* `word` is the first after the key. */
static treadle_status read_value(model_header *header, header_key key, token word) {
  if (key != KEY_WEIGHTS && token_is_empty(word)) return REFUSE(header, "%s has no value", KEY_NAMES[key]);
  if (key == KEY_LABELS) return read_labels(header, word);
  token extra = key == KEY_WEIGHTS ? word : token_at(word.end);
  if (!token_is_empty(extra)) return REFUSE(header, "unexpected %s after %s", quote(extra).text, KEY_NAMES[key]);
  switch (key) {
  case KEY_SOLVER:
    header->solver = solver_named(word.begin, (size_t)(word.end - word.begin));
    return header->solver ? TREADLE_OK : REFUSE(header, "unknown solver %s", quote(word).text);
  case KEY_CLASSES: return read_whole_number(header, key, word, 1, INT_MAX, &header->classes);
  case KEY_FEATURES: return read_whole_number(header, key, word, 0, MOST_COLUMNS, &header->features);
  case KEY_BIAS: return read_number(header, key, word, &header->bias);
  case KEY_RHO: return read_number(header, key, word, &header->rho);
  default: return TREADLE_OK;
  }
}

static treadle_status read_line(model_header *header) {
  text_piece line;
  int error = input_take(header->input, 1, &header->line, &line);
  if (error) return input_fail(header->input, error);
  if (line.begin < line.end) header->input->lines++;
  if (line.begin == line.end || (line.lacked_line_end && !token_equals(token_at(line.begin), "w")))
    return REFUSE(header, "the file is cut off before the line '%s' and the weights", KEY_NAMES[KEY_WEIGHTS]);

  token word = token_at(line.begin);
  if (token_is_empty(word)) return TREADLE_OK;
  header_key key = 0;
  while (key < KEY_COUNT && !token_equals(word, KEY_NAMES[key])) key++;
  if (key == KEY_COUNT)
    return REFUSE(header, "unknown key %s%s", quote(word).text,
                  header->solver ? "" : ": this is not a LIBLINEAR model");
  if (header->line_of[key]) return REFUSE(header, "%s appears twice", KEY_NAMES[key]);
  header->line_of[key] = header->input->lines;
  return read_value(header, key, token_at(word.end));
}

static treadle_status check_keys(model_header *header) {
  if (!header->solver) return REFUSE(header, "%s is missing before the weights", KEY_NAMES[KEY_SOLVER]);
  for (header_key key = KEY_CLASSES; key < KEY_WEIGHTS; key++) {
    bool wanted =
        (key != KEY_LABELS || model_kind_of_solver(header->solver->number).task == TREADLE_TASK_CLASSIFICATION) &&
        (key != KEY_RHO || model_kind_of_solver(header->solver->number).task == TREADLE_TASK_ONE_CLASS);
    if (wanted && !header->line_of[key]) return REFUSE(header, "%s is missing before the weights", KEY_NAMES[key]);
    if (!wanted && header->line_of[key])
      return REFUSE_AT(header, header->line_of[key], "%s has no place in a model of %s", KEY_NAMES[key],
                       header->solver->name);
  }
  return TREADLE_OK;
}

static treadle_status check_classes(model_header *header) {
  int64_t labels = header->labels.length / (int64_t)sizeof(int);
  int classes = (int)header->classes;
  if (labels == 0 && classes != 2)
    return REFUSE_AT(header, header->line_of[KEY_CLASSES], "nr_class must be 2 in a model of %s", header->solver->name);
  if (labels > 0 && labels != classes)
    return REFUSE_AT(header, header->line_of[KEY_LABELS], "%" PRId64 " labels, but nr_class is %d", labels, classes);
  return TREADLE_OK;
}

/* A damaged size must not be reported as a lack of memory. A file that is short by less is refused where it ends. */
static treadle_status check_size(model_header *header) {
  enum { HARMLESS_WEIGHTS = 1 << 20 };
  int64_t weights = (int64_t)header->features * model_columns_for(header->solver->loss, (int)header->classes);
  int64_t bytes = input_remaining(header->input);
  if (bytes < 0 || weights <= bytes + HARMLESS_WEIGHTS) return TREADLE_OK;
  return REFUSE_AT(header, header->line_of[KEY_FEATURES],
                   "nr_feature calls for %" PRId64 " weights, but only %" PRId64 " bytes follow: it is wrong, or the "
                   "file is cut off",
                   weights, bytes);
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
  TRY(check_keys(header));
  TRY(check_classes(header));
  TRY(check_size(header));
  TRY(model_create(header->input->context, model_kind_of_solver(header->solver->number), (int)header->classes,
                   (int64_t)header->features, header->bias, model));
  (*model)->rho = header->rho;
  return move_labels(header, *model);
}

treadle_status model_header_read(input_file *input, treadle_model **model) {
  model_header header = {.input = input};
  treadle_status status = read_header(&header, model);
  buffer_release(&header.line);
  buffer_release(&header.labels);
  return status;
}
