/* A data set is a list of blocks of sparse rows, left where the reader's threads wrote them.
 * Joining the blocks would cost a copy, and each back end builds a layout of its own anyway. */
#ifndef TREADLE_DATA_DATASET_H
#define TREADLE_DATA_DATASET_H

#include "data/arena.h"
#include "data/schema.h"

/* Columns count from 0 and stay below this, which leaves room for the bias in 31 bits. */
#define MOST_COLUMNS INT64_C(2147483646)
#define MOST_ROWS INT64_C(2147483647)

typedef struct {
  int64_t first_row; /* of the whole set */
  int64_t first_entry;
  int64_t rows;          /* at least 1 */
  const int64_t *start;  /* rows + 1 offsets into the arrays below, from 0 */
  const int32_t *column; /* rising within a row */
  const double *value;   /* finite; NULL when all of this block's are 1 */
  const double *label;   /* finite */
  const int64_t *group;  /* each row's qid; NULL when the set has none */
} row_block;

/* A number, and where it came from: a line of the file or, for data given in memory, a row counted from 1. */
typedef struct {
  double value;
  int64_t line; /* 0 when there is no such number */
} sighting;

/* What training must know of the numbers, gathered while they were in cache. */
typedef struct {
  sighting largest_value;   /* the first of the greatest magnitude */
  sighting largest_label;   /* likewise */
  sighting non_class_label; /* the first label that is not a whole number within int's range */
  double smallest_value;    /* the least magnitude above 0; infinity when there is none */
} number_survey;

/* A row that is not on the line after the row before it. */
typedef struct {
  int64_t row, line;
} line_jump;

struct treadle_dataset {
  char *name;   /* for messages; NULL for data given in memory */
  int64_t rows; /* at least 1, unless other ranks have some */
  int64_t columns;
  int64_t entries;
  bool all_ones; /* no block has values */
  number_survey survey;
  row_block *blocks; /* in row order; about a megabyte each, unless one row is longer */
  int64_t block_count;
  int64_t block_capacity;
  line_jump *jumps; /* in row order; none where the rows are the file's lines */
  int64_t jump_count;
  int64_t jump_capacity;
  data_schema schema;
  int64_t dropped_rows; /* for an empty cell */
  int64_t *dropped;     /* their numbers among all of the file's rows, from 0 and rising; from malloc() */
  arena storage;        /* holds the blocks' arrays, except those that are borrowed */

  struct {
    int64_t rows_before, rows, entries;
    int64_t lines_before; /* in the file, which its own line numbers may need to be raised by */
  } elsewhere;            /* what other ranks read of the same data */

  treadle_matrix_arrays card; /* the caller's, if the entries are on a card; the blocks' rows are then empty */
  double card_row_squares;    /* no row there has a greater squared norm */
};

static inline bool dataset_is_on_card(const treadle_dataset *data) { return data->card.memory == TREADLE_CARD; }

/* Refuses data on a card, for the `job` that needs them on the host. */
treadle_status dataset_expect_on_host(treadle_context *context, const treadle_dataset *data, const char *job);

static inline int64_t block_entries(const row_block *block) { return block->start[block->rows]; }

/* The last block that begins at or before this row and this entry. */
const row_block *dataset_block_at(const treadle_dataset *data, int64_t row, int64_t entry);

/* Stretches of the set as compressed sparse rows: of its rows + 1 offsets, and of its entries. Either of `column` and
 * `value` may be NULL. */
void dataset_copy_starts(const treadle_dataset *data, int64_t first, int64_t count, int64_t *start);
void dataset_copy_entries(const treadle_dataset *data, int64_t first, int64_t count, int32_t *column, double *value);

/* The line of the file that holds a row or, for data given in memory, the row counted from 1. */
int64_t dataset_line(const treadle_dataset *data, int64_t row);

/* Records a row's line. Rows must come in order, and those left out are taken to follow on. */
treadle_status dataset_set_line(treadle_context *context, treadle_dataset *dataset, int64_t row, int64_t line);

/* A data set without rows, for a reader to fill. `name` is copied, and may be NULL. */
treadle_status dataset_create(treadle_context *context, const char *name, treadle_dataset **dataset);

/* Lets go of a block's values if all are 1. */
static inline void block_forget_ones(row_block *block) {
  for (int64_t k = 0; block->value && k < block_entries(block); k++)
    if (block->value[k] != 1) return;
  block->value = NULL;
}

/* Moves a block's arrays into `storage` and makes its offsets count from 0. False when memory runs out. */
bool block_store(row_block *block, arena *storage);

/* Likewise, but its entries stay where they are. */
bool block_store_rows(row_block *block, arena *storage);

/* Checks rows that are given as one block, and gives them to an empty data set whose `columns` has been set.
 * If it `borrows`, their entries are not copied. */
treadle_status dataset_take_rows(treadle_context *context, const row_block *all, bool borrows,
                                 treadle_dataset *dataset);

/* Adds a stored block after the others. The data set's storage must adopt the arena that holds it. */
treadle_status dataset_append(treadle_context *context, treadle_dataset *dataset, const row_block *block);

#endif
