/* Model files: written as printf() would, read back to the bit, and refused when damaged. */
#include "files.h"
#include "io/model_read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias -1\nw\n"

static treadle_context *context;

static void check_rewrites(const char *path, int64_t piece_bytes, const char *expected) {
  treadle_model *model = NULL;
  CHECK_OK(context, model_read(context, path, piece_bytes, &model));
  CHECK_OK(context, treadle_model_write(context, model, "copy"));
  check_file_holds("copy", expected);
  treadle_model_destroy(model);
}

static void check_refusal(const char *text, const char *message) {
  for (int64_t piece_bytes = 1; piece_bytes <= 64; piece_bytes *= 8) {
    treadle_model *model = NULL;
    CHECK_STATUS(context, model_read(context, pipe_text(text), piece_bytes, &model), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), message);
    CHECK(!model);
  }
}

static void keeps_every_kind_of_model(void) {
  static const char *const MODELS[] = {
      "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias -1\nw\n0.10000000000000001 \n-0 \n",
      "solver_type MCSVM_CS\nnr_class 2\nlabel 0 1\nnr_feature 1\nbias 0\nw\n1 -1 \n0 0 \n",
      "solver_type L1R_LR\nnr_class 3\nlabel 2147483647 -2147483648 0\nnr_feature 0\nbias 2.5\nw\n1 2 1e+100 \n",
      "solver_type L2R_LR_DUAL\nnr_class 1\nlabel 7\nnr_feature 0\nbias -3\nw\n",
      "solver_type L2R_L1LOSS_SVR_DUAL\nnr_class 2\nnr_feature 1\nbias -1\nw\n4.9406564584124654e-324 \n",
      "solver_type ONECLASS_SVM\nnr_class 2\nnr_feature 1\nbias -1\nrho -0.25\nw\n3 \n",
  };
  for (size_t i = 0; i < sizeof MODELS / sizeof *MODELS; i++) check_rewrites(pipe_text(MODELS[i]), 100, MODELS[i]);
}

static void accepts_an_edited_model_at_every_cut(void) {
  const char *edited =
      "\357\273\277bias -1\r\n\r\nlabel\t+1  -1 \r\nnr_feature 2\r\nnr_class 2\r\nsolver_type L2R_LR\r\n"
      "w\r\n +0.5\r\n\r\n-2e0\t\r\n\r\n";
  for (int64_t cut = 1; cut < 24; cut++) check_rewrites(pipe_text(edited), cut, HEADER "0.5 \n-2 \n");
}

/* Seven columns do not divide the writer's runs, so that they start in the middle of lines. */
static void keeps_a_large_model(void) {
  enum { FEATURES = 9000, CLASSES = 7 };
  uint64_t state = 1;
  FILE *file = fopen("large", "w");
  CHECK(file);
  fprintf(file, "solver_type L2R_LR\nnr_class %d\nlabel 1 2 3 4 5 6 7\nnr_feature %d\nbias -1\nw\n", CLASSES, FEATURES);
  for (int i = 1; i <= FEATURES * CLASSES; i++)
    fprintf(file, "%.17g %s", i % 5 ? random_double(&state, -45, 8) : 0, i % CLASSES ? "" : "\n");
  CHECK(fclose(file) == 0);
  char *text = read_text("large");
  for (int threads = 1; threads <= 4; threads++) {
    CHECK_OK(context, treadle_context_set_threads(context, threads));
    check_rewrites("large", 101 << (3 * threads - 3), text);
  }
  free(text);
}

/* Only the very last line end may be lost: the space before it shows that the number is whole. */
static void refuses_every_truncation(void) {
  char text[] = "solver_type MCSVM_CS\nnr_class 2\nlabel 0 1\nnr_feature 2\nbias -1\nw\n1.25 -1.25 \n0.125 -0.125 \n";
  for (size_t length = strlen(text) - 2; length > 0; length--) {
    text[length] = '\0';
    check_refusal(text, "cut off");
  }
}

static void names_the_damage(void) {
  static const char *const CASES[][2] = {
      {HEADER "1 \n\n2 \n\n3 \nbad\n", "line 11: more than the 2 lines of weights"},
      {HEADER "1 \n", "line 7: the file is cut off after 1 of 2 lines"},
      {HEADER "1 2 \n", "line 7: unexpected '2'"},
      {HEADER "1 \n-nan \n", "line 8: the weight is NaN"},
      {HEADER "1,5 \n2 \n", "line 7: the weight has a comma"},
      {"solver_type MCSVM_CS\nnr_class 2\nlabel 0 1\nnr_feature 1\nbias -1\nw\n1 \n2 \n", "line 7: expected 2 weights"},
      {"1 1:0.5\n", "line 1: unknown key '1': this is not a LIBLINEAR model"},
      {"solver_type L2R\n", "line 1: unknown solver 'L2R'"},
      {"solver_type L2R_LR\ngamma 2\n", "line 2: unknown key 'gamma'"},
      {"bias 1\n" HEADER, "line 6: bias appears twice"},
      {"rho 1\n" HEADER, "line 1: rho has no place"},
      {"bias\n", "line 1: bias has no value"},
      {"bias 1 2\n", "line 1: unexpected '2'"},
      {"bias inf\n", "line 1: bias is infinite"},
      {"nr_class 0\n", "line 1: nr_class is not a whole number from 1"},
      {"nr_feature 99999999999\n", "line 1: nr_feature is not a whole number"},
      {"label 1 2.5\n", "line 1: label is not a whole number"},
      {"w\n", "line 1: solver_type is missing"},
      {"solver_type ONECLASS_SVM\nnr_class 2\nnr_feature 0\nbias -1\nw\n", "line 5: rho is missing"},
      {"solver_type L2R_L2LOSS_SVR\nnr_class 3\nnr_feature 0\nbias -1\nw\n", "line 2: nr_class must be 2"},
      {"solver_type L2R_LR\nnr_class 3\nlabel 1 2\nnr_feature 0\nbias -1\nw\n", "line 3: 2 labels, but nr_class is 3"},
      {"solver_type L2R_LR\nnr_class 2\nlabel 4 4\nnr_feature 0\nbias -1\nw\n", "line 3: label 4 appears twice"},
      {"solver_type L2R_LR\nnr_class 1\nlabel 1\nnr_feature 2000000000\nbias -1\nw\n1 \n", "line 4: nr_feature calls"},
  };
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) check_refusal(CASES[i][0], CASES[i][1]);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(3);
  RUN(keeps_every_kind_of_model);
  RUN(accepts_an_edited_model_at_every_cut);
  RUN(keeps_a_large_model);
  RUN(refuses_every_truncation);
  RUN(names_the_damage);
  treadle_context_destroy(context);
  return 0;
}
