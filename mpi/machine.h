/* The ranks of one machine share its cores and its cards. */
#ifndef TREADLE_MPI_MACHINE_H
#define TREADLE_MPI_MACHINE_H

#include "treadle/context.h"

/* Before MPI starts: gives a job on one machine shared memory, unless the launcher was told of a transport. */
void machine_shorten_start(void);

/* Collective, and comes before those below. */
void machine_survey(void);

/* Lowers the context's default count of threads to this rank's share. */
void machine_share_cores(treadle_context *context);

/* Unless the device is the CPU, or a card that was named by its number. */
void machine_share_cards(treadle_context *context, const char *device);

/* Says so if the launcher, unasked, has kept the ranks from some of the cores. */
void machine_note_idle_cores(void);

#endif
