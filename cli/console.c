#include "console.h"

#include "interrupt.h"
#include "progress.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* exit() would wait for CUDA: to shut down, or to finish a start that the job turned out not to need. */
static _Noreturn void end_at_once(int status) { _exit(status); }

void fail(const char *format, ...) {
  progress_erase();
  va_list arguments;
  va_start(arguments, format);
  fputs("treadle: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  end_at_once(EXIT_FAILURE);
}

void require(const treadle_context *context, treadle_status status) {
  progress_erase();
  interrupt_deliver();
  if (status != TREADLE_OK) fail("%s", treadle_context_message(context));
}

void finish(void) {
  if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write to standard output: %s", strerror(errno));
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

static void show_notice(void *user, treadle_notice_level level, const char *text) {
  (void)user;
  progress_erase();
  fprintf(stderr, "treadle: %s: %s\n", level == TREADLE_WARNING ? "warning" : "note", text);
}

void show_notices(treadle_context *context) { treadle_context_on_notice(context, show_notice, NULL); }
