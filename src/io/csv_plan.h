/* How the rows of one file become labels and features. */
#ifndef TREADLE_IO_CSV_PLAN_H
#define TREADLE_IO_CSV_PLAN_H

#include "io/csv.h"
#include "io/csv_head.h"

#include <stdatomic.h>

/* What deserves a warning, and any thread may come upon. */
typedef struct {
  _Atomic int64_t unseen_cells;  /* with a category that the training data lacked */
  _Atomic int64_t unseen_column; /* one of the file's first to have any */
  _Atomic bool has_empty_row;
} table_oddities;

typedef struct {
  column_role role;
  int32_t target;        /* its place in the schema, unless it is ignored */
  int32_t first_feature; /* while the categories are being learnt, its place among the `sources` */
} file_column;

struct csv_follower {
  csv_head head;
  const data_schema *schema;
  data_schema plain;    /* the schema, if the training data were no table */
  file_column *columns; /* for each of the head's */
  int32_t *sources;     /* the columns that give features, in the schema's order */
  int64_t source_count, features;
  int64_t label_column; /* -1 for none */
  bool has_text_labels;
  bool takes_any_label; /* as text, even a number */
  bool is_training;     /* the schema is being learnt from this file */
  char decimal_mark;
  table_oddities *oddities;
};

typedef csv_follower csv_plan;

/* Reads the head, and fills an empty schema from the options. Destroy the plan even after a failure. */
treadle_status csv_plan_training(input_file *input, const treadle_read_options *options, data_schema *schema,
                                 csv_plan **plan);

/* The steps that this and csv_follow() share. Between them, each of the `columns` is given its target, or -1. */
treadle_status csv_plan_start(input_file *input, const header_clues *clues, csv_plan **plan);
treadle_status csv_plan_finish(input_file *input, csv_plan *plan);

/* As in: column 3 ('age') */
typedef struct {
  char text[sizeof(quotation) + sizeof "column 1234567890123456789 ()"];
} column_title;

column_title csv_column_title(const csv_head *head, int64_t column);

#endif
