/* Files, pipes and random numbers for the tests of formats. */
#ifndef TREADLE_TESTS_FILES_H
#define TREADLE_TESTS_FILES_H

#include "check.h"

#include <stddef.h>

/* Makes an empty folder the current one. It is removed, with its files, when the program ends. */
void enter_scratch_folder(void);
int count_files(void);

/* Both return `path`. */
const char *write_bytes(const char *path, const void *bytes, size_t length);
const char *write_text(const char *path, const char *text);

/* The file's contents, terminated, to be released with free(). */
char *read_text(const char *path);
void check_file_holds(const char *path, const char *expected);

/* Makes standard input a pipe that holds `text`, which must be under a megabyte. Returns "-". */
const char *pipe_text(const char *text);

treadle_context *cpu_context(int threads);

uint64_t random_bits(uint64_t *state);
static inline int random_below(uint64_t *state, int limit) { return (int)(random_bits(state) % (uint64_t)limit); }

/* Of either sign and any fraction, with a binary exponent from `lowest` to `highest`. */
double random_double(uint64_t *state, int lowest, int highest);

#endif
