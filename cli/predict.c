/* treadle predict: scores a LIBSVM file, with LIBLINEAR's output and score lines. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "json.h"
#include "options.h"
#include "progress.h"

#include <inttypes.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "predict",
    .files = "DATA MODEL OUTPUT",
    .least_files = 3,
    .most_files = 3,
    .description = "Writes a prediction for each row of a LIBSVM file, and prints how well they match its labels.\n"
                   "MODEL may come from any of LIBLINEAR's solvers. \"-\" is standard input or output.\n"
                   "\n"
                   "  -b 0|1           1 adds each class's probability; for logistic regression only (default 0)\n"
                   "  -q               print only warnings, notes and errors\n",
    .examples = "  treadle predict news.test news.model news.labels\n"
                "  treadle predict --json news.test news.model /dev/null\n"
                "  xzcat clicks.xz | treadle predict -b 1 - clicks.model - | head\n",
};

static void read_switch(const char *name, const char *text, void *target) {
  if (strcmp(text, "0") != 0 && strcmp(text, "1") != 0) fail("%s needs 0 or 1, not '%s'", name, text);
  *(bool *)target = *text == '1';
}

static double percent_correct(const treadle_predict_report *score) {
  return (double)score->correct / (double)score->rows * 100;
}

/* Scripts parse these lines, so they are LIBLINEAR's to the letter. */
static void print_text(FILE *stream, const treadle_predict_report *score, bool is_regression) {
  if (is_regression) {
    fprintf(stream, "Mean squared error = %g (regression)\n", score->mean_squared_error);
    fprintf(stream, "Squared correlation coefficient = %g (regression)\n", score->squared_correlation);
  } else {
    fprintf(stream, "Accuracy = %g%% (%" PRId64 "/%" PRId64 ")\n", percent_correct(score), score->correct, score->rows);
  }
}

static void print_json(const treadle_predict_report *score, bool is_regression) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  if (is_regression) {
    json_number(&json, "mse", score->mean_squared_error);
    json_number(&json, "squared_correlation", score->squared_correlation);
  } else {
    json_number(&json, "accuracy", percent_correct(score));
    json_integer(&json, "correct", score->correct);
  }
  json_integer(&json, "rows", score->rows);
  json_text(&json, "device", score->device);
  json_close_object(&json);
}

static void check_files(const char *data_path, const char *model_path, const char *output_path) {
  if (is_standard_stream(data_path) && is_standard_stream(model_path))
    fail("DATA and MODEL cannot both come from standard input");
  require_distinct(data_path, output_path);
  require_distinct(model_path, output_path);
  require_writable(output_path);
}

void run_predict(treadle_context *context, char **words) {
  treadle_predict_options wanted = TREADLE_PREDICT_OPTIONS_INIT;
  bool quiet = false;
  const option options[] = {
      {.name = "-b", .read = read_switch, .target = &wanted.probabilities},
      {.name = "-q", .target = &quiet},
      {0},
  };
  command_line line = read_command_line(context, &syntax, options, words);
  const char *data_path = line.files[0], *model_path = line.files[1], *output_path = line.files[2];
  FILE *report = report_stream(output_path, line.json);
  check_files(data_path, model_path, output_path);
  progress_follow(context, quiet || report != stdout); /* a bar would land among predictions on the same terminal */

  treadle_model *model = NULL;
  treadle_predict_report score = TREADLE_PREDICT_REPORT_INIT;
  require(context, treadle_model_read(context, model_path, &model));
  interrupt_defer();
  require(context, treadle_predict_file(context, model, data_path, output_path, &wanted, &score));

  if (line.json)
    print_json(&score, treadle_model_is_regression(model));
  else if (!quiet)
    print_text(report, &score, treadle_model_is_regression(model));
}
