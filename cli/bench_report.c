#include "bench_report.h"

#include "json.h"

#include <stdio.h>

enum { TITLE_WIDTH = 15, CELL_WIDTH = 17 };

/* NaN where there is nothing to compare. */
static double pays_from(const measured_machine *machine, int row) {
  const measured_device *card = &machine->devices[THE_CARD];
  if (!probes[row].job || !card->measures[row].exists) return NAN;
  return paying_size(&machine->devices[THE_CPU].measures[row], &card->measures[row], card->start_seconds);
}

/* To a few digits, with a metric prefix, as in "12.3 G". */
static spelt_number spell_roughly(double number, int digits) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
  double unit = pow(10, floor(log10(number)) + 1 - digits);
  number = round(number / unit) * unit;
  size_t prefix = 0;
  for (; number >= 1000 && prefix + 1 < sizeof prefixes / sizeof *prefixes; prefix++) number /= 1000;
  spelt_number spelt;
  snprintf(spelt.text, sizeof spelt.text, "%.3g %s", number, prefixes[prefix]);
  return spelt;
}

static void print_cell(const char *figure, const char *unit) {
  char cell[64];
  snprintf(cell, sizeof cell, "%s%s", figure, unit);
  printf("  %*s", CELL_WIDTH, cell);
}

void print_bench_heading(const measured_machine *machine) {
  const treadle_device_info *cpu = &machine->devices[THE_CPU].info, *card = &machine->devices[THE_CARD].info;
  bool has_card = machine->count > THE_CARD;
  printf("%-6s %s, %d thread%s\n", cpu->id, cpu->name, cpu->multiprocessors, cpu->multiprocessors == 1 ? "" : "s");
  if (has_card) printf("%-6s %s\n", card->id, card->name);

  printf("\n%*s", TITLE_WIDTH, "");
  for (int d = 0; d < machine->count; d++) print_cell(machine->devices[d].info.id, "");
  printf("%s\n%-*s", has_card ? "    the GPU pays from" : "", TITLE_WIDTH, "start and exit");
  for (int d = 0; d < machine->count; d++) {
    double milliseconds = 1000 * machine->devices[d].start_seconds;
    printf("  %*.*f ms", CELL_WIDTH - (int)(sizeof " ms" - 1), milliseconds < 10, milliseconds);
  }
  putchar('\n');
  fflush(stdout);
}

void print_bench_row(const measured_machine *machine, int row) {
  const probe *what = &probes[row];
  printf("%-*s", TITLE_WIDTH, what->title);
  for (int d = 0; d < machine->count; d++) {
    const measure *found = &machine->devices[d].measures[row];
    print_cell(found->exists ? spell_roughly(found->largest.rate, 3).text : "-", found->exists ? what->unit : "");
  }
  double size = pays_from(machine, row);
  if (isinf(size)) printf("    never: the CPU is as fast");
  if (isfinite(size)) printf("    %s %s", spell_roughly(size, 2).text, what->job);
  putchar('\n');
  fflush(stdout);
}

static void write_device(json_writer *json, const measured_device *device) {
  json_open_object(json, NULL);
  json_text(json, "id", device->info.id);
  json_text(json, "name", device->info.name);
  json_number(json, "start_seconds", device->start_seconds);
  for (int row = 0; row < PROBES; row++) {
    const measure *found = &device->measures[row];
    if (!found->exists) continue;
    json_open_object(json, probes[row].key);
    json_number(json, "rate", found->largest.rate);
    json_integer(json, "size", (int64_t)found->largest.size);
    if (probes[row].job) json_number(json, "seconds", found->largest.job_seconds);
    if (probes[row].job) json_number(json, "first_seconds", found->first_seconds);
    json_close_object(json);
  }
  json_close_object(json);
}

void print_bench_json(const measured_machine *machine) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_integer(&json, "threads", machine->devices[THE_CPU].info.multiprocessors);
  json_open_array(&json, "devices");
  for (int d = 0; d < machine->count; d++) write_device(&json, &machine->devices[d]);
  json_close_array(&json);
  json_text(&json, "gpu_problem", machine->card_problem);
  json_open_object(&json, "gpu_pays_from");
  for (int row = 0; row < PROBES; row++)
    if (!isnan(pays_from(machine, row))) json_number(&json, probes[row].key, round(pays_from(machine, row)));
  json_close_object(&json);
  json_close_object(&json);
}
