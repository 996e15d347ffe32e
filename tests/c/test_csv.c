/* What the reader of tables accepts and refuses, wherever the text is cut between threads. */
#include "datasets.h"
#include "files.h"
#include "io/csv.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static treadle_context *context;
static const treadle_read_options DEFAULTS = TREADLE_READ_OPTIONS_INIT;

static treadle_status read_table(const char *path, const treadle_read_options *options, int64_t piece_bytes,
                                 treadle_dataset **dataset) {
  input_file input;
  CHECK_OK(context, input_open(context, path, &input));
  CHECK(csv_recognises(&input));
  CHECK_OK(context, dataset_create(context, path, dataset));
  treadle_status status = csv_read(&input, options, piece_bytes, *dataset);
  input_close(&input);
  return status;
}

/* Pieces of one byte cut everywhere; the larger ones put several rows together. */
static int64_t next_size(int64_t piece_bytes) { return 2 * piece_bytes + 1; }

static void check_every_cut(const char *text, const treadle_read_options *options, const row_block *expected) {
  for (int64_t piece_bytes = 1; piece_bytes <= (int64_t)strlen(text); piece_bytes = next_size(piece_bytes)) {
    treadle_dataset *dataset = NULL;
    if (piece_bytes == 1) printf("%s\n", text);
    CHECK_OK(context, read_table(pipe_text(text), options, piece_bytes, &dataset));
    check_dataset_holds(dataset, expected);
    treadle_dataset_destroy(dataset);
  }
}

static void check_refusal(const char *path, const treadle_read_options *options, int64_t piece_bytes,
                          const char *words) {
  treadle_dataset *dataset = NULL;
  CHECK(read_table(path, options, piece_bytes, &dataset) != TREADLE_OK);
  CHECK_CONTAINS(context->message, words);
  treadle_dataset_destroy(dataset);
}

static const row_block SAMPLE = {.rows = 3,
                                 .start = (const int64_t[]){0, 2, 3, 5},
                                 .column = (const int32_t[]){0, 1, 1, 0, 1},
                                 .value = (const double[]){0.5, 1, -2.25, 1200, 3.5},
                                 .label = (const double[]){1, 2, 1}};

static void accepts_every_dialect_at_every_cut(void) {
  static const char *const SPELLINGS[] = {
      "1,0.5,1\n2,0,-2.25\n1,1200,3.5",
      "\357\273\277y,a,b\r\n1,0.5,TRUE\r\n2,false,-2.25\r\n1,1.2e3,3.5\r\n",
      "y\ta\tb\r1\t0.5\t1\r2\t0\t-2.25\r1\t1200\t3.5\r",
      "1;0,5;1\n2;0;-2,25\n1;1200;3,500\n",
      "sep=;\ny;a, in m;b\n1;0,5;1\n2;0;-2,25\n1;1200;3,5\n",
      "  1   0.5 1 \n2\t0 -2.25\n\n1 1200 3.5\n",
      "1 0,5 1\n2 0 -2,25\n1 1200 3,5\n",
      "1,\"0,5\",1\n2,0,\"-2,25\"\n1,1200,\"3,5\"\n",
      " y , a , b \n 1 , 0.5 , 1 \n \"2\" , 0 , -2.25\n1, 1200, 3.5\n",
      "Results, May 2024\n\ny,a,b\n1,0.5,1\n,,\n\"\",\"\",\"\"\n2,0,-2.25\n# a, \"comment\n1,1200,3.5\n,,\n",
      "Results;;\n;;\ny;a;b\n1;0.5;1\n2;0;-2.25\n1;1200;3.5\n",
      "Results\n1,0.5,1\n2,0,-2.25\n1,1200,3.5\n",
      "y,a,b\n1,0.5,1,\n2,0,-2.25,,\n1,1200,3.5,\n",
      "y,a,b,\n1,0.5,1\n2,0,-2.25\n1,1200,3.5\n",
      ",y,a,b\n0,1,0.5,1\n1,2,0,-2.25\n2,1,1200,3.5\n",
      "\"y\" \"a\" \"b\"\n\"1\" 1 0.5 1\n\"2\" 2 0 -2.25\n\"7\" 1 1200 3.5\n",
      "0,1,2\n1,0.5,1\n2,0,-2.25\n1,1200,3.5\n",
      "y,2019,2020\n1,0.5,1\n2,0,-2.25\n1,1200,3.5\n",
      "# y a b\n1 0.5 1\n2 0 -2.25\n1 1200 3.5\n",
      "y,\"a\n\"\"in m\"\"\n\",a\n1,0.5,1\n2,0,-2.25\n1,1200,3.5\n",
      "cat,0.5,1\n5\" dog,0,-2.25\ncat,1200,3.5\n",
      "#f00,0.5,1\n#0f0,0,-2.25\n#f00,1200,3.5\n",
      "\"a\n2,0,\"\"\n\",0.5,1\n\"\n\n# b,\",0,-2.25\n\"a\r\n2,0,\"\"\r\n\",1200,3.5\n",
  };
  for (size_t i = 0; i < sizeof SPELLINGS / sizeof *SPELLINGS; i++) check_every_cut(SPELLINGS[i], &DEFAULTS, &SAMPLE);
}

static void names_the_same_fault_at_every_cut(void) {
  static const char *const CASES[][2] = {
      {"y,a\n\"p\nq\",1\n\"r\ns\",x\nt,2\nt,3\n",
       "line 5: column 2 ('a') is not a number: 'x'; name the column in --cat"},
      {"y,a\n1,2\n1,\n", "line 3: column 2 ('a') is empty: --missing"},
      {"y,a\n1,2\nNA,3\n", "line 3: column 1 ('y') is missing ('NA'): it is the label"},
      {"y,a,b\n1,2,3\n1,2\n1,2,3\n", "line 3: it has 2 cells, but line 1 has 3"},
      {"y,a\n1,2\n1,x,3\n1,2\n", "line 3: it has 3 cells, but line 1 has 2"},
      {"y,a\n1,2\n0,3\n1,4\n0,5,6,\"x\"y\n1,7\n", "line 5: it has 4 cells, but line 1 has 2"},
      {"1,2\n1,2,3\n1,5,3\n1,2,3\n", "line 1: it has 2 cells"},
      {"y,a\n1,2,5\n1,3,5\n", "cells"},
      {"y,a\n1,2\n\"1,2\n1,3\n", "line 3: column 1 ('y'): the quote is not closed"},
      {"y,a\n1,2\n1,\"2\"3\n", "line 3: column 2 ('a'): there is text after the closing quote"},
      {"y;a\n1;1,234\n2;5\n", "line 2: column 2 ('a'): '1,234' may have a decimal mark or a thousands separator"},
      {"y;a\n1;5\n2;1.234\n", "line 3: column 2 ('a'): '1.234' may have"},
      {"y;a\n1;1,5\n2;1.234\n", "line 3: column 2 ('a'): '1.234' has a point"},
      {"y,a\n1,1.5\n2,\"1,234\"\n", "line 3: column 2 ('a'): '1,234' has a comma"},
      {"y;a\n1;1,5\n2;1.234,5\n", "line 3: column 2 ('a') is not a number: '1.234,5'; remove any thousands"},
      {"y,a\n1.5,1\n2.5,1\nlow,1\n", "line 4: column 1 ('y') is not a number: 'low'; the labels above it are numbers"},
      {"y,a\nlow,1\n2.5,1\n", "line 3: column 1 ('y'): the label '2.5' is a number"},
      {"y,a\n1,2\n1,inf\n", "line 3: column 2 ('a'): 'inf' is infinite"},
      {"1,blue,3\n1,2,3\n1,5,3\n", "line 1: column 2 is not a number"},
      {"0,1,2\n1,7,3\n0,5,3\n", "line 1: these numbers could be a row or the columns' names"},
      {"y,a\n,\n", "the table has no rows"},
  };
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
    for (int64_t piece_bytes = 1; piece_bytes <= (int64_t)strlen(CASES[i][0]); piece_bytes = next_size(piece_bytes))
      check_refusal(pipe_text(CASES[i][0]), &DEFAULTS, piece_bytes, CASES[i][1]);
}

static void encodes_categories_and_fills_gaps(void) {
  static const char TEXT[] = "at,town,x,y\n12:30,Oslo,,b\n1:15,Rome,1,a\n,,NA,a\n9:00,Oslo,5,b\n";
  treadle_read_options options = {sizeof options,       "y",  (const char *[]){"1"}, 1, (const char *[]){"town"}, 1,
                                  TREADLE_MISSING_MEAN, NULL, TREADLE_SHARE_NONE};
  check_every_cut(TEXT, &options,
                  &(row_block){.rows = 4,
                               .start = (const int64_t[]){0, 2, 4, 5, 7},
                               .column = (const int32_t[]){0, 2, 1, 2, 2, 0, 2},
                               .value = (const double[]){1, 3, 1, 1, 3, 1, 5},
                               .label = (const double[]){1, 2, 2, 1}});
  options.missing = TREADLE_MISSING_DROP;
  check_every_cut(TEXT, &options,
                  &(row_block){.rows = 2,
                               .start = (const int64_t[]){0, 2, 4},
                               .column = (const int32_t[]){0, 2, 1, 2},
                               .value = (const double[]){1, 1, 1, 5},
                               .label = (const double[]){1, 2}});
}

static void follows_the_training_data(void) {
  treadle_read_options options = {
      sizeof options, "y", NULL, 0, (const char *[]){"town"}, 1, TREADLE_MISSING_MEAN, NULL, TREADLE_SHARE_NONE};
  treadle_dataset *training = NULL;
  CHECK_OK(context, read_table(pipe_text("town,x,y\nOslo,1,b\nRome,5,a\n"), &options, 1, &training));
  options.like = training;
  const row_block expected = {.rows = 2,
                              .start = (const int64_t[]){0, 2, 3},
                              .column = (const int32_t[]){1, 2, 2},
                              .value = (const double[]){1, 3, 2.5},
                              .label = (const double[]){2, 0}};
  check_every_cut("y;note;x;town\na;\"so\nso\";;Rome\nc;;2,5;Bern\n", &options, &expected);
  check_every_cut("Rome,,a\nBern,2.5,c\n", &options, &expected);
  check_refusal(pipe_text("y,town\na,Rome\n"), &options, 1, "line 1: the header lacks the column 'x'");
  check_refusal(pipe_text("x,y,town,x\n1,a,Rome,2\n"), &options, 1, "several columns have the name 'x'");
  check_refusal(pipe_text("Rome,1,a,2\n"), &options, 1, "it has 4 columns, but the training data had 2 and the label");
  treadle_dataset_destroy(training);
}

enum { LONG_ROWS = 6000, BAD_ROW = 5500 };

/* Far longer than the sample. Every third row has two lines, of which the second looks like a row. */
static void write_long_file(bool with_fault) {
  FILE *file = fopen("data", "w");
  CHECK(file);
  for (int row = 0; row < LONG_ROWS; row++)
    fprintf(file, row % 3 ? "class %d,%s\n" : "\"class %d\nclass 0,\"\"1\",%s\n", row % 5,
            with_fault && row == BAD_ROW ? "x" : "1.5");
  CHECK(fclose(file) == 0);
}

static void cuts_a_seekable_file_anywhere(void) {
  static const int64_t PIECE_BYTES[] = {7, 4099, 1 << 20};
  for (size_t i = 0; i < sizeof PIECE_BYTES / sizeof *PIECE_BYTES; i++) {
    treadle_dataset *dataset = NULL;
    write_long_file(false);
    CHECK_OK(context, read_table("data", &DEFAULTS, PIECE_BYTES[i], &dataset));
    CHECK_EQUAL(dataset->rows, LONG_ROWS);
    CHECK_EQUAL(dataset->schema.classes.count, 10);
    CHECK(strcmp(names_at(&dataset->schema.classes, 3), "class 3\nclass 0,\"1") == 0);
    for (int row = 0; row < LONG_ROWS; row++) CHECK_EQUAL(dataset_line(dataset, row), 1 + row + (row + 2) / 3);
    treadle_dataset_destroy(dataset);
    write_long_file(true);
    check_refusal("data", &DEFAULTS, PIECE_BYTES[i], "line 7335: column 2 is not a number");
  }
}

static void tells_tables_from_libsvm(void) {
  static const struct {
    const char *text;
    bool is_table;
  } CASES[] = {
      {"1,3 2:1\n", false},   {"1 2:1,5\n", false},  {"1 12:30,5\n", false},         {"1\n-1\n", false},
      {"1 2:1 3\n", false},   {"2:1 3:1\n", false},  {"1 # a, b\n1#c,d\n", false},   {"cat 1:2\ndog 2:1\n", false},
      {"1\t12:30\n", false},  {"1,12:30,5\n", true}, {"1\t12:30\t5\n", true},        {"2024-01-01 12:30,1\n", true},
      {"1, 9:05, 5\n", true}, {"12:30,1\n", true},   {"y\tat\n1\thttp://a\n", true}, {"1 2 3\n", true}};
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    input_file input;
    CHECK_OK(context, input_open(context, pipe_text(CASES[i].text), &input));
    if (csv_recognises(&input) != CASES[i].is_table) printf("misjudged: %s", CASES[i].text);
    CHECK(csv_recognises(&input) == CASES[i].is_table);
    input_close(&input);
  }
}

int main(void) {
  RUN(enter_scratch_folder);
  context = cpu_context(3);
  RUN(tells_tables_from_libsvm);
  RUN(accepts_every_dialect_at_every_cut);
  RUN(names_the_same_fault_at_every_cut);
  RUN(encodes_categories_and_fills_gaps);
  RUN(follows_the_training_data);
  RUN(cuts_a_seekable_file_anywhere);
  treadle_context_destroy(context);
  return 0;
}
