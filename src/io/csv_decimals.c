/* The first number that can be read in only one way decides for the whole file, before any thread starts on it. */
#include "io/csv_decimals.h"

#include "io/cell_values.h"
#include "io/file_error.h"

/* Most files are settled in their first row. One that has only whole numbers this far gets the point. */
static const int64_t SEARCHED_BYTES[] = {16 << 10, 4 << 20};

typedef struct {
  char mark;      /* 0 while it is not known */
  token doubtful; /* the first such as 1,234 */
  int64_t doubtful_column;
} mark_search;

/* Countries that part cells with semicolons also part thousands with points. */
static void weigh_cell(const csv_plan *plan, int64_t column, token cell, mark_search *search) {
  const char mark = token_find(cell, ',') ? ',' : '.';
  if (!token_find(cell, mark) || kind_of_cell(cell) != CELL_NUMBER) return;
  if (!is_like_thousands(cell, mark) || (mark == '.' && plan->head.sample.separator != ';')) {
    search->mark = mark;
  } else if (!search->doubtful.begin) {
    search->doubtful = cell;
    search->doubtful_column = column;
  }
}

static bool holds_numbers(const csv_plan *plan, int64_t column) {
  const column_role role = column < plan->head.columns ? plan->columns[column].role : COLUMN_IGNORED;
  return role == COLUMN_NUMBER || (role == COLUMN_LABEL && !plan->has_text_labels);
}

static bool has_byte(const text_piece *text, char byte) {
  return memchr(text->begin, byte, (size_t)(text->end - text->begin)) != NULL;
}

static mark_search search_text(const csv_plan *plan, const text_piece *text) {
  const char separator = plan->head.sample.separator;
  mark_search search = {0};
  const bool may_have_comma = has_byte(text, separator == ',' ? '"' : ',');
  if (!may_have_comma && !has_byte(text, '.')) return search;
  for (const char *at = text->begin; at < text->end && !search.mark; at = (const char *)rawmemchr(at, '\n') + 1) {
    if (is_comment_line(at, separator)) continue;
    cell_cursor cursor = {.next = at, .separator = separator, .limit = text->end, .stop = at};
    token cell;
    for (int64_t column = 0; !search.mark && cell_take(&cursor, &cell); column++)
      if (holds_numbers(plan, column)) weigh_cell(plan, column, cell, &search);
    if (cursor.fault) break;
    at = cursor.stop;
  }
  return search;
}

static treadle_status find_mark(input_file *input, csv_plan *plan, buffer *storage) {
  mark_search search = {0};
  text_piece text;
  for (size_t i = 0; i < sizeof SEARCHED_BYTES / sizeof *SEARCHED_BYTES && !search.mark; i++) {
    int error = input_peek(input, SEARCHED_BYTES[i], storage, &text);
    if (error) return input_fail(input, error);
    search = search_text(plan, &text);
    /* Between commas, a decimal comma needs quotes, and a program that writes those does so from the start. */
    if (plan->head.sample.separator == ',' && !search.doubtful.begin) break;
  }
  plan->decimal_mark = (char)(search.mark ? search.mark : '.');
  if (search.mark || !search.doubtful.begin) return TREADLE_OK;
  return FAIL_AT_LINE(input->context, input->name,
                      input->lines + 1 + count_line_ends(text.begin, search.doubtful.begin),
                      "%s: %s may have a decimal mark or a thousands separator: remove such separators, or give this "
                      "number a fourth decimal",
                      csv_column_title(&plan->head, search.doubtful_column).text, quote(search.doubtful).text);
}

treadle_status csv_find_decimal_mark(input_file *input, csv_plan *plan) {
  buffer storage = {0};
  treadle_status status = find_mark(input, plan, &storage);
  buffer_release(&storage);
  return status;
}
