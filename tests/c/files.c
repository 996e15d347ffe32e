#include "files.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[PATH_MAX];

static int visit_files(bool removing) {
  DIR *folder = opendir(scratch);
  int count = 0;
  for (const struct dirent *file = NULL; folder && (file = readdir(folder));) {
    if (strcmp(file->d_name, ".") == 0 || strcmp(file->d_name, "..") == 0) continue;
    if (removing) unlinkat(dirfd(folder), file->d_name, file->d_type == DT_DIR ? AT_REMOVEDIR : 0);
    count++;
  }
  if (folder) closedir(folder);
  return count;
}

static void remove_scratch_folder(void) {
  visit_files(true);
  rmdir(scratch);
}

void enter_scratch_folder(void) {
  const char *parent = getenv("TMPDIR");
  snprintf(scratch, sizeof scratch, "%s/treadle-test-XXXXXX", parent ? parent : "/tmp");
  CHECK(mkdtemp(scratch) && chdir(scratch) == 0 && atexit(remove_scratch_folder) == 0);
}

int count_files(void) { return visit_files(false); }

const char *write_bytes(const char *path, const void *bytes, size_t length) {
  unlink(path); /* some file systems flush a file that is truncated and written again */
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
  return path;
}

const char *write_text(const char *path, const char *text) { return write_bytes(path, text, strlen(text)); }

char *read_text(const char *path) {
  FILE *file = fopen(path, "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0);
  size_t length = (size_t)ftell(file);
  char *text = calloc(length + 1, 1);
  CHECK(text && fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, length, file) == length && fclose(file) == 0);
  return text;
}

void check_file_holds(const char *path, const char *expected) {
  char *text = read_text(path);
  if (strcmp(text, expected) != 0)
    check_fail(__FILE__, __LINE__, "%s holds\n%.300s\nnot\n%.300s", path, text, expected);
  free(text);
}

const char *pipe_text(const char *text) {
  int ends[2] = {-1, -1}, length = (int)strlen(text);
  CHECK(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, length + 1) > length);
  CHECK_EQUAL(write(ends[1], text, (size_t)length), length);
  CHECK(close(ends[1]) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
  if (ends[0] != STDIN_FILENO) close(ends[0]);
  return "-";
}

treadle_context *cpu_context(int threads) {
  treadle_context *context = NULL;
  CHECK_EQUAL(treadle_context_create(&context), TREADLE_OK);
  CHECK_OK(context, treadle_context_set_device(context, "cpu"));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  return context;
}

/* SplitMix64. */
uint64_t random_bits(uint64_t *state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

double random_double(uint64_t *state, int lowest, int highest) {
  double fraction = 1 + ldexp((double)(random_bits(state) >> 12), -52);
  double magnitude = ldexp(fraction, lowest + random_below(state, highest - lowest + 1));
  return random_below(state, 2) ? magnitude : -magnitude;
}
