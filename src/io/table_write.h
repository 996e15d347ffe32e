/* CSV whose cells are worked out as they are written. */
#ifndef TREADLE_IO_TABLE_WRITE_H
#define TREADLE_IO_TABLE_WRITE_H

#include "io/buffer.h"
#include "treadle/table.h"

/* Any thread may call it. */
typedef double cell_rule(const void *source, int64_t row, int column);

/* As treadle_table_write(), but given a rule it takes only the names from `columns`. */
treadle_status table_write_by_rule(treadle_context *context, const treadle_column *columns, int count, int64_t rows,
                                   cell_rule *rule, const void *source, const char *path);

/* Likewise, but without a header and with any separator. */
treadle_status table_write_bare(treadle_context *context, const char *separator, int count, int64_t rows,
                                cell_rule *rule, const void *source, const char *path);

/* One cell: the prefix and the word between quotes, with the word's own doubled. False when memory runs out. */
bool append_quoted(buffer *text, const char *prefix, const char *word);

#endif
