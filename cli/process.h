#ifndef TREADLE_CLI_PROCESS_H
#define TREADLE_CLI_PROCESS_H

/* Sets what must be set before any thread or CUDA starts. */
void prepare_process(void);

#endif
