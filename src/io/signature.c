#include "io/signature.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const char UTF16[] = "is UTF-16: save it as UTF-8";
static const char SPREADSHEET[] = "is a spreadsheet: save it as CSV";
static const char PICKLE[] = "holds pickled Python objects, which only Python reads";

static const struct {
  const char *magic;
  size_t length;
  const char *fault;
} SIGNATURES[] = {
    {MAGIC("\xFF\xFE\0\0"), "is UTF-32: save it as UTF-8"},
    {MAGIC("\xFF\xFE"), UTF16},
    {MAGIC("\xFE\xFF"), UTF16},
    {MAGIC("\x1F\x9D"), "is compressed with compress: unpack it, or pipe it through zcat"},
    {MAGIC("\x04\x22\x4D\x18"), "is compressed with LZ4: unpack it, or pipe it through lz4cat"},
    {MAGIC("\x5D\0\0"), "is compressed with LZMA: unpack it, or pipe it through xzcat"},
    {MAGIC("7z\xBC\xAF"), "is a 7-Zip archive: unpack it"},
    {MAGIC("Rar!\x1A"), "is a RAR archive: unpack it"},
    {MAGIC("PK\3\4"), "is a zip archive of several files: pipe one in with unzip -p ARCHIVE FILE"},
    {MAGIC("\xD0\xCF\x11\xE0"), SPREADSHEET},
    {MAGIC("PAR1\x15"), "is in the Parquet format: save it as CSV"},
    {MAGIC("\x89HDF"), "is in the HDF5 format: save it as CSV"},
    {MAGIC("\x93NUMPY"), "is a NumPy array, not text"},
    {MAGIC("\x80\4"), PICKLE},
    {MAGIC("\x80\5"), PICKLE},
};

/* Excel's and OpenDocument's are zip archives. */
static bool is_spreadsheet(const char *head, size_t length) {
  return STARTS_WITH(head, length, "PK\3\4") &&
         (memmem(head, length, MAGIC("xl/workbook")) || memmem(head, length, MAGIC("opendocument.spreadsheet")));
}

const char *signature_fault(const char *head, size_t length) {
  enum { TELLING_BYTES = 16 }; /* a zero byte further on is reported with its own line */
  if (is_spreadsheet(head, length)) return SPREADSHEET;
  for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++)
    if (length >= SIGNATURES[i].length && memcmp(head, SIGNATURES[i].magic, SIGNATURES[i].length) == 0)
      return SIGNATURES[i].fault;
  if (length >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3]) return UTF16;
  size_t first_line = 0;
  while (first_line < length && first_line < TELLING_BYTES && head[first_line] != '\n') first_line++;
  return memchr(head, '\0', first_line) ? "is binary, not text" : NULL;
}
