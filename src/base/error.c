#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>

void set_message(treadle_context *context, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_text_list(context->message, sizeof context->message, format, arguments);
  va_end(arguments);
}

void notify(treadle_context *context, treadle_notice_level level, const char *format, ...) {
  if (!context->on_notice) return;
  char text[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  print_text_list(text, sizeof text, format, arguments);
  va_end(arguments);
  context->on_notice(context->notice_user, level, text);
}

treadle_status report_progress(treadle_context *context, const char *stage, double fraction) {
  if (!context->on_progress || context->on_progress(context->progress_user, stage, fraction)) return TREADLE_OK;
  return FAIL(context, TREADLE_CANCELLED, "cancelled");
}
