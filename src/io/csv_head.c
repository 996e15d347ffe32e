#include "io/csv_head.h"

#include "base/integers.h"
#include "io/cell_values.h"
#include "io/file_error.h"
#include "io/parse_number.h"

static int64_t line_at(const input_file *input, const csv_sample *sample, const char *text) {
  return input->lines + 1 + count_line_ends(sample->text.begin, text);
}

static token cell_at(const csv_sample *sample, int record, int64_t column) {
  cell_cursor cursor = sample_cursor(sample, sample->records[record].begin);
  token cell = {0};
  for (int64_t i = 0; i <= column; i++)
    if (!cell_take(&cursor, &cell)) return (token){sample->text.begin, sample->text.begin};
  return cell;
}

token csv_first_value(const csv_head *head, int64_t column) {
  for (int record = head->first_row; record < head->sample.count; record++) {
    const token cell = cell_at(&head->sample, record, column);
    if (!is_missing(cell)) return cell;
  }
  return (token){head->sample.text.begin, head->sample.text.begin};
}

bool csv_counts_rows(const csv_head *head, int64_t column) {
  enum { LEAST_ROWS = 8 }; /* fewer may count by chance */
  double last = 0;
  for (int record = head->first_row; record < head->sample.count; record++) {
    const token cell = cell_at(&head->sample, record, column);
    double number = 0;
    if (token_is_empty(cell) || parse_number(cell.begin, &number) != cell.end) return false;
    if (record > head->first_row && number != last + 1) return false;
    last = number;
  }
  return head->sample.count - head->first_row >= LEAST_ROWS;
}

/* pandas makes up a name when it reads its own index back, and adds .1 and so on each further time. */
bool csv_is_unnamed(const csv_head *head, int64_t column) {
  static const char MADE_UP[] = "Unnamed: 0";
  if (head->headings.count == 0) return false;
  const char *name = names_at(&head->headings, column);
  return !*name || strncmp(name, MADE_UP, strlen(MADE_UP)) == 0;
}

const char *name_fault(token cell) {
  _Static_assert(MOST_NAME_BYTES == 4096, "the message states the limit");
  if (cell.end - cell.begin > MOST_NAME_BYTES) return "is longer than 4096 bytes";
  return token_find(cell, '\0') ? "is binary data, not text" : NULL;
}

static int64_t used_columns(const csv_sample *sample, int first) {
  int64_t columns = 0;
  for (int i = first; i < sample->count; i++)
    if (sample->records[i].cells == sample->usual_cells) columns = greatest(columns, sample->records[i].used);
  return columns;
}

static int64_t count_kind(const csv_sample *sample, const char *record, cell_kind kind) {
  int64_t count = 0;
  cell_cursor cursor = sample_cursor(sample, record);
  for (token cell; cell_take(&cursor, &cell);) count += kind_of_cell(cell) == kind;
  return count;
}

/* R's write.table() gives the column of row names no heading at all. Unless those are quoted or count the rows, a
 * header that is one cell short may as well stand over decimal commas. */
static bool lacks_index_heading(const csv_sample *sample, int record) {
  if (record + 1 == sample->count || sample->records[record].cells + 1 != used_columns(sample, record + 1))
    return false;
  if (sample->records[record].filled != sample->records[record].cells) return false;
  if (count_kind(sample, sample->records[record].begin, CELL_NUMBER) > 0) return false;
  if (count_kind(sample, sample->records[record + 1].begin, CELL_NUMBER) == 0) return false;
  const bool may_be_one_column = sample->records[record].cells == 1 && sample->separator == ','; /* 1,5 over 2,5 */
  for (int i = record + 1; i < sample->count; i++) {
    double number = 0;
    const bool counts =
        !may_be_one_column && parse_number(skip_blanks(sample->records[i].begin), &number) && number == i - record;
    if (!counts && (*sample->records[i].begin != '"' || *sample->records[record].begin != '"')) return false;
  }
  return true;
}

/* The first record that spans the table, or else the last. Words that a gap parts from more words are a title. */
static int first_wide_record(const csv_sample *sample) {
  int record = 0;
  for (; record + 1 < sample->count && !lacks_index_heading(sample, record); record++) {
    const csv_record *own = &sample->records[record], *next = own + 1;
    const int64_t columns = used_columns(sample, record + 1);
    const bool is_ragged = own->cells != sample->usual_cells && own->used != columns;
    const bool precedes_header =
        next->filled >= columns - 1 && count_kind(sample, next->begin, CELL_NAME) == next->filled;
    const bool is_set_apart = (next->follows_gap || own->filled < columns - 1) && precedes_header &&
                              record + 2 < sample->count && count_kind(sample, next[1].begin, CELL_NUMBER) > 0;
    if (!is_ragged && !is_set_apart && !(own->used == 1 && columns > 1)) break;
  }
  return record;
}

/* With no header below, a short line may be a broken row or a broken header, and must not vanish. */
static bool is_plainly_title(const csv_sample *sample, int record) {
  const csv_record *own = &sample->records[record];
  const int64_t names = count_kind(sample, own->begin, CELL_NAME);
  if (own->is_broken) return false;
  return own->filled == 1 ? names == 1
                          : 2 * names > own->filled && (own[1].follows_gap || sample->separator == ANY_BLANKS);
}

static treadle_status add_heading(const input_file *input, csv_head *head, token cell) {
  const char *fault = name_fault(cell);
  if (fault)
    return FAIL_AT_LINE(input->context, input->name, head->first_line, "column %" PRId64 ": the name %s %s",
                        head->headings.count + 1, quote(cell).text, fault);
  char name[MOST_NAME_BYTES];
  return names_append(&head->headings, name, cell_copy(cell, name)) ? TREADLE_OK : OUT_OF_MEMORY(input->context);
}

static treadle_status read_headings(const input_file *input, csv_head *head, const char *record, bool adds_index) {
  cell_cursor cursor = sample_cursor(&head->sample, record);
  const token nothing = {record, record};
  if (adds_index) TRY(add_heading(input, head, nothing));
  while (head->headings.count < head->columns) {
    token cell;
    TRY(add_heading(input, head, cell_take(&cursor, &cell) ? cell : nothing));
  }
  head->has_index = head->columns > 1 && csv_is_unnamed(head, 0);
  return TREADLE_OK;
}

/* As numpy.savetxt() writes one. NULL if the comment above the first row is just that. */
static const char *header_in_comment(const csv_head *head) {
  const csv_sample *sample = &head->sample;
  const char *comment = sample->records[head->first_row].comment;
  if (!comment) return NULL;
  const char *names = (const char *)rawmemchr(comment, '#') + 1;
  const csv_record record = measure_record(&sample->text, names, sample->separator);
  const bool fits =
      !record.is_broken && record.end <= sample->records[head->first_row].begin && record.used == head->columns;
  return fits && count_kind(sample, names, CELL_NAME) == head->columns ? names : NULL;
}

static treadle_status take_header(const input_file *input, csv_head *head, int record, header_verdict verdict) {
  const csv_sample *sample = &head->sample;
  const csv_record *header = &sample->records[record];
  head->first_row = record + 1;
  head->first_line = line_at(input, sample, header->begin);
  if (verdict == HEADER_AMBIGUOUS)
    return FAIL_AT_LINE(input->context, input->name, head->first_line, "%s",
                        "these numbers could be a row or the columns' names: start the line with \"# \" if they are "
                        "names, or else put a line of names above it");
  if (verdict == HEADER_LIKELY)
    notify(input->context, TREADLE_WARNING,
           "%s: line %" PRId64 " is taken for the columns' names; if it is a row, put a line of names above it",
           input->name, head->first_line);
  const bool adds_index = lacks_index_heading(sample, record), is_marked = header->begin[0] == '#';
  head->columns = greatest(header->used + adds_index, least(header->cells, used_columns(sample, record + 1)));
  return read_headings(input, head, header->begin + (is_marked && header->begin[1] != sample->separator), adds_index);
}

static treadle_status do_without_header(const input_file *input, csv_head *head, int wide) {
  const csv_sample *sample = &head->sample;
  while (head->first_row < wide && is_plainly_title(sample, head->first_row)) head->first_row++;
  if (head->first_row > 0)
    notify(input->context, TREADLE_WARNING, "%s: line %" PRId64 " is taken for a title, and skipped", input->name,
           line_at(input, sample, sample->records[head->first_row - 1].begin));
  head->first_line = line_at(input, sample, sample->records[wide].begin);
  head->columns = greatest(sample->records[wide].used, used_columns(sample, wide));
  const char *names = header_in_comment(head);
  return names ? read_headings(input, head, names, false) : TREADLE_OK;
}

static treadle_status take_lines_above_rows(input_file *input, const csv_head *head) {
  const csv_sample *sample = &head->sample;
  const char *first = sample->records[head->first_row].begin;
  input->record_separator = sample->separator;
  if (first == sample->text.begin) return TREADLE_OK;
  buffer storage = {0};
  text_piece taken;
  int error = input_take(input, first - sample->text.begin, &storage, &taken);
  buffer_release(&storage);
  input->lines += count_line_ends(sample->text.begin, first);
  return error ? input_fail(input, error) : TREADLE_OK;
}

static treadle_status check_width(const input_file *input, const csv_sample *sample) {
  for (int i = 0; i < sample->count; i++)
    if (sample->records[i].used > MOST_TABLE_COLUMNS)
      return FAIL_AT_LINE(input->context, input->name, line_at(input, sample, sample->records[i].begin),
                          "it has over %d cells, the limit for a table: write such data as LIBSVM text",
                          MOST_TABLE_COLUMNS);
  return TREADLE_OK;
}

treadle_status csv_head_read(input_file *input, const header_clues *clues, csv_head *head) {
  const csv_sample *sample = &head->sample;
  TRY(csv_sample_input(input, &head->sample));
  TRY(check_width(input, sample));
  const int wide = first_wide_record(sample);
  header_verdict verdict = HEADER_YES;
  if (!lacks_index_heading(sample, wide) && !judge_header(sample, wide, clues, &verdict))
    return OUT_OF_MEMORY(input->context);
  TRY(verdict == HEADER_NO ? do_without_header(input, head, wide) : take_header(input, head, wide, verdict));
  return head->first_row < sample->count ? take_lines_above_rows(input, head) : csv_refuse_no_rows(input);
}

void csv_head_release(csv_head *head) {
  buffer_release(&head->sample.storage);
  names_release(&head->headings);
}
