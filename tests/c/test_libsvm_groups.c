/* The group and the line of each row, wherever the text is cut between threads. */
#include "files.h"
#include "io/data_file.h"

#include <string.h>

static treadle_context *context;

static void check_groups(const treadle_dataset *dataset, const int64_t *groups) {
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++) {
    CHECK(!block->group == !groups);
    for (int64_t row = 0; groups && row < block->rows; row++)
      CHECK_EQUAL(block->group[row], groups[block->first_row + row]);
  }
}

static void check_rows(const char *text, int rows, const int64_t *groups, const int64_t *lines, int jumps) {
  for (int64_t piece_bytes = 1; piece_bytes <= (int64_t)strlen(text); piece_bytes++) {
    treadle_dataset *dataset = NULL;
    CHECK_OK(context, treadle_context_set_threads(context, 1 + (int)(piece_bytes % 3)));
    CHECK_OK(context, data_file_read(context, pipe_text(text), NULL, piece_bytes, &dataset));
    CHECK_EQUAL(dataset->rows, rows);
    check_groups(dataset, groups);
    for (int row = 0; row < rows; row++) CHECK_EQUAL(dataset_line(dataset, row), lines[row]);
    CHECK_EQUAL(dataset->survey.largest_label.line, lines[rows - 1]);
    CHECK_EQUAL(dataset->jump_count, jumps);
    treadle_dataset_destroy(dataset);
  }
}

static void keeps_groups_of_64_bits_in_any_order(void) {
  check_rows("1 qid:7 1:2\n2\tqid:9223372036854775807\r\n3 qid:+007#x\n4 qid:-9223372036854775808 2:1\n5 qid:0", 5,
             (const int64_t[]){7, INT64_MAX, 7, INT64_MIN, 0}, (const int64_t[]){1, 2, 3, 4, 5}, 0);
}

static void keeps_lines_past_comments_and_blanks(void) {
  check_rows("# title\n\n1 1:1\n2 # note\n\n3\n #\n\n# qid:4\n4\n5 1:1\n\n# end\n", 5, NULL,
             (const int64_t[]){3, 4, 6, 10, 11}, 3);
}

static void spends_no_memory_on_rows_that_are_their_lines(void) {
  check_rows("1 1:1 # a\n2 # b\n3\n\n# end\n", 3, NULL, (const int64_t[]){1, 2, 3}, 0);
}

static void refuses_bad_and_missing_groups(void) {
  static const char *const CASES[][2] = {
      {"#\n1 qid:1\n1 qid:2\n\n1 1:1\n1\nbad\n", "line 5: this row has no qid, but line 2 has one"},
      {"1 1:1\n1\n#\n1 qid:2 1:1\nbad\n", "line 4: this row has a qid, but line 1 has none"},
      {"1 qid:1\nbad\n1\n", "line 2: the label is not a number"},
      {"1 qid:1\n1 qid:9223372036854775808\n", "line 2: 'qid:9223372036854775808': a qid is a whole number"},
      {"1 qid:1\n1 qid:1.5 1:1\n", "line 2: 'qid:1.5': a qid"},
      {"1 qid:1\n1 qid: 1:1\n", "line 2: 'qid:': a qid"},
      {"1 qid:1\n1 qid:1 qid:2\n", "line 2: 'qid:2': a qid"},
  };
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
    for (int64_t piece_bytes = 1; piece_bytes <= (int64_t)strlen(CASES[i][0]); piece_bytes++) {
      treadle_dataset *dataset = NULL;
      CHECK_STATUS(context, data_file_read(context, pipe_text(CASES[i][0]), NULL, piece_bytes, &dataset),
                   TREADLE_ERROR_INPUT);
      CHECK_CONTAINS(treadle_context_message(context), CASES[i][1]);
    }
}

static void copies_groups_from_arrays(void) {
  enum { ROWS = 150000 };
  static int64_t start[ROWS + 1], groups[ROWS], expected[ROWS];
  static double labels[ROWS];
  uint64_t state = 1;
  for (int row = 0; row < ROWS; row++) groups[row] = expected[row] = (int64_t)random_bits(&state);
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, treadle_dataset_from_grouped_csr(context, ROWS, 1, start, NULL, NULL, labels, groups, &dataset));
  memset(groups, 0, sizeof groups);
  CHECK(dataset->block_count > 1);
  check_groups(dataset, expected);
  CHECK_EQUAL(dataset_line(dataset, ROWS - 1), ROWS);
  treadle_dataset_destroy(dataset);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(3);
  RUN(keeps_groups_of_64_bits_in_any_order);
  RUN(keeps_lines_past_comments_and_blanks);
  RUN(spends_no_memory_on_rows_that_are_their_lines);
  RUN(refuses_bad_and_missing_groups);
  RUN(copies_groups_from_arrays);
  treadle_context_destroy(context);
  return 0;
}
