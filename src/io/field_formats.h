/* The writers behind field_write(), and what they share. */
#ifndef TREADLE_IO_FIELD_FORMATS_H
#define TREADLE_IO_FIELD_FORMATS_H

#include "io/field_file.h"
#include "io/output_file.h"

typedef treadle_status field_writer(output_file *output, const field *temperatures, const field_caption *caption);

field_writer npy_write, vtk_write_legacy, vtk_write_image, picture_write;

enum { HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

/* Every cell's temperature, as eight bytes. */
treadle_status field_write_doubles(output_file *output, const field *temperatures, bool big_endian);

#endif
