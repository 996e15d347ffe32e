/* Compiles a file of formula_kernels/ around a formula. This needs no card. */
#ifndef TREADLE_BACKEND_CUDA_COMPILER_H
#define TREADLE_BACKEND_CUDA_COMPILER_H

#include "base/digest.h"
#include "base/error.h"
#include "formula/formula.h"

enum { MOST_DEFINES = 8 };

typedef struct {
  const char *name;
  int value;
} kernel_define;

typedef struct {
  const char *file; /* such as "values.cuh" */
  const formula *f;
  kernel_define defines[MOST_DEFINES]; /* up to the first without a name */
  /* Whether multiplies and adds may fuse. If they do, values leave their bounds, and r^2 - x^2 may be negative at r. */
  bool fuses;
} kernel_source;

/* A cubin; or PTX, for a card that is newer than the compiler. `code` is to be released with free(). */
typedef struct {
  void *code;
  size_t bytes;
} kernel_image;

/* Tells sources apart within one process, in microseconds. */
void kernel_source_add_to_digest(const kernel_source *source, digester *running);

/* `architecture` is 90 for compute capability 9.0. The image comes from the disk cache if it is there and `may_reuse`,
 * in which case NVRTC is not even loaded. Without NVRTC, the status is TREADLE_ERROR_DEVICE. */
treadle_status kernel_compile(treadle_context *context, const kernel_source *source, int architecture, bool may_reuse,
                              kernel_image *image);

#endif
