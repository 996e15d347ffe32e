/* The report for people: the case with its units, the temperatures, the balance, and the work. */
#include "heat_report.h"

#include "heat_request.h"
#include "json.h"

#include <inttypes.h>
#include <math.h>

#define NAME "%-17s"

/* A space and the unit, or nothing if the case states none. */
static const char *degrees(const treadle_heat_case *problem) {
  const char *unit = heat_setting(problem, "temperature-unit");
  if (!unit) return "";
  return *unit == 'K' || *unit == 'k' ? " K" : " C";
}

static void print_grid(FILE *stream, const treadle_heat_report *report) {
  static const char *const bodies[] = {"rod", "plate", "block"};
  int axes = report->dimensions;
  fprintf(stream, NAME, bodies[axes - 1]);
  for (int axis = 0; axis < axes; axis++) fprintf(stream, "%s%.9g", axis ? " x " : "", report->lengths[axis]);
  for (int axis = 0; axis < axes; axis++) fprintf(stream, "%s%" PRId64, axis ? " x " : " m, in ", report->cells[axis]);
  for (int axis = 0; axis < axes; axis++)
    fprintf(stream, "%s%.4g", axis ? " x " : " cells of ", report->lengths[axis] / (double)report->cells[axis]);
  fputs(" m\n", stream);
}

static bool is_reported_elsewhere(const char *key) {
  static const char *const keys[] = {"size", "cells",  "temperature-unit", "steady", "time",   "steps",
                                     "dt",   "method", "estimate-error",   "probe",  "rescue", NULL};
  for (const char *const *each = keys; *each; each++)
    if (strcmp(key, *each) == 0) return true;
  return false;
}

static void print_inputs(FILE *stream, const treadle_heat_case *problem, bool is_timed) {
  const char *key = NULL, *value = NULL, *unit = NULL;
  for (int i = 0; treadle_heat_case_setting(problem, i, &key, &value, &unit); i++)
    if (!is_reported_elsewhere(key)) fprintf(stream, NAME "%s%s%s\n", key, value, *unit ? " " : "", unit);
  if (!heat_setting(problem, "conductivity") && !heat_setting(problem, "diffusivity"))
    fprintf(stream, NAME "%s\n", "material", "not given, so its values are all 1");
  if (is_timed && !heat_setting(problem, "initial") && !heat_setting(problem, "restart"))
    fprintf(stream, NAME "%s\n", "initial", "not given, so 0");
}

static void print_temperatures(FILE *stream, const heat_outcome *outcome) {
  const treadle_heat_report *report = &outcome->report;
  const char *unit = degrees(outcome->problem);
  for (int i = 0; i < report->probe_count; i++) {
    double place[3], temperature = 0, error = 0;
    treadle_heat_result_probe(outcome->result, i, place, &temperature, &error);
    fprintf(stream, NAME "%.9g", "probe", temperature);
    if (!isnan(error)) fprintf(stream, " +- %.2g", error);
    fputs(unit, stream);
    for (int axis = 0; axis < report->dimensions; axis++) fprintf(stream, "%s%.9g", axis ? ", " : " at ", place[axis]);
    fputs(" m\n", stream);
  }
  fprintf(stream, NAME "%.6g to %.6g%s, mean %.6g\n", "cells", report->least, report->greatest, unit, report->mean);
  if (!isnan(report->field_error))
    fprintf(stream, NAME "about %.2g%s in the worst cell, judging by a coarser grid\n", "error", report->field_error,
            unit);
}

/* Adding 0 takes the sign from a zero. */
static void print_term(FILE *stream, const treadle_heat_report *report, const char *name, double flow, double heat) {
  fprintf(stream, "  %-15s%14.6g", name, flow + 0);
  if (!is_steady(report)) fprintf(stream, "%20.6g", heat + 0);
  fputc('\n', stream);
}

/* A rod's heat is for each square metre of its section, and a plate's for each metre of its depth. */
static void print_balance(FILE *stream, const heat_outcome *outcome) {
  static const char *const watts[] = {"W/m^2", "W/m", "W"}, *const joules[] = {"J/m^2", "J/m", "J"};
  const treadle_heat_report *report = &outcome->report;
  const char *watt = watts[report->dimensions - 1], *joule = joules[report->dimensions - 1];
  if (is_steady(report))
    fprintf(stream, NAME "%14s\n", "heat in", watt);
  else
    fprintf(stream, NAME "%*s%s%*s%s\n", "heat in", 14 - (int)strlen(watt), "now, ", watt, 20 - (int)strlen(joule),
            "so far, ", joule);
  for (int face = 0; face < 2 * report->dimensions; face++)
    print_term(stream, report, face_name(face), report->face_flows[face], report->face_heats[face]);
  if (heat_setting(outcome->problem, "source"))
    print_term(stream, report, "source", report->source_flow, report->source_heat);
  if (heat_setting(outcome->problem, "hold"))
    print_term(stream, report, "held cells", report->held_flow, report->held_heat);
  if (!is_steady(report))
    fprintf(stream, NAME "%.9g %s, a change of %.6g\n", "energy", report->energy, joule,
            report->energy - report->initial_energy);
  fprintf(stream, NAME "%.2g\n", "imbalance", report->imbalance);
}

static void print_method(FILE *stream, const treadle_heat_report *report) {
  fprintf(stream, NAME "%s: ", "method", report->method);
  if (is_steady(report))
    fprintf(stream, "%" PRId64 " iteration%s, to a residual of %.2g\n", report->iterations,
            report->iterations == 1 ? "" : "s", report->residual);
  else if (strcmp(report->method, "explicit") == 0)
    fprintf(stream, "%" PRId64 " steps of %.6g s; the stable limit is %.6g s\n", report->steps, report->step,
            report->stable_step);
  else
    fprintf(stream, "%" PRId64 " steps, the last of %.6g s; %" PRId64 " iterations\n", report->steps, report->step,
            report->iterations);
}

void print_heat_summary(FILE *stream, const heat_outcome *outcome) {
  const treadle_heat_report *report = &outcome->report;
  print_grid(stream, report);
  print_inputs(stream, outcome->problem, !is_steady(report));
  fputc('\n', stream);
  if (!is_steady(report)) fprintf(stream, NAME "%.9g s\n", "at", report->time);
  print_temperatures(stream, outcome);
  fputc('\n', stream);
  print_balance(stream, outcome);
  fputc('\n', stream);
  print_method(stream, report);
  fprintf(stream, NAME "%s\n", "device", report->device);
  fprintf(stream, NAME "%.3f s (prepare %.3f, solve %.3f, write %.3f)\n", "took",
          report->prepare_seconds + report->solve_seconds + report->write_seconds, report->prepare_seconds,
          report->solve_seconds, report->write_seconds);
}

void print_heat_probes(const heat_outcome *outcome) {
  for (int i = 0; i < outcome->report.probe_count; i++) {
    double temperature = 0;
    treadle_heat_result_probe(outcome->result, i, NULL, &temperature, NULL);
    puts(spell_number(temperature).text);
  }
}
