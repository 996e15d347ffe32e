/* Each separator is tried on the first records, and the one that makes the best table of them wins. */
#include "io/csv_sample.h"

#include "base/integers.h"
#include "io/cell_values.h"
#include "io/file_error.h"

enum {
  FIRST_SAMPLE_BYTES = 32 << 10, /* less than the input has read already */
  MOST_SAMPLE_BYTES = 16 << 20,  /* ends the search in a file of comments, or one whose quote never closes */
  ENOUGH_RECORDS = 8,            /* a title, a header, and a few rows to tell them by */
  WEIGHED_BYTES = 4 << 10        /* of the last records, for their share of numbers */
};

typedef struct {
  bool is_table, is_mostly_numbers;
  int misfits; /* records that are broken, or lack the usual count of cells */
  int64_t number_bytes;
} separator_merit;

int64_t count_line_ends(const char *begin, const char *end) {
  int64_t count = 0;
  for (const char *at = begin; at < end; at++) count += *at == '\n';
  return count;
}

csv_record measure_record(const text_piece *text, const char *begin, char separator) {
  csv_record record = {.begin = begin};
  cell_cursor cursor = {.next = begin, .separator = separator, .limit = text->end, .stop = begin};
  for (token cell; cell_take(&cursor, &cell);) {
    record.cells++;
    record.filled += !token_is_empty(cell);
    if (!token_is_empty(cell)) record.used = record.cells;
  }
  record.is_broken = cursor.fault != NULL;
  if (record.is_broken) record.used = ++record.cells, record.filled++;
  record.end = (const char *)rawmemchr(cursor.stop, '\n') + 1;
  return record;
}

/* The separator that Excel's hint names, as in sep=; and otherwise 0. */
static char hinted_separator(const char *line) {
  line += *line == '"';
  if (strncmp(line, "sep=", strlen("sep=")) != 0) return 0;
  const char separator = line[strlen("sep=")];
  return (char)(separator && strchr(",;\t", separator) ? separator : 0);
}

/* Unless the file ends with the text, a record that is broken may only be cut off, and ends the sample. */
static void split_records(csv_sample *sample, char separator, bool is_whole_file) {
  const char *at = sample->text.begin, *comment = NULL;
  if (hinted_separator(at)) at = (const char *)rawmemchr(at, '\n') + 1;
  sample->separator = separator;
  sample->count = 0;
  for (bool follows_gap = false; at < sample->text.end && sample->count < MOST_SAMPLED_RECORDS;) {
    if (is_comment_line(at, separator)) {
      comment = at;
      at = (const char *)rawmemchr(at, '\n') + 1;
      continue;
    }
    csv_record record = measure_record(&sample->text, at, separator);
    if (record.is_broken && !is_whole_file && ends_in_quotes(at, sample->text.end, separator, false)) return;
    record.comment = comment;
    record.follows_gap = follows_gap;
    follows_gap = record.filled == 0;
    at = record.end;
    if (follows_gap) continue;
    sample->records[sample->count++] = record;
    comment = NULL;
  }
}

/* Later records win a tie, since titles come first. One cell is no sign of a separator. */
static int find_usual_cells(csv_sample *sample) {
  int most = 0;
  sample->usual_cells = 1;
  for (int i = sample->count - 1; i >= most; i--) {
    const int64_t cells = sample->records[i].cells;
    int agreeing = 0;
    for (int k = 0; cells > 1 && k <= i; k++) agreeing += sample->records[k].cells == cells;
    if (agreeing > most) most = agreeing, sample->usual_cells = cells;
  }
  return most;
}

static separator_merit weigh_separator(csv_sample *sample) {
  const int agreeing = find_usual_cells(sample);
  separator_merit merit = {0};
  int64_t bytes = 0, single = 0;
  for (int i = sample->count - 1; i >= 0; i--) {
    merit.misfits += sample->records[i].is_broken || sample->records[i].cells != sample->usual_cells;
    single += sample->records[i].cells == 1;
    cell_cursor cursor = sample_cursor(sample, sample->records[i].begin);
    for (token cell; bytes < WEIGHED_BYTES && cell_take(&cursor, &cell);) {
      bytes += cell.end - cell.begin + 1;
      if (kind_of_cell(cell) == CELL_NUMBER) merit.number_bytes += cell.end - cell.begin + 1;
    }
  }
  const bool is_one_column = single > agreeing && sample->records[sample->count - 1].cells == 1;
  merit.is_table = agreeing > 0 && !is_one_column;
  merit.is_mostly_numbers = 2 * merit.number_bytes > bytes;
  return merit;
}

static bool has_far_more_numbers(const separator_merit *merit, const separator_merit *rival) {
  return merit->is_mostly_numbers && 2 * merit->number_bytes > 3 * rival->number_bytes;
}

static bool is_better(const separator_merit *one, const separator_merit *other) {
  if (!one->is_table || !other->is_table) return one->is_table;
  if (has_far_more_numbers(one, other)) return true;
  if (has_far_more_numbers(other, one)) return false;
  if (one->misfits != other->misfits) return one->misfits < other->misfits;
  return one->number_bytes > other->number_bytes;
}

/* The rarer a byte is inside cells, the earlier it stands, and wins a tie. A single column counts as comma-separated.
 */
static char choose_separator(csv_sample *sample, bool is_whole_file) {
  static const char SEPARATORS[] = {'\t', ';', ',', ANY_BLANKS};
  separator_merit best = {0};
  char chosen = ',';
  for (size_t i = 0; i < sizeof SEPARATORS; i++) {
    const bool occurs = memchr(sample->text.begin, SEPARATORS[i], (size_t)(sample->text.end - sample->text.begin));
    if (!occurs) continue;
    split_records(sample, SEPARATORS[i], is_whole_file);
    const separator_merit merit = weigh_separator(sample);
    if (is_better(&merit, &best)) best = merit, chosen = SEPARATORS[i];
  }
  return chosen;
}

treadle_status csv_refuse_no_rows(input_file *input) {
  input->lacks_rows = true;
  return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the table has no rows", input->name);
}

treadle_status csv_sample_input(input_file *input, csv_sample *sample) {
  for (int64_t bytes = FIRST_SAMPLE_BYTES;;) {
    int error = input_peek(input, bytes, &sample->storage, &sample->text);
    if (error) return input_fail(input, error);
    const int64_t length = sample->text.end - sample->text.begin;
    const bool is_last = length < bytes || bytes >= MOST_SAMPLE_BYTES;
    const char hint = hinted_separator(sample->text.begin);
    split_records(sample, (char)(hint ? hint : choose_separator(sample, is_last)), is_last);
    if (is_last || sample->count >= ENOUGH_RECORDS) break;
    bytes = greatest(4 * bytes, length + 1);
  }
  find_usual_cells(sample);
  return sample->count > 0 ? TREADLE_OK : csv_refuse_no_rows(input);
}
