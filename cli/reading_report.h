/* What a command says of how it read its data. */
#ifndef TREADLE_CLI_READING_REPORT_H
#define TREADLE_CLI_READING_REPORT_H

#include "json.h"
#include "treadle/reading.h"

#include <stdio.h>

/* Lines for a summary; none unless the data are a table. */
void print_reading(FILE *stream, const treadle_dataset *dataset);
void print_label_column(FILE *stream, const treadle_dataset *dataset);

/* In quotes, and safe for a terminal. */
void print_name(FILE *stream, const char *name);

/* For an object that is open. */
void write_reading_members(json_writer *json, const treadle_dataset *dataset);

/* The first few text labels, safe for a terminal. The caller frees it. */
char *list_class_names(const treadle_dataset *dataset);

#endif
