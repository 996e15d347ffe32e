#include "io/signature.h"

#include <string.h>

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const char UTF16[] = "is UTF-16: save it as UTF-8";

static const struct {
  const char *magic;
  size_t length;
  const char *fault;
} SIGNATURES[] = {
    {MAGIC("\xFF\xFE\0\0"), "is UTF-32: save it as UTF-8"},
    {MAGIC("\xFF\xFE"), UTF16},
    {MAGIC("\xFE\xFF"), UTF16},
    {MAGIC("\x1F\x8B"), "is compressed with gzip: unpack it, or pipe it through zcat"},
    {MAGIC("BZh"), "is compressed with bzip2: unpack it, or pipe it through bzcat"},
    {MAGIC("\3757zXZ"), "is compressed with xz: unpack it, or pipe it through xzcat"},
    {MAGIC("\x28\xB5\x2F\xFD"), "is compressed with zstd: unpack it, or pipe it through zstdcat"},
    {MAGIC("PK\3\4"), "is a zip archive, not text"},
};

const char *signature_fault(const char *head, size_t length) {
  enum { TELLING_BYTES = 16 }; /* a zero byte further on is reported with its own line */
  for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++)
    if (length >= SIGNATURES[i].length && memcmp(head, SIGNATURES[i].magic, SIGNATURES[i].length) == 0)
      return SIGNATURES[i].fault;
  if (length >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3]) return UTF16;
  size_t first_line = 0;
  while (first_line < length && first_line < TELLING_BYTES && head[first_line] != '\n') first_line++;
  return memchr(head, '\0', first_line) ? "is binary, not text" : NULL;
}
