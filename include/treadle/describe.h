/* What a file of data holds, how it was understood, and what looks wrong with it. */
#ifndef TREADLE_DESCRIBE_H
#define TREADLE_DESCRIBE_H

#include "treadle/reading.h"

#include <stdbool.h>

typedef struct treadle_class_size {
  int label; /* see treadle_dataset_class_name() */
  int64_t rows;
} treadle_class_size;

typedef struct treadle_finding {
  const char *kind; /* a fixed word, such as "one-class": docs/commands.md lists them */
  const char *message;
} treadle_finding;

typedef struct treadle_description {
  size_t size;
  treadle_dataset *dataset; /* its sizes and label column are there to be asked */
  const char *format;       /* "libsvm", "table", "npy" or "npz" */
  char compression[32];     /* the archives around it from the outside in, as in "gzip tar"; empty for none */
  char separator;           /* of a table; a space stands for runs of blanks. 0 for other formats */
  bool has_header, has_decimal_comma;
  int index_base; /* of LIBSVM text; -1 for other formats */

  /* Both NULL unless the file could be read only with further options. */
  const char *refusal;        /* the message for the options as they were given */
  const char *needed_options; /* as the command spells them */

  int64_t columns_in_use;             /* features with a value other than 0 */
  double least_value, greatest_value; /* of the entries; NaN if there are none */
  double least_scale, greatest_scale; /* of a feature in use, whose scale is its greatest magnitude; likewise */
  double least_label, greatest_label;
  int class_count;                   /* 0 if the labels do not look like classes */
  const treadle_class_size *classes; /* by rising label */
  int finding_count;
  const treadle_finding *findings;
} treadle_description;
#define TREADLE_DESCRIPTION_INIT                                                                                       \
  { .size = sizeof(treadle_description) }

/* Reads a file as treadle_dataset_read_with() does. A table that this would refuse for a column of text or for empty
 * cells is read again with options that allow them, unless it comes through a pipe. */
TREADLE_API treadle_status treadle_data_describe(treadle_context *context, const char *path,
                                                 const treadle_read_options *options, treadle_description *description);

/* Frees all that it points to, the data set too. */
TREADLE_API void treadle_description_release(treadle_description *description);

#endif
