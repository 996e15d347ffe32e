/* treadle bench: measures this machine's CPU and card, and says from what size the card pays. */
#include "bench_report.h"
#include "commands.h"
#include "console.h"
#include "options.h"

#include <stdlib.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "bench",
    .files = "",
    .description =
        "Measures the CPU and a GPU in a few seconds: the time to start, the bandwidths, each job's rate,\n"
        "and the size from which the GPU repays its start. It makes its inputs and checks its answers.\n"
        "With --device cpu it leaves the GPU alone; with gpu or gpu:N it fails unless that GPU can be used.\n"
        "\n",
    .examples = "  treadle bench\n"
                "  treadle bench --json --device gpu:1 --threads 4\n",
};

static void add_device(measured_machine *machine, treadle_context *context, int number, double start_seconds) {
  measured_device *device = &machine->devices[machine->count++];
  *device = (measured_device){context, TREADLE_DEVICE_INFO_INIT, start_seconds, {{0}}};
  require(context, treadle_device_describe(context, number, &device->info));
  if (isnan(start_seconds)) fail("cannot time the start of %s: a process that tried it failed", device->info.id);
}

static void add_cpu(measured_machine *machine, int threads) {
  treadle_context *context = NULL;
  require(NULL, treadle_context_create(&context));
  show_notices(context);
  require(context, treadle_context_set_device(context, "cpu"));
  require(context, treadle_context_set_threads(context, threads));
  add_device(machine, context, 0, measure_start(context));
}

static void add_card(measured_machine *machine, treadle_context *context, const command_line *line) {
  if (!line->demands_gpu) require(context, treadle_context_set_device(context, "gpu"));
  double start_seconds = measure_start(context);
  treadle_status status = treadle_device_check(context);
  if (status != TREADLE_OK && !line->demands_gpu) {
    machine->card_problem = treadle_context_message(context);
    print_note("%s; measuring the CPU alone", machine->card_problem);
    return;
  }
  require(context, status);
  const char *colon = strchr(line->device, ':');
  add_device(machine, context, 1 + (colon ? (int)strtol(colon + 1, NULL, 10) : 0), start_seconds);
}

void run_bench(treadle_context *context, char **words) {
  const option no_options[] = {{0}};
  command_line line = read_command_line(context, &syntax, no_options, words);
  measured_machine machine = {0};
  add_cpu(&machine, treadle_context_threads(context));
  if (strcmp(line.device, "cpu") != 0) add_card(&machine, context, &line);

  if (!line.json) print_bench_heading(&machine);
  for (int row = 0; row < PROBES; row++) {
    int first = probes[row].needs_card ? THE_CARD : THE_CPU;
    for (measured_device *device = machine.devices + first; device < machine.devices + machine.count; device++)
      device->measures[row] = take_measure(device->context, device->info.id, &probes[row]);
    if (!line.json && first < machine.count) print_bench_row(&machine, row);
  }
  if (line.json) print_bench_json(&machine);
}
