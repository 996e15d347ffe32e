/* Reading data as people have it: LIBSVM text, CSV and its kin, .npy and SciPy's .npz, compressed or not.
 * The format is recognised by content. A model remembers how its training data were read. */
#ifndef TREADLE_READING_H
#define TREADLE_READING_H

#include "treadle/dataset.h"
#include "treadle/model.h"

#include <stddef.h>

/* What becomes of an empty cell. */
typedef enum treadle_missing {
  TREADLE_MISSING_REFUSE = 0,
  TREADLE_MISSING_ZERO = 1,
  TREADLE_MISSING_MEAN = 2, /* of its column in the training data */
  TREADLE_MISSING_DROP = 3  /* its row is left out */
} treadle_missing;

/* Which rows a context takes, once it has joined others (treadle/ranks.h). Labels and columns are agreed among them. */
typedef enum treadle_share {
  TREADLE_SHARE_NONE = 0, /* the whole file, with no regard to the others */
  TREADLE_SHARE_PART = 1, /* its part of a file that every rank names */
  TREADLE_SHARE_SHARD = 2 /* the whole of a file that is its own */
} treadle_share;

/* A column of a table is given by its name, or by its number from 1. */
typedef struct treadle_read_options {
  size_t size;
  const char *label; /* NULL for the first column */
  const char *const *ignored;
  int ignored_count;
  const char *const *categorical; /* each value of these becomes a feature of its own */
  int categorical_count;
  treadle_missing missing;
  const treadle_dataset *like; /* read as this set was read, as held-out rows must be; only `share` is then used */
  treadle_share share;
} treadle_read_options;
#define TREADLE_READ_OPTIONS_INIT                                                                                      \
  { sizeof(treadle_read_options), NULL, NULL, 0, NULL, 0, TREADLE_MISSING_REFUSE, NULL, TREADLE_SHARE_NONE }

/* treadle_dataset_read() is this with NULL for `options`. */
TREADLE_API treadle_status treadle_dataset_read_with(treadle_context *context, const char *path,
                                                     const treadle_read_options *options, treadle_dataset **dataset);

/* Of the rows that all ranks read together: how many there are, how many come before this rank's, and their entries.
 * For a set that was not shared, its own counts and 0. */
TREADLE_API int64_t treadle_dataset_all_rows(const treadle_dataset *dataset);
TREADLE_API int64_t treadle_dataset_first_row(const treadle_dataset *dataset);
TREADLE_API int64_t treadle_dataset_all_entries(const treadle_dataset *dataset);

/* A guess at the size of a file once it is unpacked, for treadle_train_warm_up_for(). 0 for a pipe, which is left
 * untouched. */
TREADLE_API int64_t treadle_text_bytes(const char *path);

/* Text labels are numbered from 1 in the order in which they first appear. These give the text of such a number, or
 * NULL if the labels are numbers themselves. */
TREADLE_API const char *treadle_dataset_class_name(const treadle_dataset *dataset, int label);
TREADLE_API const char *treadle_model_class_name(const treadle_model *model, int label);

/* The index that column 0 has in LIBSVM text: 0 if the file holds an index 0, and otherwise 1. */
TREADLE_API int treadle_dataset_index_base(const treadle_dataset *dataset);

/* For a model that was trained on a table with a header, gives each feature's heading, and its value in that column if
 * that is categorical, or else NULL. Both arrays have a place for each feature, or are NULL. False for other models. */
TREADLE_API bool treadle_model_feature_names(const treadle_model *model, const char **headings, const char **values);

/* The column of a table that held the labels, from 1; 0 for other data. Its name is NULL without a header. */
TREADLE_API int64_t treadle_dataset_label_column(const treadle_dataset *dataset);
TREADLE_API const char *treadle_dataset_label_name(const treadle_dataset *dataset);

/* How many rows TREADLE_MISSING_DROP left out, and their numbers among all of the file's rows, from 0 and rising. */
TREADLE_API int64_t treadle_dataset_dropped_rows(const treadle_dataset *dataset);
TREADLE_API const int64_t *treadle_dataset_dropped(const treadle_dataset *dataset);

#endif
