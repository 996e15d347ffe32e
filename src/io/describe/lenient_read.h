/* Reading a table with whatever further options it turns out to need. */
#ifndef TREADLE_IO_DESCRIBE_LENIENT_READ_H
#define TREADLE_IO_DESCRIBE_LENIENT_READ_H

#include "treadle/describe.h"

/* Sets the description's data set, and what it says of the file and of those options. */
treadle_status lenient_read(treadle_context *context, const char *path, const treadle_read_options *options,
                            treadle_description *description);

#endif
