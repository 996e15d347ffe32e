/* Prints why NVRTC cannot be used, which names the file that was tried. It is built as a program and as a library. */
#include "backend/cuda/nvrtc.h"

#include <stdio.h>

int main(void) {
  treadle_context context = {0};
  nvrtc compiler;
  puts(nvrtc_load(&context, &compiler) == TREADLE_OK ? "loaded" : context.message);
}
