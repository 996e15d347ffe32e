/* What the LIBSVM reader refuses, and what it says. */
#include "files.h"
#include "io/data_file.h"

#include <stdio.h>
#include <string.h>

static treadle_context *context;

static void check_refusal(const char *path, int64_t piece_bytes, treadle_status status, const char *message) {
  treadle_dataset *dataset = NULL;
  CHECK_STATUS(context, data_file_read(context, path, NULL, piece_bytes, &dataset), status);
  CHECK_CONTAINS(treadle_context_message(context), message);
  CHECK(!dataset);
}

static void names_the_cause(void) {
  static const char *const CASES[][2] = {
      {"1 2:nan 3:1", "the value is NaN: 'nan', at index 2"},
      {"1 1:2 2:-inf", "the value is infinite"},
      {"1 2:1e999", "the value is too large for a double"},
      {"1 2:red", "the value is not a number: 'red'"},
      {"1 1:2 2:1:3 4:1", "the value is not a number: '1:3'"},
      {"1 1:2 2:- 4:1", "the value is not a number: '-'"},
      {"1 2:1,5", "the value has a comma in a number"},
      {"1 1:2 2: 3:1", "index 2 has no value"},
      {"1 2:#", "index 2 has no value"},
      {"1 2147483647:1 ", "index too large"},
      {"1 18446744073709551617:1", "index too large"},
      {"1 0:1 1:1 0:2", "index 0 appears twice"},
      {"1 -3:1", "the index '-3' is not"},
      {"1 :1", "the index '' is not"},
      {"1 2:1 2:1 3:1", "index 2 appears twice"},
      {"1 5:2 2:2 6:2 5:3", "index 5 appears twice"},
      {"1 2:1 3 4:1", "expected INDEX:VALUE, found '3'"},
      {"1 2:1 qid:3", "'qid:3': a qid"},
      {"1,3 2:1", "several labels"},
      {"1,0.5,2", "'1,0.5,2' looks like CSV"},
      {"2:1 3:1", "the label is missing"},
      {"NaN 2:1", "the label is NaN"},
      {"\v1 2:1", "'\\x0B1' is binary"},
      {"1 2:\033[2J", "'2:\\x1B[2J' is binary"},
      {"caf\303\251_0123456789012345678901234567890123456789", "the label is not a number: 'caf\\xC3\\xA9_0123456789"
                                                               "012345678901234567890123...'"},
      {"1 # x\r,1 2:1", "a carriage return"},
  };
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    char text[256], message[256];
    snprintf(text, sizeof text, "1 1:1\n\n%s\nalso bad\n", CASES[i][0]);
    snprintf(message, sizeof message, "data: line 3: %s", CASES[i][1]);
    write_text("data", text);
    for (int64_t piece_bytes = 1; piece_bytes <= 256; piece_bytes *= 4)
      check_refusal("data", piece_bytes, TREADLE_ERROR_INPUT, message);
  }
}

static void notices_a_cut_off_word(void) {
  static const char *const ENDINGS[] = {"1\n1 2:1 3", "1\n1 2:1 3:", "1\n1 3:-", "1\n1 2:5 3:1e-", "1\n-"};
  for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++)
    check_refusal(pipe_text(ENDINGS[i]), 100, TREADLE_ERROR_INPUT, "standard input: line 2: the file is cut off");
}

static void names_the_first_of_many_bad_lines(void) {
  FILE *file = fopen("long", "w");
  CHECK(file);
  for (int line = 1; line <= 30000; line++) fputs(line < 12345 ? "1 1:1 2:1\n" : "1 1:1 1:1\n", file);
  CHECK(fclose(file) == 0);
  for (int threads = 1; threads <= 9; threads++) {
    CHECK_OK(context, treadle_context_set_threads(context, threads));
    check_refusal("long", 999, TREADLE_ERROR_INPUT, "long: line 12345: index 1 appears twice");
  }
}

static void names_what_is_not_text(void) {
  check_refusal(write_bytes("data", "\377\3761\0", 4), 100, TREADLE_ERROR_INPUT, "line 1: the file is UTF-16");
  check_refusal(write_bytes("data", "1\0 \0", 4), 100, TREADLE_ERROR_INPUT, "line 1: the file is UTF-16");
  check_refusal(write_bytes("data", "\x1F\x8B\x08\0", 4), 100, TREADLE_ERROR_INPUT, "the gzip archive is cut short");
  check_refusal(write_bytes("data", "\177ELF\2\1\1\0", 8), 100, TREADLE_ERROR_INPUT, "line 1: the file is binary");
  check_refusal(write_bytes("data", "1\n1 2:\0\0\n", 9), 100, TREADLE_ERROR_INPUT, "line 2: '2:\\x00\\x00' is binary");
  check_refusal(write_text("data", ""), 100, TREADLE_ERROR_INPUT, "data: the file is empty");
  check_refusal(write_text("data", "\n# nothing\n"), 100, TREADLE_ERROR_INPUT, "data: the file is empty but for");
  check_refusal("absent", 100, TREADLE_ERROR_FILE, "absent: cannot open: No such file");
  check_refusal(".", 100, TREADLE_ERROR_FILE, "it is a folder");
}

/* The parser and the code that explains its refusals must agree on what is bad. */
static void explains_every_refusal(void) {
  static const char DAMAGE[] = "0123456789::..  \n\r\t#+-,exq\1\377";
  uint64_t state = 1;
  for (int trial = 0; trial < 5000; trial++) {
    char text[] = "1 qid:4 1:1 2:1 10:0.25 11:-3e2 # c\n-1 qid:-5 3:1 40:1.5";
    for (int i = 0; i <= trial % 3; i++)
      text[random_below(&state, sizeof text - 1)] = DAMAGE[random_below(&state, sizeof DAMAGE - 1)];
    treadle_dataset *dataset = NULL;
    treadle_status status = data_file_read(context, pipe_text(text), NULL, sizeof text, &dataset);
    const char *message = treadle_context_message(context);
    CHECK(dataset ? status == TREADLE_OK : status == TREADLE_ERROR_INPUT && !strstr(message, "(null)"));
    treadle_dataset_destroy(dataset);
  }
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(3);
  RUN(names_the_cause);
  RUN(notices_a_cut_off_word);
  RUN(names_the_first_of_many_bad_lines);
  RUN(names_what_is_not_text);
  RUN(explains_every_refusal);
  treadle_context_destroy(context);
  return 0;
}
