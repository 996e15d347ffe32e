#ifndef TREADLE_IO_MTX_READ_H
#define TREADLE_IO_MTX_READ_H

#include "io/mtx_header.h"
#include "treadle/matrix.h"

/* Reads the entries that follow the header, as treadle_matrix_arrays_read() gives them. Release them with free(). */
treadle_status mtx_read_entries(input_file *input, const mtx_header *header, treadle_number_type type,
                                treadle_matrix_arrays *arrays);

#endif
