/* Prints one JSON object, on one line of standard output. `key` is NULL for the outermost and for array items. */
#ifndef TREADLE_CLI_JSON_H
#define TREADLE_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* Start from {0}. */
typedef struct {
  int depth;
  bool needs_comma;
} json_writer;

void json_open_object(json_writer *json, const char *key);
void json_close_object(json_writer *json);
void json_open_array(json_writer *json, const char *key);
void json_close_array(json_writer *json);

/* NULL gives null, and bytes that are not UTF-8 give the replacement character. */
void json_text(json_writer *json, const char *key, const char *text);

/* Reads back to the same bits. NaN and infinity, which JSON lacks, give null. */
void json_number(json_writer *json, const char *key, double number);

void json_integer(json_writer *json, const char *key, int64_t number);
void json_boolean(json_writer *json, const char *key, bool truth);

typedef struct {
  char text[32];
} spelt_number;

/* The digits that json_number() prints, for a text report to match; or "nan", "inf" or "-inf". */
spelt_number spell_number(double number);

#endif
