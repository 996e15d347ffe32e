/* treadle predict: scores a data file, with LIBLINEAR's output and score lines. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "options.h"
#include "predict_metrics.h"
#include "progress.h"

#include <inttypes.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "predict",
    .files = "DATA MODEL OUTPUT",
    .least_files = 3,
    .most_files = 3,
    .description =
        "Writes a prediction for each row of DATA, and prints how well they match its labels.\n"
        "DATA is read as the model's training data were. A table's columns match by name, and it needs no labels.\n"
        "MODEL may come from Treadle or any of LIBLINEAR's solvers. \"-\" is standard input or output.\n"
        "\n"
        "  -b 0|1           1 adds each class's probability; for the losses logistic and softmax (default 0)\n"
        "  --decision-values\n"
        "                   add each row's decision values. If there is one for two classes, it is above 0\n"
        "                   for the first class on the output's line of labels\n"
        "  --metric NAMES   what to measure, in place of what suits the model's loss; repeat it or use commas:\n"
        "                   accuracy, mse, mae, auc, f1, f-beta[:BETA], ndcg[:PLACES], log-loss,\n"
        "                   pinball[:QUANTILE], deviance\n"
        "  -q               print only warnings, notes and errors\n",
    .examples = "  treadle predict news.test news.model news.labels\n"
                "  treadle predict -b 1 new_birds.csv birds.csv.model species.csv\n"
                "  treadle predict --json news.test news.model /dev/null\n"
                "  treadle predict --metric auc,f1 --decision-values spam.test spam.model spam.scores\n"
                "  treadle predict -b 1 clicks.xz clicks.model - | head\n",
};

static void read_switch(const char *name, const char *text, void *target) {
  if (strcmp(text, "0") != 0 && strcmp(text, "1") != 0) fail("%s needs 0 or 1, not '%s'", name, text);
  *(bool *)target = *text == '1';
}

/* In text, a model of LIBLINEAR's gets LIBLINEAR's lines and no others, since scripts parse them. */
static bool shows_usual_metrics(const treadle_model *model, bool json, bool quiet) {
  return json || (!quiet && treadle_model_solver(model) == TREADLE_NO_SOLVER);
}

static void check_files(treadle_context *context, const char *data_path, const char *model_path,
                        const char *output_path) {
  if (is_standard_stream(data_path) && is_standard_stream(model_path))
    fail("DATA and MODEL cannot both come from standard input");
  require_distinct(data_path, output_path);
  require_distinct(model_path, output_path);
  require_writable(context, output_path);
}

void run_predict(treadle_context *context, char **words) {
  treadle_predict_options wanted = TREADLE_PREDICT_OPTIONS_INIT;
  metric_list chosen = {0};
  bool quiet = false;
  const option options[] = {
      {.name = "-b", .read = read_switch, .target = &wanted.probabilities},
      {.name = "--decision-values", .target = &wanted.decision_values},
      {.name = "--metric", .read = read_metrics, .target = &chosen},
      {.name = "-q", .target = &quiet},
      {0},
  };
  command_line line = read_command_line(context, &syntax, options, words);
  const char *data_path = line.files[0], *model_path = line.files[1], *output_path = line.files[2];
  FILE *report = report_stream(output_path, line.json);
  check_files(context, data_path, model_path, output_path);
  progress_follow(context, quiet || report != stdout); /* a bar would land among predictions on the same terminal */

  treadle_model *model = NULL;
  treadle_predict_report score = TREADLE_PREDICT_REPORT_INIT;
  require(context, treadle_model_read(context, model_path, &model));
  if (chosen.count == 0 && shows_usual_metrics(model, line.json, quiet))
    chosen.count = treadle_model_metrics(model, chosen.metrics);
  wanted.metrics = chosen.metrics;
  wanted.metric_count = chosen.count;
  interrupt_defer();
  require(context, treadle_predict_file(context, model, data_path, output_path, &wanted, &score));
  if (score.dropped_rows > 0)
    print_note("%" PRId64 " of %" PRId64
               " rows have an empty cell, and the model was trained with --missing drop: their "
               "prediction is NA",
               score.dropped_rows, score.dropped_rows + score.rows);

  if (line.json)
    print_scores_as_json(treadle_model_task(model), &chosen, &score);
  else if (!quiet)
    print_scores(report, treadle_model_task(model), &chosen, &score);
}
