/* The files of formula_kernels/ and all that they include, as cmake/embed.cmake gathers them. */
#ifndef TREADLE_BACKEND_CUDA_EMBEDDED_H
#define TREADLE_BACKEND_CUDA_EMBEDDED_H

#define KERNEL_FOLDER "backend/cuda/formula_kernels/"

typedef struct {
  const char *name; /* as an #include spells it */
  const char *text;
} embedded_file;

extern const embedded_file EMBEDDED_FILES[];
extern const int EMBEDDED_FILE_COUNT;

#endif
