/* Decision values on the GPU, for `predict --device gpu`. They have the same bits as treadle_predict_row()'s:
 * each is summed in the row's order, bias last, without fused multiply-adds. A one-class model's rho is left in. */
#ifndef TREADLE_BACKEND_SCORER_H
#define TREADLE_BACKEND_SCORER_H

#include "data/dataset.h"
#include "data/model.h"

typedef struct gpu_scorer gpu_scorer;

/* Starts the context's GPU, or fails with the reason, and puts the weights on it. */
treadle_status gpu_scorer_create(treadle_context *context, const treadle_model *model, gpu_scorer **scorer);

/* Fills `scores` with model->columns values for each row. Call it on the context's thread only. */
treadle_status gpu_scorer_run(gpu_scorer *scorer, const row_block *block, double *scores);

void gpu_scorer_destroy(gpu_scorer *scorer);

#endif
