/* What the fuzz targets share. A failed CHECK ends the program, which libFuzzer counts as a finding. */
#ifndef TREADLE_TESTS_FUZZ_HARNESS_H
#define TREADLE_TESTS_FUZZ_HARNESS_H

#include "../c/check.h"
#include "base/digest.h"

#include <stddef.h>

typedef struct {
  const char *bytes;
  size_t size;
} fuzz_input;

/* Each target defines this. The context has one thread, and no message yet. */
void fuzz(treadle_context *context, fuzz_input input);

/* What libFuzzer, or replay.c, calls. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Each gives the path of a file in memory, which keeps its contents until the next call of the same function. */
const char *file_holding(fuzz_input input);
const char *empty_file(void);

/* The input as a string, to be released with free(). */
char *text_of(fuzz_input input);

/* Whether the call succeeded. If not, it must have blamed the input, in one line of text that holds `place`. */
bool is_accepted(const treadle_context *context, treadle_status status, const char *place);

/* Reads a file, and adds all that it understood to `contents`. */
typedef treadle_status file_reader(treadle_context *context, const char *path, digester *contents);

/* Reads the file as usual and then in pieces of a few bytes, which must give the same contents, warnings and refusal.
 * Returns whether it was accepted. */
bool check_reading(treadle_context *context, file_reader *read, const char *path);

/* Both files must be accepted, and have the same contents. */
void check_same_contents(treadle_context *context, file_reader *read, const char *path, const char *other);

#define ADD_VALUE(contents, value) digest_add(contents, &(value), sizeof(value))

/* Both take NULL. */
void add_array(digester *contents, const void *items, int64_t count, size_t item_bytes);
void add_text(digester *contents, const char *text);

void add_file(digester *contents, const char *path);
bool are_equal(digest a, digest b);

#endif
