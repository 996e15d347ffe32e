#include "harness.h"

#include "../c/files.h"
#include "io/text_scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  LONGEST_TINY_PIECE = 23,
  MEMORY_BYTES = 1 << 30 /* under libFuzzer's own limit */
};

static int64_t tiny_piece_bytes; /* for the current input */
static bool cuts_tiny_pieces;

/* The linker's --wrap sends the library's calls here. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
treadle_status __real_scan_text(input_file *input, const text_consumer *consumer);

treadle_status __wrap_scan_text(input_file *input, const text_consumer *consumer) {
  text_consumer changed = *consumer;
  if (cuts_tiny_pieces) changed.piece_bytes = tiny_piece_bytes;
  return __real_scan_text(input, &changed);
}

/* So that a finding does not depend on what else the machine is doing. */
double __wrap_memory_available(void) { return MEMORY_BYTES; }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static treadle_context *context;
  if (!context) context = cpu_context(1);
  context->message[0] = '\0';
  tiny_piece_bytes = 1 + (int64_t)size % LONGEST_TINY_PIECE;
  fuzz(context, (fuzz_input){(const char *)bytes, size});
  return 0;
}

typedef struct {
  int descriptor;
  char path[32];
} memory_file;

static const char *refill(memory_file *file, fuzz_input input) {
  if (!file->path[0]) {
    file->descriptor = memfd_create("fuzz", MFD_CLOEXEC);
    snprintf(file->path, sizeof file->path, "/dev/fd/%d", file->descriptor);
  }
  CHECK(ftruncate(file->descriptor, 0) == 0 && lseek(file->descriptor, 0, SEEK_SET) == 0);
  if (input.size > 0) CHECK_EQUAL(pwrite(file->descriptor, input.bytes, input.size, 0), input.size);
  return file->path;
}

const char *file_holding(fuzz_input input) {
  static memory_file file;
  return refill(&file, input);
}

const char *empty_file(void) {
  static memory_file file;
  return refill(&file, (fuzz_input){0});
}

char *text_of(fuzz_input input) {
  char *text = strndup(input.size ? input.bytes : "", input.size);
  CHECK(text);
  return text;
}

/* A control character could hide the message, or drive the terminal. */
static void check_printable(const char *message) {
  for (const char *at = message; *at; at++)
    if ((unsigned char)*at < ' ') check_fail(__FILE__, __LINE__, "byte %d is in the message: %s", *at, message);
}

bool is_accepted(const treadle_context *context, treadle_status status, const char *place) {
  if (status == TREADLE_OK) return true;
  if (status != TREADLE_ERROR_MEMORY && status != TREADLE_ERROR_ARGUMENT)
    CHECK_STATUS(context, status, TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(context->message, place);
  check_printable(context->message);
  return false;
}

typedef struct {
  treadle_status status;
  digest contents, warnings;
  char message[MESSAGE_BYTES];
} reading;

static void add_warning(void *warnings, treadle_notice_level level, const char *text) {
  (void)level;
  check_printable(text);
  add_text(warnings, text);
}

static reading read_once(treadle_context *context, file_reader *read, const char *path) {
  digester contents = digest_start(), warnings = digest_start();
  context->message[0] = '\0';
  treadle_context_on_notice(context, add_warning, &warnings);
  reading result = {.status = read(context, path, &contents)};
  treadle_context_on_notice(context, NULL, NULL);
  if (is_accepted(context, result.status, path)) {
    result.contents = digest_finish(&contents);
    result.warnings = digest_finish(&warnings);
  } else {
    memcpy(result.message, context->message, sizeof result.message);
  }
  return result;
}

bool are_equal(digest a, digest b) { return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0; }

bool check_reading(treadle_context *context, file_reader *read, const char *path) {
  reading whole = read_once(context, read, path);
  cuts_tiny_pieces = true;
  reading cut = read_once(context, read, path);
  cuts_tiny_pieces = false;
  if (whole.status != cut.status || strcmp(whole.message, cut.message) != 0)
    check_fail(__FILE__, __LINE__, "one piece gives \"%s\", but pieces of %d bytes give \"%s\"", whole.message,
               (int)tiny_piece_bytes, cut.message);
  CHECK(are_equal(whole.contents, cut.contents));
  CHECK(are_equal(whole.warnings, cut.warnings));
  return whole.status == TREADLE_OK;
}

void check_same_contents(treadle_context *context, file_reader *read, const char *path, const char *other) {
  digester contents = digest_start(), other_contents = digest_start();
  CHECK_OK(context, read(context, path, &contents));
  CHECK_OK(context, read(context, other, &other_contents));
  CHECK(are_equal(digest_finish(&contents), digest_finish(&other_contents)));
}

void add_array(digester *contents, const void *items, int64_t count, size_t item_bytes) {
  if (!items) count = 0;
  ADD_VALUE(contents, count);
  if (count > 0) digest_add(contents, items, (size_t)count * item_bytes);
}

void add_text(digester *contents, const char *text) {
  add_array(contents, text, text ? (int64_t)strlen(text) + 1 : 0, 1);
}

void add_file(digester *contents, const char *path) {
  char *text = read_text(path);
  add_text(contents, text);
  free(text);
}
