/* A case file, whose lines read: KEY [= VALUE] [# comment] */
#include "io/case_keys.h"
#include "io/case_values.h"
#include "io/file_error.h"
#include "io/input_file.h"
#include "io/tokens.h"

enum { PIECE_BYTES = 64 << 10 };

/* Text pasted from a page or a word processor has no-break spaces. */
static void blank_out_wide_spaces(char *line) {
  static const char NO_BREAK_SPACE[] = "\xC2\xA0";
  for (char *space = strstr(line, NO_BREAK_SPACE); space; space = strstr(space, NO_BREAK_SPACE))
    space[0] = space[1] = ' ';
}

/* Cuts off the comment, and any quotes around the value. NULL if a quote is open, or text follows it. */
static char *bare_value(char *text) {
  text = trim_blanks(text);
  if (*text != '"' && *text != '\'') return strsep(&text, "#");
  char *closing = strchr(text + 1, *text);
  if (!closing) return NULL;
  *closing = '\0';
  char next = *skip_blanks(closing + 1);
  return next == '\0' || next == '#' ? text + 1 : NULL;
}

static treadle_status read_line(const input_file *input, treadle_heat_case *problem, char *line) {
  blank_out_wide_spaces(line);
  char *key_end = line + strcspn(line, "=#");
  bool has_value = *key_end == '=';
  const char *value = has_value ? bare_value(key_end + 1) : "";
  *key_end = '\0';
  const char *key = trim_blanks(line);
  if (!*key && !has_value) return TREADLE_OK;
  if (!*key || (!has_value && strpbrk(key, " \t:,;")))
    return FAIL_AT_LINE(input->context, input->name, input->lines, "expected KEY = VALUE, not %s",
                        quote_text(*key ? key : "=").text);
  if (!value)
    return FAIL_AT_LINE(input->context, input->name, input->lines, "the quotes must enclose the whole value of %s",
                        quote_text(key).text);
  const lookalike *odd = lookalike_at(value, strchr(value, '\0'));
  if (odd)
    return FAIL_AT_LINE(input->context, input->name, input->lines, "the value of %s starts with %s",
                        quote_text(key).text, odd->name);
  return case_assign(input->context, problem, input->name, input->lines, key, value);
}

static treadle_status read_lines(input_file *input, treadle_heat_case *problem, buffer *storage) {
  for (;;) {
    text_piece piece;
    int error = input_take(input, PIECE_BYTES, storage, &piece);
    if (error) return input_fail(input, error);
    if (piece.begin == piece.end) return TREADLE_OK;
    for (char *line = storage->bytes + (piece.begin - storage->bytes), *end = NULL; line < piece.end; line = end + 1) {
      input->lines++;
      end = strchr(line, '\n');
      if (!end) return FAIL_AT_LINE(input->context, input->name, input->lines, "%s", "the line has a zero byte");
      *end = '\0';
      TRY(read_line(input, problem, line));
    }
  }
}

treadle_status treadle_heat_case_read(treadle_context *context, treadle_heat_case *problem, const char *path) {
  input_file input;
  buffer storage = {0};
  case_let_all_yield(problem);
  treadle_status status = input_open(context, path, &input);
  if (status == TREADLE_OK) status = read_lines(&input, problem, &storage);
  case_let_all_yield(problem);
  status = input_finish(&input, status);
  buffer_release(&storage);
  return status;
}
