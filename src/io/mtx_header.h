/* The banner and the line of sizes that open a Matrix Market file. */
#ifndef TREADLE_IO_MTX_HEADER_H
#define TREADLE_IO_MTX_HEADER_H

#include "io/input_file.h"

typedef enum { MTX_REAL, MTX_INTEGER, MTX_PATTERN } mtx_field;
typedef enum { MTX_GENERAL, MTX_SYMMETRIC, MTX_SKEW } mtx_symmetry;

typedef struct {
  bool is_array; /* if not, each entry has its coordinates */
  mtx_field field;
  mtx_symmetry symmetry;
  int64_t rows, columns; /* both fit 32 bits */
  int64_t entries;       /* that the file lists, without their mirror images */
  int64_t sizes_line;
} mtx_header;

/* Whether the text that is not yet taken starts with a banner. */
bool mtx_is_next(const input_file *input);

/* Leaves the input after the line of sizes. */
treadle_status mtx_read_header(input_file *input, mtx_header *header);

/* At the end of a line, or at the comment that ends it. */
static inline bool mtx_ends_line(char byte) { return byte == '\n' || byte == '%'; }

#endif
