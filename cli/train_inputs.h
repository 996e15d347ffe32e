/* The files that `treadle train` reads besides the data: --costs, --weights and --start. */
#ifndef TREADLE_CLI_TRAIN_INPUTS_H
#define TREADLE_CLI_TRAIN_INPUTS_H

#include "train_request.h"

/* Reads those that were named into the request's options. */
void read_train_inputs(treadle_context *context, train_request *request);

/* Settles what depends on the data: which classes -w and --costs mean, and which weight goes with each row. */
void match_train_inputs(train_request *request, const treadle_dataset *dataset);

#endif
