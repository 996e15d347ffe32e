/* What ranks that have each read some of the data tell each other, and what follows from it for each one's rows. */
#ifndef TREADLE_IO_SHARE_TALLY_H
#define TREADLE_IO_SHARE_TALLY_H

#include "io/libsvm_read.h"

/* Of one rank, or of several that follow each other. Lines count from the start of what they read. */
typedef struct {
  int64_t rows, entries, columns, lines, dropped_rows;
  int64_t libsvm_rows; /* the others are from tables and arrays */
  int64_t failures;
  libsvm_findings found;
} share_tally;

typedef struct {
  share_tally own, before, all;
} share_tallies;

/* Without its lines, which only parts of one file count together. */
share_tally tally_of(const treadle_dataset *dataset, bool is_libsvm, libsvm_findings found);

/* Fills in `before` and `all`, from every rank's `own`. */
treadle_status tallies_exchange(treadle_context *context, share_tallies *tallies);

/* Gives the rank's rows their place among all, and the index base and the width of all. */
treadle_status tallies_apply(const input_file *input, const share_tallies *tallies, const treadle_dataset *like,
                             treadle_dataset *dataset);

#endif
