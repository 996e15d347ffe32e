#include "predict_metrics.h"

#include "console.h"
#include "json.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char text[64];
} metric_key;

/* A name as JSON has it: in lower case, with underscores. */
static metric_key key_of_name(const char *name, size_t length) {
  metric_key key = {""};
  for (size_t i = 0; i < length && i + 1 < sizeof key.text; i++)
    key.text[i] = (char)(name[i] == '-' ? '_' : tolower((unsigned char)name[i]));
  return key;
}

static metric_key key_of_metric(treadle_metric metric) {
  const char *name = treadle_metric_name(metric.kind);
  size_t length = strlen(name);
  metric_key key = key_of_name(name, length);
  if (metric.parameter != 0)
    snprintf(key.text + length, sizeof key.text - length, ":%s", spell_number(metric.parameter).text);
  return key;
}

static treadle_metric_kind metric_named(const char *name, size_t length) {
  for (treadle_metric_kind kind = TREADLE_METRIC_ACCURACY; treadle_metric_name(kind); kind++)
    if (strcmp(key_of_name(name, length).text, key_of_metric((treadle_metric){kind, 0}).text) == 0) return kind;
  fail("unknown metric '%.*s' (see 'treadle predict --help')", (int)length, name);
}

static treadle_metric read_metric(const char *text) {
  size_t length = strcspn(text, ":");
  treadle_metric metric = {metric_named(text, length), 0};
  if (!text[length]) return metric;
  const char *name = treadle_metric_name(metric.kind), *parameter = text + length + 1;
  read_number(name, parameter, &metric.parameter);
  if (metric.parameter <= 0) fail("the parameter of %s must be above 0, not '%s'", name, parameter);
  return metric;
}

static void add_metric(metric_list *list, treadle_metric metric) {
  for (int i = 0; i < list->count; i++)
    if (list->metrics[i].kind == metric.kind && list->metrics[i].parameter == metric.parameter) return;
  if (list->count == TREADLE_MOST_METRICS) fail("--metric takes at most %d metrics", TREADLE_MOST_METRICS);
  list->metrics[list->count++] = metric;
}

void read_metrics(const char *name, const char *text, void *target) {
  (void)name;
  word_list parts = split_word(text, ',');
  for (int i = 0; i < parts.count; i++) add_metric(target, read_metric(parts.words[i]));
  free((void *)parts.words);
}

bool predicts_labels(treadle_task task) {
  return task == TREADLE_TASK_CLASSIFICATION || task == TREADLE_TASK_ONE_CLASS;
}

bool is_among_liblinear_lines(treadle_metric_kind kind, treadle_task task) {
  return kind == TREADLE_METRIC_ACCURACY || (kind == TREADLE_METRIC_MSE && task == TREADLE_TASK_REGRESSION);
}

static double percent_correct(const treadle_predict_report *score) {
  return score->lacks_labels ? NAN : (double)score->correct / (double)score->rows * 100;
}

/* Scripts parse these lines, so they are LIBLINEAR's to the letter. */
static void print_liblinear_lines(FILE *stream, treadle_task task, const treadle_predict_report *score) {
  if (task == TREADLE_TASK_REGRESSION) {
    fprintf(stream, "Mean squared error = %g (regression)\n", score->mean_squared_error);
    fprintf(stream, "Squared correlation coefficient = %g (regression)\n", score->squared_correlation);
  } else if (predicts_labels(task)) {
    fprintf(stream, "Accuracy = %g%% (%" PRId64 "/%" PRId64 ")\n", percent_correct(score), score->correct, score->rows);
  }
}

void print_measurement(FILE *stream, treadle_metric_kind kind, treadle_measurement measured) {
  static const struct {
    const char *title, *parameter;
  } wording[] = {
      [TREADLE_METRIC_MSE] = {"Mean squared error", NULL},
      [TREADLE_METRIC_MAE] = {"Mean absolute error", NULL},
      [TREADLE_METRIC_AUC] = {"AUC", NULL},
      [TREADLE_METRIC_F1] = {"F1", NULL},
      [TREADLE_METRIC_F_BETA] = {"F-beta", "beta"},
      [TREADLE_METRIC_NDCG] = {"NDCG", "top"},
      [TREADLE_METRIC_LOG_LOSS] = {"Log loss", NULL},
      [TREADLE_METRIC_PINBALL] = {"Pinball loss", "quantile"},
      [TREADLE_METRIC_DEVIANCE] = {"Mean Poisson deviance", NULL},
  };
  fprintf(stream, isnan(measured.value) ? "%s = undefined" : "%s = %g", wording[kind].title, measured.value);
  if (measured.parameter != 0) fprintf(stream, " (%s %g)", wording[kind].parameter, measured.parameter);
  fputc('\n', stream);
}

void print_scores(FILE *stream, treadle_task task, const metric_list *chosen, const treadle_predict_report *score) {
  if (score->lacks_labels) {
    fprintf(stream, "Predictions = %" PRId64 " (no labels to compare them with)\n", score->rows);
    return;
  }
  print_liblinear_lines(stream, task, score);
  for (int i = 0; i < chosen->count; i++) {
    treadle_metric_kind kind = chosen->metrics[i].kind;
    if (!is_among_liblinear_lines(kind, task)) print_measurement(stream, kind, score->measured[i]);
  }
}

void print_scores_as_json(treadle_task task, const metric_list *chosen, const treadle_predict_report *score) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  if (predicts_labels(task)) {
    json_number(&json, "accuracy", percent_correct(score));
    if (score->lacks_labels)
      json_text(&json, "correct", NULL);
    else
      json_integer(&json, "correct", score->correct);
  } else {
    json_number(&json, "mse", score->mean_squared_error);
    json_number(&json, "squared_correlation", score->squared_correlation);
  }
  for (int i = 0; i < chosen->count; i++) {
    treadle_metric metric = chosen->metrics[i];
    bool printed = metric.kind == TREADLE_METRIC_ACCURACY || metric.kind == TREADLE_METRIC_MSE;
    if (!printed) json_number(&json, key_of_metric(metric).text, score->measured[i].value);
  }
  json_integer(&json, "rows", score->rows);
  if (score->dropped_rows > 0) json_integer(&json, "dropped_rows", score->dropped_rows);
  json_text(&json, "device", score->device);
  json_close_object(&json);
}
