/* Sweeps with the user's loss on the CPU. */
#include "backend/cpu/cpu.h"
#include "backend/own_loss.h"
#include "formulas.h"
#include "own_sweep_cases.h"

static cpu_backend open_cpu(void) {
  cpu_backend cpu;
  cpu_open(cpu_context(2), &cpu);
  return cpu;
}

static void formulas_match_the_built_in_losses(void) {
  cpu_backend cpu = open_cpu();
  check_formula_sweeps(&cpu.base);
  treadle_context_destroy(cpu.base.context);
}

static void a_callback_matches_in_place_and_through_copies(void) {
  cpu_backend cpu = open_cpu();
  check_callback_sweeps(&cpu.base, cpu.base.table->run_sweep);
  check_callback_sweeps(&cpu.base, sweep_on_host);
  treadle_context_destroy(cpu.base.context);
}

int main(void) {
  at_each_level(formulas_match_the_built_in_losses);
  RUN(a_callback_matches_in_place_and_through_copies);
  return 0;
}
