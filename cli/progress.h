/* The progress bar, and the clock behind it and the reports. */
#ifndef TREADLE_CLI_PROGRESS_H
#define TREADLE_CLI_PROGRESS_H

#include "treadle/context.h"

/* Follows the context's work, to cancel it on an interrupt and, unless `quiet`, to draw a bar on a terminal. */
void progress_follow(treadle_context *context, bool quiet);

/* Adds the time left to the bar of one stage, whose fraction must grow about as the clock does. */
void progress_forecast(const char *stage);

/* Call before printing anything. */
void progress_erase(void);

double seconds_now(void);

/* Once the job is in this stage and has run so long, it has work to save, and Ctrl-C waits for that. */
void progress_protect(const char *stage, double seconds);

#endif
