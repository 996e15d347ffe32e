/* Each command takes the words after its name, up to a NULL, and returns only if it succeeds.
 * None frees what it made: the process is about to end, and the kernel does that faster. */
#ifndef TREADLE_CLI_COMMANDS_H
#define TREADLE_CLI_COMMANDS_H

#include "treadle/treadle.h"

void run_train(treadle_context *context, char **words);
void run_predict(treadle_context *context, char **words);
void run_info(treadle_context *context, char **words);
void run_integrate(treadle_context *context, char **words);
void run_heat(treadle_context *context, char **words);
void run_matvec(treadle_context *context, char **words);
void run_devices(treadle_context *context, char **words);
void run_bench(treadle_context *context, char **words);

#endif
