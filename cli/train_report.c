#include "train_report.h"

#include "reading_report.h"
#include "team.h"
#include "train_request.h"

#include <inttypes.h>
#include <math.h>

static int64_t count_weights(const treadle_model *model) {
  return (treadle_model_features(model) + (treadle_model_bias(model) >= 0)) * treadle_model_columns(model);
}

static int64_t count_nonzeros(const treadle_model *model) {
  int64_t features = 0, nonzeros = 0;
  const double *weights = treadle_model_stored_weights(model, &features, NULL);
  int64_t count = (features + (treadle_model_bias(model) >= 0)) * treadle_model_columns(model);
  for (int64_t i = 0; i < count; i++) nonzeros += weights[i] != 0;
  return nonzeros;
}

static bool has_fitted_rho(const treadle_model *model) { return treadle_model_loss(model) == TREADLE_LOSS_ONE_CLASS; }

static void print_gap(FILE *stream, const treadle_train_report *fit) {
  const char *remark = fit->converged ? "" : " (not converged)";
  if (isfinite(fit->gap))
    fprintf(stream, "gap        %.2g%s\n", fit->gap, remark);
  else
    fprintf(stream, "gap        none%s\n", remark);
}

/* Newton's bound agrees with the objective in most of its digits, and its steps are few: neither is news. */
void print_train_summary(FILE *stream, const train_outcome *outcome) {
  const treadle_train_report *fit = &outcome->fit;
  bool used_bundle = fit->method == TREADLE_METHOD_BUNDLE || fit->method == TREADLE_METHOD_PLAIN_BUNDLE;
  fprintf(stream, "objective  %.10g\n", fit->objective);
  if (used_bundle && isfinite(fit->lower_bound)) fprintf(stream, "bound      %.10g\n", fit->lower_bound);
  print_gap(stream, fit);
  fprintf(stream, "nonzeros   %" PRId64 " of %" PRId64 "\n", count_nonzeros(outcome->model),
          count_weights(outcome->model));
  if (has_fitted_rho(outcome->model)) fprintf(stream, "rho        %.10g\n", treadle_model_rho(outcome->model));
  if (used_bundle)
    fprintf(stream, "method     %s, %" PRId64 " iteration%s\n", train_method_name(fit->method), fit->iterations,
            fit->iterations == 1 ? "" : "s");
  fprintf(stream, "device     %s\n", fit->device);
  const treadle_validate_report *selection = &outcome->selection;
  fprintf(stream, "time       %.3f s (read %.3f, prepare %.3f, solve %.3f, write %.3f)\n", outcome->total_seconds,
          outcome->read_seconds, selection->prepare_seconds + fit->prepare_seconds,
          selection->solve_seconds + selection->score_seconds + fit->solve_seconds, outcome->write_seconds);
}

void write_fit_members(json_writer *json, const train_outcome *outcome, const char *model_path) {
  const treadle_train_report *fit = &outcome->fit;
  json_number(json, "objective", fit->objective);
  json_number(json, "lower_bound", fit->lower_bound);
  json_number(json, "gap", fit->gap);
  json_boolean(json, "converged", fit->converged);
  json_integer(json, "nonzeros", count_nonzeros(outcome->model));
  if (has_fitted_rho(outcome->model)) json_number(json, "rho", treadle_model_rho(outcome->model));
  json_text(json, "loss", treadle_loss_name(treadle_model_loss(outcome->model)));
  json_number(json, "cost", fit->cost);
  json_text(json, "method", train_method_name(fit->method));
  json_text(json, "device", fit->device);
  json_text(json, "model", model_path);
  json_integer(json, "iterations", fit->iterations);
  json_integer(json, "products", fit->products);
  json_integer(json, "streamed_entries", fit->streamed_entries);
}

void print_train_json(const train_outcome *outcome, const char *model_path) {
  const treadle_train_report *fit = &outcome->fit;
  json_writer json = {0};
  json_open_object(&json, NULL);
  write_fit_members(&json, outcome, model_path);
  json_integer(&json, "rows", treadle_dataset_all_rows(outcome->dataset));
  json_integer(&json, "columns", treadle_dataset_columns(outcome->dataset));
  json_integer(&json, "entries", treadle_dataset_all_entries(outcome->dataset));
  write_reading_members(&json, outcome->dataset);
  team_write_members(&json);
  json_open_object(&json, "seconds");
  json_number(&json, "read", outcome->read_seconds);
  json_number(&json, "prepare", fit->prepare_seconds);
  json_number(&json, "wait", fit->wait_seconds);
  json_number(&json, "solve", fit->solve_seconds);
  json_number(&json, "write", outcome->write_seconds);
  json_number(&json, "total", outcome->total_seconds);
  json_close_object(&json);
  json_close_object(&json);
}
