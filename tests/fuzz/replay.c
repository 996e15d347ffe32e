/* Stands in for libFuzzer in an ordinary build: gives a target each file that is named, and every start of each. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 16 };

/* From a block of the exact size, so that a sanitizer sees a read past its end. */
static void replay(const uint8_t *bytes, size_t size) {
  uint8_t *copy = malloc(size ? size : 1);
  CHECK(copy);
  LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size);
  free(copy);
}

int main(int count, char **paths) {
  static uint8_t bytes[MOST_BYTES];
  CHECK(count > 1);
  for (int i = 1; i < count; i++) {
    puts(paths[i]);
    fflush(stdout);
    FILE *file = fopen(paths[i], "rb");
    CHECK(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(feof(file) && fclose(file) == 0);
    for (size_t length = 0; length <= size; length++) replay(bytes, length);
  }
  return 0;
}
