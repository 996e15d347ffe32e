/* Recognising files that are not plain text from their first bytes. */
#ifndef TREADLE_IO_SIGNATURE_H
#define TREADLE_IO_SIGNATURE_H

#include <stddef.h>

/* What such a file is and what to do about it, as in "is compressed with gzip: ..."; NULL for text. */
const char *signature_fault(const char *head, size_t length);

#endif
