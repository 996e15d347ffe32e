#include "heat_report.h"

#include "json.h"

#include <math.h>

static void json_numbers(json_writer *json, const char *key, const double *numbers, int count) {
  json_open_array(json, key);
  for (int i = 0; i < count; i++) json_number(json, NULL, numbers[i]);
  json_close_array(json);
}

static void json_probes(json_writer *json, const heat_outcome *outcome, const char *key, bool as_errors) {
  json_open_array(json, key);
  for (int i = 0; i < outcome->report.probe_count; i++) {
    double temperature = 0, error = 0;
    treadle_heat_result_probe(outcome->result, i, NULL, &temperature, &error);
    json_number(json, NULL, as_errors ? error : temperature);
  }
  json_close_array(json);
}

static void json_ledger(json_writer *json, const char *key, int dimensions, const double *faces, double source,
                        double held) {
  json_open_object(json, key);
  for (int face = 0; face < 2 * dimensions; face++) json_number(json, face_name(face), faces[face]);
  json_number(json, "source", source);
  json_number(json, "held", held);
  json_close_object(json);
}

static void json_balance(json_writer *json, const treadle_heat_report *report) {
  json_ledger(json, "flows", report->dimensions, report->face_flows, report->source_flow, report->held_flow);
  json_open_object(json, "balance");
  if (!is_steady(report)) {
    json_number(json, "initial_energy", report->initial_energy);
    json_ledger(json, "heats", report->dimensions, report->face_heats, report->source_heat, report->held_heat);
  }
  json_number(json, "imbalance", report->imbalance);
  json_close_object(json);
}

static void json_run(json_writer *json, const treadle_heat_report *report) {
  json_text(json, "method", report->method);
  json_boolean(json, "converged", report->converged);
  json_text(json, "reason", report->converged ? NULL : report->reason);
  json_number(json, "time", is_steady(report) ? NAN : report->time);
  json_integer(json, "steps", report->steps);
  json_number(json, "dt", is_steady(report) ? NAN : report->step);
  json_number(json, "stable_dt", report->stable_step);
  json_integer(json, "iterations", report->iterations);
  json_number(json, "residual", is_steady(report) ? report->residual : NAN);
  json_text(json, "device", report->device);
  json_open_object(json, "seconds");
  json_number(json, "prepare", report->prepare_seconds);
  json_number(json, "solve", report->solve_seconds);
  json_number(json, "write", report->write_seconds);
  json_close_object(json);
}

void print_heat_json(const heat_outcome *outcome) {
  const treadle_heat_report *report = &outcome->report;
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_probes(&json, outcome, "probes", false);
  json_probes(&json, outcome, "probe_errors", true);
  json_number(&json, "field_error", report->field_error);
  json_number(&json, "min", report->least);
  json_number(&json, "mean", report->mean);
  json_number(&json, "max", report->greatest);
  json_number(&json, "energy", report->energy);
  json_balance(&json, report);
  json_numbers(&json, "size", report->lengths, report->dimensions);
  json_open_array(&json, "cells");
  for (int axis = 0; axis < report->dimensions; axis++) json_integer(&json, NULL, report->cells[axis]);
  json_close_array(&json);
  json_run(&json, report);
  json_close_object(&json);
}
