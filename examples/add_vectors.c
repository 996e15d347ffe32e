/* Adds two vectors on the GPU, or on the CPU of a machine that has none. */
#include <treadle/treadle.h>

#include <stdio.h>

int main(void) {
  float a[] = {1, 2, 3, 4}, b[] = {10, 20, 30, 40}, c[4];
  treadle_context *context = NULL;
  treadle_vector *x = NULL, *y = NULL;
  int failed = treadle_context_create(&context) ||
               treadle_context_set_device(context, treadle_device_count(context) > 1 ? "gpu" : "cpu") ||
               treadle_vector_create(context, TREADLE_FLOAT, 4, 1, &x) || treadle_vector_upload(context, x, a) ||
               treadle_vector_create(context, TREADLE_FLOAT, 4, 1, &y) || treadle_vector_upload(context, y, b) ||
               treadle_vector_add(context, x, y, y) || treadle_vector_download(context, c, y);
  if (failed) fprintf(stderr, "%s\n", treadle_context_message(context));
  if (!failed) printf("%g %g %g %g on %s\n", c[0], c[1], c[2], c[3], treadle_vector_device(y));
  treadle_vector_destroy(x), treadle_vector_destroy(y);
  treadle_context_destroy(context);
  return failed;
}
