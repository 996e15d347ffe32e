/* A bundle's planes on the CPU. */
#include "backend/cpu/cpu.h"
#include "check.h"
#include "plane_cases.h"

int main(void) {
  treadle_context *context = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  context->threads = 3; /* so that large cases are shared, unevenly, on any machine */
  cpu_backend cpu;
  cpu_open(context, &cpu);
  check_planes(&cpu.base);
  treadle_context_destroy(context);
  return 0;
}
