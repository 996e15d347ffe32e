/* The lines of a model's header that say how its training data were read. docs/formats.md describes them. */
#ifndef TREADLE_IO_MODEL_SCHEMA_H
#define TREADLE_IO_MODEL_SCHEMA_H

#include "data/model.h"
#include "io/input_file.h"
#include "io/tokens.h"

enum { SCHEMA_FORMAT = 2 }; /* the first treadle_format that has them */

/* Each line comes after a line end. False when memory runs out. */
bool append_schema(buffer *text, const data_schema *schema);

/* Starts as zeros, but for the input. */
typedef struct {
  input_file *input;
  data_schema schema;
  int64_t first_line; /* 0 if the header has none of these lines */
  unsigned keys_seen; /* a bit for each */
  int64_t promised_columns;
  buffer columns; /* holds the schema's */
  buffer name;
} schema_reader;

bool is_schema_key(token word);

/* Reads the line that starts with such a key. */
treadle_status schema_read_line(schema_reader *reader, token key);

/* Checks what was read against the rest of the header, and gives it to the model. */
treadle_status schema_reader_finish(schema_reader *reader, int format, int64_t features, treadle_model *model);
void schema_reader_release(schema_reader *reader);

#endif
