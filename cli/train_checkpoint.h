/* --checkpoint and --restart: with both, one command line begins a fit or goes on with it, as a requeued job needs. */
#ifndef TREADLE_CLI_TRAIN_CHECKPOINT_H
#define TREADLE_CLI_TRAIN_CHECKPOINT_H

#include "train_request.h"

/* Refuses what does not go with them. It opens no file. */
void settle_checkpoint(const train_request *request);

/* Refuses a checkpoint that cannot be written or would replace another of the job's files, and an output that would
 * replace the file to restart from. */
void check_checkpoint_files(treadle_context *context, const train_request *request);

/* Makes the file to restart from the starting model, if it exists. */
void choose_restart(train_request *request);

/* From now on, a signal lets the fit save its checkpoint. */
void protect_checkpoint(const train_request *request);

#endif
