/* What the LIBSVM reader accepts, wherever the text is cut between threads. */
#include "datasets.h"
#include "files.h"
#include "io/data_file.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file must be longer than this to be read in parallel ranges rather than in sequence. */
enum { SEEKABLE_BYTES = 70000 };

static treadle_context *context;

static treadle_dataset *read_in_pieces(const char *path, int64_t piece_bytes, const row_block *expected) {
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, data_file_read(context, path, NULL, piece_bytes, &dataset));
  check_dataset_holds(dataset, expected);
  return dataset;
}

static const row_block SAMPLE = {.rows = 3,
                                 .start = (const int64_t[]){0, 2, 2, 4},
                                 .column = (const int32_t[]){0, 2, 1, MOST_COLUMNS - 1},
                                 .value = (const double[]){1, -0.5, 12, 1},
                                 .label = (const double[]){1, -1, 2.5}};

static void accepts_every_spelling_at_every_cut(void) {
  static const char *const SPELLINGS[] = {
      "1 1:1 3:-0.5\n-1\n2.5 2:12 2147483646:1\n",
      "1 1:1 3:-0.5\n-1\n2.5 2:12 2147483646:1",
      "1 1:1 3:-0.5\r\n-1\r\n2.5 2:12 2147483646:1\r\n",
      "1 1:1 3:-0.5\r-1\r2.5 2:12 2147483646:1\r",
      "\357\273\2771 1:1 3:-0.5 \n-1 \n2.5 2:12 2147483646:1 \n",
      "\n \t\n  1\t1:1  \t3:-0.5\t\n\r\n-1\n2.5 2: 12 2147483646:1\n\n ",
      "# 9 9:9\n1 1:1 3:-0.5#4:4\r\n-1# x\n #\n2.5 2:12 2147483646:1 # end",
      "1 qid:7 1:1 3:-0.5\n-1 qid:7\n2.5 qid:8 2:12 2147483646:1\n",
      "1 3:-0.5 1:1\n-1\n2.5 2147483646:1 2:12\n",
      "1 0:1 2:-0.5\n-1\n2.5 1:12 2147483645:1\n",
      "1 2:-0.5 0:1\n-1\n2.5 2147483645:1 1:12\n",
      "+1 +1:1.0 0000000000000000000003:-.5\n-1e0\n0x1.4p1 2:+1.2E1 2147483646:1.\n",
  };
  for (size_t i = 0; i < sizeof SPELLINGS / sizeof *SPELLINGS; i++)
    for (int64_t piece_bytes = 1; piece_bytes <= (int64_t)strlen(SPELLINGS[i]); piece_bytes++) {
      treadle_dataset *dataset = read_in_pieces(pipe_text(SPELLINGS[i]), piece_bytes, &SAMPLE);
      CHECK_EQUAL(dataset->columns, MOST_COLUMNS);
      treadle_dataset_destroy(dataset);
    }
}

/* After a long comment, the first cut moves through every byte of the rows. */
static void cuts_a_seekable_file_anywhere(void) {
  static const char ROWS[] = "\r\n1 1:1 3:-0.5\r\n\r\n-1\r\n2.5 2:12 2147483646:1";
  char *text = malloc(SEEKABLE_BYTES + sizeof ROWS);
  CHECK(text);
  memset(text, '#', SEEKABLE_BYTES);
  memcpy(text + SEEKABLE_BYTES, ROWS, sizeof ROWS);
  write_text("data", text);
  for (int64_t cut = 0; cut <= (int64_t)sizeof ROWS; cut++) {
    treadle_dataset *dataset = read_in_pieces("data", SEEKABLE_BYTES + cut, &SAMPLE);
    check_sighting(dataset->survey.largest_value, 12, 5);
    check_sighting(dataset->survey.non_class_label, 2.5, 5);
    treadle_dataset_destroy(dataset);
  }
  free(text);
}

enum { RANDOM_ROWS = 1500, LONG_ROW = 700, LONG_ROW_ENTRIES = 9000, MOST_ENTRIES = 30000 };

typedef struct {
  int64_t start[RANDOM_ROWS + 1];
  int32_t column[MOST_ENTRIES];
  double value[MOST_ENTRIES], label[RANDOM_ROWS];
} random_rows;

/* Indices of every width, runs of ones, and one row that spans many pieces. */
static void write_random_row(FILE *file, uint64_t *state, int row, random_rows *rows) {
  int64_t entry = rows->start[row], count = row == LONG_ROW ? LONG_ROW_ENTRIES : random_below(state, 14);
  rows->label[row] = random_below(state, 5) - 2;
  fprintf(file, "%g", rows->label[row]);
  for (int32_t index = 0; entry < rows->start[row] + count; entry++) {
    char number[32] = "1";
    index += 1 + random_below(state, 1 << random_below(state, row == LONG_ROW ? 4 : 28));
    if (row / 100 % 2) snprintf(number, sizeof number, "%.*g", row % 18, random_double(state, -20, 10));
    rows->column[entry] = index - 1;
    rows->value[entry] = strtod(number, NULL);
    fprintf(file, " %d:%s", index, number);
  }
  fputs(row % 7 ? "\n" : " \n", file);
  rows->start[row + 1] = entry;
}

static void check_same_blocks(const treadle_dataset *a, const treadle_dataset *b) {
  CHECK_EQUAL(a->block_count, b->block_count);
  for (int64_t i = 0; i < a->block_count; i++) CHECK_EQUAL(a->blocks[i].rows, b->blocks[i].rows);
  check_sighting(a->survey.largest_value, b->survey.largest_value.value, b->survey.largest_value.line);
}

static void makes_the_same_blocks_from_files_and_pipes(void) {
  static random_rows rows;
  uint64_t state = 1;
  FILE *file = fopen("data", "w");
  CHECK(file);
  for (int row = 0; row < RANDOM_ROWS; row++) write_random_row(file, &state, row, &rows);
  CHECK(ftell(file) > SEEKABLE_BYTES && fclose(file) == 0);
  const row_block expected = {0, 0, RANDOM_ROWS, rows.start, rows.column, rows.value, rows.label, NULL};
  char *text = read_text("data");
  for (int64_t piece_bytes = 13; piece_bytes < 1 << 20; piece_bytes *= 3) {
    CHECK_OK(context, treadle_context_set_threads(context, 1));
    treadle_dataset *alone = read_in_pieces("data", piece_bytes, &expected);
    CHECK_OK(context, treadle_context_set_threads(context, 5));
    for (int piped = 0; piped < 2; piped++) {
      treadle_dataset *together = read_in_pieces(piped ? pipe_text(text) : "data", piece_bytes, &expected);
      check_same_blocks(alone, together);
      treadle_dataset_destroy(together);
    }
    treadle_dataset_destroy(alone);
  }
  free(text);
}

typedef struct {
  pthread_t caller;
  double fraction;
} progress_record;

static bool stop_half_way(void *user, const char *stage, double fraction) {
  progress_record *record = user;
  CHECK(pthread_equal(pthread_self(), record->caller) && strcmp(stage, "read") == 0 && fraction > record->fraction);
  record->fraction = fraction;
  return fraction < 0.5;
}

static void reports_progress_and_stops(void) {
  progress_record record = {.caller = pthread_self()};
  treadle_dataset *dataset = NULL;
  treadle_context_on_progress(context, stop_half_way, &record);
  CHECK_STATUS(context, data_file_read(context, write_text("data", "1\n2\n3\n4\n5\n6\n7\n8\n"), NULL, 2, &dataset),
               TREADLE_CANCELLED);
  CHECK(!dataset && record.fraction == 0.5);
  treadle_context_on_progress(context, NULL, NULL);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(3);
  RUN(accepts_every_spelling_at_every_cut);
  RUN(cuts_a_seekable_file_anywhere);
  RUN(makes_the_same_blocks_from_files_and_pipes);
  RUN(reports_progress_and_stops);
  treadle_context_destroy(context);
  return 0;
}
