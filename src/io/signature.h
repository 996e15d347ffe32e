/* Recognising files that are not plain text from their first bytes. */
#ifndef TREADLE_IO_SIGNATURE_H
#define TREADLE_IO_SIGNATURE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* `magic` must be a literal. */
#define STARTS_WITH(head, length, magic)                                                                               \
  ((size_t)(length) >= sizeof(magic) - 1 && memcmp(head, magic, sizeof(magic) - 1) == 0)

/* What such a file is and what to do about it, as in "is UTF-16: save it as UTF-8"; NULL for text. */
const char *signature_fault(const char *head, size_t length);

#endif
