/* The files that `treadle train` reads besides the data: --costs, --weights and --start. */
#ifndef TREADLE_CLI_TRAIN_INPUTS_H
#define TREADLE_CLI_TRAIN_INPUTS_H

#include "train_request.h"

/* Reads those that were named into the request's options. */
void read_train_inputs(treadle_context *context, train_request *request);

/* Call this before training, since the library cannot tell how many weights there are. */
void require_weight_for_each_row(const train_request *request, const treadle_dataset *dataset);

#endif
