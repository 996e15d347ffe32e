/* Steady solutions and implicit steps on the CPU. */
#include "implicit_cases.h"

int main(void) {
  check_steady_solutions(false);
  check_implicit_steps(false);
  return 0;
}
