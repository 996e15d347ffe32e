/* Ctrl-C and its kin end the process at once, except while an output file is half written. Then they cancel the
 * library's call, which removes its temporary file, and take effect when that call returns, or after half a second. */
#ifndef TREADLE_CLI_INTERRUPT_H
#define TREADLE_CLI_INTERRUPT_H

#include <stdbool.h>

/* Call before writing an output file. */
void interrupt_defer(void);

/* The call now saves its work when cancelled. It may take its time, unless a second signal comes later. */
void interrupt_be_patient(void);

bool interrupt_is_pending(void);

/* If a signal was deferred, dies of it, so that a calling shell stops too. */
void interrupt_deliver(void);

#endif
