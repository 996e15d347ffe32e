/* Labelled rows from CSV, TSV and their kin. */
#ifndef TREADLE_IO_CSV_H
#define TREADLE_IO_CSV_H

#include "io/parsed_rows.h"

enum { MOST_CATEGORIES = 1 << 24 }; /* in all columns; each costs its text and about 50 bytes */

/* Whether a text file that has just been opened is a table rather than LIBSVM. It takes nothing from the input. */
bool csv_recognises(const input_file *input);

/* Fills an empty data set, its schema too, with a block for about every `piece_bytes` of text. */
treadle_status csv_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                        treadle_dataset *dataset);

/* Reads a table to match a schema that is known, a piece at a time. */
typedef struct csv_follower csv_follower;

/* Takes the lines above the data, and matches the columns. If the schema is not a table's, the file must have a label
 * and `features` numbers, or the numbers alone. Destroy the follower even after a failure. */
treadle_status csv_follow(input_file *input, const data_schema *schema, int64_t features, csv_follower **follower);
bool csv_has_labels(const csv_follower *follower);

/* Warns of categories that the training data lacked. Call it once, after the last piece. */
void csv_warn_of_unseen(const csv_follower *follower, const input_file *input);

/* Likewise, that predictions may not stand beside their rows. */
void csv_warn_of_empty_rows(const csv_follower *follower, const input_file *input);
void csv_follower_destroy(csv_follower *follower);

/* Like libsvm_parse(), for scan_text(). A text label that the schema lacks is 0, as is a label that is not there.
 * Rows that TREADLE_MISSING_DROP leaves out are counted in `dropped`, listed in `drops`, and show as jumps. */
void csv_parse(const csv_follower *follower, const text_piece *piece, bool with_survey, parsed_rows *rows,
               piece_outcome *outcome);

#endif
