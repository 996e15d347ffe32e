/* A canvas to a PNG file. libpng is loaded only for this, so nothing else waits for it or needs it to be there. */
#ifndef TREADLE_IO_PICTURE_PNG_FILE_H
#define TREADLE_IO_PICTURE_PNG_FILE_H

#include "io/output_file.h"
#include "io/picture/canvas.h"

/* Fails if libpng is missing, from the build or from this machine. `path` is for the message. */
treadle_status png_file_check(treadle_context *context, const char *path);

treadle_status png_file_write(output_file *output, const canvas *picture);

#endif
