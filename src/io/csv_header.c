/* A header differs from the rows below it: it has names over numbers, or numbers that count where the rows' do not. */
#include "io/csv_header.h"

#include "base/memory.h"
#include "io/cell_values.h"
#include "io/parse_number.h"

#include <stdlib.h>

enum {
  SHORT_COUNT = 3, /* 0,1 is as likely a row as anything else */
  LONG_COUNT = 6,  /* no row counts this far by chance */
  FIRST_YEAR = 1800,
  LAST_YEAR = 2200
};

typedef struct {
  token top;
  int numbers, fractions, words; /* below the top */
  bool top_recurs;
} column_tally;

/* Of the numbers in one record. */
typedef struct {
  int64_t count;
  double first, last, step;
  bool rises, is_even, is_whole;
} number_run;

typedef struct {
  int64_t words, words_over_numbers, numbers_over_words, over_fractions, numeric_columns, recurring;
  int64_t expected_words, expected_in_order;
} top_tally;

static bool is_word(cell_kind kind) { return kind == CELL_NAME || kind == CELL_OTHER; }

static bool is_same_text(token one, token other) {
  return one.end - one.begin == other.end - other.begin &&
         memcmp(one.begin, other.begin, (size_t)(one.end - one.begin)) == 0;
}

static void tally_record(const csv_sample *sample, int record, int64_t columns, column_tally *tallies) {
  cell_cursor cursor = sample_cursor(sample, sample->records[record].begin);
  token cell;
  for (column_tally *tally = tallies; tally < tallies + columns && cell_take(&cursor, &cell); tally++) {
    const cell_kind kind = kind_of_cell(cell);
    tally->numbers += kind == CELL_NUMBER || kind == CELL_TRUTH;
    tally->fractions += kind == CELL_NUMBER && (token_find(cell, '.') || token_find(cell, ','));
    tally->words += is_word(kind);
    tally->top_recurs |= is_word(kind) && is_same_text(cell, tally->top);
  }
}

static void tally_top(const column_tally *column, int64_t number, const name_list *expected, top_tally *top) {
  const cell_kind kind = kind_of_cell(column->top);
  const bool is_numeric = column->numbers > column->words;
  const int64_t heading = names_find(expected, column->top.begin, column->top.end - column->top.begin);
  top->words += is_word(kind);
  top->words_over_numbers += is_numeric && (kind == CELL_NAME || (kind == CELL_OTHER && column->words == 0));
  top->numbers_over_words += kind == CELL_NUMBER && column->numbers == 0 && column->words > 0;
  top->over_fractions += kind == CELL_NUMBER && column->fractions > 0;
  top->numeric_columns += is_numeric;
  top->recurring += column->top_recurs;
  top->expected_words += is_word(kind) && heading >= 0 && !column->top_recurs;
  top->expected_in_order += heading == number || heading == number + 1;
}

static number_run run_of_numbers(const csv_sample *sample, int record) {
  number_run run = {.rises = true, .is_even = true, .is_whole = true};
  cell_cursor cursor = sample_cursor(sample, sample->records[record].begin);
  for (token cell; cell_take(&cursor, &cell);) {
    double value = 0;
    if (token_is_empty(cell) ||
        !(parse_number(cell.begin, &value) == cell.end || parse_with_decimal_comma(cell, &value)))
      continue;
    if (run.count == 0) run.first = value;
    if (run.count == 1) run.step = value - run.last;
    run.rises &= run.count == 0 || value > run.last;
    run.is_even &= run.count == 0 || value - run.last == run.step;
    run.is_whole &= !token_find(cell, '.') && !token_find(cell, ',');
    run.last = value;
    run.count++;
  }
  return run;
}

/* As the columns of pandas and R do, or years, or wavelengths. */
static bool counts_columns(const number_run *run) {
  if (run->count < 2 || !run->rises || !run->is_whole) return false;
  if (run->first >= FIRST_YEAR && run->last <= LAST_YEAR) return true;
  return run->is_even && (run->count >= LONG_COUNT || (run->step == 1 && (run->first == 0 || run->first == 1)));
}

/* For a record that has numbers in it. */
static header_verdict judge_numbers(const csv_sample *sample, int record, const column_tally *columns,
                                    const top_tally *top) {
  const number_run run = run_of_numbers(sample, record);
  if (top->words_over_numbers > run.count) return HEADER_YES;
  if (record + 1 == sample->count) return HEADER_NO;
  const number_run next = run_of_numbers(sample, record + 1);
  if (top->words_over_numbers > 0 && run.rises && run.count >= SHORT_COUNT && !next.rises) return HEADER_LIKELY;
  if (!counts_columns(&run) || top->recurring > 0) return HEADER_NO;
  const bool has_index = token_is_empty(columns[0].top) && columns[0].numbers + columns[0].words > 0;
  if (top->words_over_numbers > 0 || top->numbers_over_words > 0 || has_index) return HEADER_YES;
  if (counts_columns(&next)) return HEADER_NO;
  const bool is_years = run.first >= FIRST_YEAR, is_usual_name = run.first == 0 || is_years;
  if (run.count < (is_years ? 2 : SHORT_COUNT))
    return top->over_fractions == run.count && run.first == 0 ? HEADER_AMBIGUOUS : HEADER_NO;
  if (is_usual_name && (run.count >= LONG_COUNT || 2 * top->over_fractions > run.count)) return HEADER_LIKELY;
  return is_usual_name || run.count >= LONG_COUNT ? HEADER_AMBIGUOUS : HEADER_NO;
}

static header_verdict judge(const csv_sample *sample, int record, const column_tally *columns,
                            const header_clues *clues) {
  const csv_record *own = &sample->records[record];
  top_tally top = {0};
  int64_t values = 0;
  for (int64_t column = 0; column < own->used; column++) {
    const cell_kind kind = kind_of_cell(columns[column].top);
    values += kind == CELL_NUMBER || kind == CELL_TRUTH;
    tally_top(&columns[column], column, clues->expected, &top);
  }
  const bool repeats_headings = own->used >= clues->expected->count - 1 && top.expected_in_order == own->used;
  if (top.expected_words > 0 && (values == 0 || clues->follows_schema)) return HEADER_YES;
  if (clues->follows_schema && repeats_headings && own->used > 1 && run_of_numbers(sample, record).rises)
    return HEADER_YES;
  if (values > 0) return judge_numbers(sample, record, columns, &top);
  if (top.words_over_numbers > 0 && top.recurring > 0) return HEADER_LIKELY; /* or a row with a word for a number */
  if (top.words_over_numbers > 0 || (top.words > 0 && record + 1 == sample->count && !clues->follows_schema))
    return HEADER_YES;
  /* All is text. Values come again, and names do not. */
  const bool is_apart = top.words > 0 && top.recurring == 0 && top.numeric_columns == 0;
  return is_apart && !clues->follows_schema ? HEADER_LIKELY : HEADER_NO;
}

bool judge_header(const csv_sample *sample, int record, const header_clues *clues, header_verdict *verdict) {
  const csv_record *own = &sample->records[record];
  *verdict = HEADER_NO;
  if (own->is_broken) return true;
  column_tally *columns = allocate_zeroed(own->used, sizeof *columns);
  if (!columns) return false;
  cell_cursor cursor = sample_cursor(sample, own->begin);
  for (int64_t column = 0; column < own->used; column++) cell_take(&cursor, &columns[column].top);
  for (int below = record + 1; below < sample->count; below++) tally_record(sample, below, own->used, columns);
  *verdict = judge(sample, record, columns, clues);
  free(columns);
  return true;
}
