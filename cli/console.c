#include "console.h"

#include "interrupt.h"
#include "progress.h"
#include "team.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* exit() would wait for CUDA: to shut down, or to finish a start that the job turned out not to need. */
static _Noreturn void end_at_once(int status) {
  interrupt_deliver();
  _exit(team_leave(status));
}

static void print_message(const char *level, const char *format, va_list arguments) {
  if (team_takes_message(level, format, arguments)) return;
  progress_erase();
  fprintf(stderr, "treadle: %s", level);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message("", format, arguments);
  va_end(arguments);
  end_at_once(EXIT_FAILURE);
}

void require(const treadle_context *context, treadle_status status) {
  progress_erase();
  if (status == TREADLE_OK || status == TREADLE_CANCELLED) interrupt_deliver();
  if (status != TREADLE_OK) fail("%s", treadle_context_message(context));
}

void require_of_all(const treadle_context *context, treadle_status status) {
  if (status != TREADLE_OK) team_has_failed();
  require(context, status);
}

static void flush_results(void) {
  if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write to standard output: %s", strerror(errno));
}

void finish(void) {
  flush_results();
  end_at_once(EXIT_SUCCESS);
}

void finish_with(const char *text) {
  fputs(text, stdout);
  finish();
}

void finish_with_version(void) {
  printf("treadle %s\n", treadle_version());
  finish();
}

void finish_out_of_tolerance(const char *format, ...) {
  enum { EXIT_OUT_OF_TOLERANCE = 3 };
  flush_results();
  va_list arguments;
  va_start(arguments, format);
  print_message("", format, arguments);
  va_end(arguments);
  end_at_once(EXIT_OUT_OF_TOLERANCE);
}

void *require_memory(int64_t count, size_t item_bytes) {
  void *memory = calloc(count > 0 ? (size_t)count : 1, item_bytes);
  if (!memory) fail("out of memory");
  return memory;
}

void print_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message("note: ", format, arguments);
  va_end(arguments);
}

void print_warning(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message("warning: ", format, arguments);
  va_end(arguments);
}

static void show_notice(void *user, treadle_notice_level level, const char *text) {
  (void)user;
  (level == TREADLE_WARNING ? print_warning : print_note)("%s", text);
}

void show_notices(treadle_context *context) { treadle_context_on_notice(context, show_notice, NULL); }
