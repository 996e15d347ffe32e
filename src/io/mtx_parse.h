/* Lines of a Matrix Market file to entries. Any thread may call these. */
#ifndef TREADLE_IO_MTX_PARSE_H
#define TREADLE_IO_MTX_PARSE_H

#include "io/mtx_header.h"
#include "io/text_scan.h"
#include "treadle/vector.h"

/* What the reader must know of, although the line itself is good. */
typedef enum { BELOW_DIAGONAL, ABOVE_DIAGONAL, VALUE_IN_PATTERN, VALUE_VANISHES, SIGHTINGS } mtx_sighting;

/* Starts as zeros. Entries with coordinates are followed by their mirror images. */
typedef struct {
  OWN_CACHE_LINE buffer row_of, column_of; /* int32_t from 0; empty for an array */
  buffer values;                           /* empty if all are 1 */
  int64_t listed;                          /* entries, without mirror images */
  int64_t first_line[SIGHTINGS];           /* 0 for none */
} mtx_entries;

static inline bool mtx_has_values(const mtx_header *header) {
  return header->field != MTX_PATTERN || header->symmetry == MTX_SKEW;
}

/* Replaces what `entries` held. Their lines count from 1 at the start of the piece. */
void mtx_parse(const mtx_header *header, treadle_number_type type, const text_piece *text, mtx_entries *entries,
               piece_outcome *outcome);
void mtx_entries_release(mtx_entries *entries);

#endif
