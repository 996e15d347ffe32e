/* The context's GPU. A build without CUDA has the same functions, which say so. */
#ifndef TREADLE_BACKEND_GPU_H
#define TREADLE_BACKEND_GPU_H

#include "backend/backend.h"
#include "treadle/devices.h"

/* Whether the machine has an NVIDIA driver loaded. It takes microseconds, and does not touch CUDA. */
bool gpu_is_installed(void);

/* Starts CUDA on a thread of its own, unless that has been done. */
void gpu_start(treadle_context *context);

/* Waits for CUDA to start and gives the back end, which the context owns; or fails with the reason. */
treadle_status gpu_open(treadle_context *context, backend **opened);

/* Moves the GPU's work to the caller's stream or, if `stream` is NULL, back to its own. */
treadle_status gpu_switch_stream(treadle_context *context, void *const *stream);

/* Waits for the work that is queued, if there is any. */
treadle_status gpu_wait(treadle_context *context);

/* Refuses `pointer`, by `name`, unless it points into the memory of the context's card. */
treadle_status gpu_expect_card_memory(treadle_context *context, const char *name, const void *pointer);

/* Checks the arrays of a data set on the card, and sets what it knows of their values. */
treadle_status gpu_survey_dataset(treadle_context *context, treadle_dataset *data);

/* Opens the GPU, and finds what may still be taken there: what is free, and within the context's cap. */
treadle_status gpu_free_bytes(treadle_context *context, int64_t *bytes);

/* Likewise, and fails if that is less than `bytes`. */
treadle_status gpu_expect_room(treadle_context *context, int64_t bytes);

/* Estimates X'DXv on `width` columns, for a source that has a room. The GPU is open. */
double gpu_split_seconds(const treadle_context *context, const matrix_source *source, number_type type, int width);

/* Compiles and loads the kernel that the user's loss needs, which its first sweep would otherwise do. The GPU is open.
 */
treadle_status gpu_load_own_loss(treadle_context *context, const struct own_loss *own, bool is_newton);

/* The number of GPUs, or the reason why there are none. */
treadle_status gpu_count(treadle_context *context, int *count);
treadle_status gpu_describe(treadle_context *context, int number, treadle_device_info *info);

#endif
