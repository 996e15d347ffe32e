#include "train_selection_report.h"

#include "reading_report.h"
#include "team.h"

#include <math.h>

void print_search_heading(FILE *stream, const selection_request *request) {
  if (request->held_out_path)
    fputs("Doing parameter search with a validation set.\n", stream);
  else
    fprintf(stream, "Doing parameter search with %d-fold cross validation.\n", request->options.folds);
}

void print_path_point(FILE *stream, const treadle_path_point *point) {
  const char *name = point->metric == TREADLE_METRIC_ACCURACY ? "rate"
                     : point->metric == TREADLE_METRIC_MSE    ? "Mean squared error"
                                                              : treadle_metric_name(point->metric);
  fprintf(stream, "log2c=%7.2f\t", log2(point->cost));
  if (point->searches_tube) fprintf(stream, "p=%7.2f\t", point->parameter);
  fprintf(stream, "%s=%g\n", name, point->score);
}

static void print_best(FILE *stream, const treadle_validate_report *report) {
  treadle_metric_kind kind = report->metric.kind;
  fprintf(stream, "Best C = %g", report->cost);
  if (report->searched_tube) fprintf(stream, " Best p = %g", report->parameter);
  fprintf(stream, "  %s %s = %g%s\n", report->folds ? "CV" : "Validation",
          kind == TREADLE_METRIC_MSE ? "MSE" : treadle_metric_name(kind), report->score,
          kind == TREADLE_METRIC_ACCURACY ? "%" : "");
}

static void print_held_out_scores(FILE *stream, const treadle_validate_report *report) {
  const char *kind = report->folds ? "Cross Validation" : "Validation";
  if (report->task == TREADLE_TASK_REGRESSION) {
    fprintf(stream, "%s Mean squared error = %g\n", kind, report->mean_squared_error);
    fprintf(stream, "%s Squared correlation coefficient = %g\n", kind, report->squared_correlation);
  } else if (predicts_labels(report->task)) {
    fprintf(stream, "%s Accuracy = %g%%\n", kind, report->accuracy);
  }
  if (is_among_liblinear_lines(report->metric.kind, report->task)) return;
  fprintf(stream, "%s ", kind);
  print_measurement(stream, report->metric.kind, (treadle_measurement){report->score, report->metric.parameter});
}

void print_selection(FILE *stream, const selection_request *request, const treadle_validate_report *report) {
  if (request->options.searches)
    print_best(stream, report);
  else
    print_held_out_scores(stream, report);
}

static void write_held_out_scores(json_writer *json, const treadle_validate_report *report) {
  json_number(json, "score", report->score);
  json_text(json, "metric", treadle_metric_name(report->metric.kind));
  if (predicts_labels(report->task)) {
    json_number(json, "accuracy", report->accuracy);
  } else {
    json_number(json, "mse", report->mean_squared_error);
    json_number(json, "squared_correlation", report->squared_correlation);
  }
}

void print_selection_json(const train_request *request, const train_outcome *outcome) {
  const treadle_validate_report *report = &outcome->selection;
  json_writer json = {0};
  json_open_object(&json, NULL);
  write_held_out_scores(&json, report);
  json_number(&json, "cost", report->cost);
  json_number(&json, "parameter", report->parameter);
  json_integer(&json, "folds", report->folds);
  json_integer(&json, "points", report->points);
  json_number(&json, "gap", report->gap);
  json_boolean(&json, "converged", report->converged && (!outcome->model || outcome->fit.converged));
  json_text(&json, "loss", treadle_loss_name(report->loss));
  json_text(&json, "method", train_method_name(report->method));
  json_text(&json, "device", report->device);
  json_integer(&json, "iterations", report->iterations);
  json_integer(&json, "products", report->products);
  json_integer(&json, "rows", treadle_dataset_all_rows(outcome->dataset));
  json_integer(&json, "entries", treadle_dataset_all_entries(outcome->dataset));
  write_reading_members(&json, outcome->dataset);
  team_write_members(&json);
  if (outcome->model) {
    json_open_object(&json, "refit");
    write_fit_members(&json, outcome, request->model_path);
    json_close_object(&json);
  }
  json_open_object(&json, "seconds");
  json_number(&json, "read", outcome->read_seconds);
  json_number(&json, "prepare", report->prepare_seconds + outcome->fit.prepare_seconds);
  json_number(&json, "solve", report->solve_seconds + outcome->fit.solve_seconds);
  json_number(&json, "score", report->score_seconds);
  json_number(&json, "write", outcome->write_seconds);
  json_number(&json, "total", outcome->total_seconds);
  json_close_object(&json);
  json_close_object(&json);
}
