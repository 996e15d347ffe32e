#include "files.h"

#include "console.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool is_standard_stream(const char *path) { return strcmp(path, "-") == 0; }

const char *input_name(const char *path) { return is_standard_stream(path) ? "standard input" : path; }

/* `stream` is the descriptor that "-" stands for. */
static bool inspect(const char *path, int stream, struct stat *file) {
  return (is_standard_stream(path) ? fstat(stream, file) : stat(path, file)) == 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int64_t input_bytes(const char *path) {
  struct stat file;
  return inspect(path, STDIN_FILENO, &file) && S_ISREG(file.st_mode) ? file.st_size : 0;
}

void require_distinct(const char *input, const char *output) {
  struct stat source, target;
  if (!inspect(input, STDIN_FILENO, &source) || !inspect(output, STDOUT_FILENO, &target)) return;
  if (S_ISREG(source.st_mode) && is_same_file(&source, &target))
    fail("%s: the output would overwrite the input %s", output, input);
}

full_path resolve_path(const char *path) {
  full_path full;
  char folder[PATH_MAX], resolved[PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s.", (int)(base_name(path) - path), path);
  snprintf(full.text, sizeof full.text, "%s/%s", realpath(folder, resolved) ? resolved : folder, base_name(path));
  return full;
}

bool outputs_collide(const char *first, const char *second) {
  struct stat a, b;
  if (inspect(first, STDOUT_FILENO, &a) && inspect(second, STDOUT_FILENO, &b))
    return is_same_file(&a, &b) && !S_ISCHR(a.st_mode);
  return strcmp(resolve_path(first).text, resolve_path(second).text) == 0;
}

void require_writable(treadle_context *context, const char *output) {
  if (!*output) fail("the name of the output file is empty");
  require(context, treadle_output_check(context, output));
}

/* Also true of /dev/stdout and the like, except on a terminal or /dev/null, where sharing does no harm. */
static bool goes_to_standard_output(const char *path) {
  struct stat file, standard;
  if (is_standard_stream(path)) return true;
  if (stat(path, &file) != 0 || fstat(STDOUT_FILENO, &standard) != 0) return false;
  return !S_ISCHR(file.st_mode) && is_same_file(&file, &standard);
}

FILE *report_stream(const char *output, bool json) {
  if (!goes_to_standard_output(output)) return stdout;
  if (json) fail("--json and the output '%s' cannot share standard output: name a file", output);
  return stderr;
}
