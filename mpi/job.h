/* This process as a rank of an MPI job. With the other files here, it answers what cli/team.h asks. */
#ifndef TREADLE_MPI_JOB_H
#define TREADLE_MPI_JOB_H

#include "treadle/context.h"

/* Starts MPI, and returns a context that has joined the other ranks'. */
treadle_context *job_start(int *count, char ***words);

int job_rank(void);
const treadle_context *job_context(void);

#endif
