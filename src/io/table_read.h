#ifndef TREADLE_IO_TABLE_READ_H
#define TREADLE_IO_TABLE_READ_H

#include "data/table.h"
#include "io/input_file.h"

/* As treadle_table_read(), from a file that is open. Unusual numbers are those of parse_unusual_number(). */
treadle_status table_read(input_file *input, bool takes_unusual_numbers, treadle_table **table);

#endif
