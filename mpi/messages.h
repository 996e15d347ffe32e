/* Only the first rank prints. A failure waits until the ranks have agreed on one, and the others' notices until the
 * end. */
#ifndef TREADLE_MPI_MESSAGES_H
#define TREADLE_MPI_MESSAGES_H

/* This rank's; empty if it has had none. */
const char *messages_failure(void);
void messages_print_failure(const char *failure);

/* Collective. Prints each notice that has not been printed yet, with the first rank that had it. */
void messages_collect(void);

#endif
